"""Raw text as a corpus, and mining straight from files."""

import os
from pathlib import Path
from typing import Annotated

from corpusdb.commands import DropResults, Files, Option, command
from corpusdb.commands.options import ReplaceCorpus
from corpusdb.corpus.gather import CorpusFiles
from corpusdb.corpus.load import Paths, load, load_files
from corpusdb.discourse import parsing
from corpusdb.discourse.mining.mine import mine_corpora
from corpusdb.discourse.options import Lexicon, Parser, Seed
from corpusdb.engine.corpora import Names, as_list
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.formats.scratch import scratch_folder
from corpusdb.formats.source import Source
from corpusdb.progress import progress
from corpusdb.result import Result


@command(group="discourse", writes=True)
def parse(
    store: Store,
    paths: Paths,
    *,
    name: Annotated[str | None, "The corpus's name. Default: the file's or folder's."] = None,
    parser: Parser = parsing.DEFAULT_PARSER,
    replace: ReplaceCorpus = False,
    drop_results: DropResults = False,
) -> Result:
    """Parse raw text (.txt, .jsonl) with spaCy, and load it as a corpus.

    Examples:
      corpusdb discourse parse articles/ --name Articles
    """
    listed = _listed(paths)
    for path in listed:
        if not _texts(path):
            raise CorpusdbError(f"{path} is not a .txt or .jsonl file, or a folder of them.")
    if name is None and len(listed) != 1:
        raise CorpusdbError("Give a --name to the corpus that these files make.")
    name = name or (listed[0].resolve().name if listed[0].is_dir() else _texts(listed[0])[0].stem)
    sources = [source for path in listed for source in _texts(path)]
    documents = [document for source in sources for document in parsing.read_documents(source)]
    nlp = parsing.load_parser(parser)
    with scratch_folder() as folder, progress(f"Parsing {name}", len(documents)) as advance:
        parsed = Path(folder, "parsed.conllu")
        with parsed.open("w", encoding="utf-8", newline="\n") as output:
            for document in documents:
                output.write(parsing.parse(nlp, *document))
                advance()
        files = CorpusFiles(name, ", ".join(map(os.path.abspath, listed)), [Source.of_path(parsed)])
        options = {"replace": replace, "drop_results": drop_results}
        return load_files(store, [files], language=nlp.lang, scheme="ud", **options)


@command(group="discourse", writes=True)
def mine(
    store: Store,
    paths: Files = None,
    *,
    corpus: Annotated[
        Names, Option("NAME", "A corpus or a glob. Default: all with no annotated relation.")
    ] = None,
    lexicon: Lexicon = None,
    parser: Parser = parsing.DEFAULT_PARSER,
    seed: Seed = 0,
    replace: Annotated[bool, "Replace the examples mined before."] = False,
    drop_results: DropResults = False,
) -> Result:
    """Make examples of implicit relations by removing unambiguous connectives.

    PATHS, CoNLL-U or raw text, are loaded first.

    Examples:
      corpusdb discourse mine --corpus Wikipedia --lexicon Lexconn.xml
      corpusdb discourse mine articles.jsonl
    """
    names, listed = as_list(corpus), _listed(paths or ())
    with store.writing(create=bool(listed)):
        for path in listed:
            if _texts(path) and not any(path.glob("*.conllu*")):
                rows = parse(store, path, parser=parser, replace=replace, drop_results=drop_results)
            else:
                rows = load(store, path, replace=replace, drop_results=drop_results)
            names += [record["corpus"] for record in rows.records()]
        return mine_corpora(store, names, lexicon, seed, replace, drop_results)


def _listed(paths: Paths) -> list[Path]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [Path(path).expanduser() for path in listed]


def _texts(path: Path) -> list[Source]:
    sources = map(Source.of_path, sorted(path.iterdir()) if path.is_dir() else [path])
    return [source for source in sources if source.suffix in parsing.TEXT_SUFFIXES]

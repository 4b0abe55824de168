"""Raw text as a corpus, and mining straight from files."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from corpusdb.corpus.gather import CorpusFiles
from corpusdb.corpus.load import Paths, load, load_files
from corpusdb.discourse import parsing
from corpusdb.discourse.connectives.lexicons import LexiconName
from corpusdb.discourse.mining.mine import mine_corpora
from corpusdb.engine.corpora import Names, as_list
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.formats.source import Source
from corpusdb.progress import progress
from corpusdb.result import Result


def parse(
    store: Store,
    paths: Paths,
    *,
    name: str | None = None,
    parser: str = parsing.DEFAULT_PARSER,
    replace: bool = False,
    drop_results: bool = False,
) -> Result:
    """Parse .txt and .jsonl files, or folders of them, with spaCy, and load them as one corpus."""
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
    with TemporaryDirectory() as folder, progress(f"Parsing {name}", len(documents)) as advance:
        parsed = Path(folder, "parsed.conllu")
        with parsed.open("w", encoding="utf-8", newline="\n") as output:
            for document in documents:
                output.write(parsing.parse(nlp, *document))
                advance()
        files = CorpusFiles(name, ", ".join(map(os.path.abspath, listed)), [Source.of_path(parsed)])
        options = {"replace": replace, "drop_results": drop_results}
        return load_files(store, [files], language=nlp.lang, scheme="ud", **options)


def mine(
    store: Store,
    paths: Paths = (),
    *,
    corpus: Names = None,
    lexicon: LexiconName = None,
    parser: str = parsing.DEFAULT_PARSER,
    seed: int = 0,
    replace: bool = False,
    drop_results: bool = False,
) -> Result:
    """Make examples of implicit relations by removing unambiguous connectives.

    They come from loaded corpora, or from `paths` of CoNLL-U or raw text, which are loaded first.
    """
    names, listed = as_list(corpus), _listed(paths)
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

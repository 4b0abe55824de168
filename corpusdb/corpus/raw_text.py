"""Raw text as a corpus, and mining and predicting straight from files."""

import os
from pathlib import Path
from typing import Annotated

from corpusdb.commands import Corpora, DropResults, Files, Option, command
from corpusdb.commands.options import ReplaceCorpus
from corpusdb.corpus.folders import CorpusFiles
from corpusdb.corpus.load import LoadOptions, Paths, load, load_files
from corpusdb.discourse import parsing
from corpusdb.discourse.mining.mine import mine_corpora
from corpusdb.discourse.options import Lexicon, Parser, Seed
from corpusdb.discourse.predict import apply_model, find_model
from corpusdb.discourse.storage import new_name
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
        options = LoadOptions(replace, nlp.lang, "ud", drop_results=drop_results)
        return load_files(store, [files], options)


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
        names += _load_all(store, listed, parser, replace, drop_results)
        return mine_corpora(store, names, lexicon, seed, replace, drop_results)


@command(group="discourse", writes=True)
def predict(
    store: Store,
    model: Annotated[
        str | None, Option(help="Default: the only one.", aliases=("--model",))
    ] = None,
    paths: Files = None,
    *,
    corpus: Corpora = None,
    split: Annotated[Names, Option("NAME", "Only train, dev or test.")] = None,
    adjacent: Annotated[
        bool, "Label adjacent sentences even if the corpus has annotated pairs."
    ] = False,
    parser: Annotated[
        str | None, Option("MODEL", "The spaCy model for raw text. Default: by the language.")
    ] = None,
    name: Annotated[
        str | None, "The experiment's name. Default: prediction-1, prediction-2..."
    ] = None,
    replace: Annotated[bool, "Replace the experiment that has this name."] = False,
) -> Result:
    """Apply a trained model to corpora, or to PATHS: CoNLL-U or raw text, which are loaded first.

    A model of segmentation finds units, links them and labels the links. A model of relations
    labels a corpus's annotated pairs or, if it has none, its adjacent sentences.

    Examples:
      corpusdb discourse predict parser article.txt
      corpusdb discourse predict four-way --corpus Articles --format csv
    """
    with store.writing():
        trained = find_model(store, model)
        name = new_name(store, "experiment", name, replace, "prediction")
        if paths:
            parser = parser or parsing.parser_for(trained.language)
            corpus = [*as_list(corpus), *_load_all(store, _listed(paths), parser, False, False)]
        return apply_model(store, trained, name, corpus, as_list(split), adjacent)


def _load_all(
    store: Store, paths: list[Path], parser: str | None, replace: bool, drop_results: bool
) -> list[str]:
    """The names of the corpora that these paths hold, parsed if need be."""
    names = []
    for path in paths:
        if not _texts(path) or any(path.glob("*.conllu*")):
            rows = load(store, path, replace=replace, drop_results=drop_results)
        elif parser is None:
            raise CorpusdbError(f"The model is for any language. Give a --parser for {path}.")
        else:
            rows = parse(store, path, parser=parser, replace=replace, drop_results=drop_results)
        names += [record["corpus"] for record in rows.records()]
    return names


def _listed(paths: Paths) -> list[Path]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [Path(path).expanduser() for path in listed]


def _texts(path: Path) -> list[Source]:
    sources = map(Source.of_path, sorted(path.iterdir()) if path.is_dir() else [path])
    return [source for source in sources if source.suffix in parsing.TEXT_SUFFIXES]

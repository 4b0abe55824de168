"""Connective lexicons in the database: loading one, and choosing one for a corpus."""

import hashlib
import os
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from corpusdb.commands import File, Option, command
from corpusdb.discourse import storage
from corpusdb.discourse.connectives.function_words import COMMON_IN_FRENCH, TELLTALES
from corpusdb.discourse.labels import CORE_LABELS, core_senses
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError, warn
from corpusdb.formats.languages import same_language, tagged_language
from corpusdb.formats.lexicon import Connective, read_lexicon
from corpusdb.formats.source import Source
from corpusdb.result import Result

STARTER = "starter-fr"


@command(group="discourse", writes=True)
def lexicon(
    store: Store,
    path: File | None = None,
    *,
    name: Annotated[str | None, "Default: the file's name."] = None,
    language: Annotated[str | None, Option("CODE", "Default: from its forms.")] = None,
    replace: Annotated[bool, "Replace a different lexicon of the same name."] = False,
) -> Result:
    """Load a connective lexicon (LexConn, DiMLex or CSV), or list those loaded.

    Examples:
      corpusdb discourse lexicon Lexconn.xml
      corpusdb discourse lexicon starter-fr
    """
    where = ""
    if path is not None:
        with store.writing(create=True):
            where = f"WHERE lexicon = {literal(_load(store, path, name, language, replace))}"
    query = f"""
        SELECT lexicon, language, count(DISTINCT entry) AS entries, count(DISTINCT form) AS forms,
               model_labelled, source
        FROM lexicons JOIN connectives USING (lexicon) {where} GROUP BY ALL ORDER BY lexicon"""
    columns = ["lexicon", "language", "entries", "forms", "model_labelled", "source"]
    return Result(columns, store.rows(query))


def _load(
    store: Store,
    path: File,
    name: str | None = None,
    language: str | None = None,
    replace: bool = False,
) -> str:
    starter = path == STARTER
    if starter:
        data = files("corpusdb.catalog").joinpath("lexicons/french.csv").read_bytes()
        source = Source.of_bytes(f"{STARTER}.csv", data)
    else:
        source = Source.of_path(Path(path).expanduser())
    name, entries = name or source.stem, read_lexicon(source)
    checksum = hashlib.sha256(repr(entries).encode()).hexdigest()
    if old := store.records(f"FROM lexicons WHERE lexicon = {literal(name)}"):
        if old[0]["checksum"] == checksum and (
            not language or same_language(language, old[0]["language"] or "")
        ):
            return name
        if not replace:
            raise CorpusdbError(
                f"A different lexicon is already called {name}. Load this one with "
                f"`corpusdb discourse lexicon {path}` and --replace, or --name to keep both."
            )
        storage.forget_lexicon(store, name)
    guesses = {TELLTALES[each.form] for each in entries if each.form in TELLTALES}
    guess = guesses.pop() if len(guesses) == 1 else None
    record = {
        "lexicon": name,
        "language": tagged_language(language) if language else guess,
        "source": "corpusdb" if starter else os.path.abspath(source.name),
        "checksum": checksum,
        "model_labelled": starter,
    }
    store.insert_records("lexicons", [record])
    core = core_senses(each.sense for each in entries)
    if not any(core.values()):
        warn(f"No sense of {name} is one of {', '.join(CORE_LABELS)}, so it cannot be mined with.")
    rows = [asdict(e) | {"lexicon": name, "core_label": core[e.sense]} for e in entries]
    store.insert_records("connectives", rows)
    return name


def choose_lexicon(store: Store, corpus: Corpus, asked: File | None) -> str | None:
    """The lexicon asked for; else the one last projected, the only one loaded, or the starter."""
    if asked is not None:
        name = str(asked)
        if name not in storage.names_of(store, "lexicon"):
            if name != STARTER and not Path(name).suffix and not os.path.exists(name):
                storage.require(store, "lexicon", name)
            name = _load(store, name)
        language = store.value(f"SELECT language FROM lexicons WHERE lexicon = {literal(name)}")
        if not languages_agree(language, corpus.language):
            warn(f"The lexicon {name} is in {language}, but {corpus.name} is in {corpus.language}.")
        return name
    if last := store.value(
        f"SELECT lexicon FROM projections WHERE corpus = {literal(corpus.name)}"
    ):
        return str(last)
    loaded = store.rows(
        "SELECT lexicon, language FROM lexicons WHERE NOT model_labelled ORDER BY 1"
    )
    suited = [name for name, language in loaded if languages_agree(language, corpus.language)]
    if len(suited) > 1:
        raise CorpusdbError(f"Choose a --lexicon for {corpus.name}: {', '.join(suited)}.")
    if suited:
        return str(suited[0])
    if not _is_french(store, corpus):
        return None
    return STARTER if STARTER in storage.names_of(store, "lexicon") else _load(store, STARTER)


def need_lexicon(name: str | None, corpus: Corpus) -> str:
    if name is None:
        raise storage.UnsuitedCorpus(
            f"{corpus.name} needs a connective lexicon in its language; the one bundled is "
            "French. Give one with --lexicon FILE."
        )
    return name


def languages_agree(one: str | None, other: str | None) -> bool:
    """A language that is not known may be any."""
    return one is None or other is None or same_language(one, other)


def _is_french(store: Store, corpus: Corpus) -> bool:
    if corpus.language:
        return same_language(corpus.language, "fr")
    share = store.value(
        f"SELECT avg(({among('lower(form)', COMMON_IN_FRENCH)})::INT) "
        f"FROM nodes WHERE corpus_id = {corpus.id} AND id > 0"
    )
    return bool(share and share > 0.03)


def entries_of(store: Store, name: str) -> list[Connective]:
    columns = "entry, form, sense, category, position"
    query = f"SELECT {columns} FROM connectives WHERE lexicon = {literal(name)}"
    return [Connective(*row) for row in store.rows(query)]


def checksum_of(store: Store, name: str | None) -> str | None:
    found = store.value(f"SELECT checksum FROM lexicons WHERE lexicon = {literal(name)}")
    return None if found is None else str(found)


def describe(name: str | None) -> str:
    return f"{name} (the bundled, model-labelled lexicon)" if name == STARTER else str(name)

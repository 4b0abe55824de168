"""Choosing corpora by name."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.formats.languages import facts_of, same_language
from corpusdb.result import some_of

Names = str | Sequence[str] | None


class Corpus(NamedTuple):
    name: str
    id: int
    language: str | None
    scheme: str
    words: int
    checksum: str
    expressions: int = 0


def as_list(names: Names) -> list[str]:
    """One name, several or none, as a list."""
    return [names] if isinstance(names, str) else list(names or ())


def all_corpora(store: Store) -> list[Corpus]:
    query = "SELECT corpus, corpus_id, language, scheme, words, checksum, expressions FROM corpora"
    return sorted(Corpus(*row) for row in store.lasting_rows(query))


def select_corpora(store: Store, names: Names = None, languages: Names = None) -> list[Corpus]:
    """The corpora that names or globs pick out, or all, in any of the languages. Never none."""
    corpora = all_corpora(store)
    if not corpora:
        raise CorpusdbError("The database holds no corpus. Add one with `corpusdb load PATH`.")
    chosen: dict[Corpus, None] = {}
    for name in as_list(names):
        found = [c for c in corpora if c.name == name]
        found = found or [c for c in corpora if fnmatchcase(c.name, name)]
        if not found:
            raise CorpusdbError(f"No corpus is called {name}.{_hint(name, corpora)}")
        chosen.update(dict.fromkeys(found))
    corpora = list(chosen) or corpora
    kept = set()
    for language in as_list(languages):
        if not (found := _in_language(language, corpora)):
            facts = [facts_of(corpus.language) for corpus in corpora]
            known = sorted({fact["language_name"] or "unknown" for fact in facts})
            hint = nearest(language, [value for fact in facts for value in fact.values() if value])
            raise CorpusdbError(
                f"No {'chosen ' * bool(chosen)}corpus is in {language}."
                + (hint or f" The languages are {some_of(known, 20)}.")
            )
        kept.update(found)
    return [corpus for corpus in corpora if corpus in kept] or corpora


def _in_language(text: str, corpora: Sequence[Corpus]) -> list[Corpus]:
    """Those in that language or, if there is none, in that family or genus."""
    own = [c for c in corpora if c.language and same_language(c.language, text)]
    return own or [
        corpus
        for corpus in corpora
        if text.casefold()
        in (fact.casefold() for fact in facts_of(corpus.language).values() if fact)
    ]


def _hint(name: str, corpora: Sequence[Corpus]) -> str:
    if found := _in_language(name, corpora):
        return f" In {name}: {some_of((corpus.name for corpus in found), 20)}."
    names = [corpus.name for corpus in corpora]
    if len(name) > 2 and (wider := [n for n in names if name.casefold() in n.casefold()]):
        return f" Nearest: {some_of(wider, 20)}."
    return nearest(name, names) or " `corpusdb corpora` lists them."

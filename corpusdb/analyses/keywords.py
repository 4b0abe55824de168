"""What `count --against` gives: the values of some keys, the most typical first."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from corpusdb.commands import Names, Where
from corpusdb.errors import CorpusdbError
from corpusdb.learn.keyness import Keyness
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.keyness import contrasts, ranked_result
from corpusdb.query.matches import Matches
from corpusdb.query.question import having
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.keys import UNDEFINED
from corpusdb.result import Result

FEWEST = 5


def keywords(
    matches: Matches,
    keys: Mapping[str, syntax.Key],
    where: Where,
    against: Names,
    least: int | None,
    limit: int | None,
) -> Result:
    store, question = matches.store, matches.question
    least = least or (FEWEST if keys else 1)
    named = {f"key{i}": key for i, key in enumerate(keys.values())}
    listed = contrasts(store, where, against, question.selection, question.kind)
    pairs = {pair.corpus.name: pair for pair in listed}
    rows: list[list[Any]] = []
    notes = []
    for name, pair in pairs.items():
        both = matches.on(pair.whole)
        found = both.select(
            lambda match: (
                {"sentence": match.home["sentence"]}
                | {column: match.value(key) for column, key in named.items()}
            )
        )
        within = syntax.on_metadata(question.scope)
        ranked, note = pair.rank(store, sql.to_sql(found), list(named), least, limit, within)
        is_numeric = [syntax.is_numeric(key) for key in keys.values()]
        for values, figures in ranked:
            spelled = (
                UNDEFINED if value is None and not is_number else value
                for value, is_number in zip(values, is_numeric, strict=True)
            )
            rows.append([name, *spelled, *figures])
        notes.append(
            note if ranked or limit == 0 else f"{note} Nothing occurs {least} times or more."
        )
    corpora = dict.fromkeys(corpus for pair in pairs.values() for corpus in pair.whole.corpora)
    everything = replace(question.selection, subcorpus="").only(*corpora)
    diagnose(matches.on(everything), list(keys.values()))

    def behind(row: Mapping[str, object], exceptions: bool) -> Matches:
        if not (pair := pairs.get(str(row.get("corpus")))):
            raise CorpusdbError("Choose a row, to see its sentences.")
        tests = (block for name, key in keys.items() for block in having(key, row[name]))
        return pair.behind(store, question.scope.narrowed(tuple(tests)), exceptions)

    return ranked_result(["corpus", *keys, *Keyness._fields], rows, notes=notes, behind=behind)

"""The `diff` command: two annotations of one text."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Literal

from corpusdb.commands import Names, Option, command
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError
from corpusdb.query.alignment import Alignment, Sizes
from corpusdb.query.differences import Differences
from corpusdb.query.sentences import as_conllu, conllu_of
from corpusdb.result import Kind, Result

Layer = Literal["word", "upos", "xpos", "lemma", "feats", "head", "deprel"]
PER_LAYER = 10
# The column of differences.sql that each measure counts, and the layers that show why.
_MEASURES = {
    "UPOS": ("tags", ["upos"]),
    "XPOS": ("xtags", ["xpos"]),
    "UFeats": ("ufeats", ["feats"]),
    "Features": ("features", ["feats"]),
    "Lemmas": ("lemmas", ["lemma"]),
    "UAS": ("uas", ["head"]),
    "LAS": ("las", ["head", "deprel"]),
    "LAS with subtypes": ("full_las", ["head", "deprel"]),
}
_SHARES = dict.fromkeys(["precision", "recall", "f1", "accuracy"], Kind.SHARE)
_MARKED = ("upos", "xpos", "lemma", "feats", "head", "deprel")


@command
def diff(
    store: Store,
    gold: Annotated[str, "The corpus to take as right, or the older one."],
    other: Annotated[str, "Another corpus of the same text."],
    *,
    confusions: Annotated[bool, "List the commonest differences."] = False,
    sentences: Annotated[bool, "List the sentences that differ."] = False,
    conllu: Annotated[bool, "Give the gold corpus with the differences in MISC."] = False,
    layer: Annotated[Layer | None, "With --confusions or --sentences, only this layer."] = None,
    limit: Annotated[
        int | None, Option("N", "Default: 10 confusions of each layer, or all sentences.", least=0)
    ] = None,
    tree: Annotated[bool, "Draw the sentences that differ as trees."] = False,
    shared: Annotated[bool, "Compare only the sentences whose text both have."] = False,
    split: Annotated[Names, Option("NAME", "Only train, dev or test.")] = None,
) -> Result:
    """Compare two annotations of one text, such as gold and a parser's.

    The scores are those of UD's evaluation. The two may cut words and sentences differently.

    Examples:
      corpusdb diff UD_French-GSD Parsed --split test
      corpusdb diff UD_French-GSD Parsed --split test --confusions --layer deprel
      corpusdb diff GSD-2.14 GSD-2.17 --shared --sentences --limit 20
    """
    sentences = sentences or tree
    if confusions + sentences + conllu > 1:
        raise CorpusdbError("Choose one of --confusions, --sentences and --conllu.")
    if (layer or limit is not None) and not (confusions or sentences):
        raise CorpusdbError("--layer and --limit go with --confusions or --sentences.")
    wanted = f"layer = {literal(layer)}" if layer else "true"
    differences = Differences(store, gold, other, split, shared, wanted)
    if sentences:
        return differences.page(limit, tree=tree)

    def behind(row: Mapping[str, object], exceptions: bool) -> Differences:
        return _behind(differences, row)

    counted = ", ".join(["words", *(column for column, _ in _MEASURES.values())])
    with differences.found("*" if conllu or confusions else counted) as alignment:
        if conllu:
            result = _marked(differences)
        elif confusions:
            result = _confusions(differences, PER_LAYER if limit is None else limit)
        else:
            result = _scores(store, alignment)
        result.notes += differences.left_out(alignment)
    return result if conllu else replace(result, behind=behind)


def _behind(differences: Differences, row: Mapping[str, object]) -> Differences:
    if "layer" in row:
        tests = (among(name, [row[name]]) for name in ("layer", "gold", "other"))
        return replace(differences, wanted=" AND ".join(tests))
    if (measure := row.get("measure")) is None:
        return differences
    if measure == "Sentences":
        raise CorpusdbError("Sentences are not listed by where they end. Choose another row.")
    column, layers = _MEASURES.get(str(measure), ("words", []))
    return replace(
        differences, wanted=among("layer", ["word", *layers]), words=f"words OR {column}"
    )


def _scores(store: Store, alignment: Alignment) -> Result:
    counted = (f"count(*) FILTER ({column} AND NOT words)" for column, _ in _MEASURES.values())
    [wrong] = store.rows(f"SELECT {', '.join(counted)} FROM differences")
    words = alignment.words
    sizes = {"Sentences": alignment.sentences, "Tokens": alignment.tokens, "Words": words}
    for measure, n in zip(_MEASURES, wrong, strict=True):
        sizes[measure] = Sizes(words.gold, words.other, words.same - n)
    rows = [
        [
            *(measure, gold, other, same, gold - same),
            *(same / other, same / gold, 2 * same / (gold + other)),
            same / words.same if measure in _MEASURES and words.same else None,
        ]
        for measure, (gold, other, same) in sizes.items()
    ]
    result = Result(["measure", "gold", "other", "same", "differ", *_SHARES], rows, kinds=_SHARES)
    if words.gold == words.other == words.same:
        shown = ["measure", "gold", "differ", "f1"]
        result.summary = Result.of(result.records(), shown, kinds=_SHARES)
    result.notes += _unannotated(store)
    return result


def _unannotated(store: Store) -> list[str]:
    """Two empty columns agree in full, and so does any lemma with none in gold."""
    names = ("upos", "xpos", "feats", "lemma", "head", "deprel")
    [filled] = store.rows(f"""
        SELECT {", ".join(f"count({name})" for name in names)} FROM nodes
        WHERE id > 0 AND sentence IN (SELECT sentence FROM aligned_sentences WHERE is_gold)
    """)
    empty = [name.upper() for name, n in zip(names, filled, strict=True) if not n]
    return [f"The gold has no {' or '.join(empty)}: ignore those scores."] * bool(empty)


def _confusions(differences: Differences, most: int) -> Result:
    rows = differences.store.rows(f"""
        SELECT layer, gold, other, count(*) AS n, n / sum(n) OVER (PARTITION BY layer)
        FROM {differences.items} GROUP BY layer, gold, other
        QUALIFY row_number() OVER (PARTITION BY layer ORDER BY n DESC, gold, other) <= {most:d}
        ORDER BY sum(n) OVER (PARTITION BY layer) DESC, layer, n DESC, gold, other
    """)
    return Result(["layer", "gold", "other", "count", "share"], rows, kinds={"share": Kind.SHARE})


def _marked(differences: Differences) -> Result:
    """Each word says `SameHead=Yes` or `No`, and so on, and what the other has instead."""
    store = differences.store
    found: dict[tuple[int, str], dict[str, list[str]]] = {}
    for sentence, word, layer, value in store.rows(
        f"SELECT sentence, id::TEXT, layer, other FROM {differences.items} ORDER BY ALL"
    ):
        found.setdefault((sentence, word), {}).setdefault(layer, []).append(value)
    numbers = store.column("SELECT sentence FROM aligned_sentences WHERE is_gold ORDER BY 1")

    def blocks() -> Iterator[str]:
        columns: list[str] = []
        for number, block in zip(numbers, conllu_of(store, numbers), strict=True):
            lines = block.split("\n")
            for index, line in enumerate(lines):
                if line.startswith("#") and "global.columns" in line.partition("=")[0]:
                    columns = line.partition("=")[2].split()
                if columns and (columns[0] != "ID" or "MISC" not in columns):
                    raise CorpusdbError("--conllu needs gold files with ID first, and a MISC.")
                if (fields := line.split("\t"))[0].isdigit():
                    at = columns.index("MISC") if columns else 9
                    items = [i for i in fields[at].split("|") if i != "_" and not _is_mark(i)]
                    fields[at] = "|".join([*items, *_marks(found.get((number, fields[0]), {}))])
                    lines[index] = "\t".join(fields)
            yield "\n".join(lines)

    return as_conllu(blocks())


def _marks(differing: Mapping[str, list[str]]) -> Iterator[str]:
    if "word" in differing:
        yield "SameWord=No"
        return
    yield "SameWord=Yes"
    for layer in _MARKED:
        yield f"Same{layer.title()}={'No' if layer in differing else 'Yes'}"
        if layer in differing and layer not in ("feats", "head"):
            yield f"Other{layer.title()}={differing[layer][0].replace('|', '/')}"


def _is_mark(item: str) -> bool:
    """Of an earlier comparison."""
    name = item.partition("=")[0]
    return any(name in (f"Same{n.title()}", f"Other{n.title()}") for n in ("word", *_MARKED))

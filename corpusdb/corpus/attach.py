"""The commands `attach`, `derive` and `detach`: metadata of one's own."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated

from corpusdb.commands import Corpora, File, Names, Option, command
from corpusdb.corpus.attached import (
    RESERVED,
    Attached,
    attached_to,
    basis_values,
    coverage,
    set_attached,
)
from corpusdb.corpus.metadata_files import from_json, from_sheet, warn_of_gaps
from corpusdb.corpus.metadata_joins import likely_join, named_join, sentence_keys
from corpusdb.engine.corpora import Corpus, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, FormatError, nearest
from corpusdb.formats.sheet import read_any_sheet
from corpusdb.formats.source import Source
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.inventory import carrying
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question, parse_any_key
from corpusdb.query.selection import Selection
from corpusdb.request.printer import key_text
from corpusdb.request.syntax import META, Request
from corpusdb.result import Kind, Result

Replace = Annotated[bool, "Replace keys that are attached already."]
DropResults = Annotated[bool, "Also delete the rules that rest on values that change."]
_NAME = re.compile(r"\w(?:[\w:-]*\w)?")


@command(writes=True)
def attach(
    store: Store,
    path: Annotated[File, "A .csv, .tsv or .xlsx table, or a .json file of Grew's."],
    *,
    by: Annotated[
        Names,
        Option(
            "COLUMN=KEY",
            "The column that identifies a row, and the sentences' key for it. Default: by name.",
        ),
    ] = (),
    corpus: Annotated[
        Names, Option("NAME", "A corpus or a glob. Default: the one it fits.")
    ] = None,
    replace: Replace = False,
    drop_results: DropResults = False,
) -> Result:
    """Attach a table of speakers or documents, whose columns then work as meta.age does.

    Examples:
      corpusdb attach speakers.xlsx
      corpusdb attach texts.csv --by title=document --corpus Fieldwork
    """
    source = Source.of_path(str(path))
    with store.appending():
        offered = _offered(store, source, select_corpora(store, corpus), as_list(by))
        fitting = {
            each: found for each in offered if (found := _fitting(store, each, offered[each]))
        }
        if not fitting:
            raise CorpusdbError(_no_fit(store, source, offered))
        bases = {key.basis for keys in fitting.values() for key in keys}
        # Two corpora may each have a speaker A, who are two people.
        if len(fitting) > 1 and not corpus and bases - {f"{META}.corpus", f"{META}.language"}:
            raise CorpusdbError(
                f"{source.name} fits {', '.join(each.name for each in fitting)}. "
                "Say which it is about with --corpus, which takes several, or * for all."
            )
        result = _add(store, fitting, replace, drop_results)
        for each, keys in fitting.items():
            warn_of_gaps(store, each, keys)
        others = [c.name for c in select_corpora(store, corpus) if corpus and c not in fitting]
    result.notes += [f"No row fits {', '.join(others)}."] * bool(others)
    return result


@command(writes=True)
def derive(
    store: Store,
    name: Annotated[str, "The new key's name."],
    key: Annotated[str, "What it is made from: document, or a key such as 'meta.age[gap=10]'."],
    *,
    regex: Annotated[
        str | None, Option("REGEX", "Keep only what this finds, or its first group.")
    ] = None,
    per_document: Annotated[bool, "Carry a value on through the rest of its document."] = False,
    corpus: Corpora = None,
    replace: Replace = False,
    drop_results: DropResults = False,
) -> Result:
    """Make a key of the metadata out of others, such as a genre from a document's id.

    Examples:
      corpusdb derive genre document --regex '^[a-z]+'
      corpusdb derive decade 'meta.age[gap=10]'
    """
    name = name.removeprefix(f"{META}.")
    if not _NAME.fullmatch(name) or name in RESERVED:
        why = "is one of corpusdb's own keys" if name in RESERVED else "is not one word"
        raise CorpusdbError(f"{name!r} {why}. Choose another name.")
    try:
        re.compile(regex or "")
    except (re.error, RecursionError, OverflowError) as error:
        raise CorpusdbError(f"--regex is not a regular expression: {error}.") from None
    parsed = parse_any_key(f"{META}.{key}" if _NAME.fullmatch(key) else key)
    derived = Attached(name, key_text(parsed), regex=regex, per_document=per_document)
    with store.appending():
        corpora = select_corpora(store, corpus)
        for each in corpora if name in derived.needs else ():
            if any(k.name == name and name not in k.needs for k in attached_to(store, each.name)):
                raise CorpusdbError(f"{name} cannot be made from itself. Choose another name.")
        fitting = {each: [derived] for each in corpora if _fitting(store, each, [derived])}
        if not fitting:
            diagnose(_sentences(store, corpora), [parsed])
            seen = _some_values(store, corpora, derived.basis)
            cause = f"--regex finds nothing in {seen}" if seen else f"No sentence has {key}"
            raise CorpusdbError(f"{cause}, so {name} would have no value.")
        return _add(store, fitting, replace, drop_results)


@command(writes=True)
def detach(
    store: Store,
    name: Annotated[Names, "A key that was attached or derived, or the name of its file."],
    *,
    corpus: Corpora = None,
    drop_results: DropResults = False,
) -> Result:
    """Remove metadata that was attached or derived. The corpus keeps its own comments.

    Examples:
      corpusdb detach genre
      corpusdb detach speakers.xlsx --corpus Fieldwork
    """
    wanted = {Source.of_path(each).filename.removeprefix(f"{META}.") for each in as_list(name)}
    rows = []
    with store.appending():
        keys = {each: attached_to(store, each.name) for each in select_corpora(store, corpus)}
        known = {n for own in keys.values() for key in own for n in (key.name, key.source) if n}
        for unknown in sorted(wanted - known):
            hint = nearest(unknown, known) or " The table `attached_metadata` lists what is."
            raise CorpusdbError(f"No {unknown} is attached.{hint}")
        for each, own in keys.items():
            gone = [key for key in own if wanted & {key.name, key.source}]
            _change(store, each, [key for key in own if key not in gone], own, drop_results)
            rows += [[each.name, name] for name in dict.fromkeys(key.name for key in gone)]
    return Result(["corpus", "detached"], rows)


def _offered(
    store: Store, source: Source, corpora: Sequence[Corpus], by: Sequence[str]
) -> dict[Corpus, list[Attached]]:
    if source.suffix == ".json":
        if by:
            raise CorpusdbError("A .json file names its own keys, and takes no --by.")
        if not (found := from_json(source)):
            raise FormatError(source.name, None, "the file holds no value")
        return dict.fromkeys(corpora, found)
    keys = list(dict.fromkeys(key for each in corpora for key in sentence_keys(store, each)))
    sheet = read_any_sheet(source, keys)
    if not sheet.rows:
        raise FormatError(source.name, None, "there is no row under the header")
    if by:
        join = named_join(source, sheet, by, keys)
        return dict.fromkeys(corpora, from_sheet(source, sheet, join))
    joins = {each: best for each in corpora if (best := likely_join(store, each, sheet))}
    if not joins:
        column, cell = next((c, v) for _, row in sheet.rows for c, v in row.items() if c and v)
        raise CorpusdbError(
            f"It is not clear which sentences {source.name} is about: its {column} has values such "
            f"as {cell}. Say so with `--by COLUMN=KEY`. The sentences have {', '.join(keys[:20])}; "
            "`corpusdb describe` shows their values."
        )
    return {each: from_sheet(source, sheet, join) for each, join in joins.items()}


def _fitting(store: Store, corpus: Corpus, keys: Sequence[Attached]) -> list[Attached]:
    """Those whose file or definition says anything of some sentence."""
    values = {basis: basis_values(store, corpus, basis) for basis in {key.basis for key in keys}}
    fits = {key.basis for key in keys if any(map(key.value_for, values[key.basis]))}
    return [key for key in keys if key.basis in fits]


def _no_fit(store: Store, source: Source, offered: Mapping[Corpus, Sequence[Attached]]) -> str:
    for key in (key for keys in offered.values() for key in keys):
        theirs = _some_values(store, list(offered), key.basis) or "none"
        ours = ", ".join(list(key.lookup or ())[:3])
        return (
            f"No row fits: for {key.basis}, {source.name} has {ours}, and the sentences {theirs}."
        )
    return f"{source.name} holds no value."


def _some_values(store: Store, corpora: Sequence[Corpus], basis: str) -> str:
    found = (values for each in corpora if (values := basis_values(store, each, basis)))
    return ", ".join(sorted(next(found, ()))[:3])


def _add(
    store: Store, new: Mapping[Corpus, Sequence[Attached]], replace: bool, drop_results: bool
) -> Result:
    rows = []
    for corpus, keys in new.items():
        old, names = attached_to(store, corpus.name), {key.name for key in keys}
        clashing = [key.name for key in old if key.name in names and key not in keys]
        if clashing and not replace:
            raise CorpusdbError(
                f"{corpus.name} has {', '.join(clashing)} attached already. "
                "Add --replace to change that."
            )
        # A column that the table has lost goes with the rest of its old version.
        sources = {key.source for key in keys if key.source and replace}
        kept = [key for key in old if key.name not in names and key.source not in sources]
        _change(store, corpus, [*kept, *keys], old, drop_results)
        covered = coverage(store, corpus, names)
        total = sum(_sentences(store, [corpus]).count().values())
        for key in keys:
            values, sentences = covered.get(key.name, (0, 0))
            rows.append([corpus.name, key.name, key.basis, values, sentences, sentences / total])

    def behind(row: Mapping[str, object], exceptions: bool) -> Matches:
        found = _sentences(store, list(new)).in_corpus(row.get("corpus"))
        return carrying(found, "metadata", str(row.get("key", rows[0][1])))

    columns = ["corpus", "key", "basis", "values", "sentences", "share"]
    return Result(columns, rows, kinds={"share": Kind.SHARE}, behind=behind)


def _change(
    store: Store,
    corpus: Corpus,
    wanted: Sequence[Attached],
    old: Sequence[Attached],
    drop_results: bool,
) -> None:
    gone = {key.name for key in old} - {key.name for key in wanted}
    for key in wanted:
        for needed in sorted(key.needs & gone):
            raise CorpusdbError(
                f"{key.name} is made from {needed} in {corpus.name}. Detach it too."
            )
    set_attached(store, corpus, wanted, drop_results)


def _sentences(store: Store, corpora: Sequence[Corpus]) -> Matches:
    return Matches(store, Question(Request(()), (), Selection(tuple(corpora))))

"""From a text's words to its units, links and labels, or to its connectives in use."""

from collections.abc import Sequence

import numpy as np

from corpusdb.discourse.classify.dataset import LABEL_COLUMNS
from corpusdb.discourse.classify.models import StoredModel
from corpusdb.discourse.classify.prediction import COLUMNS, add_predictions, probabilities
from corpusdb.discourse.labels import core_label
from corpusdb.discourse.spans import add_relations, add_spans
from corpusdb.discourse.structure import scoring, steps
from corpusdb.discourse.structure.annotation import Annotation, Annotations
from corpusdb.discourse.structure.links import Link, Units
from corpusdb.discourse.structure.scoring import MODEL, Finding, Item
from corpusdb.discourse.structure.templates import Flags
from corpusdb.discourse.structure.training import read_steps
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError
from corpusdb.learn.multinomial import Ints
from corpusdb.result import Result, percentage

NO_RELATION = "no relation"
_CONTEXT = 8
_BASELINES = {
    "Sentences": "each sentence a unit",
    "Previous": "each unit to the one before",
    "Strings": "every occurrence of a form",
}


def predict_structure(
    store: Store, model: StoredModel, name: str, corpus: Corpus, splits: Sequence[str]
) -> Result:
    """A row per unit, as `text2`, with the unit that it depends on as `text1`."""
    own, documents = _read(store, model, corpus, splits)
    learned, text, words = read_steps(store, model.name), own.text, own.text.words
    if model.labels:
        words.warn_of_no_documents()
    starts = steps.find_starts(learned, text)
    segments = Units.starting_at(text, starts)
    units = steps.find_units(learned, segments)
    _add_units(store, name, segments, documents, "predicted segment")
    spans = _add_units(store, name, units, documents, "predicted")
    links = [
        link for link in steps.find_links(learned, units) if documents[units.document[link[0]]]
    ]
    findings = {"segments": (scoring.of_segments(own, starts), own.segmented)}
    if links:
        labelled = _label(own, model, name, units, spans, links)
        findings["links"] = scoring.of_links(own, units, links, "predicted"), own.linked
        findings["labelled links"] = [labelled], own.linked
    answer = f"coalesce(predicted, '{NO_RELATION}')" if model.labels else "NULL"
    rows = store.rows(
        f"""WITH units AS (
                SELECT *, row_number() OVER (PARTITION BY document ORDER BY span) AS number
                FROM spans WHERE predicted_by = {literal(name)} AND kind = 'predicted'
                    AND corpus = {literal(corpus.name)}
            )
            SELECT s.corpus, r.relation, s.document, g.text, s.text, gold, {answer},
                   probability::DOUBLE, s.number, g.number
            FROM units s LEFT JOIN (
                SELECT relation, if(direction = 'forward', span2, span1) AS span,
                       if(direction = 'forward', span1, span2) AS governor
                FROM relations WHERE predicted_by = {literal(name)}
            ) r USING (span)
            LEFT JOIN units g ON g.span = governor
            LEFT JOIN predictions p ON p.relation = r.relation AND p.experiment = {literal(name)}
            ORDER BY s.span"""
    )
    return Result([*COLUMNS, "unit", "governor"], rows, _scored(own, model, documents, findings))


def predict_connectives(
    store: Store, model: StoredModel, name: str, corpus: Corpus, splits: Sequence[str]
) -> Result:
    own, documents = _read(store, model, corpus, splits)
    learned, words = read_steps(store, model.name), own.text.words
    found = [
        x for x in steps.find_connectives(learned, own.text) if documents[words.document[x[0][0]]]
    ]
    forms = [" ".join(own.text.lower[start:end]) for (start, end), _ in found]
    places = [range(*place) for place, _ in found]
    spans = add_spans(store, words, "predicted connective", places, label=forms, predicted_by=name)
    rows = []
    for span, form, ((start, end), p) in zip(spans.tolist(), forms, found, strict=True):
        document = words.documents[words.document[start]]
        left = words.form[max(document.start, start - _CONTEXT) : start]
        right = words.form[end : min(document.end, end + _CONTEXT)]
        rows.append([corpus.name, span, document.name, " ".join(left), form, " ".join(right), p])
    gold: set[Item] = {*own.connectives}
    strings = steps.Forms.found(own.text, learned["connectives"].values_of("connective")).places
    systems = {"Strings": strings, MODEL: [place for place, _ in found]}
    findings = [Finding(system, None, gold, {*each}) for system, each in systems.items()]
    notes = _scored(
        own, model, documents, {"connectives": (findings, own.usable_for("connectives"))}
    )
    columns = ["corpus", "span", "document", "left", "connective", "right", "probability"]
    return Result(columns, rows, notes)


def _read(
    store: Store, model: StoredModel, corpus: Corpus, splits: Sequence[str]
) -> tuple[Annotation, Flags]:
    own = Annotations(store, model.parameters.encoder).of(corpus)
    documents = own.documents(splits) if splits else ~own.text.words.masked
    if not documents.any():
        raise CorpusdbError(
            f"{corpus.name} has no text to read, outside masked text or this split."
        )
    return own, documents


def _add_units(store: Store, name: str, units: Units, documents: Flags, kind: str) -> Ints:
    """Each unit's span, or -1 outside these documents."""
    chosen, ids = documents[units.document], np.full(len(units.size), -1)
    spans = [words for words, is_so in zip(units.words(), chosen, strict=True) if is_so]
    ids[chosen] = add_spans(store, units.text.words, kind, spans, predicted_by=name)
    return ids


def _label(
    own: Annotation, model: StoredModel, name: str, units: Units, spans: Ints, links: list[Link]
) -> Finding:
    """Store the links as relations, with their labels."""
    import pyarrow as pa

    store, corpus, (dependent, governor) = own.store, own.corpus, np.array(links).T
    relations = add_relations(
        store,
        own.text.words,
        "predicted",
        units.document[dependent],
        span1=spans[np.minimum(dependent, governor)],
        span2=spans[np.maximum(dependent, governor)],
        direction=np.where(governor < dependent, "forward", "backward"),
        predicted_by=name,
    )
    p = probabilities(store, model, corpus, relations, own.text.words)
    column, answers = LABEL_COLUMNS[model.parameters.labels], p.argmax(axis=1).tolist()
    label_of = dict(
        store.rows(
            f"SELECT relation, {column} FROM relations WHERE corpus = {literal(corpus.name)}"
        )
    )
    annotated = {
        item: [label for each in own.labels[link] if (label := label_of[each])]
        for item, link in zip(scoring.link_items(own.units, own.links), own.links, strict=True)
    }
    items = scoring.link_items(units, links)
    gold = pa.array([next(iter(annotated.get(item, ())), None) for item in items], pa.string())
    add_predictions(store, model, name, corpus, relations, gold, p)
    # DISRPT's shared labels, such as conjunction, are wider than the paper's of the same name.
    cores = [None if column == "label" else core_label(label) for label in model.labels]
    place = f"list_position({literal(model.labels)}, predicted)"
    store.execute(
        f"""UPDATE relations r SET label = predicted,
                core_label = list_extract({literal(cores)}::VARCHAR[], {place})
            FROM predictions p WHERE p.relation = r.relation AND r.predicted_by = {literal(name)}
                AND p.experiment = {literal(name)};
            DELETE FROM span_vectors
            WHERE span IN (SELECT span FROM spans WHERE predicted_by = {literal(name)})"""
    )
    number = {x: n for n, x in enumerate(dict.fromkeys([*model.labels, *label_of.values()]))}
    wanted = {(*item, number[label]) for item, labels in annotated.items() for label in labels}
    return Finding(MODEL, None, wanted, {(*x, k) for x, k in zip(items, answers, strict=True)})


def _scored(
    own: Annotation,
    model: StoredModel,
    documents: Flags,
    findings: dict[str, tuple[list[Finding], Flags]],
) -> list[str]:
    """A note of the F1 on annotated documents that the model has not seen, beside the baselines."""
    new, said = documents & ~own.documents(model.parameters.seen_in(own.corpus)), []
    for what, (systems, annotated) in findings.items():
        if (new & annotated).any():
            counts = [each.counts(own, new & annotated) for each in systems]
            *baselines, f1 = (percentage(2 * both / max(a + b, 1)) for a, b, both in counts)
            beside = "".join(f" ({_BASELINES[systems[0].strategy]}: {each})" for each in baselines)
            said.append(f"{f1} for {what}{beside}")
    if not said:
        return []
    return [f"{own.corpus.name}: on the documents new to the model, F1 is {', '.join(said)}."]

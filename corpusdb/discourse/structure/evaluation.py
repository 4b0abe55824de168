"""Scoring segments, links and connectives on one corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from corpusdb.commands import File
from corpusdb.discourse import splits
from corpusdb.discourse.classify.results import add_experiment
from corpusdb.discourse.connectives import lexicons
from corpusdb.discourse.spans import add_spans
from corpusdb.discourse.storage import UnsuitedCorpus
from corpusdb.discourse.structure import scoring, steps
from corpusdb.discourse.structure.annotation import Annotation, Annotations, Stretch
from corpusdb.discourse.structure.links import Units
from corpusdb.discourse.structure.scoring import MODEL, Finding
from corpusdb.discourse.structure.steps import Forms, Teacher
from corpusdb.discourse.structure.templates import Flags
from corpusdb.engine.corpora import Corpus
from corpusdb.learn.threads import one_thread
from corpusdb.progress import progress

Round = tuple[list[Teacher], dict[str, Flags]]
"""What is learned from, and the documents tested, by the name of their split."""

_EXPLAINED = {
    "segmentation": "A segment is right if it starts at the right word. Sentences makes each "
    "sentence a unit.",
    "attachment": "A link is right if its direction and both its units are. Previous attaches each "
    "unit to the one before.",
    "connectives": "A connective is right if it has the right words. Strings takes every "
    "occurrence of a form marked in training.",
}


def evaluate_structure(
    annotations: Annotations,
    name: str,
    corpus: Corpus,
    pool: Sequence[splits.Part],
    task: str,
    protocol: str | None,
    folds: int,
    lexicon: File | None,
) -> None:
    store, own = annotations.store, annotations.of(corpus)
    usable = own.usable_for(task)
    if pool or protocol == "splits" or (protocol is None and splits.has_splits(store, corpus)):
        pool = pool or [splits.training_part(store, corpus)]
        protocol, how = "splits", f"trained on {splits.describe(pool, corpus.name)}"
        rounds = [_on_splits(annotations, own, pool)]
    else:
        rounds = list(_on_folds(own, usable, folds))
        protocol, how = "nested", f"{len(rounds)} folds by document"
    listed = None
    if task == "connectives" and (chosen := lexicons.choose_lexicon(store, corpus, lexicon)):
        listed = [each.form for each in lexicons.entries_of(store, chosen)]
        how += f"; Lexicon takes every form of {chosen}"
    totals: dict[tuple[str, str, str | None], list[tuple[int, int, int]]] = defaultdict(list)
    found: list[Stretch] = []
    with progress(f"Evaluating {corpus.name}", len(rounds)) as advance, one_thread():
        for teachers, tested in rounds:
            findings, spans = _find(task, teachers, own, listed)
            for split, documents in tested.items():
                found += [x for x in spans if documents[own.text.words.document[x[0]]]]
                for each in findings if (documents & usable).any() else ():
                    counts = each.counts(own, documents & usable)
                    totals[split, each.strategy, each.units].append(counts)
            advance()
    if not totals:
        raise UnsuitedCorpus(f"{corpus.name} has nothing annotated in its test documents.")
    features = "encoder" if annotations.encoder else "rich"
    method = f"{corpus.name}: {task}; {features} features; {how}. {_EXPLAINED[task]}"
    parameters = {"task": task, "encoder": annotations.encoder, "method": method}
    add_experiment(store, corpus, name, protocol, parameters)
    records = [
        {"corpus": corpus.name, "experiment": name, "line": line}
        | dict(zip(("tested_on", "strategy", "units"), key, strict=True))
        | dict(zip(("gold", "predicted", "correct"), np.sum(counts, axis=0), strict=True))
        for line, (key, counts) in enumerate(totals.items(), 1)
    ]
    store.insert_records("detection_scores", records)
    kind = "predicted connective" if task == "connectives" else "predicted segment"
    add_spans(store, own.text.words, kind, [range(*x) for x in sorted(found)], predicted_by=name)


def _on_splits(annotations: Annotations, own: Annotation, pool: Sequence[splits.Part]) -> Round:
    names = splits.tested_splits(own.store, own.corpus, pool)
    hidden = {each.name for each in own.text.words.documents if (each.split or "") in names}
    teachers = []
    for corpus, learned in pool:
        other = annotations.of(corpus)
        # Two corpora may annotate one text.
        is_free = [
            other is own or each.name is None or each.name not in hidden
            for each in other.text.words.documents
        ]
        teachers.append(Teacher(other, other.documents(learned) & is_free))
    return teachers, {split or "all": own.documents([split]) for split in names}


def _on_folds(own: Annotation, usable: Flags, folds: int) -> Iterator[Round]:
    if usable.sum() < 2:
        raise UnsuitedCorpus(
            f"{own.corpus.name} has no splits, and too few documents to cross-validate: "
            f"{usable.sum()}. Learn from other corpora with --train-on."
        )
    fold = np.where(usable, (usable.cumsum() - 1) % folds, -1)
    for held in range(fold.max() + 1):
        yield [Teacher(own, usable & (fold != held))], {"folds": fold == held}


def _find(
    task: str, teachers: list[Teacher], own: Annotation, listed: list[str] | None
) -> tuple[list[Finding], list[Stretch]]:
    """What each system finds, and the model's segments or connectives."""
    model, text = steps.learn_task(task, teachers), own.text
    if task == "connectives":
        spans = [place for place, _ in steps.find_connectives(model, text)]
        systems = {"Lexicon": Forms.found(text, listed).places} if listed else {}
        systems |= {"Strings": Forms.found(text, steps.marked_forms(teachers)).places, MODEL: spans}
        gold = {*own.connectives}
        return [Finding(name, None, {*gold}, {*found}) for name, found in systems.items()], spans
    starts = steps.find_starts(model, text)
    segments = Units.starting_at(text, starts)
    spans = list(zip(segments.first.tolist(), (segments.last + 1).tolist(), strict=True))
    if task == "segmentation":
        return scoring.of_segments(own, starts), spans
    kinds = {"gold": own.units, "predicted": steps.find_units(model, segments)}
    findings = [scoring.of_links(own, u, steps.find_links(model, u), k) for k, u in kinds.items()]
    return [each for pair in findings for each in pair], spans

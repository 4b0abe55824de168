"""Learning and applying each step: segments, their joining into units, links, and connectives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpusdb.discourse.connectives.matching import match
from corpusdb.discourse.storage import UnsuitedCorpus
from corpusdb.discourse.structure.annotation import Annotation, Stretch
from corpusdb.discourse.structure.boundaries import word_candidates
from corpusdb.discourse.structure.links import EARLIER_PARTS, GOVERNORS, Link, Units, pair
from corpusdb.discourse.structure.templates import (
    TEMPLATES,
    Candidates,
    Flags,
    Lesson,
    Scorer,
    learn,
)
from corpusdb.discourse.structure.text import Text
from corpusdb.discourse.words import WordColumn

Steps = Mapping[str, Scorer]
"""By the `part` that each has in `model_weights`."""

# Inverse penalties, set on the train and dev files of the corpora in the manual.
PENALTIES = {"segmentation": 0.15, "joining": 0.3, "attachment": 0.05, "connectives": 0.3}
_THRESHOLDS, _AT_SENTENCE_START = np.linspace(0.2, 0.9, 15), 0.3
_FOLDS, _ENOUGH_HELD_OUT = 4, 1500


class Teacher(NamedTuple):
    """The documents of a corpus that are learned from."""

    annotation: Annotation
    documents: Flags


def learn_task(task: str, teachers: Sequence[Teacher]) -> Steps:
    if task == "connectives":
        return _learn_connectives(teachers)
    return {**_learn_segments(teachers), **(_learn_links(teachers) if task == "attachment" else {})}


def _learn_segments(teachers: Sequence[Teacher]) -> Steps:
    lessons = [
        Lesson(word_candidates(a.text), a.starts, (chosen & a.segmented)[a.text.words.document])
        for a, chosen in teachers
    ]
    scorer = _learn("segmentation", lessons)
    least = {"start=no": _threshold(teachers, lessons), "start=yes": _AT_SENTENCE_START}
    return {"segmentation": scorer.accepting_from(least)}


def _learn(step: str, lessons: Sequence[Lesson]) -> Scorer:
    if not any(lesson.right[lesson.rows].any() for lesson in lessons):
        raise UnsuitedCorpus(f"The training documents have no example of {step}.")
    return learn([lesson for lesson in lessons if lesson.rows.any()], PENALTIES[step])


def _threshold(teachers: Sequence[Teacher], lessons: Sequence[Lesson]) -> float:
    """For a start inside a sentence: the best one on training documents held out in turn.

    If none beats whole sentences by two standard errors, it is the one that comes closest to
    doing so, which makes few cuts.
    """
    texts = [each.annotation.text for each in teachers]
    folds, counts = [text.words.document % _FOLDS for text in texts], []
    for held in range(_FOLDS):
        rest = [x._replace(rows=x.rows & (f != held)) for x, f in zip(lessons, folds, strict=True)]
        if not any(each.right[each.rows].any() for each in rest):
            return 0.5
        scorer = _learn("segmentation", rest)
        for text, lesson, fold in zip(texts, lessons, folds, strict=True):
            p, opens = scorer.probabilities(lesson.candidates), text.opens_sentence
            found = p[:, None] > np.where(opens[:, None], _AT_SENTENCE_START, _THRESHOLDS)
            found = np.column_stack([opens, found])
            for document in text.words.documents:
                if lesson.rows[document.start] and fold[document.start] == held:
                    own, gold = (x[document.start : document.end] for x in (found, lesson.right))
                    counts.append([2 * own[gold].sum(axis=0), own.sum(axis=0) + gold.sum()])
        if sum(total[0] for _, total in counts) >= 2 * _ENOUGH_HELD_OUT:
            break
    right, total = np.array(counts).transpose(1, 0, 2)
    f1 = right.sum(axis=0) / total.sum(axis=0)
    influence = (right - f1 * total) / total.sum(axis=0)
    error = np.linalg.norm(influence[:, 1:] - influence[:, :1], axis=0)
    # The curves are flat and noisy near their tops.
    gain, sure = (
        np.convolve(np.pad(curve - f1[0], 1, "edge"), np.ones(3), "valid")
        for curve in (f1[1:], f1[1:] - 2 * error)
    )
    return float(_THRESHOLDS[np.where(sure > 0, gain, sure).argmax()])


def _learn_links(teachers: Sequence[Teacher]) -> Steps:
    linked = [(a, chosen & a.linked) for a, chosen in teachers]
    links = [pair(a.units, GOVERNORS).lesson(a.links, chosen) for a, chosen in linked]
    parts = [pair(a.segments, EARLIER_PARTS).lesson(a.parts, chosen) for a, chosen in linked]
    steps = {"attachment": _learn("attachment", links)}
    if any(lesson.right[lesson.rows].any() for lesson in parts):
        steps["joining"] = _learn("joining", parts)
    return steps


def find_starts(steps: Steps, text: Text) -> Flags:
    is_likely = steps["segmentation"].probabilities(word_candidates(text)) > 0.5
    return is_likely | text.opens_document | text.opens_paragraph


def find_units(steps: Steps, segments: Units) -> Units:
    if "joining" not in steps:
        return segments
    return segments.joined(pair(segments, EARLIER_PARTS).best(steps["joining"]))


def find_links(steps: Steps, units: Units) -> list[Link]:
    return pair(units, GOVERNORS).best(steps["attachment"]) if "attachment" in steps else []


@dataclass(frozen=True)
class Forms:
    """The places where a text has one of some forms, whatever it does there."""

    text: Text
    places: list[Stretch]
    form: WordColumn

    @classmethod
    def found(cls, text: Text, forms: Iterable[str]) -> "Forms":
        found = match(forms, text.words.form, text.words.sentence, text.words.hyphenated)
        places = list(zip(found.start.tolist(), found.end.tolist(), strict=True))
        return cls(text, places, WordColumn(found.form, found.forms))

    def candidates(self) -> Candidates:
        words = word_candidates(self.text)
        start, end = np.array(self.places, np.int64).reshape(-1, 2).T
        columns = {name: column.at(start) for name, column in words.columns.items()}
        columns |= {f"end.{name}": column.at(end - 1) for name, column in words.columns.items()}
        vectors = None if words.vectors is None else words.vectors[start]
        columns["connective"] = self.form
        return Candidates(columns, TEMPLATES["connectives"], np.arange(len(start)), vectors)

    def lesson(self, teacher: Teacher) -> Lesson:
        marked, document = set(teacher.annotation.connectives), self.text.words.document
        right = np.array([place in marked for place in self.places], bool)
        rows = teacher.documents[document[[start for start, _ in self.places]]]
        return Lesson(self.candidates(), right, rows)


def marked_forms(teachers: Sequence[Teacher]) -> set[str]:
    return {
        " ".join(annotation.text.lower[start:end])
        for annotation, documents in teachers
        for start, end in annotation.connectives
        if documents[annotation.text.words.document[start]]
    }


def _learn_connectives(teachers: Sequence[Teacher]) -> Steps:
    forms = marked_forms(teachers)
    lessons = [Forms.found(each.annotation.text, forms).lesson(each) for each in teachers]
    return {"connectives": _learn("connectives", lessons)}


def find_connectives(steps: Steps, text: Text) -> list[tuple[Stretch, float]]:
    """Those in use, each with its probability. Only forms met in training are looked for."""
    scorer = steps["connectives"]
    forms = Forms.found(text, scorer.values_of("connective"))
    p = scorer.probabilities(forms.candidates()).tolist()
    return [(place, sure) for place, sure in zip(forms.places, p, strict=True) if sure > 0.5]

"""What is known of the place before each word, where a segment or a connective may begin."""

import numpy as np

from corpusdb.discourse.structure.templates import (
    TEMPLATES,
    Candidates,
    Flags,
    flag,
    number,
    size_class,
)
from corpusdb.discourse.structure.text import Text, via
from corpusdb.discourse.words import WordColumn
from corpusdb.learn.multinomial import Ints


def word_candidates(text: Text) -> Candidates:
    """Each word is a choice of its own."""
    columns = _neighbours(text) | _phrases(text) | _stretches(text) | _skeleton(text) | _arcs(text)
    vectors = text.vectors
    if vectors is not None:
        vectors = np.hstack([vectors, np.roll(vectors, 1, axis=0) * ~text.opens_document[:, None]])
    return Candidates(columns, TEMPLATES["segments"], np.arange(len(text)), vectors)


def _neighbours(text: Text) -> dict[str, WordColumn]:
    own = {"form": text.lower, "lemma": text.lemma, "tag": text.tag, "xpos": text.xpos}
    own |= {"rel": text.deprel, "shape": text.shape}
    columns = dict(own)
    for offset in (-2, -1, 1, 2):
        beside = text.beside(offset)
        columns |= {f"{name}{offset:+}": column.at(beside) for name, column in own.items()}
    columns |= {
        f"head.{name}": own[name].at(text.words.governor) for name in ("tag", "rel", "lemma")
    }
    return columns | {"start": flag(text.opens_sentence)}


def _phrases(text: Text) -> dict[str, WordColumn]:
    (forest, depth), words, each = text.phrases, text.words, np.arange(len(text))
    governor, verbs = words.governor, np.append(0, words.finite.cumsum())
    verbal = flag(verbs[forest.last + 1] > verbs[forest.first])

    def chosen(edge: Ints, among: Flags, order: Ints) -> Ints:
        """At each word, the last in `order` of the phrases whose edge it is."""
        heads, found = order[among[order]], np.full(len(text), -1)
        found[edge[heads]] = heads
        return found

    rising, wordy = np.argsort(-depth, kind="stable"), ~text.punctuation
    opened = via(chosen(forest.first, wordy, rising), text.onward(wordy))
    closed = via(chosen(forest.last, wordy, rising), text.before(wordy))
    predicates = words.upos.among("VERB") | (text.dependent("cop") >= 0)
    clause = via(chosen(forest.first, predicates, rising[::-1]), text.onward(wordy))
    described = {
        "rel": text.deprel,
        "tag": text.tag,
        "lemma": text.lemma,
        "size": size_class(forest.size),
        "side": flag(governor > each),
        "distance": size_class(np.abs(governor - each) * (governor >= 0)),
        "verbal": verbal,
        "subject": flag(text.dependent("nsubj", "csubj", "expl") >= 0),
        "first": text.lower.at(forest.first),
        "before": text.shape.at(text.beside(-1)[forest.first]),
        "initial": flag(text.before(wordy)[forest.first] < 0),
        "head.tag": text.tag.at(governor),
        "head.rel": text.deprel.at(governor),
        "head.lemma": text.lemma.at(governor),
        "head.verbal": verbal.at(governor),
    }
    roles = {"opened": opened, "closed": closed, "clause": clause}
    return {f"{r}.{name}": c.at(at) for r, at in roles.items() for name, c in described.items()}


def _stretches(text: Text) -> dict[str, WordColumn]:
    words, each, marks = text.words, np.arange(len(text)), text.punctuation
    sentence = text.opens_sentence.cumsum() - 1
    first, end = words.sentence_starts[sentence], words.sentence_starts[sentence + 1]
    closer, opener = text.onward(marks), via(text.before(marks), text.beside(-1))
    left, right = np.maximum(opener + 1, first), np.where(closer < 0, end, closer)
    subjects = words.rel.among("nsubj", "csubj", "expl")

    def has(chosen: Flags, start: Ints, stop: Ints) -> WordColumn:
        sums = np.append(0, chosen.cumsum())
        return flag(sums[stop] > sums[start])

    steps = text.shape.among("(", "[", "（").astype(int) - text.shape.among(")", "]", "）")
    nesting = steps.cumsum() - steps

    def of_stretch(order: Ints) -> Ints:
        """For each word, the last in `order` of the words in its stretch."""
        found = np.full(stretch[-1] + 1, -1)
        found[stretch[order]] = order
        return found[stretch]

    stretch, earlier = (marks | text.opens_sentence).cumsum(), text.before(~marks)
    by_size = np.argsort(text.phrases[0].size, kind="stable")
    head = of_stretch(by_size[~marks[by_size]])
    is_marker = words.upos.among("SCONJ", "CCONJ", "ADV")
    marker = of_stretch(np.flatnonzero(is_marker)[::-1])
    verbs = np.append(0, words.finite.cumsum())
    # An auxiliary speaks for its head.
    predicate = np.where(words.rel.among("aux", "cop"), words.governor, each)
    is_verb = words.upos.among("VERB", "AUX")
    nearest = {"last_verb": text.before(is_verb), "next_verb": text.onward(is_verb)}
    described = {
        "rel": text.deprel,
        "tag": text.tag,
        "lemma": text.lemma,
        "side": flag(words.governor > each),
        "marker": text.lower.at(text.dependent("mark", "cc")),
        "subject": flag(text.dependent("nsubj", "csubj", "expl") >= 0),
    }
    return {
        f"{role}.{name}": column.at(via(predicate, verb))
        for role, verb in nearest.items()
        for name, column in described.items()
    } | {
        "stretch.head.rel": text.deprel.at(head),
        "stretch.head.tag": text.tag.at(head),
        "stretch.marker": text.lower.at(marker),
        "stretch-1.head.rel": text.deprel.at(via(head, earlier)),
        "stretch-1.head.tag": text.tag.at(via(head, earlier)),
        "stretch-1.marker": text.lower.at(via(marker, earlier)),
        "verbs.before": size_class(verbs[each] - verbs[first]),
        "verbs.after": size_class(verbs[end] - verbs[each]),
        "place": size_class(each - first),
        "rest": size_class(end - each),
        "verb.before": has(words.finite, first, each),
        "verb.after": has(words.finite, each, end),
        "verb.distance": size_class((text.onward(words.finite) - each + 1).clip(0)),
        "sentence-1.verb": has(words.finite, first, end).at(text.beside(-1)),
        "stretch.size": size_class(right - each),
        "stretch.verb": has(words.finite, each, right),
        "stretch.subject": has(subjects, each, right),
        "stretch.closer": text.shape.at(closer),
        "stretch+1.size": size_class(right - each).at(text.beside(1)),
        "stretch-1.size": size_class(each - left),
        "stretch-1.verb": has(words.finite, left, each),
        "stretch-1.subject": has(subjects, left, each),
        "stretch-1.first": text.lower.at(left),
        "stretch-1.first.tag": text.tag.at(left),
        "stretch-1.opener": text.shape.at(opener),
        "brackets": flag(nesting > nesting[first]),
    }


def _skeleton(text: Text) -> dict[str, WordColumn]:
    """The verbs, conjunctions and marks on either side, which a bad parse leaves as they are."""
    words, tag, marks = text.words, text.tag, text.punctuation
    subordinates = words.upos.among("SCONJ") | tag.matching(".*-Rel")
    is_joint = subordinates | marks | words.finite | words.upos.among("CCONJ", "VERB")
    joint = WordColumn(
        np.where(marks | subordinates, text.lower.codes + len(tag.values), tag.codes),
        tag.values + text.lower.values,
    )
    last = text.before(is_joint)
    following = via(text.onward(is_joint), text.within(np.arange(len(text)) + 1, words.sentence))
    is_light = words.upos.among("PRON", "ADV", "PART") & ~subordinates
    return {
        "joint-1": joint.at(last),
        "joint-2": joint.at(via(last, last)),
        "joint-3": joint.at(via(last, via(last, last))),
        "joint+1": joint.at(following),
        "joint+2": joint.at(via(following, following)),
        "heavy.tag": tag.at(text.onward(~is_light)),
    }


def _arcs(text: Text) -> dict[str, WordColumn]:
    """How many dependencies a cut would sever."""
    governor, rel = text.words.governor, text.words.rel

    def severed(chosen: Flags, most: int) -> WordColumn:
        own = np.flatnonzero(chosen & (governor >= 0) & ~text.punctuation)
        ends = np.sort([own, governor[own]], axis=0) + 1
        opened, closed = (np.bincount(end, minlength=len(text) + 1)[:-1] for end in ends)
        return number((opened - closed).cumsum(), most)

    close = rel.among("det", "case", "aux", "cop", "fixed", "flat", "amod", "nummod")
    return {
        "arcs": severed(governor >= 0, 4),
        "arcs.subject": severed(rel.among("nsubj", "csubj", "expl"), 2),
        "arcs.object": severed(rel.among("obj", "xcomp", "iobj", "ccomp"), 1),
        "arcs.close": severed(close, 1),
        "arcs.marker": severed(rel.among("mark", "cc"), 1),
    }

"""Another annotation of a treebank's text, with seeded errors of every kind."""

import random

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)


class Word:
    def __init__(self, fields):
        self.fields, self.head = fields, None


def perturbed(text, seed=0, rate=0.05, recut=0.0):
    """`recut` is the share of sentences whose words, or whose end, are cut otherwise."""
    draw, sentences = random.Random(seed), []
    for block in text.strip().split("\n\n"):
        tokens = _read(block)
        _mislabel(_words(tokens), draw, rate)
        if draw.random() < recut:
            _recut(tokens, draw)
        if sentences and draw.random() < recut / 4:
            root = _root(tokens)
            root.head, root.fields[DEPREL] = _root(sentences[-1]), "parataxis"
            sentences[-1] += tokens
        else:
            sentences.append(tokens)
    return "".join(map(_written, sentences))


def _read(block):
    """Tokens, each a surface form (None unless it is multiword) and its words."""
    tokens, last = [], 0
    for fields in (line.split("\t") for line in block.splitlines() if line[0] != "#"):
        if "-" in fields[ID]:
            tokens.append((fields[FORM], []))
            last = int(fields[ID].partition("-")[2])
        elif fields[ID].isdigit() and int(fields[ID]) <= last:
            tokens[-1][1].append(Word(fields))
        elif fields[ID].isdigit():
            tokens.append((None, [Word(fields)]))
    words = [None, *_words(tokens)]
    for word in words[1:]:
        word.head = words[int(word.fields[HEAD])]
    return tokens


def _words(tokens):
    return [word for _, words in tokens for word in words]


def _root(tokens):
    return next(word for word in _words(tokens) if not word.head)


def _mislabel(words, draw, rate):
    for word in words:
        for column in (LEMMA, UPOS, XPOS, FEATS, DEPREL):
            if draw.random() < rate:
                word.fields[column] = draw.choice(words).fields[column]
        if draw.random() < rate:
            word.fields[DEPREL] = word.fields[DEPREL].partition(":")[0] + ":odd"
        if draw.random() < rate and word.fields[FEATS] != "_":
            word.fields[FEATS] = "|".join(["Odd=Yes", *word.fields[FEATS].split("|")[::-1]])
        if draw.random() < 2 * rate and word.head and word.head.head:
            word.head = word.head.head


def _recut(tokens, draw):
    multiword = [i for i, (surface, _) in enumerate(tokens) if surface]
    index = draw.choice(multiword or range(len(tokens)))
    (surface, words), way = tokens[index], draw.randrange(3)
    first, form = words[0], words[0].fields[FORM]
    if surface and way == 0:
        words[-1].fields[FORM] += "x"
    elif surface and way == 1 and "".join(w.fields[FORM] for w in words) == surface:
        tokens[index : index + 1] = [(None, [word]) for word in words]
    elif surface:
        above = [word for word in words if word.head not in words]
        if len(above) == 1:
            for word in _words(tokens):
                word.head = above[0] if word.head in words else word.head
            above[0].fields[FORM], tokens[index] = surface, (None, above)
    elif len(form) > 1 and " " not in form:
        rest = Word([*first.fields])
        first.fields[FORM], rest.fields[FORM], rest.head = form[:1], form[1:], first
        tokens[index : index + 1] = (
            [(None, [first]), (None, [rest])] if way else [(form, [first, rest])]
        )


def _written(tokens):
    ids, lines = {None: 0} | {word: i for i, word in enumerate(_words(tokens), 1)}, []
    for surface, words in tokens:
        if surface:
            lines.append([f"{ids[words[0]]}-{ids[words[-1]]}", surface, *"_" * 8])
        for word in words:
            fields = word.fields
            lines.append([ids[word], *fields[FORM:HEAD], ids[word.head], fields[DEPREL], "_", "_"])
    return "".join("\t".join(map(str, line)) + "\n" for line in lines) + "\n"

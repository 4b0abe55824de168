"""A slow matcher that shares nothing with the compiler, and random trees and requests for it.

A random clause is its Grew text with a Python test on an assignment of names.
"""

import re
from dataclasses import dataclass, field
from itertools import product

TAGS = ["NOUN", "VERB", "DET"]
LABELS = ["subj", "subj@expl", "comp:obj", "comp:obj@lvc", "conj", "punct"]
PUNCT = ("punct",)
FORMS = ["a", "an", "été", 'x"y', "Été"]


@dataclass
class Sentence:
    conllu: str = ""
    features: list = field(default_factory=list)
    """By position, with the anchor first."""
    edges: list = field(default_factory=list)
    """(governor, dependent, label)"""
    genre: str | None = None

    def basic(self, governor):
        return [(d, x) for g, d, x in self.edges if g == governor and not x.startswith("E:")]

    def below(self, top, takes=lambda label: True):
        found = [top]
        for node in found:
            found += {d for g, d, x in self.edges if g == node and d not in found and takes(x)}
        return found

    def subtree(self, top, skip=PUNCT, skip_here=()):
        kept = [d for d, label in self.basic(top) if label not in (*skip, *skip_here)]
        return [top, *(node for d in kept for node in self.subtree(d, skip))]

    def height(self, top):
        return 1 + max((self.height(d) for d, x in self.basic(top) if x != "punct"), default=0)

    def cont_proj_size(self, top):
        words = [n for n, f in enumerate(self.features) if not f.get("empty")]
        if top not in words:
            return 1
        inside = self.subtree(top, skip=(), skip_here=PUNCT)
        first = last = words.index(top)
        while first and words[first - 1] in inside:
            first -= 1
        while last + 1 < len(words) and words[last + 1] in inside:
            last += 1
        return len(set(words[first : last + 1]) & set(self.subtree(top)))

    def is_projective(self):
        spans = [sorted((g, d)) for g, d, label in self.edges if not label.startswith("E:")]
        return not any(a < c < b < d for (a, b), (c, d) in product(spans, spans))


def random_sentence(draw):
    """The same text as {False: its basic tree, True: Grew's graph}."""
    size = draw.randint(1, 6)
    ids = [str(i) for i in range(size + 1)]
    attached, heads = [0], {}
    for word in draw.sample(range(1, size + 1), size):
        heads[str(word)] = str(draw.choice(attached[1:] or attached))
        attached.append(word)
    if draw.random() < 0.3:
        after = draw.randint(0, size)
        ids.insert(after + 1, f"{after}.1")
    genre = draw.choice([None, "news", "tale"])
    lines = [f"# genre = {genre}"] if genre else []
    features, edges = {"0": {"form": "__0__"}}, []
    for id in ids[1:]:
        feats = {k: draw.choice(["A", "B"]) for k in ("Case", "Number") if draw.random() < 0.7}
        misc = {"Gloss": draw.choice(["A", "B"])} if draw.random() < 0.5 else {}
        form, tag, label = draw.choice(FORMS), draw.choice(TAGS), draw.choice(LABELS)
        features[id] = {"form": form, "upos": tag, **feats, **misc, "empty": "." in id}
        deps = sorted({(draw.choice(ids), draw.choice(LABELS)) for _ in range(draw.randint(0, 2))})
        edges += [(heads[id], id, label)] if id in heads else []
        edges += [(head, id, f"E:{name}") for head, name in deps]
        bundles = ["|".join(f"{k}={v}" for k, v in b.items()) or "_" for b in (feats, misc)]
        listed = "|".join(map(":".join, deps)) or "_"
        basic = [heads[id], label] if id in heads else ["_", "_"]
        lines.append("\t".join([id, form, "_", tag, "_", bundles[0], *basic, listed, bundles[1]]))

    def graph(enhanced):
        kept = [id for id in ids if enhanced or "." not in id]
        chosen = [edge for edge in edges if enhanced or not edge[2].startswith("E:")]
        numbered = [(kept.index(g), kept.index(d), label) for g, d, label in chosen]
        return Sentence("\n".join(lines) + "\n\n", [features[id] for id in kept], numbered, genre)

    return {False: graph(False), True: graph(True)}


def _value_test(draw):
    name = draw.choice(["upos", "form", "Case", "Number", "Gloss"])
    values = draw.sample({"upos": TAGS, "form": FORMS}.get(name, ["A", "B"]), draw.randint(1, 2))
    listed = "|".join('"' + value.replace('"', '\\"') + '"' for value in values)
    return draw.choice([
        (f"{name}={listed}", lambda f: f.get(name) in values),
        (f"{name}<>{listed}", lambda f: name in f and f[name] not in values),
        (name, lambda f: name in f),
        (f"!{name}", lambda f: name not in f),
        ("form=/a|an|.té/", lambda f: f["form"] in ("a", "an", "été", "Été")),
        ('form<>re"a.*"', lambda f: not f["form"].startswith("a")),
        ("form=/été/i", lambda f: f["form"].lower() == "été"),
        ("Case=A/Number=B", lambda f: f["Case"] == "A" if "Case" in f else f.get("Number") == "B"),
    ])  # fmt: skip


def _label_test(draw):
    labels = draw.sample([*LABELS, "E:subj"], 2)
    return draw.choice([
        ("->", lambda x: True),
        ("->", lambda x: True),
        (f"-[{'|'.join(labels)}]->", lambda x: x in labels),
        (f"-[^{'|'.join(labels)}]->", lambda x: x not in labels),
        ("-[1=subj|conj]->", lambda x: re.match("(E:)?(subj|conj)", x)),
        ("-[2=obj, !deep]->", lambda x: x.endswith("obj")),
        ("-[deep<>lvc]->", lambda x: x.endswith("@expl")),
        ("-[!enhanced]->", lambda x: not x.startswith("E:")),
        ('-[re".*j"]->', lambda x: x.endswith("j")),
    ])  # fmt: skip


def _constraint(draw, nodes, edges):
    x, y = draw.choice(nodes), draw.choice(nodes)
    n, ends = draw.randint(1, 3), _label_test(draw)

    def both(s, m):
        return s.features[m[x]].get("Case"), s.features[m[y]].get("Number")

    choices = [
        (f"{x} < {y}", lambda s, m: m[y] == m[x] + 1),
        (f"{x} >> {y}", lambda s, m: m[x] > m[y]),
        (f"{x} ->> {y}", lambda s, m: m[y] in s.below(m[x])),
        (f"{x} {ends[0]}> {y}", lambda s, m: m[y] in s.below(m[x], ends[1])),
        (f"{x}.__id__ <= {y}.__id__", lambda s, m: m[x] <= m[y]),
        (f"{x}.Case = {y}.Number", lambda s, m: all(both(s, m)) and len({*both(s, m)}) == 1),
        (f"{x}.Case <> {y}.Number", lambda s, m: all(both(s, m)) and len({*both(s, m)}) == 2),
        (f"length({x},{y}) <= {n}", lambda s, m: abs(m[x] - m[y]) <= n),
        (f"delta({x},{y}) <> -{n}", lambda s, m: m[y] - m[x] != -n),
        (f"proj_size({x}) > height({y})", lambda s, m: len(s.subtree(m[x])) > s.height(m[y])),
        (f"cont_proj_size({x}) = {n}", lambda s, m: s.cont_proj_size(m[x]) == n),
        (f"constituent_size({x}) = {n}", lambda s, m: len(s.subtree(m[x], PUNCT, ["conj"])) == n),
        (f"{x} {ends[0]} *", lambda s, m: any(g == m[x] and ends[1](k) for g, _, k in s.edges)),
        (f"* {ends[0]} {x}", lambda s, m: any(d == m[x] and ends[1](k) for _, d, k in s.edges)),
        ("meta.genre <> news", lambda s, m: s.genre == "tale"),
        ("global.is_projective", lambda s, m: s.is_projective()),
    ]  # fmt: skip
    if edges:
        e, f = draw.choice(edges), draw.choice(edges)

        def spans(m):
            return *sorted(m[e][:2]), *sorted(m[f][:2])

        def fits(test):
            return lambda s, m: test(*spans(m))

        choices += [
            (f"{e} >< {f}", fits(lambda a, b, c, d: a < c < b < d or c < a < d < b)),
            (f"{e} <> {f}", fits(lambda a, b, c, d: b <= c or d <= a)),
            (f"{e} << {f}", fits(lambda a, b, c, d: c <= a and b <= d and (a, b) != (c, d))),
            (f"{x} << {e}", lambda s, m: spans(m)[0] < m[x] < spans(m)[1]),
            (f"{e}.label <> {f}.label", lambda s, m: m[e][2] != m[f][2]),
            (f"{e}.delta < {n}", lambda s, m: m[e][1] - m[e][0] < n),
        ]
    return draw.choice(choices)


_NEXT = r"[\w$]+ < [A-Za-z$]+"


class Block:
    def __init__(self, draw, names, outer=None):
        self.new = draw.sample(names, draw.randint(0 if outer else 1, len(names) - 1))
        self.nodes = (outer.nodes if outer else []) + self.new
        self.edge_names = list(outer.edge_names) if outer else []
        self.edges, self.tests, texts = [], [], []
        for name in self.new + draw.sample(self.nodes[:1] if outer else [], bool(outer)):
            brackets = [_value_test(draw) for _ in range(draw.choice([0, 0, 1, 2]))]
            texts.append(name + ("|".join(f"[{text}]" for text, _ in brackets) or "[]"))
            self.tests += [self._fits(name, brackets)] if brackets else []
        for _ in range(draw.randint(0, len(self.nodes) - 1)):
            (governor, dependent), (arrow, takes) = draw.sample(self.nodes, 2), _label_test(draw)
            name = f"e{len(self.edge_names)}"
            is_named = draw.random() < 0.5
            texts.append(f"{name}: " * is_named + f"{governor} {arrow} {dependent}")
            self.edges.append((name if is_named else None, governor, dependent, takes))
            self.edge_names += [name] * is_named
        for _ in range(draw.choice([0, 1, 1, 2])):
            text, test = _constraint(draw, self.nodes, self.edge_names)
            texts.append(text)
            self.tests.append(test)
        self.adjacent = [set(text.split(" < ")) for text in texts if re.fullmatch(_NEXT, text)]
        draw.shuffle(texts)
        self.text = "{ " + "; ".join(texts) + " }"

    @staticmethod
    def _fits(name, brackets):
        return lambda s, m: any(test(s.features[m[name]]) for _, test in brackets)

    def _is_tied(self, a, b):
        """Grew counts parallel edges once between nodes that adjacency has bound."""
        chain = [pair for pair in self.adjacent if a in pair]
        return any(
            b in pair and (a in pair or any(pair & c for c in chain)) for pair in self.adjacent
        )

    def matches(self, sentence, outer):
        for chosen in product(range(len(sentence.features)), repeat=len(self.new)):
            nodes = outer | dict(zip(self.new, chosen, strict=True))
            injective = [nodes[name] for name in self.nodes if not name.endswith("$")]
            if len(set(injective)) < len(injective):
                continue
            options = [
                [
                    edge
                    for edge in sentence.edges
                    if edge[:2] == (nodes[g], nodes[d]) and takes(edge[2])
                ][: 1 if not name and self._is_tied(g, d) else None]
                for name, g, d, takes in self.edges
            ]
            for edges in product(*options):
                match = nodes | {
                    spec[0]: edge for spec, edge in zip(self.edges, edges, strict=True)
                }
                if all(test(sentence, match) for test in self.tests):
                    yield match


class Request:
    def __init__(self, draw):
        self.pattern = Block(draw, ["X", "x", "HEAD", "order$"])
        self.filters = [
            (draw.choice(["with", "without"]), Block(draw, ["A", "B", "C$"], self.pattern))
            for _ in range(draw.choice([0, 0, 1, 1, 2]))
        ]
        self.whether = Block(draw, ["A", "B$"], self.pattern)
        blocks = [("pattern", self.pattern), *self.filters]
        self.text = " ".join(f"{kind} {block.text}" for kind, block in blocks)

    def answers(self, sentence):
        """For each match, "Yes" if it passes the whether block, else "No"."""
        for match in self.pattern.matches(sentence, {}):
            if all(any(b.matches(sentence, match)) == (kind == "with") for kind, b in self.filters):
                yield "Yes" if any(self.whether.matches(sentence, match)) else "No"

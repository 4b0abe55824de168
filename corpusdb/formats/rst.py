"""RST trees in .rs3 and .rs4 files, read as relations between elementary units."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from corpusdb.errors import FormatError
from corpusdb.formats.rels import Ranges, join_ranges, parse_ranges
from corpusdb.formats.source import Source
from corpusdb.formats.xmltree import line_of, read_xml, text_of


@dataclass(frozen=True)
class RstNode:
    """A segment or a group. `unit` is the elementary unit at its head, rejoined if split."""

    id: str
    kind: str
    words: Ranges
    unit: Ranges


@dataclass(frozen=True)
class RstEdge:
    """From a satellite to its nucleus, or from a later nucleus to the first, as in DISRPT."""

    id: str
    line: int
    dependent: RstNode
    governor: RstNode
    label: str
    kind: str


@dataclass(frozen=True)
class RstSignal:
    edge: str
    type: str
    subtype: str
    words: Ranges


@dataclass(frozen=True)
class RstDocument:
    words: list[str]
    nodes: list[RstNode]
    edges: list[RstEdge]
    signals: list[RstSignal]
    doubts: list[str]


def read_rst(source: Source) -> RstDocument:
    root = read_xml(source)
    if root.tag != "rst":
        raise FormatError(source.name, line_of(root), f"expected <rst>, found <{root.tag}>")
    if root.find("body/segment") is None:
        raise FormatError(source.name, line_of(root), "the <body> has no segments")
    tree = _Tree(source.name, root)
    edges = tree.primary_edges() + [tree.secondary_edge(edge) for edge in root.iter("secedge")]
    signals = [tree.signal(signal) for signal in root.iter("signal")]
    return RstDocument(tree.words, list(tree.nodes.values()), edges, signals, tree.doubts)


def to_conllu(document: RstDocument, name: str) -> str:
    """The words alone, with each segment as a sentence."""
    lines = [f"# newdoc id = {name}"]
    for [(first, last)] in sorted(node.words for node in document.nodes if node.kind == "segment"):
        words = enumerate(document.words[first - 1 : last], 1)
        lines += [*(f"{number}\t{word}" + "\t_" * 8 for number, word in words), ""]
    return "\n".join(lines) + "\n"


class _Tree:
    def __init__(self, file: str, root: Element) -> None:
        self.file = file
        self.declared = {(rel.get("name"), rel.get("type")) for rel in root.iter("rel")}
        self.doubts: list[str] = []
        self.elements: dict[str, Element] = {}
        self.words: list[str] = []
        self.runs: dict[str, Ranges] = {}
        for element in root.iterfind("body/*"):
            if element.tag in ("segment", "group"):
                self.add(element)
        self.children: dict[str, list[str]] = {name: [] for name in self.elements}
        for name, element in self.elements.items():
            if element.get("parent"):
                self.children[self.refer(element, "parent")].append(name)
        self.nodes: dict[str, RstNode] = {}
        self.nuclei: dict[str, list[RstNode]] = {}
        for name in self.bottom_up():
            self.build(name)

    def fault(self, element: Element, cause: str) -> FormatError:
        return FormatError(self.file, line_of(element), cause)

    def doubt(self, group: str, cause: str) -> None:
        self.doubts.append(str(self.fault(self.elements[group], f"group {group} {cause}.")))

    def add(self, element: Element) -> None:
        name = element.get("id", "")
        if not name or name in self.elements:
            raise self.fault(element, f"each {element.tag} needs an id of its own")
        self.elements[name] = element
        if element.tag == "segment":
            words = unicodedata.normalize("NFC", text_of(element)).split()
            if not words:
                raise self.fault(element, f"segment {name} has no text")
            self.runs[name] = ((len(self.words) + 1, len(self.words) + len(words)),)
            self.words += words

    def refer(self, element: Element, attribute: str) -> str:
        name = element.get(attribute, "")
        if name not in self.elements:
            raise self.fault(element, f"{attribute} {name!r} is not a segment or a group")
        return name

    def bottom_up(self) -> list[str]:
        order = [name for name, element in self.elements.items() if not element.get("parent")]
        for name in order:
            order.extend(self.children[name])
        for name in sorted(self.elements.keys() - set(order)):
            raise self.fault(self.elements[name], f"the parents of {name} form a cycle")
        return order[::-1]

    def relation(self, name: str) -> str:
        return self.elements[name].get("relname", "")

    def find_nuclei(self, group: str) -> list[RstNode]:
        children = sorted((self.nodes[c] for c in self.children[group]), key=lambda n: n.words)
        names = [self.relation(child.id) for child in children]
        typed = self.elements[group].get("type")
        wanted = {"span"}
        if typed == "multinuc" or "span" not in names:
            wanted = self.multinuclear(group, names, typed == "multinuc") or wanted
        nuclei = [child for child, name in zip(children, names, strict=True) if name in wanted]
        if nuclei and typed != (fitting := "span" if "span" in wanted else "multinuc"):
            self.doubt(group, f'should have type="{fitting}", and is read so')
        return nuclei

    def multinuclear(self, group: str, names: list[str], is_typed: bool) -> set[str]:
        """Which of its children's relations join a group's nuclei. The others mark satellites."""
        declared = {name for name in names if (name, "multinuc") in self.declared}
        if certain := {name for name in declared if (name, "rst") not in self.declared}:
            return certain
        # A name may be declared with both types, or not at all. Nuclei are several, side by side.
        ranked = Counter(
            {
                name: count
                for name, count in Counter(names).items()
                if name in declared or (is_typed and (name, "rst") not in self.declared)
                if name not in ("span", "") and names[names.index(name) :][:count] == [name] * count
            }
        ).most_common(2)
        if len(ranked) == 2 and ranked[0][1] == ranked[1][1]:
            self.doubt(group, f"is read as a {ranked[0][0]}, but may be a {ranked[1][0]}")
        return {name for name, _ in ranked[:1]} or declared

    def build(self, name: str) -> None:
        element = self.elements[name]
        nuclei = self.nuclei[name] = self.find_nuclei(name) if element.tag == "group" else []
        if element.tag == "segment":
            words = unit = self.runs[name]
        elif not nuclei:
            raise self.fault(element, f"group {name} has no nucleus")
        else:
            words = join_ranges([run for nucleus in nuclei for run in self.runs[nucleus.id]])
            parts = nuclei if _is_same_unit(self.relation(nuclei[0].id)) else nuclei[:1]
            unit = join_ranges([run for part in parts for run in part.unit])
        self.nodes[name] = RstNode(name, element.tag, words, unit)
        # A node's satellites count among the words of the group above it, not among its own.
        below = [run for child in self.children[name] for run in self.runs[child]]
        self.runs[name] = join_ranges([*words, *below])

    def whole(self, node: RstNode) -> RstNode:
        """The node, with its head unit widened to every part of a split unit."""
        unit, name = node.unit, node.id
        while parent := self.elements[name].get("parent"):
            if not any(first <= unit[0][0] <= last for first, last in self.nodes[parent].unit):
                break
            unit, name = self.nodes[parent].unit, parent
        return RstNode(node.id, node.kind, node.words, unit)

    def edge(self, name: str, at: Element, ends: tuple[RstNode, RstNode], kind: str) -> RstEdge:
        label = at.get("relname")
        if not label:
            raise self.fault(at, f"{at.tag} {name} has no relname")
        return RstEdge(name, line_of(at), self.whole(ends[0]), self.whole(ends[1]), label, kind)

    def primary_edges(self) -> list[RstEdge]:
        edges = []
        for name, children in self.children.items():
            nuclei = self.nuclei[name]
            for after in nuclei[1:]:
                if not _is_same_unit(self.relation(after.id)):
                    at = self.elements[after.id]
                    edges.append(self.edge(after.id, at, (after, nuclei[0]), "multinuclear"))
            members = {nucleus.id for nucleus in nuclei}
            for child in children:
                if child not in members:
                    ends = self.nodes[child], self.nodes[name]
                    edges.append(self.edge(child, self.elements[child], ends, "satellite"))
        return edges

    def secondary_edge(self, element: Element) -> RstEdge:
        source, target = self.refer(element, "source"), self.refer(element, "target")
        ends = self.nodes[source], self.nodes[target]
        return self.edge(element.get("id", f"{source}-{target}"), element, ends, "secondary")

    def signal(self, element: Element) -> RstSignal:
        tokens = element.get("tokens", "").strip()
        try:
            words = parse_ranges(tokens) if tokens else ()
        except ValueError as error:
            raise self.fault(element, str(error)) from None
        if words and words[-1][1] > len(self.words):
            raise self.fault(element, f"the text has no word {words[-1][1]}")
        kinds = element.get("type", ""), element.get("subtype", "")
        return RstSignal(element.get("source", ""), *kinds, words)


def _is_same_unit(relation: str) -> bool:
    return relation.lower().replace("_", "-") in ("same-unit", "sameunit")

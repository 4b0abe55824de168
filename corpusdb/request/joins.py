"""The tables of one SELECT, joined so that no join leaves the sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import not_

from sqlglot import exp

from corpusdb.request import build as sql
from corpusdb.request import plans


@dataclass(frozen=True)
class Graph:
    """What a request runs on. No `corpus_ids` means every corpus."""

    corpus_ids: Sequence[int] | None = None
    enhanced: bool = False
    has_expressions: bool = False
    stretch: range | None = None
    """The numbers of the sentences, if not all."""

    def restriction(self, table: exp.Identifier | None = None) -> list[exp.Expr]:
        if self.corpus_ids is None:
            return []
        return [sql.among(sql.column("corpus_id", table), self.corpus_ids)]

    def within_stretch(self, table: exp.Identifier | None = None) -> list[exp.Expr]:
        if self.stretch is None:
            return []
        ends = ((">=", self.stretch.start), ("<", self.stretch.stop))
        return [sql.op(sql.column("sentence", table), *end) for end in ends]


class Names:
    """Unique SQL names. DuckDB ignores case, and Grew does not."""

    def __init__(self, *taken: str) -> None:
        self._taken = set(taken)
        self.leave_sentence = False
        """Whether any of the tables so named may lie outside the first one's sentence."""

    def fresh(self, wanted: str) -> str:
        name, number = wanted, 1
        while name.lower() in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name.lower())
        return name


@dataclass(eq=False)
class Table:
    """One entry of a FROM clause. It remembers which of its columns were asked for."""

    alias: exp.Identifier
    source: str | exp.Expr
    uses: list[exp.Column] = field(default_factory=list)
    derived: dict[str, exp.Alias] = field(default_factory=dict)
    names: Names = field(default_factory=Names)
    has_sentence: bool = True

    def __getitem__(self, name: str) -> exp.Column:
        self.uses.append(sql.column(name, self.alias))
        return self.uses[-1]

    def derive(self, name: str, expression: exp.Expr) -> exp.Column:
        """A column computed before any join, where it costs once per distinct value."""
        if name not in self.derived:
            alias = sql.name(self.names.fresh(f".{name}"))
            self.derived[name] = exp.Alias(this=expression, alias=alias)
        self.uses.append(exp.Column(this=self.derived[name].args["alias"], table=self.alias))
        return self.uses[-1]

    def to_source(self) -> exp.Expr:
        if not self.derived:
            return sql.source(self.source, self.alias)
        # Given `*` beside an EXISTS, DuckDB may read every column.
        stored = dict.fromkeys(["corpus_id", "sentence", *(use.name for use in self.uses)])
        columns: list[exp.Expr] = [sql.column(name) for name in stored if name[0] != "."]
        columns += self.derived.values()
        return sql.source(sql.select(columns, [sql.source(self.source)]), self.alias)


# Inside a subquery DuckDB would read a table of one of these names as that column.
STORED_COLUMNS = """
    anchor comments constituent_size cont_proj_size corpus corpus_id deep deprel deps descendants
    document empty_id empty_nodes enhanced feats file form governor head header height id
    is_projective is_tree lemma line metadata misc node position preorder proj_size rel sent_id
    sentence source span split subrel subsem target text textform top type upos verbatim words xpos
""".split()  # noqa: SIM905

# What a dependent's row already tells of its governor.
_KNOWN_FROM_DEPENDENT = {
    "node": "governor",
    "id": "head",
    "sentence": "sentence",
    "corpus_id": "corpus_id",
}


class Joins:
    """Tables and conditions. `outer` is a table of the enclosing query, if there is one."""

    def __init__(self, graph: Graph, names: Names, outer: Table | None = None) -> None:
        self.graph, self.names, self.outer = graph, names, outer
        self.tables: list[Table] = []
        self.conditions: list[exp.Expr] = []
        self._links: list[tuple[Table, Table, exp.Expr]] = []
        self._bridges: list[tuple[Table, Table, exp.Expr]] = []
        self._basic_edges: list[tuple[Table, Table]] = []
        self._is_loose = False
        """Whether a word is tied to the others by its sentence alone."""

    def add(self, name: str, source: str | exp.Expr, has_sentence: bool = True) -> Table:
        alias = sql.name(self.names.fresh(name))
        self.tables.append(Table(alias, source, has_sentence=has_sentence))
        return self.tables[-1]

    def link(self, a: Table, b: Table, equality: exp.Expr) -> None:
        """Join on an equality that holds only within a sentence."""
        self._links.append((a, b, equality))

    def bridge(self, a: Table, b: Table, equality: exp.Expr) -> None:
        """Join on an equality that may lead to another sentence."""
        self._bridges.append((a, b, equality))

    def basic_edge(self, governor: Table, dependent: Table) -> None:
        self._basic_edges.append((governor, dependent))

    def select(self, columns: sql.Columns) -> exp.Select:
        """The query. Call this or `exists` once, after everything else."""
        where = self._finish()
        return plans.with_anti_joins(columns, [table.to_source() for table in self.tables], where)

    def exists(self) -> exp.Expr:
        """Whether any row fits. NULL, as a bare condition may give, means no."""
        where = self._finish()
        if not self.tables:
            return sql.all_of(where)
        sources = [table.to_source() for table in self.tables]
        local = {table.alias.name for table in self.tables}
        is_inside = [not local.isdisjoint(plans.tables_in(part)) for part in where]
        found = exp.Exists(this=sql.select([sql.value(1)], sources, compress(where, is_inside)))
        return sql.all_of([*compress(where, map(not_, is_inside)), found])

    def _finish(self) -> list[exp.Expr]:
        in_edges = {table for edge in self._basic_edges for table in edge}
        self._link_sentences()
        if self._bridges:
            self._follow_ties()
        joins = [equality for _, _, equality in self._links + self._bridges] + self._join_edges()
        own: list[exp.Expr] = []
        for table in self.tables:
            if isinstance(table.source, str):
                own += self.graph.restriction(table.alias)
            is_home = table is self.tables[0] and not self.outer
            if table.has_sentence and (is_home or not self.names.leave_sentence):
                own += self.graph.within_stretch(table.alias)
            if table.source == "nodes" and table not in in_edges and not self.graph.enhanced:
                own.append(sql.is_set(table["id"]))
        return joins + self._tests([plans.tables_in(join) for join in joins]) + own

    def _tests(self, joined: list[set[str]]) -> list[exp.Expr]:
        """The conditions. `joined` names the tables of each join."""
        tests, local = [], {table.alias.name for table in self.tables}
        # The planner does not see a way through a subquery, or through the enclosing query.
        needs_guards = (
            self.names.leave_sentence
            or any(not isinstance(table.source, str) for table in self.tables)
            or len({frozenset(ends) for ends in joined if ends <= local}) < len(local) - 1
        )
        for test in plans.conjuncts(self.conditions):
            if len(tables := plans.tables_in(test)) > 1:
                needs_guards |= tables not in joined
                if tables in joined and not self.outer and not self._is_loose:
                    test = plans.after_joining(test)
            tests.append(test)
        return tests + (self._guards() if needs_guards else [])

    def _ties(self) -> list[tuple[Table, Table]]:
        return [*self._basic_edges, *(link[:2] for link in self._links + self._bridges)]

    def _link_sentences(self) -> None:
        """Tie together, by sentence, the tables that nothing else ties."""
        home = self.outer or self.tables[0]
        groups = _Groups()
        for ends in self._ties():
            groups.merge(*(table if table in self.tables else home for table in ends))
        for table in self.tables:
            if groups.merge(home, table):
                self._is_loose |= table.source == "nodes"
                self.link(home, table, sql.op(table["sentence"], "=", home["sentence"]))

    def _follow_ties(self) -> None:
        """Put each table after one it is tied to: DuckDB joins our views in the order given."""
        ties = self._ties()
        waiting, self.tables = self.tables, []
        while waiting:
            tied = (t for t in waiting if any(t in tie and set(tie) - set(waiting) for tie in ties))
            self.tables.append(table := next(tied, waiting[0]))
            waiting.remove(table)

    def _join_edges(self) -> list[exp.Expr]:
        """Join basic edges, leaving out a governor that its dependent can answer for."""
        joins = []
        dependents = {dependent for _, dependent in self._basic_edges}
        stand_ins: dict[Table, Table] = {}
        for governor, dependent in self._basic_edges:
            is_idle = all(use.name in _KNOWN_FROM_DEPENDENT for use in governor.uses)
            if is_idle and governor in self.tables and governor not in dependents:
                self.tables.remove(governor)
                stand_ins[governor] = dependent
                joins.append(sql.is_set(dependent["governor"]))
            else:
                joins.append(sql.op(dependent["governor"], "=", governor["node"]))
        for governor, dependent in stand_ins.items():
            for use in governor.uses:
                use.set("this", exp.Identifier(this=_KNOWN_FROM_DEPENDENT[use.name]))
                use.set("table", dependent.alias)
            dependent.uses += governor.uses
        return joins

    def _guards(self) -> list[exp.Expr]:
        """Say outright that three tables or more share a sentence.

        The joins imply it, but the planner may start with two tables that only a test ties, and
        would then pair every word of the corpus with every other.
        """
        tables = [t for t in [*self.tables, self.outer] if t and t.has_sentence]
        groups = [tables]
        if self.names.leave_sentence:
            tied = _Groups()
            for ends in [*self._basic_edges, *(link[:2] for link in self._links)]:
                tied.merge(*ends)
            groups = [[t for t in tables if t in group] for group in tied.all()]
        return [
            sql.op(table["sentence"], "=", group[0]["sentence"])
            for group in groups
            for table in (group[1:] if len(group) > 2 else ())
        ]


class _Groups:
    """Tables known to be in the same sentence."""

    def __init__(self) -> None:
        self._group: dict[Table, set[Table]] = {}

    def all(self) -> list[set[Table]]:
        return list({id(group): group for group in self._group.values()}.values())

    def merge(self, a: Table, b: Table) -> bool:
        """Whether the two were apart until now."""
        were_apart = b not in self._group.get(a, {a})
        merged = self._group.get(a, {a}) | self._group.get(b, {b})
        self._group |= dict.fromkeys(merged, merged)
        return were_apart

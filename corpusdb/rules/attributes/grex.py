"""What only Grex's configurations search."""

from collections import Counter
from collections.abc import Mapping

from corpusdb.request import build as sql
from corpusdb.request.features import stored_feature
from corpusdb.request.syntax import META, quote
from corpusdb.rules.attributes.attribute import Attribute, Context, Key
from corpusdb.rules.attributes.words import OfWord, name_and_value
from corpusdb.rules.study import Slot


class Lemma(OfWord):
    """Grex's, of which a configuration may take only the commonest with some tags."""

    kind = in_grex = "lemma"
    plainness, sql = 130, "coalesce(upos, '') || ' ' || lemma"

    @classmethod
    def read(cls, context: Context, key: Key) -> Attribute | None:
        return super().read(context, key._replace(item=key.item.partition(" ")[2]))

    @classmethod
    def offered(cls, context: Context, counts: Mapping[Key, int]) -> dict[Key, Attribute]:
        slots = context.slots.items()
        top = {
            where: _commonest(context, slot, counts)
            for where, slot in slots
            if slot.lemma_top_k >= 0
        }
        found = super().offered(context, counts).items()
        return {k: a for k, a in found if k[:2] not in top or a.value.lower() in top[k[:2]]}


class LanguageTag(OfWord):
    kind = sql = in_grex = "xpos"
    plainness = 140


class Form(OfWord):
    kind = sql = in_grex = "form"
    plainness = 150


class WordForm(OfWord):
    kind = in_grex = "wordform"
    plainness, sql = 160, sql.to_sql(stored_feature(kind))


class TextForm(OfWord):
    kind = in_grex = "textform"
    plainness, sql = 170, sql.to_sql(stored_feature(kind))


class Metadata(Attribute):
    """A comment on the word's sentence."""

    kind, plainness = META, 180

    @classmethod
    def columns(cls, context: Context, place: str) -> Mapping[str, str]:
        return {}

    @classmethod
    def query(cls, context: Context) -> str | None:
        rows = """
            SELECT
                run, '' AS node, 'meta' AS place, 'meta' AS kind, key || '=' || value AS item,
                list(occurrence) AS rows
            FROM (
                SELECT
                    run, occurrence,
                    unnest(map_keys(metadata)) AS key, unnest(map_values(metadata)) AS value
                FROM study_scope JOIN sentences USING (sentence)
            )
            GROUP BY run, key, value
        """
        return rows if context.lists(META) else None

    @classmethod
    def read(cls, context: Context, key: Key) -> Attribute | None:
        name, value = name_and_value(key.item)
        return cls("", META, name, value) if name else None

    @property
    def clauses(self) -> str:
        return f"{self.path} = {quote(self.value)}"


def _commonest(context: Context, slot: Slot, counts: Mapping[Key, int]) -> set[str]:
    sharing = (s for s in context.slots.values() if s.template and s.template == slot.template)
    nodes = {slot.node, *(each.node for each in sharing)}
    lemmas: Counter[str] = Counter()
    for key, count in sorted(counts.items()):
        upos, _, lemma = key.item.partition(" ")
        competes = upos in slot.lemma_upos_filter or not slot.lemma_upos_filter
        if key.node in nodes and key.place == slot.place and competes:
            lemmas[lemma.lower()] += count
    return {lemma for lemma, _ in lemmas.most_common(slot.lemma_top_k)}

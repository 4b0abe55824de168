"""Where each feature of a node, an edge or a sentence is stored."""

import re

from sqlglot import exp

from corpusdb.request import build as sql
from corpusdb.request import regex
from corpusdb.request.joins import Table
from corpusdb.request.syntax import Regex

WORD_COLUMNS = ("form", "lemma", "upos", "xpos")
EDGE_COLUMNS = {
    "label": "deprel",
    "1": "rel",
    "2": "subrel",
    "subsem": "subsem",
    "deep": "deep",
    "type": "type",
}
# `meta.NAME` falls back on these where a sentence has no such comment.
SENTENCE_COLUMNS = ("sent_id", "text", "document", "split", "file", "corpus")
GREW_NAMES = {"_filename": "file"}
CORPUS_COLUMNS = ("language", "scheme")
MISC_PREFIX = "__MISC__"

# LIKE takes half the time of a regex.
_WILDCARDS_ONLY = re.compile(r"(?:\.\*)?(?:[^\W_]|[:@'])+(?:\.\*(?:[^\W_]|[:@'])*)?")

# Grew keeps these names for FEATS: in MISC they need its prefix.
_MORPHOLOGICAL = re.compile(
    r"""(?x)
    (?: Abbr | AdjType | AdpType | AdvType | Animacy | Aspect | Case | Class | Clitic | Clusivity
      | Compound | ConjType | Connegative | Definite | Degree | Deixis | DeixisRef | Derivation
      | Dialect | Echo | Emph | Evident | ExtPos | Focus | FocusType | Foreign | Form | Gender
      | HebBinyan | Hyph | InfForm | InflClass | Mood | Mutation | NameType | NounClass | NounType
      | NumForm | NumType | NumValue | Number | PartForm | PartType | Person | Polarity | Polite
      | Poss | Prefix | PrepCase | PronType | PunctSide | PunctType | Reflex | Shared | Strength
      | Style | Subcat | Tense | Typo | Variant | VerbForm | VerbType | Voice
    ) (?: __(?: abs | dat | erg | obj | psed | psor | subj ) )?
    """
)


def is_morphological(name: str) -> bool:
    return bool(_MORPHOLOGICAL.fullmatch(name))


def stored_feature(name: str) -> exp.Expr:
    """A feature from the columns of `nodes`.

    >>> sql.to_sql(stored_feature("Mood"))
    "FEATURE(feats, 'Mood')"
    """
    form, word_id = sql.column("form"), sql.column("id")
    if name in WORD_COLUMNS:
        return sql.column(name)
    if name == "textform":
        is_word = sql.op(sql.column("position"), ">", 0)
        return sql.case((is_word, sql.first_of(sql.column("textform"), form)))
    if name == "wordform":
        return sql.first_of(
            _item("misc", name),
            sql.case(
                (sql.is_null(word_id), "__EMPTY__"),
                (sql.op(form, "=", "_"), "UNDERSCORE"),
                (sql.op(word_id, ">", 0), form),
            ),
        )
    if name == "__RAW_MISC__":
        has_bare_item = matches(sql.column("misc"), Regex(r"(?:.*\|)?[^|=]*(?:\|.*)?"))
        return sql.case((has_bare_item, sql.column("misc")))
    if name.startswith(MISC_PREFIX):
        return _item("misc", name.removeprefix(MISC_PREFIX))
    if is_morphological(name):
        return _item("feats", name)
    # Most such names are never in FEATS, which COALESCE would find out row by row.
    stem = sql.value(f"%{name.partition('__')[0]}%")
    either = sql.first_of(_item("feats", name), _item("misc", name))
    is_near = exp.Like(this=sql.column("feats"), expression=stem)
    return sql.case((is_near, either), otherwise=_item("misc", name))


def edge_feature(edge: Table, name: str) -> exp.Expr:
    if not edge.has_sentence:
        # A link has a label and no parts. Grew calls that of an expression `parseme`.
        return edge["deprel"] if name in ("label", "parseme") else sql.cast(exp.Null(), "TEXT")
    if name == "enhanced" and edge.source != "nodes":
        return edge[name]
    return edge[EDGE_COLUMNS[name]] if name in EDGE_COLUMNS else sql.cast(exp.Null(), "TEXT")


def comment(sentence: Table, key: str) -> exp.Expr:
    return sentence.derive(
        key, exp.Bracket(this=sql.column("metadata"), expressions=[sql.value(key)])
    )


def matches(value: exp.Expr, wanted: Regex) -> exp.Expr:
    if _WILDCARDS_ONLY.fullmatch(wanted.re2):
        return exp.Like(this=value, expression=sql.value(wanted.re2.replace(".*", "%")))
    if wanted.marks_words:
        value = exp.RegexpReplace(
            this=value,
            expression=sql.value(f"([{regex.LETTER}]+)"),
            replacement=sql.value(f"{regex.WORD_EDGE}\\1{regex.WORD_EDGE}"),
            modifiers=sql.value("g"),
        )
    return sql.call("full_match", value, wanted.re2)


def _item(bundle: str, name: str) -> exp.Expr:
    spelled = re.sub(r"(?<=.)__([a-z0-9]+)$", r"[\1]", name)
    wanted = regex.escape(name) if spelled == name else f"(?:{regex.escape(spelled)}|{name})"
    return sql.call("feature", sql.column(bundle), wanted)

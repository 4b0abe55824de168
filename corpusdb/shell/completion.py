"""What can come next, as a function of the text."""

import glob
import os
import re
import shlex
from collections.abc import Mapping

import click

from corpusdb.shell.sql_completion import complete_sql
from corpusdb.shell.statements import GREW_TEXT, Statement, split
from corpusdb.shell.suggestions import Suggestion, offer, tail
from corpusdb.shell.vocabulary import Vocabulary

_WORD_FEATURES = ["upos", "lemma", "form"]
_META = ["sent_id", "text", "document", "split", "file"]
_STRUCTURES = [
    f"is_{no}{shape}" for shape in ("projective", "tree", "forest", "cyclic") for no in ("", "not_")
]
_FILES = {"paths", "path", "file", "output", "lexicon", "join"}
_VALUE = r'(?:=|<>|~)\s*(?:(?:"[^"]*"|[^\s|"]+)\s*\|\s*)*("[^"]*|[^\s|",;\]]*)$'


def complete(
    before: str, after: str, vocabulary: Vocabulary, commands: Mapping[str, click.Command]
) -> list[Suggestion]:
    """Suggestions for a cursor between two stretches of text."""
    statement = _current(before)
    if statement is None:
        return []
    text = statement.text
    if statement.kind == "sql":
        return complete_sql(text, after, vocabulary)
    if statement.kind == "request":
        text = f".count {text}"
    masked = re.sub(GREW_TEXT, lambda found: " " * len(found[0]), text, flags=re.S)
    # A request in double quotes is masked whole.
    for visible in (masked, text) if re.search(r'\s"\w+\s*\{', text) else (masked,):
        if visible.rfind("{") > visible.rfind("}"):
            return _clause(text, visible.rfind("{"), vocabulary)
    return _command(re.sub(r"^corpusdb\s+", ".", text), vocabulary, commands)


def _current(before: str) -> Statement | None:
    finished, begun = split(before)
    if begun or not finished:
        return begun
    last = finished[-1]
    text = before[last.start :]
    is_open = last.kind != "sql" and not re.search("[\n;%]", text[len(last.text) :])
    return last._replace(text=text) if is_open else None


def _clause(text: str, brace: int, vocabulary: Vocabulary) -> list[Suggestion]:
    """Inside the block that opens at `brace`."""
    block = text[brace + 1 :]
    if edge := re.search(r"-\[\^?([^\]]*)$", block):
        part = edge[1].rpartition(",")[2]
        if test := re.search(rf"(\w+)\s*{_VALUE}", part):
            return _values(test[2], "edge", test[1], vocabulary, quote=False)
        typed = tail(r"[^\s|!]*", part)
        parts = [f"{name}=" for name in vocabulary.names("edge") if name != "label"]
        labels = [] if "," in edge[1] else _values(typed, "edge", "label", vocabulary, quote=False)
        return labels + offer(typed, [] if "|" in part else parts)
    if node := re.search(r'\[((?:"[^"]*(?:"|$)|[^\]"])*)$', block):
        if test := re.search(rf"(\w+)\s*{_VALUE}", node[1]):
            return _values(test[2], "node", test[1], vocabulary)
        return offer(tail(r"\w*", node[1]), [*_WORD_FEATURES, *vocabulary.names("node")])
    if re.search(r"global\s*$", text[:brace]):
        if test := re.search(rf"(\w+)\s*{_VALUE}", block):
            return _values(test[2], "meta", test[1], vocabulary)
        return offer(tail(r"\w*", block), [*_STRUCTURES, *_META, *vocabulary.names("meta")])
    test = re.search(rf"(\w+)\.(\w+)\s*{_VALUE}", block)
    if test and not re.fullmatch(r"\w+\.\w*", test[3]):
        return _values(test[3], _kind(test[1], text), test[2], vocabulary)
    return _features(block, text, vocabulary)


def _kind(owner: str, request: str) -> str:
    if owner == "meta":
        return "meta"
    return "edge" if re.search(rf"[{{;\s]{re.escape(owner)}\s*:", request) else "node"


def _features(text: str, request: str, vocabulary: Vocabulary) -> list[Suggestion]:
    """After `X.`"""
    if not (feature := re.search(r"(\w+)\.(\w*)$", text)):
        return []
    if feature[1] == "global":
        return offer(feature[2], _STRUCTURES)
    kind = _kind(feature[1], request)
    first = {"node": _WORD_FEATURES, "meta": _META, "edge": ["label", "length", "delta"]}[kind]
    return offer(feature[2], [*first, *vocabulary.names(kind)])


def _values(
    typed: str, kind: str, name: str, vocabulary: Vocabulary, *, quote: bool = True
) -> list[Suggestion]:
    def spelled(value: str) -> str:
        bare = r"[A-Za-z]\w*|\d+" if quote else r'[^\s\[\]|,;=<>~!^"*/%]+'
        if re.fullmatch(bare, value, re.ASCII) and not typed.startswith('"'):
            return value
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'

    return offer(typed, [(spelled(v), f"{n:,}") for v, n in vocabulary.values(kind, name)])


def _command(
    text: str, vocabulary: Vocabulary, commands: Mapping[str, click.Command]
) -> list[Suggestion]:
    typed = tail(r"\S*", text)
    outside = re.sub(r"(?:\w+\s*\{[^}]*\}\s*)+", "{} ", text[: len(text) - len(typed)])
    words = re.findall(r"""(?:[^\s'"]|'[^']*'|"[^"]*")+""", outside)
    if not words:
        return offer(typed, [(f".{name}", _about(c)) for name, c in sorted(commands.items())])
    command = commands.get(words.pop(0).removeprefix("."))
    while isinstance(command, click.Group):
        if not words:
            return offer(typed, [(name, _about(c)) for name, c in command.commands.items()])
        command = command.commands.get(words.pop(0))
    if command is None:
        return []
    options = {name: p for p in command.params if isinstance(p, click.Option) for name in p.opts}
    valued = {name for name, option in options.items() if not option.is_flag}
    flags = [(name, option.help or "") for name, option in options.items()]
    if words and words[-1] in valued:
        return _argument(options[words[-1]], typed, text, vocabulary, commands)
    if typed.startswith("-"):
        return offer(typed, flags)
    given = sum(
        not word.startswith("-") and previous not in valued
        for previous, word in zip(["", *words], words, strict=False)
    )
    for argument in (p for p in command.params if isinstance(p, click.Argument)):
        if given == 0 or (argument.nargs < 0 and words[-1] != "{}"):
            return _argument(argument, typed, text, vocabulary, commands)
        given -= 1
    return offer(typed, [*(["with {", "without {"] if words[-1:] == ["{}"] else []), *flags])


def _about(command: click.Command) -> str:
    return command.get_short_help_str(70)


def _argument(
    parameter: click.Parameter,
    typed: str,
    text: str,
    vocabulary: Vocabulary,
    commands: Mapping[str, click.Command],
) -> list[Suggestion]:
    name = parameter.name
    if isinstance(parameter.type, click.Choice):
        return offer(typed, map(str, parameter.type.choices))
    if name in ("by", "columns"):
        return _features(typed, text, vocabulary)
    if name in ("request", "scope"):
        return offer(typed.lstrip("'\""), ["pattern {"])
    is_metadata = name == "meta"
    if is_metadata and "=" in typed:
        key, _, value = typed.partition("=")
        return offer(value, [shlex.quote(v) for v, _ in vocabulary.values("meta", key)])
    studies = [(s, "stored") for s in vocabulary.studies]
    if not re.match(r"\.(?:rules|examples|drop)\b", text):
        studies += [(s, "catalog") for s in vocabulary.catalog]
    corpora = [(corpus, "") for corpus in vocabulary.corpora]
    named = {
        "corpus": corpora,
        "corpus_option": corpora,
        "source": corpora,
        "study": studies,
        "view": [(view, "") for view in vocabulary.views],
        "table": [(table, "") for table in vocabulary.tables],
        "split": [(split, "") for split in ("train", "dev", "test")],
        "meta": [(f"{key}=", "") for key in vocabulary.names("meta")],
        "command": [(key, _about(command)) for key, command in sorted(commands.items())],
    }
    if text.startswith(".catalog") and isinstance(parameter, click.Argument):
        return offer(typed, vocabulary.catalog, anywhere=True)
    if text.startswith(".describe") and isinstance(parameter, click.Argument):
        values = [*vocabulary.values("node", "upos"), *vocabulary.values("edge", "label")]
        names = [*vocabulary.names("node"), *vocabulary.names("meta"), *dict(values)]
        return offer(typed, map(shlex.quote, names))
    if name in named:
        return offer(typed, [(shlex.quote(n), about) for n, about in named[name]], anywhere=True)
    if name in _FILES or parameter.metavar in ("FILE", "PATH", "FOLDER"):
        return _paths(typed)
    return []


def _paths(typed: str) -> list[Suggestion]:
    # Windows takes either kind of slash.
    typed = typed.replace(os.sep, "/")
    folder, _, start = typed.rpartition("/")
    place = os.path.expanduser(re.sub(r"\\(.)", r"\1", folder + "/" * ("/" in typed)))
    found = sorted(glob.glob(glob.escape(place) + ("." if start.startswith(".") else "") + "*"))
    names = [os.path.basename(path) + "/" * os.path.isdir(path) for path in found]
    return offer(start, [re.sub(r"""([\s'"\\;%{])""", r"\\\1", name) for name in names])

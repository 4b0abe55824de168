"""Messages, which are written for the command line, in Python's terms."""

import inspect
import json
import re
import shlex
from functools import cache

from corpusdb.api import methods
from corpusdb.commands import Parameter

_MENTION = re.compile(
    r"`corpusdb (?P<quoted>[^`]+)`|(?<=: )corpusdb (?P<bare>.+)"
    r"|(?P<tick>`)?(?<![\w'\"-])--(?P<flag>[a-z][a-z-]*)"
    r"(?(tick)(?: (?P<value>[^`]+))?`|(?: (?P<next>\w\w[\w-]*))?)"
)


def in_python(message: str, command: str) -> str:
    """Commands become calls and options become arguments. Anything unknown is left alone.

    >>> in_python("Add --replace, or a --name. Run `corpusdb drop --study x`.", "load")
    'Add `replace=True`, or a `name`. Run `db.drop(study="x")`.'
    >>> in_python("Use --labels label or --lexicon FILE, not --nothing.", "discourse train")
    'Use `labels="label"` or `lexicon`, not --nothing.'
    """

    def reworded(found: re.Match[str]) -> str:
        if line := found["quoted"] or found["bare"]:
            call = as_call(line)
            return found[0] if not call else f"`{call}`" if found["quoted"] else call
        owners = [_signatures().get(command, {}), *_signatures().values()]
        name = found["flag"].removeprefix("no-").replace("-", "_")
        if not (parameter := next((each[name] for each in owners if name in each), None)):
            return found[0]
        # What follows may be its value, a placeholder for one, or the rest of the sentence.
        following = found["next"] or ""
        value = found["value"] or following * (following in parameter.choices)
        rest = f" {following}" * bool(following and not value and not following.isupper())
        if parameter.kind is bool:
            return f"`{name}={not found['flag'].startswith('no-')}`{rest}"
        return f"`{name}={_literal(parameter, [value])}`" if value else f"`{name}`{rest}"

    return _MENTION.sub(reworded, message)


def as_call(line: str) -> str | None:
    """The call that does what a command line does, apart from how it prints.

    >>> as_call("count 'pattern { X [] }' --by X.upos --by X.Number --cross --format csv")
    'db.count("pattern { X [] }", by=["X.upos", "X.Number"], cross=True)'
    """
    signatures = _signatures()
    try:
        words = shlex.split(line)
    except ValueError:
        return None
    name = next((n for n in (" ".join(words[:2]), *words[:1]) if n in signatures), None)
    if name is None:
        return None
    parameters, rest = signatures[name], words[len(name.split()) :]
    places = [each for each in parameters.values() if each.is_positional]
    placed: dict[str, list[str]] = {}
    named: dict[str, list[str]] = {}
    while rest:
        word = rest.pop(0)
        if word.startswith("--") or word == "-o":
            key = "output" if word == "-o" else word[2:].removeprefix("no-").replace("-", "_")
            if key in parameters and parameters[key].kind is bool:
                named[key] = [str(not word.startswith("--no-"))]
            else:
                has_value = bool(rest) and not rest[0].startswith("--")
                named.setdefault(key, []).append(rest.pop(0) if has_value else "True")
        elif places:
            placed.setdefault((places[0] if places[0].repeats else places.pop(0)).name, []).append(
                word
            )
    arguments = [_literal(parameters[key], values) for key, values in placed.items()]
    arguments += [f"{k}={_literal(parameters[k], v)}" for k, v in named.items() if k in parameters]
    return f"db.{name.replace(' ', '.')}({', '.join(arguments)})"


def _literal(parameter: Parameter, values: list[str]) -> str:
    if parameter.kind is not str:
        return values[-1]
    return json.dumps(values if len(values) > 1 else values[0], ensure_ascii=False)


@cache
def _signatures() -> dict[str, dict[str, Parameter]]:
    """Read from the methods, so that no other command's file is imported."""
    found = {}
    for face in (methods.Commands, methods.DiscourseCommands):
        for name, method in vars(face).items():
            if not name.startswith("_"):
                found[f"{face._group} {name}".strip()] = {
                    p.name: Parameter.of(p.name, p.annotation, p.default, p.kind < p.KEYWORD_ONLY)
                    for p in list(inspect.signature(method).parameters.values())[1:]
                }
    return found

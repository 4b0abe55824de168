"""What completion offers for the letters typed."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Suggestion(NamedTuple):
    text: str
    replaces: int
    """How many characters before the cursor it stands for."""
    about: str = ""


Choices = Iterable[str | tuple[str, str]]


def offer(typed: str, choices: Choices, *, anywhere: bool = False) -> list[Suggestion]:
    """The choices that begin as typed, whatever the case. `anywhere` falls back on the middle."""
    described: dict[str, str] = {}
    for choice in choices:
        described.setdefault(*((choice, "") if isinstance(choice, str) else choice))
    wanted = typed.lstrip("\"'").casefold()
    found = [text for text in described if text.lstrip("\"'").casefold().startswith(wanted)]
    if anywhere and not found:
        found = [text for text in described if wanted in text.casefold()]
    return [Suggestion(text, len(typed), described[text]) for text in found]


def tail(pattern: str, text: str) -> str:
    found = re.search(f"(?:{pattern})$", text)
    return found[0] if found else ""

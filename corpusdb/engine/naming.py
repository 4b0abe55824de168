"""What to call something whose name is taken."""

from collections.abc import Callable
from itertools import chain, count


def free_name(wanted: str, is_free: Callable[[str], bool], mark: str = "~", first: int = 1) -> str:
    """The name itself if it is free, or else the first free one that adds a number to it.

    >>> free_name("order", lambda name: name not in {"order", "order~1"})
    'order~2'
    """
    return next(filter(is_free, chain([wanted], (f"{wanted}{mark}{n}" for n in count(first)))))

"""Grew's metadata.json: `{"speaker_id": {"A": {"age": "30"}}}`."""

import json
from unicodedata import normalize

from corpusdb.errors import FormatError
from corpusdb.formats.source import Source, storable

FILENAME = "metadata.json"
_SHAPE = 'the metadata should read {"speaker": {"A": {"age": "30"}}}'


def read_metadata(source: Source) -> dict[tuple[str, str], dict[str, str]]:
    """By the key that sentences have and the key that they gain: each id's value."""

    def unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
        found: dict[str, object] = {}
        for name, value in pairs:
            if found.setdefault(_clean(name), value) != value:
                raise FormatError(
                    source.name, None, f"{name} is there twice, with different values"
                )
        return found

    def items(value: object, name: str) -> list[tuple[str, object]]:
        if not isinstance(value, dict):
            raise FormatError(source.name, None, f"{_SHAPE}, and {name} is no such object")
        return list(value.items())

    try:
        whole = json.loads(
            source.read_text(),
            object_pairs_hook=unique,
            parse_int=str,
            parse_float=lambda text: repr(float(text)).removesuffix(".0"),
            parse_constant=lambda _: None,
        )
    except json.JSONDecodeError as error:
        raise FormatError(source.name, error.lineno, f"not JSON: {error.msg}") from None
    except RecursionError:
        raise FormatError(source.name, None, _SHAPE) from None
    lookups: dict[tuple[str, str], dict[str, str]] = {}
    for key, entries in items(whole, "the file"):
        for id, entry in items(entries, key):
            for name, value in items(entry, f"{key}.{id}"):
                values = value if isinstance(value, list) else [value]
                if any(isinstance(each, dict | list) for each in values):
                    raise FormatError(source.name, None, f"{key}.{id}.{name} is not one value")
                texts = (
                    v if isinstance(v, str) else json.dumps(v) for v in values if v is not None
                )
                if name and (text := _clean(",".join(texts))):
                    lookups.setdefault((key, name), {})[id] = text
    return lookups


def _clean(text: str) -> str:
    return storable(normalize("NFC", text)).replace("\0", "").strip()

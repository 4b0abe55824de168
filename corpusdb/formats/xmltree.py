"""XML with line numbers, and without entities."""

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from corpusdb.errors import FormatError
from corpusdb.formats.source import Source

_LINE = " line"  # No real attribute has a space in its name.
_OWN_ENCODING = re.compile(rb"""\xff\xfe|\xfe\xff|<\?xml[^>]*encoding\s*=\s*["'](?!utf-?8)""", re.I)
_AFTER_AMPERSAND = re.compile(rb"&[^\s;<>&]*\Z")


def read_xml(source: Source) -> Element:
    """The root element. A DTD that the file names is not loaded."""
    parser, builder = expat.ParserCreate(), TreeBuilder()

    def start(tag: str, attributes: dict[str, str]) -> None:
        builder.start(tag, {**attributes, _LINE: str(parser.CurrentLineNumber)})

    def refuse(name: str, *_: object) -> None:
        cause = f"the XML entity {name!r} is not read; write its text in its place"
        raise FormatError(source.name, parser.CurrentLineNumber, cause)

    parser.StartElementHandler = start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    data = source.read_bytes()
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        if not _OWN_ENCODING.match(data):
            source.decode(data)
        cause = expat.ErrorString(error.code).removeprefix("not well-formed ").strip("()")
        if _AFTER_AMPERSAND.search(data[: parser.ErrorByteIndex][-200:]):
            cause = "a bare &; write it as &amp;"
        elif data[: parser.ErrorByteIndex].endswith(b"<"):
            cause = "a bare <; write it as &lt;"
        cause = f"not well-formed XML: {cause}"
        raise FormatError(source.name, error.lineno, cause) from None
    except (LookupError, ValueError) as error:
        raise FormatError(source.name, 1, f"{error}; save the file as UTF-8") from None
    return builder.close()


def line_of(element: Element) -> int:
    return int(element.attrib[_LINE])


def text_of(element: Element | None) -> str:
    """The text inside an element, with single spaces."""
    return "" if element is None else " ".join("".join(element.itertext()).split())

"""Raw text to CoNLL-U, through spaCy."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from typing import Any

from corpusdb.errors import CorpusdbError, FormatError
from corpusdb.formats.source import Source

DEFAULT_PARSER = "fr_core_news_md"
_LONGEST = 100_000
TEXT_SUFFIXES = (".txt", ".jsonl")

# A line that stops in mid-sentence was only wrapped, unless a list item follows.
_PARAGRAPH = re.compile(r"\n\s*\n|(?<=[.!?…»:])[^\S\n]*\n|\n(?=\s*[-–—•*])")


def read_documents(source: Source) -> Iterator[tuple[str, str]]:
    """Names and texts: a .txt file is one document, a .jsonl file has one on each line."""
    text = source.read_text()
    if source.suffix != ".jsonl":
        yield source.stem, text
        return
    for line, row in enumerate(text.split("\n"), 1):
        if not row.strip():
            continue
        try:
            record = json.loads(row)
            name, body = str(record.get("id", f"{source.stem}-{line}")), record["text"]
            (name + body).encode()
        except (ValueError, KeyError, AttributeError, TypeError, RecursionError):
            raise FormatError(source.name, line, 'expected {"id": ..., "text": "..."}') from None
        yield name, body


def parse(nlp: Any, name: str, text: str) -> str:
    """A document as CoNLL-U."""
    name, paragraphs = " ".join(name.split()), _paragraphs(text)
    # The French models know only the straight apostrophe; forms keep the writer's own.
    parsed = nlp.pipe(paragraph.replace("’", "'") for paragraph in paragraphs)
    sentences = [
        (sentence.start == 0, _sentence(paragraph, sentence))
        for paragraph, doc in zip(paragraphs, parsed, strict=True)
        for sentence in doc.sents
    ]
    blocks = [
        "# newpar\n" * opens + f"# sent_id = {name}-{n}\n{lines}\n"
        for n, (opens, lines) in enumerate(sentences, 1)
    ]
    return f"# newdoc id = {name}\n" + "".join(blocks) if blocks else ""


def _paragraphs(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).replace("\xad", "")
    parts = _PARAGRAPH.split("\n".join(text.splitlines()))
    return [line for part in parts for line in textwrap.wrap(" ".join(part.split()), _LONGEST)]


def parser_for(language: str | None) -> str | None:
    """spaCy's name for its model of middling size."""
    return language and f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_md"


def load_parser(parser: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise CorpusdbError("Raw text needs an extra: pip install 'corpusdb[spacy]'") from None
    try:
        nlp = spacy.load(parser, exclude=["ner"])
    except OSError:
        raise CorpusdbError(
            f"spaCy has no model {parser!r}. Install it: python -m spacy download {parser}"
        ) from None
    if "parser" not in nlp.pipe_names:
        raise CorpusdbError(f"The spaCy model {parser!r} has no dependency parser.")
    # Left to itself the parser often ends a sentence just before a connective.
    nlp.add_pipe("sentencizer", before="parser")
    return nlp


def _sentence(paragraph: str, sentence: Any) -> str:
    lines = [f"# text = {paragraph[sentence.start_char : sentence.end_char]}\n"]
    for token in sentence:
        root = token.head.i == token.i
        fields = (
            token.i - sentence.start + 1,
            paragraph[token.idx : token.idx + len(token)],
            token.lemma_.strip() or "_",
            token.pos_ or "X",
            "_",
            str(token.morph) or "_",
            0 if root else token.head.i - sentence.start + 1,
            "root" if root else token.dep_,
            "_",
            "_" if token.whitespace_ or token.i == len(token.doc) - 1 else "SpaceAfter=No",
        )
        lines.append("\t".join(map(str, fields)) + "\n")
    return "".join(lines)

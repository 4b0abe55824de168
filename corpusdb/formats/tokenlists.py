"""Sentences as the `conllu` library holds them."""

from collections.abc import Iterable, Iterator
from typing import Any

from corpusdb.errors import CorpusdbError

_FIELDS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]


def is_tokenlist(value: object) -> bool:
    return hasattr(value, "serialize") and hasattr(value, "to_tree")


def to_conllu(sentences: Iterable[Any]) -> Iterator[bytes]:
    names = _FIELDS
    for number, sentence in enumerate(sentences, 1):
        if not is_tokenlist(sentence):
            raise CorpusdbError(
                f"Give paths or conllu token lists; item {number} is a {type(sentence).__name__}."
            )
        names = (sentence.metadata.get("global.columns") or "").lower().split() or names
        # The library writes a token's values in whatever order, and as few as there are.
        tokens = [{name: token.get(name) for name in names} for token in sentence]
        yield type(sentence)(tokens, sentence.metadata).serialize().encode(errors="surrogatepass")


def to_tokenlists(blocks: Iterable[str]) -> list[Any]:
    """A token list for each sentence's CoNLL-U."""
    import conllu

    sentences, names = conllu.SentenceList(), _FIELDS
    for block in blocks:
        for line in block.split("\n"):
            if line.startswith("#") and line[1:].lstrip().startswith("global.columns"):
                names = line.partition("=")[2].lower().split()
        try:
            sentences.append(conllu.parse_token_and_metadata(block, fields=names))
        except conllu.exceptions.ParseException as error:
            raise CorpusdbError(f"The conllu library cannot read a sentence: {error}") from error
    return sentences

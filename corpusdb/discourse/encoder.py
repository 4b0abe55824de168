"""Word vectors from a frozen transformer, each word read in the context of its document."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from corpusdb.discourse.words import Words
from corpusdb.errors import CorpusdbError
from corpusdb.learn.multinomial import Floats
from corpusdb.progress import progress

_WINDOW, _MARGIN = 320, 48
_PIECES_PER_WORD = 16


class Encoder:
    """A Hugging Face model, by name or folder, cut off after two thirds of its layers."""

    def __init__(self, name: str) -> None:
        try:
            from transformers import AutoConfig, AutoModel, AutoTokenizer, logging
        except ImportError:
            raise CorpusdbError(
                "Encoder features need an extra: pip install 'corpusdb[encoder]'"
            ) from None
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            # The last layers serve the model's own training task and transfer less well.
            config.num_hidden_layers = max(1, config.num_hidden_layers * 2 // 3)
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self.model = AutoModel.from_pretrained(
                name, config=config, use_safetensors=True, trust_remote_code=False
            ).eval()
        except (OSError, ValueError, ImportError) as error:
            raise CorpusdbError(f"The encoder {name!r} cannot be loaded: {error}") from None

    def encode(self, words: Sequence[str]) -> Floats:
        """One row per word: the mean of its pieces."""
        import torch

        tokenizer = self.tokenizer
        pieces = [
            ids[:_PIECES_PER_WORD] or [tokenizer.unk_token_id]
            for ids in tokenizer(list(words), add_special_tokens=False)["input_ids"]
        ]
        flat = [piece for word in pieces for piece in word]
        vectors = []
        for start, end, left, right in _windows(len(flat)):
            ids = [tokenizer.cls_token_id, *flat[left:right], tokenizer.sep_token_id]
            with torch.inference_mode():
                states = self.model(torch.tensor([ids])).last_hidden_state[0, 1:]
            vectors.append(states[start - left : end - left].float().numpy())
        sizes = np.array([len(word) for word in pieces])
        sums = np.add.reduceat(np.concatenate(vectors), np.cumsum(sizes) - sizes)
        return np.asarray(sums / sizes[:, None], dtype=np.float32)


def encode_corpus(words: Words, name: str) -> Floats:
    """One row per word."""
    encoder, parts = Encoder(name), []
    with progress(f"Encoding {words.corpus}", len(words.node)) as advance:
        for document in words.documents:
            parts.append(encoder.encode(words.form[document.start : document.end]))
            advance(len(parts[-1]))
    return np.concatenate(parts)


def _windows(size: int) -> Iterator[tuple[int, int, int, int]]:
    """Equal stretches, each with the wider stretch that is read to encode it."""
    edges = np.linspace(0, size, -(-size // _WINDOW) + 1).astype(int).tolist()
    for start, end in pairwise(edges):
        yield start, end, max(0, start - _MARGIN), min(size, end + _MARGIN)

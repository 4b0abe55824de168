"""Small treebanks for tests."""

from importlib.resources import files
from pathlib import Path

DEMO = Path(str(files("corpusdb.catalog"))) / "demo" / "SUD_French-Demo"
HOSTILE = ["<script>alert(1)</script>", "</svg><img/src=x/onerror=alert(1)>", "[/x]", "=1+1", "$^$"]


def conllu(*sentences):
    """CoNLL-U from lines whose fields are separated by spaces; missing last fields are `_`."""
    blocks = []
    for sentence in sentences:
        lines = [line.strip() for line in sentence.strip().splitlines()]
        rows = [[line] if line[0] == "#" else [*line.split(), *"_" * 10][:10] for line in lines]
        blocks.append("".join("\t".join(row) + "\n" for row in rows) + "\n")
    return "".join(blocks)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path

"""How loading, adding metadata, exporting and dropping grow with the words.

python tests/benchmarks/corpora.py RELEASE [COMMAND...]

RELEASE is the stand-in's folder of treebanks, which scale.py makes. Each command covers all its
corpora, or every tenth. `load` always runs, and `attach` needs `derive`.
"""

import sys
import tempfile
from pathlib import Path

from load import measure
from timing import CORPUSDB


def sweep(treebanks, chosen):
    with tempfile.TemporaryDirectory() as name:
        release, table = Path(name, "release"), Path(name, "digits.csv")
        release.mkdir()
        for treebank in treebanks:
            (release / treebank.name).symlink_to(treebank.resolve())
        table.write_text("digit,parity\n" + "".join(f"{n},{n % 2}\n" for n in range(10)))
        commands = {
            "load": [release],
            "derive": ["digit", "sent_id", "--regex", "[0-9]$"],
            "attach": [table, "--corpus", "*"],
            "export": ["--output", Path(name, "exported")],
            "drop": ["*"],
        }
        program = [*CORPUSDB, "--db", Path(name, "test.duckdb"), "--memory-limit", "4GB"]
        for command, arguments in commands.items():
            if not chosen or command in ("load", *chosen):
                yield command, measure([*program, command, *arguments])


if __name__ == "__main__":
    treebanks = sorted(Path(sys.argv[1]).iterdir())
    tenth = dict(sweep(treebanks[::10], sys.argv[2:]))
    print("| Command | A tenth, s | The whole, s | Growth | Peak MB |\n|---|--:|--:|--:|--:|")
    for command, (wall, _, peak) in sweep(treebanks, sys.argv[2:]):
        before = tenth[command][0]
        figures = f"{before:.1f} | {wall:.1f} | {wall / before:.1f}× | {peak:.0f}"
        print(f"| `{command}` | {figures} |", flush=True)

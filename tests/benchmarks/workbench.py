"""Time the workbench: the first page of a search, every other page, and twenty users at once.

    python tests/benchmarks/workbench.py DATABASE [--corpus NAME] [--parts searches pages crowd]

The server listens on 127.0.0.1, and only reads. Each page is asked for after a pause, when the
server has let go of the file, and in a new spelling, so that no count is remembered.
"""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from statistics import median

import requests
from timing import CORPUSDB

REQUESTS = [
    "pattern { V -[1=nsubj]-> S; V << S }",
    "pattern { V -[1=nsubj]-> S; V -[obj]-> O }",
    "pattern { X [upos=NOUN, Number=Plur] }",
    "pattern { V [upos=VERB] } without { V -[1=nsubj]-> S }",
    "pattern { N [upos=NOUN]; N -[det]-> D; N.Number <> D.Number }",
    "pattern { V [upos=VERB]; P [PronType=Rel]; V ->> P }",
    "give up",
    "*ly/ADV ADJ",
]
# These cannot stop early: the whole text is searched before the page is full.
RARE = ['pattern { V [lemma="unicorn"]; V -> D }', "unicorn", "purple unicorn"]
USERS, PAGES_EACH = 20, 15
SPACES = count()


@contextmanager
def server(database):
    command = [*CORPUSDB, "--db", database, "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child.stdout.readline().strip()
        finally:
            child.terminate()


def user(address):
    """A function that fetches a page and gives the milliseconds that it took."""
    session = requests.Session()
    session.trust_env = False
    session.get(address, timeout=60).raise_for_status()

    def get(path="search", **values):
        start = time.perf_counter()
        answer = session.get(address.partition("?")[0] + path, params=values, timeout=600)
        assert answer.status_code == 200, (answer.status_code, path, values)
        get.trees = answer.text.count("<svg")
        return 1000 * (time.perf_counter() - start)

    return get


def after_a_pause(get, path="search", repeats=3, **values):
    times = []
    for _ in range(repeats):
        time.sleep(given.pause)
        spaces = {"request": values["request"] + " " * next(SPACES)} if "request" in values else {}
        times.append(get(path, **values | spaces))
    return median(times)


def searches(address, corpus):
    get = user(address)
    print(f"\n{corpus or 'All corpora'}, in ms:  the first page of trees, and with the total")
    for request in REQUESTS + RARE:
        asked = {"request": request, "corpus": corpus, "_view": "trees"}
        first, trees = after_a_pause(get, **asked), get.trees
        total = after_a_pause(get, **asked, _total="on")
        print(f"{request:64} {first:6.0f} ({trees:2} of {get.trees:2} trees) {total:6.0f}")


def pages(address, corpus):
    get, search = user(address), {"request": "pattern { V -[1=nsubj|subj]-> S; V [upos=VERB] }"}
    print(f"\n{corpus or 'All corpora'}, in ms:  the first time, and again")
    for name, path, values in [
        ("corpora", "", {}),
        ("a corpus", "corpus", {}),
        ("its lemmas", "corpus", {"name": "lemma"}),
        ("concordance", "search", search),
        ("with context", "search", search | {"context": 1}),
        ("page 500", "search", search | {"_page": 500}),
        ("sorted", "search", search | {"sort": "right"}),
        ("groups, by order", "search", search | {"by": "S#V"}),
        ("groups, by lemma", "search", search | {"by": "V.lemma"}),
        ("collocates", "search", {"request": "give", "_view": "collocates"}),
        ("subtrees", "search", search | {"_view": "subtrees"}),
        ("a lemma completed", "api/complete", {"before": "giv"}),
        ("a feature completed", "api/complete", {"before": "pattern { X [Num"}),
        ("any sentence", "example", {}),
        ("search by example", "sentence/2", {"pick": ["1.upos", "1.deprel"]}),
        ("rules", "studies", {}),
        ("grammar", "grammar", {"corpus": None}),
        ("languages", "languages", {}),
        ("discourse", "discourse", {}),
        ("SQL", "sql", {"query": "FROM tokens"}),
        ("commands", "commands", {}),
    ]:
        times = (after_a_pause(get, path, 1, **{"corpus": corpus} | values) for _ in range(2))
        print(f"{name:24}", *(f"{each:7.0f}" for each in times))


def crowd(address, corpus):
    def browse(number):
        get, times = user(address), []
        for step in range(number, number + PAGES_EACH):
            asked = {"request": REQUESTS[step % 4], "corpus": corpus}
            more = [{"_view": "trees"}, {"_page": 2}, {"by": "meta.split"}][step % 3]
            times.append(get(**asked, **more))
        return times

    with ThreadPoolExecutor(USERS) as pool:
        times = sorted(each for times in pool.map(browse, range(USERS)) for each in times)
    print(
        f"\n{USERS} users who never pause, {len(times)} pages, no error: "
        f"median {median(times):.0f} ms, slowest {times[-1]:.0f} ms."
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (searches, pages, crowd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database")
    parser.add_argument("--corpus")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--pause", type=float, default=2.1, help="Seconds before each page.")
    given = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with server(given.database) as served:
        for name in given.parts:
            parts[name](served, given.corpus)

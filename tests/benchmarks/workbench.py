"""Time the first page of a search, trees included, and serve twenty users at once.

    python tests/benchmarks/workbench.py DATABASE [STAND-IN]

DATABASE holds the 26 treebanks, and STAND-IN is the database that scale.py leaves. Each server
listens on 127.0.0.1. "At rest" is after a pause, when the server has let go of the file.
"""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

import requests
from timing import CORPUSDB

CORPUS = "UD_English-EWT-full"
REQUESTS = [
    "pattern { V -[1=nsubj]-> S; V << S }",
    "pattern { V -[1=nsubj]-> S; V -[obj]-> O }",
    "pattern { X [upos=NOUN, Number=Plur] }",
    "pattern { V [upos=VERB] } without { V -[1=nsubj]-> S }",
    "give up",
]
USERS, PAGES_EACH = 20, 15
REST_SECONDS = 2.5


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
        answer = session.get(address.partition("?")[0] + path, params=values, timeout=60)
        assert answer.status_code == 200, (answer.status_code, path, values)
        assert values.get("_view") != "trees" or "<svg" in answer.text
        return 1000 * (time.perf_counter() - start)

    return get


def first_pages(address, corpus):
    get = user(address)
    print(f"\n{corpus or 'All corpora'}, in ms:  first  at rest  in use")
    for request in REQUESTS:
        asked = {"request": request, "corpus": corpus, "_view": "trees"}
        first, rested = get(**asked), []
        for _ in range(3):
            time.sleep(REST_SECONDS)
            rested.append(get(**asked))
        busy = median(get(**asked) for _ in range(7))
        print(f"{request:56} {first:6.0f} {median(rested):6.0f} {busy:6.0f}")


def crowd(address):
    def browse(number):
        get, times = user(address), []
        for step in range(number, number + PAGES_EACH):
            asked = {"request": REQUESTS[step % 4], "corpus": CORPUS}
            more = [{"_view": "trees"}, {"_page": 2}, {"by": "meta.split"}][step % 3]
            times.append(get(**asked, **more))
        return times

    with ThreadPoolExecutor(USERS) as pool:
        times = sorted(each for times in pool.map(browse, range(USERS)) for each in times)
    print(
        f"\n{USERS} users who never pause, {len(times)} pages, no error: "
        f"median {median(times):.0f} ms, slowest {times[-1]:.0f} ms."
    )


def main(database, stand_in=None):
    with server(database) as address:
        first_pages(address, CORPUS)
        first_pages(address, None)
        crowd(address)
    if stand_in:
        with server(stand_in) as address:
            first_pages(address, None)


if __name__ == "__main__":
    main(*sys.argv[1:])

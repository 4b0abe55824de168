"""Answers timing requests with treesearch, which needs a Python of its own. See count.py."""

import json
import sys
import time

import treesearch

if __name__ == "__main__":
    trees = list(treesearch.load(sys.argv[1]).trees())
    for line in sys.stdin:
        start = time.perf_counter()
        try:
            count = sum(1 for _ in treesearch.search_trees(trees, json.loads(line)))
        except ValueError as refusal:
            count = str(refusal)[:40]
        print(json.dumps([time.perf_counter() - start, count]), flush=True)

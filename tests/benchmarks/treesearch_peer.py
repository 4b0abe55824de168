"""Answers timing requests with treesearch, which needs a Python of its own. See count.py."""

import json
import sys
import time
from collections import Counter

import treesearch


def answer(trees, query, python):
    """treesearch has no clustering or feature comparison: its users do those in Python."""
    matches = treesearch.search_trees(trees, query)
    if python is None:
        return sum(1 for _ in matches)
    key = eval(f"lambda w, m: {python}")
    clusters = Counter(key(tree.word, match) for tree, match in matches)
    return clusters.total() - clusters[False]


if __name__ == "__main__":
    trees = list(treesearch.load(sys.argv[1]).trees())
    for line in sys.stdin:
        start = time.perf_counter()
        count = answer(trees, *json.loads(line))
        print(json.dumps([time.perf_counter() - start, count]), flush=True)

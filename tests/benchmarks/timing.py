"""Timing a whole process, for the benchmarks beside this file."""

import os
import subprocess
import sys
import time
from statistics import median

CORPUSDB = [sys.executable, "-m", "corpusdb"]


def process(*command, repeats=1):
    """Median wall seconds, and peak resident megabytes."""
    times, peaks = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen(
            map(str, command), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        errors = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, errors.decode()
        times.append(time.perf_counter() - start)
        peaks.append(usage.ru_maxrss / 1024)
    return median(times), max(peaks)


def call(function, *arguments, repeats=5, **options):
    """Median wall seconds, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function(*arguments, **options)
        times.append(time.perf_counter() - start)
    return median(times), result

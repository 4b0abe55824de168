"""Timing a whole process, for the benchmarks beside this file."""

import os
import subprocess
import sys
import time
from contextlib import suppress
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


def with_workers(*command):
    """Wall seconds, and the peak of all its processes' megabytes together, read twice a second."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    child = subprocess.Popen(map(str, command), **quiet)
    listing = ["ps", "-o", "rss=", "--pid", str(child.pid), "--ppid", str(child.pid)]
    while child.returncode is None:
        peak = max(peak, sum(map(int, subprocess.run(listing, capture_output=True).stdout.split())))
        with suppress(subprocess.TimeoutExpired):
            _, errors = child.communicate(timeout=0.5)
    assert child.returncode == 0, errors.decode()
    return time.perf_counter() - start, peak / 1024


def call(function, *arguments, repeats=5, **options):
    """Median wall seconds, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function(*arguments, **options)
        times.append(time.perf_counter() - start)
    return median(times), result

"""Timing, and one way to print a result."""

import time
from collections.abc import Callable


def best_seconds(work: Callable[[], object], runs: int = 5) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def report(work: str, figures: str, ratio: float, least: float | None = None, most: float | None = None) -> None:
    goal, holds = (f"at least {least:,}", ratio >= least) if least else (f"at most {most}", ratio <= most)
    print(f"{work}\n    {figures}\n    ratio {ratio:,.2f}, {goal}: {'holds' if holds else 'MISSED'}", flush=True)

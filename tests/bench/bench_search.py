"""What a sampled tune costs in evaluations' time, and how far it misses in standard errors."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

from measuring import PARTY, Figure, ask, compare, sampling, timed
from process import DUEL, Process

TRIALS = 60_000
SEARCHES = {"an open": "enemy.orc.hp", "a ranged": {"path": "enemy.orc.atk", "from": 1, "to": 60}}
BIG_DUEL = {side: unit | {"hp": unit["hp"] * 10, "atk": unit["atk"] * 10} for side, unit in DUEL.items()}


def seconds_to_tune(server: Process, vary: Any, seed: int) -> float:
    start = time.perf_counter()
    ask(server, "tune", sampling(PARTY, TRIALS, seed) | {"target": 0.5, "vary": vary})
    return time.perf_counter() - start


def miss(server: Process, seed: int) -> float:
    values = ask(server, "tune", sampling(BIG_DUEL, 10_000, seed) | {"target": 0.7})["values"]
    exact = ask(server, "evaluate", {"scenario": BIG_DUEL, "set": values, "method": "exact"})
    return float(exact["metrics"]["win_rate"] - 0.7) / (0.7 * 0.3 / 10_000) ** 0.5


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary, "--threads", "1") as server:
        for name, vary in SEARCHES.items():
            ratio, _, _ = compare(lambda run: seconds_to_tune(server, vary, run),
                                  lambda run: timed(server, sampling(PARTY, TRIALS, run))[0])
            yield Figure(ratio, "x", f"time of {name} sampled tune against one evaluation", at_most=7)
        error = statistics.fmean(miss(server, seed) ** 2 for seed in range(100)) ** 0.5
    yield Figure(error, "", "a sampled tune's miss, in standard errors", at_most=1.25)

"""Sampling on one core against release 1.0.0, with each of the wide kernels that this processor has."""

from collections.abc import Iterator

from measuring import DATABASE, PARTY, Figure, wide_kernels
from process import DUEL
from release import gain_on_release

CASES = [
    ("the duel", 1.35, "evaluate", {"scenario": DUEL, "trials": 4_000_000}),
    ("the 4v4", 1.55, "evaluate", {"scenario": PARTY, "trials": 500_000}),
    ("a database's table", 1.8, "table", DATABASE | {"trials": 20_000}),
]


def measure(binary: str) -> Iterator[Figure]:
    for kernel in wide_kernels(binary):
        for name, goal, analysis, request in CASES:
            gain, _ = gain_on_release(binary, analysis, request | {"method": "sampled"}, "--kernel", kernel)
            yield Figure(gain, "x", f"sampling {name} against release 1.0.0, {kernel}", at_least=goal)

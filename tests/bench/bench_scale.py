"""Exact answers with ten times the HP and attack, against the plain duel.

A convolution costs the HP times the number of damage values, and both grow tenfold: at most 100 times the work.
"""

from collections.abc import Iterator

from measuring import Figure, compare, seconds_a_request
from process import DUEL, Process

LARGE = {side: unit | {"hp": unit["hp"] * 10, "atk": unit["atk"] * 10} for side, unit in DUEL.items()}
REQUESTS = {"evaluate": {"method": "exact"}, "tune": {"method": "exact", "target": 0.7}}


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary, "--threads", "1") as server:
        for analysis, request in REQUESTS.items():
            ratio, large, _ = compare(lambda _: seconds_a_request(server, analysis, request | {"scenario": LARGE}),
                                      lambda _: seconds_a_request(server, analysis, request | {"scenario": DUEL}))
            yield Figure(ratio, "x", f"time to {analysis} ten times the HP and attack", at_most=100)
            yield Figure(large * 1e3, "ms", f"to {analysis} ten times the HP and attack")

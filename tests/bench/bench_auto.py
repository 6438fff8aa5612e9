"""The default method against sampling, on requests whose fights are too large to be worth solving."""

import time
from collections.abc import Iterator
from typing import Any

from measuring import PARTY, Figure, ask, compare
from process import Process

AIM = {"acc": 0.9, "crit": 0.1}
OUTNUMBERED = {"player": AIM | {"hp": 200, "atk": 20}, "enemy": AIM | {"name": "orc", "count": 2, "hp": 90, "atk": 14}}
AXES = [{"path": "enemy.orc.atk", "from": 20, "to": 24}, {"path": "enemy.orc.hp", "from": 100, "to": 140, "step": 10}]
REQUESTS = {
    "a 25-cell table of the 4v4": ("table", {"scenario": PARTY, "vary": AXES}),
    "a 25-cell table of a 1v2": ("table", {"scenario": OUTNUMBERED, "vary": AXES}),
    "a tune of the 1v2": ("tune", {"scenario": OUTNUMBERED, "target": 0.7, "vary": "enemy.orc.hp"}),
    "one result of the 4v4": ("evaluate", {"scenario": PARTY}),
}


def seconds(server: Process, analysis: str, request: Any) -> float:
    start = time.perf_counter()
    ask(server, analysis, request)
    return time.perf_counter() - start


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary, "--threads", "1") as server:
        for name, (analysis, request) in REQUESTS.items():
            ratio, _, _ = compare(lambda n: seconds(server, analysis, request | {"seed": n}),
                                  lambda n: seconds(server, analysis, request | {"seed": n, "method": "sampled"}))
            yield Figure(ratio, "x", f"the time of sampling, for {name}", at_most=1.3)
    with Process(binary, "--threads", "2") as server:
        heat_map = min(seconds(server, "table", {"scenario": PARTY, "vary": AXES, "seed": n}) for n in range(3))
        yield Figure(heat_map, "s", "for that table of the 4v4 on two threads", at_most=0.5)

"""impact and worth against a table of the same encounters, which plays each once."""

import time
from collections.abc import Iterator
from typing import Any

from measuring import Figure, ask, compare
from process import Process

COUNT = 60
POLICY = [{"when": "a.hp < 30", "use": "mend"}, {"when": "b.hp > 60", "use": "fire"}, "attack"]
GAME = {
    "units": {"hero": {"hp": 100, "atk": 12, "acc": 0.9, "mp": 3, "policy": POLICY}}
    | {f"orc{i}": {"hp": 120 + i, "atk": 10, "acc": 0.85} for i in range(COUNT)},
    "actions": {"mend": {"cost": {"mp": 1}, "heal": 30}, "fire": {"cost": {"mp": 1}, "damage": "20 + d10"}},
    "player": "hero",
    "encounters": [{"id": f"camp{i}", "enemy": f"orc{i}"} for i in range(COUNT)]}
REQUESTS = [
    ("an impact that touches one encounter of 60", "impact", {"patch": {"units.orc7.hp": 150}}, 0.2),
    ("an impact that touches all 60", "impact", {"patch": {"units.hero.hp": 110}}, 2.6),
    ("the worth of three actions", "worth", {}, 6),
]


def seconds(server: Process, analysis: str, fields: dict[str, Any], seed: int) -> float:
    start = time.perf_counter()
    ask(server, analysis, {"scenario": GAME, "method": "sampled", "seed": seed} | fields)
    return time.perf_counter() - start


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary, "--threads", "1") as server:
        for name, analysis, fields, goal in REQUESTS:
            ratio, _, _ = compare(lambda n: seconds(server, analysis, fields, n),
                                  lambda n: seconds(server, "table", {"vary": {"encounters": "*"}}, n))
            yield Figure(ratio, "x", f"the time of playing each encounter once, for {name}", at_most=goal)

"""An encounter's cost in a database of 2,000 units, actions and encounters, against one of 20.

Each database is asked for a long table and a short one, and the difference leaves out the reading of the request.
"""

import time
from collections.abc import Iterator
from typing import Any

from measuring import Figure, ask, compare
from process import Process

PLAYED, FEW, MANY = 20, 10, 310


def game(size: int) -> Any:
    units = {f"monster{i}": {"hp": 10 + i % 7, "atk": 3, "policy": [f"skill{i}"]} for i in range(size)}
    return {"units": units | {"monster0": {"hp": 30, "atk": 4, "acc": 0.8}}, "player": "monster0",
            "actions": {f"skill{i}": {"damage": "a.atk + d2"} for i in range(1, size)},
            "encounters": [{"id": f"fight{i}", "enemy": [f"monster{i}"] * 2, "tags": ["played"] * (i < PLAYED)}
                           for i in range(size)],
            "modes": {"hard": {"units.*.hp": {"$times": 1.2}, "enemy.*.atk": {"$plus": 1}}}}


def seconds_a_fight(server: Process, scenario: Any) -> float:
    seconds = []
    for levels in FEW, MANY:
        axes = [{"encounters": "played"}, {"path": "units.monster0.hp", "from": 21, "to": 20 + levels}]
        start = time.perf_counter()
        ask(server, "table", {"scenario": scenario, "mode": "hard", "vary": axes, "method": "sampled", "trials": 32})
        seconds.append(time.perf_counter() - start)
    return (seconds[1] - seconds[0]) / ((MANY - FEW) * PLAYED)


def measure(binary: str) -> Iterator[Figure]:
    large, small = game(2000), game(PLAYED)
    with Process(binary, "--threads", "1") as server:
        ratio, seconds, _ = compare(lambda _: seconds_a_fight(server, large), lambda _: seconds_a_fight(server, small))
    yield Figure(ratio, "x", "an encounter's time in a database of 2,000, against one of 20", at_most=1.3)
    yield Figure(seconds * 1e3, "ms", "an encounter of 32 trials in the database of 2,000")

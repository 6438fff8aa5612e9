"""What one more result of an encounter costs in a game of 2,000 entries of each kind, against one of 20."""

import time
from collections.abc import Iterator
from typing import Any

from measuring import Figure, ask, compare
from process import Process

FEW, MANY = 10, 2010


def game(size: int) -> Any:
    """Each monster has a skill and a status of its own."""
    monsters = {f"m{i}": {"hp": 40, "atk": 4, "policy": [f"a{i}", "attack"]} for i in range(size - 1)}
    return {
        "units": monsters | {"hero": {"hp": 90, "atk": 9, "acc": 0.9}},
        "actions": {f"a{i}": {"damage": "a.atk + d6", "cooldown": 2, "apply": {"status": f"s{i}", "turns": 2}}
                    for i in range(size - 1)},
        "statuses": {f"s{i}": {"on_turn_start": "a.hp -= 2"} for i in range(size - 1)},
        "player": "hero",
        "encounters": [{"id": f"e{i}", "enemy": [f"m{i % (size - 1)}", f"m{size - 2}"]} for i in range(size)],
    }


def seconds(server: Process, size: int, rows: int, seed: int) -> float:
    request = {"scenario": game(size), "encounter": f"e{size - 3}", "method": "sampled", "trials": 1000, "seed": seed,
               "vary": {"path": "units.hero.hp", "from": 90, "to": 89 + rows}}
    start = time.perf_counter()
    ask(server, "table", request)
    return time.perf_counter() - start


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary) as server:
        def a_result(size: int, seed: int) -> float:
            return (seconds(server, size, MANY, seed) - seconds(server, size, FEW, seed)) / (MANY - FEW)

        ratio, large, _ = compare(lambda run: a_result(2000, run), lambda run: a_result(20, run))
        once, _, _ = compare(lambda run: seconds(server, 2000, 1, run), lambda _: 1)
    yield Figure(ratio, "x", "a result in a database of 2,000, against one of 20", at_most=1.2)
    yield Figure(large * 1e3, "ms", "a result of 1,000 trials")
    yield Figure(once * 1e3, "ms", "sending, reading and reviewing that database, once a request")

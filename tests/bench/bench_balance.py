"""A balance of 36 encounters that share 20 monsters, against a survey of them, in the server's CPU time."""

import random
import statistics
from collections.abc import Iterator
from typing import Any

from measuring import PARTY, Figure, ask
from process import Process, processor_seconds

GAMES = 3


def timed(server: Process, analysis: str, request: Any) -> tuple[float, Any]:
    start = processor_seconds(server.child)
    answer = ask(server, analysis, request)
    return processor_seconds(server.child) - start, answer


def scrambled_game(server: Process, seed: int) -> Any:
    """Some HP meets every target to within four points. Each is then moved by up to 60%."""
    dice = random.Random(seed)
    units = {f"m{i}": {"hp": dice.randrange(90, 200, 5), "atk": dice.randint(26, 34), "def": dice.randint(4, 10),
                       "agi": dice.randint(1, 9), "target": "random_foe"} for i in range(20)}
    encounters: list[Any] = [{"id": f"e{i}", "enemy": dice.sample(sorted(units), 3)} for i in range(36)]
    game = {key: value for key, value in PARTY.items() if key != "enemy"} | {"units": units, "encounters": encounters}
    for encounter, row in zip(encounters, ask(server, "survey", {"scenario": game, "seed": 7})["rows"]):
        rate = row["metrics"]["win_rate"]
        encounter["target"] = [max(0, rate - 0.04), min(1, rate + 0.04)]
    for unit in units.values():
        unit["hp"] = 5 * round(unit["hp"] * dice.uniform(0.6, 1.6) / 5)
    return game


def measure(binary: str) -> Iterator[Figure]:
    ratios = []
    with Process(binary, "--threads", "1") as server:
        for seed in range(GAMES):
            game = scrambled_game(server, seed)
            survey, _ = timed(server, "survey", {"scenario": game})
            balance, answer = timed(server, "balance", {"scenario": game, "vary": {"path": "units.*.hp", "step": 5}})
            if answer["status"] != "tuned":
                raise SystemExit(f"game {seed} has conflicts: {answer['conflicts']}")
            ratios.append(balance / survey)
    yield Figure(statistics.median(ratios), "x", "a balance against a survey, the median game", at_most=30)
    yield Figure(max(ratios), "x", "a balance against a survey, the dearest game", at_most=30)

"""Learning and measuring a four-hero boss fight: its time on one core and two, its memory, and an easy fight."""

import json
from collections.abc import Iterator
from typing import Any

from measuring import BASELINES, Figure, compare, timed
from process import Process

DRAGON = json.loads((BASELINES.parent / "scenarios/dragon.json").read_bytes())
EASY = DRAGON | {"enemy": [foe | {"hp": foe["hp"] / 2, "atk": foe["atk"] / 2} for foe in DRAGON["enemy"]]}


def seconds_to_learn(server: Process, scenario: Any, seed: int) -> float:
    seconds, answer = timed(server, {"scenario": scenario, "learning": {"seed": seed}})
    if answer["metrics"]["win_rate"] < 0.738:
        raise SystemExit(f"the player wins only {answer['metrics']['win_rate']}")
    return seconds


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary, "--threads", "1") as one, Process(binary, "--threads", "2") as two:
        ratio, alone, _ = compare(lambda run: seconds_to_learn(one, DRAGON, run),
                                  lambda run: seconds_to_learn(two, DRAGON, run))
        yield Figure(alone, "s", "a four-hero boss fight, learnt and measured on one core", at_most=10)
        yield Figure(ratio, "x", "two threads against one", at_least=1.6)
        yield Figure(two.peak_megabytes(), "MB", "peak memory for the same", at_most=128)
        yield Figure(seconds_to_learn(one, EASY, 0) / alone, "x", "an easy fight against that one", at_most=0.3)

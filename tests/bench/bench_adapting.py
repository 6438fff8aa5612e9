"""Analyses of learned players against the evaluation or survey that they are made of. By CPU time."""

import json
import os
import subprocess
from collections.abc import Iterator
from typing import Any

from measuring import Figure

PARTY: dict[str, Any] = {
    "player": [{"id": "knight", "hp": 120, "atk": 16, "policy": {"learned": ["attack", "bash"]}},
               {"id": "rogue", "hp": 85, "atk": 18, "policy": {"learned": ["attack", "backstab"]}},
               {"id": "mage", "hp": 70, "atk": 8, "mp": 24, "policy": {"learned": ["attack", "fire"]}},
               {"id": "cleric", "hp": 85, "atk": 10, "mp": 20, "policy": {"learned": ["attack", "heal"]}}],
    "actions": {"bash": {"damage": "a.atk * 0.7", "cooldown": 3,
                         "apply": {"status": "stun", "turns": 1, "chance": 0.5}},
                "backstab": {"damage": "a.atk * 1.8", "cooldown": 2},
                "fire": {"cost": {"mp": 6}, "damage": "20 + 2d6"},
                "heal": {"cost": {"mp": 5}, "target": "weakest_ally", "heal": 45}},
    "statuses": {"stun": {"skip": True}},
    "rules": {"max_turns": 40, "defaults": {"acc": 0.9}}}
BOSS = [{"id": "ogre", "hp": 500, "atk": 46, "target": "random_foe"},
        {"id": "imp", "hp": 60, "atk": 20, "target": "random_foe"}]


def camp(brute_atk: int) -> Any:
    """Whoever has learnt it kills the archer first, so the archer's attack hardly matters."""
    foes: list[Any] = [{"id": "brute", "hp": 130, "atk": brute_atk, "count": 2}, {"id": "dog", "hp": 60, "atk": 5},
                       {"id": "archer", "hp": 40, "atk": 30.5}]
    return PARTY | {"player": [PARTY["player"][i] for i in (0, 1, 3)],
                    "enemy": [foe | {"target": "random_foe"} for foe in foes]}


def game(encounters: int) -> Any:
    """Every fifth fight is a boss, and the rest are easier."""
    units = {f"m{i}": {"hp": 420 + 4 * i if i % 5 == 4 else 120 + 6 * i, "atk": 60 if i % 5 == 4 else 30 + i,
                       "target": "random_foe"} for i in range(encounters)} | {"imp": BOSS[1]}
    fights = [{"id": f"e{i}", "enemy": [f"m{i}", "imp"], "target": [0.6, 0.75] if i % 5 == 4 else [0.9, 1]}
              for i in range(encounters)]
    return PARTY | {"units": units, "encounters": fights}


def run(binary: str, analysis: str, request: Any) -> tuple[float, Any]:
    before = os.times().children_user
    done = subprocess.run([binary, analysis, "-"], input=json.dumps(request), stdout=subprocess.PIPE, text=True)
    return os.times().children_user - before, json.loads(done.stdout)


def measure(binary: str) -> Iterator[Figure]:
    boss = {"scenario": PARTY | {"enemy": BOSS}}
    tuning, tuned = run(binary, "tune", boss | {"vary": "enemy.ogre.hp", "target": 0.6})
    once, again = run(binary, "evaluate", boss | {"set": tuned["values"]})
    yield Figure(tuning / once, "x", "a tune of a learned boss fight against evaluating its result", at_most=5)
    yield Figure(100 * abs(again["metrics"]["win_rate"] - 0.6), "pts", "from its target, for a new player", at_most=5)

    archer = "enemy.archer.atk"
    for what, scenario, vary in (("a hard fight", camp(35), archer), ("an easy fight", camp(21), archer),
                                 ("a range", camp(35), {"path": archer, "from": 20, "to": 40})):
        tuning, tuned = run(binary, "tune", {"scenario": scenario, "vary": vary, "target": 0.3})
        if tuned["status"] != "unreachable":
            raise SystemExit(f"the archer's attack reached the target at {tuned['values']}")
        once, _ = run(binary, "evaluate", {"scenario": scenario, "set": tuned["values"]})
        yield Figure(tuning / once, "x", f"a tune to a target out of reach, in {what}", at_most=5)

    few = {"scenario": game(10)}
    balancing, balanced = run(binary, "balance", few | {"vary": [f"units.m{i}.hp" for i in range(10)]})
    if balanced["status"] != "tuned":
        raise SystemExit("the game was not balanced")
    survey, _ = run(binary, "survey", few | {"set": balanced["values"]})
    yield Figure(balancing / survey, "x", "a balance of 10 learned encounters against surveying its result", at_most=5)

    skills = {"vary": {"path": "player.*.mistakes", "values": [0, 0.15, 0.4]}, "set": balanced["values"]}
    yield Figure(run(binary, "survey", few | skills)[0] / survey, "x", "that survey at three skill levels", at_most=2.5)
    yield Figure(run(binary, "survey", {"scenario": game(30)})[0], "s", "a survey of 30 encounters", at_most=240)

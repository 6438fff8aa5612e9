"""The duel of duel.mjs in Python. To use your own game, keep `serve` and replace `battle`."""

import itertools
import json
import random
import sys
from collections.abc import Callable
from typing import Any

Fields = dict[str, Any]


def serve(play: Callable[[Fields, random.Random], Fields], version: str) -> None:
    for line in sys.stdin:
        asked = json.loads(line)
        results = [play(asked["params"], random.Random(seed)) for seed in asked["seeds"]]
        if asked != json.loads(line):
            sys.exit("a trial changed params; change a copy instead")
        print(json.dumps({"tenbin": 1, "version": version, "results": results}), flush=True)


def battle(params: Fields, luck: random.Random) -> Fields:
    def blow(unit: Fields) -> int:
        return luck.randint(1, unit["atk"]) if luck.random() < unit["acc"] else 0

    ours, theirs, turns = params["player"]["hp"], params["enemy"]["hp"], itertools.count(1)
    while True:
        turn = next(turns)
        theirs -= blow(params["player"])
        if theirs <= 0:
            return {"win": True, "turns": turn, "hp_left": ours}
        ours -= blow(params["enemy"])
        if ours <= 0:
            return {"win": False, "turns": turn}


serve(battle, "duel-1")

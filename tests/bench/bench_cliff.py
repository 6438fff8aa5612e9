"""Fights a second under rich rules, against the plain 4v4: no feature may fall off the fast path."""

import json
from collections.abc import Iterator

from measuring import BASELINES, PARTY, Figure, compare, sampling, timed
from process import Process

FIGHTS = 200_000
CASES = BASELINES.parents[1] / "http/cases/battles.json"


def measure(binary: str) -> Iterator[Figure]:
    cases = {case["name"]: case for case in json.loads(CASES.read_bytes())}
    with Process(binary, "--threads", "1") as server:
        for name in "RPG Maker rules", "a gacha party":
            rich = cases[name]["body"]["scenario"]
            ratio, _, _ = compare(lambda run: timed(server, sampling(PARTY, FIGHTS, run))[0],
                                  lambda run: timed(server, sampling(rich, FIGHTS, run))[0])
            yield Figure(ratio, "x", f"fights a second with {name} against the 4v4", at_least=0.25)

"""A survey against its encounters evaluated one by one, and against a survey of ten times as many. By CPU time."""

import json
import random
import subprocess
from collections.abc import Iterator
from typing import Any

from measuring import PARTY, Figure, ask, compare
from process import Process

RULES = {key: value for key, value in PARTY.items() if key != "enemy"}


def game(encounters: int) -> Any:
    """As many monsters as encounters, three to a fight."""
    dice = random.Random(1)
    units = {f"m{i}": {"hp": dice.randrange(90, 200, 5), "atk": dice.randint(26, 34), "def": dice.randint(4, 10),
                       "agi": dice.randint(1, 9), "target": "random_foe"} for i in range(encounters)}
    fights = [{"id": f"e{i}", "enemy": dice.sample(list(units), 3), "target": [0.4, 0.8]} for i in range(encounters)]
    return RULES | {"units": units, "encounters": fights}


def seconds(server: Process, analysis: str, requests: list[Any]) -> float:
    start = server.processor_seconds()
    for request in requests:
        if any("error" in row for row in ask(server, analysis, request).get("rows", [])):
            raise SystemExit("an encounter was not played")
    return server.processor_seconds() - start


def usage_of(binary: str, scenario: Any) -> tuple[float, float]:
    """Seconds and megabytes, by the command, which has no time limit. Our own child would inherit our peak."""
    ended = subprocess.run(["time", "--format", "%U %S %M", binary, "survey", "-", "--threads", "2"],
                           input=json.dumps({"scenario": scenario}), capture_output=True, text=True)
    if json.loads(ended.stdout)["checked"] != len(scenario["encounters"]):
        raise SystemExit("an encounter was not played")
    user, system, kibibytes = map(float, ended.stderr.splitlines()[-1].split())
    return user + system, kibibytes * 1024 / 1e6


def measure(binary: str) -> Iterator[Figure]:
    few = game(40)
    fights = [RULES | {"enemy": [few["units"][name] for name in fight["enemy"]]} for fight in few["encounters"]]
    with Process(binary, "--threads", "2") as server:
        for settings in {}, {"method": "sampled"}:
            ratio, _, _ = compare(lambda _: seconds(server, "survey", [{"scenario": few} | settings]),
                                  lambda _: seconds(server, "evaluate", [{"scenario": f} | settings for f in fights]))
            meaning = f"a survey of 40 encounters against evaluating each, method {settings.get('method', 'auto')}"
            yield Figure(ratio, "x", meaning, at_most=1.2)
    (large, peak), (small, _) = usage_of(binary, game(2000)), usage_of(binary, game(200))
    yield Figure(large / small, "x", "a survey of 2,000 encounters against one of 200", at_most=12)
    yield Figure(peak, "MB", "peak memory for 2,000 encounters", at_most=256)

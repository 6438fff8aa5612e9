"""What the benchmarks share: figures with goals, alternating pairs, and ways to time the server and a baseline."""

import json
import math
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from process import Process

BASELINES = Path(__file__).resolve().parent / "baselines"
PARTY = json.loads((BASELINES.parent / "scenarios/party.json").read_bytes())
DATABASE = json.loads((BASELINES.parent / "scenarios/database.json").read_bytes())  # a whole `table` request
PAIRS = 5


class Figure(NamedTuple):
    value: float
    unit: str
    meaning: str
    at_least: float = -math.inf
    at_most: float = math.inf

    def meets_goal(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        goals = [f" ({words} {bound:g})" for words, bound in bounds.items() if math.isfinite(bound)]
        verdict = "" if self.meets_goal() else "  MISSED"
        return f"{self.value:9.2f} {self.unit:<3} {self.meaning}{''.join(goals)}{verdict}"


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def compare(first: Callable[[int], float], second: Callable[[int], float]) -> tuple[float, float, float]:
    """The medians of first / second, of first and of second. They alternate, so that a drift in speed hits both."""
    pairs = [(first(run), second(run)) for run in range(PAIRS)]
    firsts, seconds = zip(*pairs)
    return statistics.median(a / b for a, b in pairs), statistics.median(firsts), statistics.median(seconds)


def ask(server: Process, analysis: str, request: Any) -> Any:
    reply = server.call("POST", f"/v1/{analysis}", request)
    if reply.status != 200:
        raise SystemExit(f"{analysis} answered {reply.status}: {reply.text}")
    return reply.json


def wide_kernels(binary: str) -> list[str]:
    """The processor's best kernel, after AVX2 if that is AVX-512."""
    with Process(binary) as server:
        best = ask(server, "evaluate", sampling(PARTY, 100, 1))["provenance"]["kernel"]
    return ["avx2", best] if best == "avx512" else [best]


def expect_rate(found: float, expected: float) -> None:
    """A ratio means nothing unless both sides played the same game."""
    if abs(found - expected) > 0.005:
        raise SystemExit(f"the win rate is {found}, not {expected}")


def timed(server: Process, request: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = ask(server, "evaluate", request)
    return time.perf_counter() - start, answer


def sampling(scenario: Any, trials: int, seed: int = 1) -> Any:
    return {"scenario": scenario, "method": "sampled", "trials": trials, "seed": seed}


def seconds_to_sample(server: Process, scenario: Any, trials: int, seed: int, win_rate: float) -> float:
    seconds, answer = timed(server, sampling(scenario, trials, seed))
    expect_rate(answer["metrics"]["win_rate"], win_rate)
    return seconds


def crowd(count: int) -> Any:
    """Two sides of `count` like units. Every strike weighs every foe."""
    side = {"count": count, "hp": 100, "atk": 20, "acc": 0.9, "crit": 0.1}
    return {"player": side | {"target": "weakest_foe"}, "enemy": side | {"target": "random_foe"}}


def seconds_a_request(server: Process, analysis: str, request: Any) -> float:
    """Asks for a second, one request at a time, each with the player's attack up to 1% higher: no cache can help."""
    scenario = request["scenario"]
    marked = request | {"scenario": scenario | {"player": scenario["player"] | {"atk": "MARK"}}}
    before, after = json.dumps(marked).split('"MARK"')
    attack = f"{scenario['player']['atk']} * (1 + math.random() / 100)"
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(f"""math.randomseed(os.time())
            request = function() return wrk.format("POST", nil, nil, [[{before}]] .. {attack} .. [[{after}]]) end""")
        script.flush()
        report = output("wrk", "-t1", "-c1", "-d1s", "-s", script.name, f"{server.url}/v1/{analysis}")
    rate = float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0])
    if "Non-2xx" in report or "Socket errors" in report or rate == 0:
        raise SystemExit(f"{analysis} did not answer every request:\n{report}")
    return 1 / rate

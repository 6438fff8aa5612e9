"""What large battles cost: the peak memory of sampling and of the solver, and how soon `auto` gives up on solving."""

from collections.abc import Iterator
from typing import Any

from measuring import PARTY, Figure, ask, compare, crowd, sampling, timed
from process import Process

TOO_LARGE = {"the 4v4": PARTY, "32v32": crowd(32), "2v2": crowd(2) | {"rules": {"defaults": {"variance": 0.9}}}}
OPTIMAL = PARTY | {"player": [unit | {"policy": {"optimal": ["attack", "mend"]}} for unit in PARTY["player"]]}


def peak_to_sample(binary: str, scenario: Any) -> float:
    with Process(binary, "--threads", "2") as server:
        ask(server, "evaluate", sampling(scenario, 50_000) | {"detail": True})
        return server.peak_megabytes()


def peak_to_refuse(binary: str, scenario: Any) -> float:
    """The solver is at its largest just before it finds that a fight does not fit."""
    with Process(binary, "--threads", "2") as server:
        reply = server.call("POST", "/v1/evaluate", {"scenario": scenario, "method": "exact"})
        if reply.status != 422:
            raise SystemExit(f"expected the solver to refuse, but it answered {reply.status}: {reply.text[:300]}")
        return server.peak_megabytes()


def seconds_to_give_up(server: Process, scenario: Any) -> float:
    if ask(server, "evaluate", {"scenario": scenario})["method"] != "sampled":
        raise SystemExit("expected auto to sample")
    _, auto, sampled = compare(lambda _: timed(server, {"scenario": scenario})[0],
                               lambda _: timed(server, sampling(scenario, 10_000))[0])
    return auto - sampled


def measure(binary: str) -> Iterator[Figure]:
    for name, scenario in TOO_LARGE.items():
        yield Figure(peak_to_sample(binary, scenario), "MB", f"peak memory to sample {name} in detail", at_most=64)
    for name, scenario in (TOO_LARGE | {"optimal play": OPTIMAL}).items():
        yield Figure(peak_to_refuse(binary, scenario), "MB", f"peak memory of the solver on {name}", at_most=256)
    with Process(binary, "--threads", "1") as server:
        for name, scenario in TOO_LARGE.items():
            yield Figure(seconds_to_give_up(server, scenario) * 1e3, "ms", f"for auto to give up solving {name}")

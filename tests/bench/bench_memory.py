"""Resident memory: idle, and at its peak for few trials and for a thousand times as many."""

from collections.abc import Iterator

from measuring import Figure, ask
from process import DUEL, Process


def peak_after(binary: str, trials: int) -> float:
    with Process(binary, "--threads", "2") as server:
        ask(server, "evaluate", {"scenario": DUEL, "method": "sampled", "trials": trials})
        return server.peak_megabytes()


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary) as server:
        yield Figure(server.resident_megabytes(), "MB", "the idle server", at_most=20)
    few, many = peak_after(binary, 50_000), peak_after(binary, 50_000_000)
    yield Figure(many / few, "x", "peak memory for 50,000,000 trials against 50,000", at_most=1.2)
    yield Figure(many, "MB", "peak memory for 50,000,000 trials")

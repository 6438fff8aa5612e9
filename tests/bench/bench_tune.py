"""Tuning the enemy's HP over HTTP, against the usual script: bisection over sampled fights, in Node."""

from collections.abc import Iterator

from measuring import BASELINES, Figure, ask, compare, output, seconds_a_request
from process import DUEL, Process

REQUEST = {"scenario": DUEL, "target": 0.7}


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary, "--threads", "1") as server:
        if ask(server, "tune", REQUEST)["values"] != {"enemy.hp": 139}:
            raise SystemExit("the tuned HP is not 139")
        ratio, theirs, ours = compare(lambda _: float(output("node", BASELINES / "bisect.js").split()[1]),
                                      lambda _: seconds_a_request(server, "tune", REQUEST))
    yield Figure(ratio, "x", "a tune over HTTP against bisection in Node", at_least=300)
    yield Figure(ours * 1e6, "us", "a tune over HTTP")
    yield Figure(theirs * 1e3, "ms", "bisection in Node")

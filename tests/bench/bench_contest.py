"""Four-seat matches on one core, against a plain Node loop of the same rules."""

import json
from collections.abc import Iterator

from measuring import BASELINES, Figure, compare, expect_rate, output, seconds_to_sample
from process import Process

CONTEST = json.loads((BASELINES.parent / "scenarios/contest.json").read_bytes())
WIN_RATE = 0.617
OUR_MATCHES, NODE_MATCHES = 1_000_000, 200_000


def node_rate() -> float:
    win_rate, seconds = map(float, output("node", BASELINES / "contest.js", str(NODE_MATCHES)).split())
    expect_rate(win_rate, WIN_RATE)
    return NODE_MATCHES / seconds


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary, "--threads", "1") as server:
        ratio, ours, theirs = compare(
            lambda run: OUR_MATCHES / seconds_to_sample(server, CONTEST, OUR_MATCHES, run, WIN_RATE),
            lambda _: node_rate())
    yield Figure(ratio, "x", "a contest against a plain Node loop", at_least=10)
    yield Figure(ours / 1e3, "k/s", "four-seat matches on one core", at_least=200)
    yield Figure(theirs / 1e3, "k/s", "the same in Node")

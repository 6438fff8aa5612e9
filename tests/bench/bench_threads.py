"""The sampler on two threads against itself on one."""

from collections.abc import Iterator

from measuring import Figure, compare, seconds_to_sample
from process import DUEL, DUEL_WIN_RATE, Process

FIGHTS = 10_000_000


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary, "--threads", "1") as one, Process(binary, "--threads", "2") as two:
        ratio, _, _ = compare(lambda run: seconds_to_sample(one, DUEL, FIGHTS, run, DUEL_WIN_RATE),
                              lambda run: seconds_to_sample(two, DUEL, FIGHTS, run, DUEL_WIN_RATE))
    yield Figure(ratio, "x", "two threads against one", at_least=1.7)

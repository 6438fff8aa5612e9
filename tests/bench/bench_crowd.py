"""32v32 against 4v4. Time may grow as the strikes made times the targets that each considers, and no faster."""

from collections.abc import Iterator

from measuring import Figure, ask, compare, crowd, sampling, timed
from process import Process

FIGHTS = {4: 400_000, 32: 20_000}


def strikes_a_fight(server: Process, count: int) -> float:
    answer = ask(server, "evaluate", sampling(crowd(count), 2000) | {"detail": True})
    return float(sum(action["uses"] for action in answer["actions"]))


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary, "--threads", "1") as server:
        work = {count: fights * strikes_a_fight(server, count) * count for count, fights in FIGHTS.items()}

        def seconds_a_target(count: int, seed: int) -> float:
            return timed(server, sampling(crowd(count), FIGHTS[count], seed))[0] / work[count]

        ratio, large, small = compare(lambda run: seconds_a_target(32, run), lambda run: seconds_a_target(4, run))
    yield Figure(ratio, "x", "time for each strike and target, 32v32 against 4v4", at_most=1)
    yield Figure(large * 1e9, "ns", "a strike and target in 32v32")
    yield Figure(small * 1e9, "ns", "a strike and target in 4v4")

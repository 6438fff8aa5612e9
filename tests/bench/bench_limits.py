"""What the dearest refusal costs, and how each kind of scenario grows at ten times its usual size."""

from collections.abc import Callable, Iterator
from typing import Any

from explosive import ADVENTURE, CONTEST, Explosive, explosives
from measuring import Figure, ask, sampling
from process import DUEL, Process


def battle(size: int) -> Any:
    player = DUEL["player"] | {"hp": 10**6}
    return sampling({"player": player, "waves": [DUEL["enemy"]] * 5 * size}, 500_000)


def adventure(size: int) -> Any:
    ways = [{"type": "combat", "difficulty": 5, "on_failure": {"go": "next"}}]
    events = [{"id": f"room {i}", "resolutions": ways} for i in range(20 * size)]
    return sampling(ADVENTURE | {"events": events, "max_turns": 1000}, 100_000)


def contest(size: int) -> Any:
    return sampling(CONTEST | {"rounds": 5 * size}, 200_000)


def cost(binary: str, work: Callable[[Process], Any]) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of a fresh server, which other work on the machine hardly moves."""
    with Process(binary, "--threads", "1") as server:
        work(server)
        return server.processor_seconds(), server.peak_megabytes()


def refuse(server: Process, case: Explosive) -> None:
    reply = server.call(case.method, f"/v1/{case.route}", case.body)
    if reply.status != case.status:
        raise SystemExit(f"{case.name} was answered with {reply.status}: {reply.text[:300]}")


def measure(binary: str) -> Iterator[Figure]:
    costs = {case.name: cost(binary, lambda server: refuse(server, case)) for case in explosives()}
    for column, (unit, most) in enumerate((("s", 2), ("MB", 256))):
        worst = max(costs, key=lambda name: costs[name][column])
        yield Figure(costs[worst][column], unit, f"for the dearest of {len(costs)} refusals: {worst}", at_most=most)
    for kind in battle, adventure, contest:
        usual, large = (cost(binary, lambda server: ask(server, "evaluate", kind(size))) for size in (1, 10))
        yield Figure(large[0] / usual[0], "x", f"time for ten times the {kind.__name__}", at_most=15)
        yield Figure(large[1] / usual[1], "x", f"peak memory for ten times the {kind.__name__}", at_most=10)

"""A program that takes 50 µs a trial: behind Tenbin against by itself, and two processes against one."""

from collections.abc import Iterator

from measuring import BASELINES, Figure, compare, output, sampling, timed
from process import Process

PROGRAM = BASELINES / "simulator.js"
TRIALS = 30_000
SECONDS_A_TRIAL = 50e-6


def seconds_alone(steps: int, trials: int) -> float:
    return float(output("node", PROGRAM, str(steps), str(trials)))


def measure(binary: str) -> Iterator[Figure]:
    steps = round(10_000 * SECONDS_A_TRIAL * 5000 / seconds_alone(10_000, 5000))
    scenario = {"kind": "simulator", "simulator": "own", "params": {"steps": steps}}
    flags = "--simulator", f"own=node '{PROGRAM}'"
    with Process(binary, "--threads", "1", *flags) as one, Process(binary, "--threads", "2", *flags) as two:
        def seconds(server: Process, seed: int) -> float:
            return timed(server, sampling(scenario, TRIALS, seed))[0]

        seconds(one, 0), seconds(two, 0)
        ratio, alone, _ = compare(lambda _: seconds_alone(steps, TRIALS), lambda seed: seconds(one, seed))
        yield Figure(ratio, "x", f"the program's own rate, at {alone / TRIALS * 1e6:.0f} µs a trial", at_least=0.85)
        ratio, _, _ = compare(lambda seed: seconds(one, seed), lambda seed: seconds(two, seed))
        yield Figure(ratio, "x", "two processes against one", at_least=1.7)

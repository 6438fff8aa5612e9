"""The sampler on one core, against scalar C written for this one fight and compiled for this very processor."""

import tempfile
from collections.abc import Iterator

from measuring import BASELINES, Figure, compare, expect_rate, output, seconds_to_sample, wide_kernels
from process import DUEL, DUEL_WIN_RATE, Process

FIGHTS = 4_000_000


def seconds_in_c(program: str) -> float:
    win_rate, seconds = map(float, output(program, str(FIGHTS)).split())
    expect_rate(win_rate, DUEL_WIN_RATE)
    return seconds


def measure_with(binary: str, kernel: str) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, Process(binary, "--threads", "1", "--kernel", kernel) as server:
        program = f"{folder}/duel"
        output("cc", "-O3", "-march=native", BASELINES / "duel.c", "-o", program, "-lm")
        ratio, theirs, ours = compare(lambda _: seconds_in_c(program),
                                      lambda run: seconds_to_sample(server, DUEL, FIGHTS, run, DUEL_WIN_RATE))
    yield Figure(ratio, "x", f"the sampled duel against scalar C, one core, {kernel}", at_least=2)
    yield Figure(ours / FIGHTS * 1e9, "ns", "a sampled fight")
    yield Figure(theirs / FIGHTS * 1e9, "ns", "a fight in scalar C")


def measure(binary: str) -> Iterator[Figure]:
    for kernel in wide_kernels(binary):
        yield from measure_with(binary, kernel)

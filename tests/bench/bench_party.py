"""A 4v4 with healing and poison on one core, against scalar C written for this one fight."""

import tempfile
from collections.abc import Iterator

from measuring import BASELINES, PARTY, Figure, compare, output, seconds_to_sample, wide_kernels
from process import Process

FIGHTS = 600_000


def measure_with(binary: str, kernel: str) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, Process(binary, "--threads", "1", "--kernel", kernel) as server:
        program = f"{folder}/party"
        output("cc", "-O3", "-march=native", BASELINES / "party.c", "-o", program, "-lm")
        win_rate = float(output(program, str(FIGHTS)).split()[0])
        ratio, theirs, ours = compare(lambda _: float(output(program, str(FIGHTS)).split()[1]),
                                      lambda run: seconds_to_sample(server, PARTY, FIGHTS, run, win_rate))
    yield Figure(ratio, "x", f"the sampled 4v4 against scalar C, one core, {kernel}", at_least=1.2)
    yield Figure(ours / FIGHTS * 1e9, "ns", "a sampled 4v4")
    yield Figure(theirs / FIGHTS * 1e9, "ns", "a 4v4 in scalar C")


def measure(binary: str) -> Iterator[Figure]:
    for kernel in wide_kernels(binary):
        yield from measure_with(binary, kernel)

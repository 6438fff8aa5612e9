"""A sheet of a million records, against one of a hundred thousand."""

import random
import time
from collections.abc import Iterator

from measuring import Figure, ask, compare
from process import Process


def sheet_of(rows: int) -> bytes:
    luck = random.Random(rows)
    lines = [f"{row // 4},hero{row % 4 + row // 4 % 4},{luck.randrange(50)},tier{row // 4 % 5}\n"
             for row in range(rows)]
    luck.shuffle(lines)
    return ("match,name,score,group\n" + "".join(lines)).encode()


def seconds_for(server: Process, sheet: bytes) -> float:
    start = time.perf_counter()
    ask(server, "records", sheet)
    return time.perf_counter() - start


def measure(binary: str) -> Iterator[Figure]:
    large, small = sheet_of(1_000_000), sheet_of(100_000)
    with Process(binary) as server:
        ratio, seconds, _ = compare(lambda _: seconds_for(server, large), lambda _: seconds_for(server, small))
        yield Figure(seconds, "s", "for a million records", at_most=5)
        yield Figure(ratio, "x", "time for ten times the records")
        yield Figure(server.peak_megabytes(), "MB", "peak memory for a million records", at_most=256)

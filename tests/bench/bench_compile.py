"""A table with so few trials that its time goes into compiling each cell."""

from collections.abc import Iterator

from measuring import DATABASE, Figure
from release import gain_on_release


def measure(binary: str) -> Iterator[Figure]:
    gain, seconds = gain_on_release(binary, "table", DATABASE | {"method": "sampled", "trials": 32})
    yield Figure(gain, "x", "a database's table of 32 trials a cell, against release 1.0.0", at_least=2.2)
    yield Figure(seconds / len(DATABASE["vary"]["cases"]) * 1e3, "ms", "a cell")

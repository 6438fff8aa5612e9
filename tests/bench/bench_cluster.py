"""A sweep on two one-thread workers, against one, and against a lone server with two threads."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from bench_jobs import SWEEP, seconds_as_a_job
from measuring import Figure, compare
from process import Process

sys.path.append(str(Path(__file__).resolve().parents[1] / "cluster"))
from services import Nats, Postgres, Tenbin  # noqa: E402

LONG_SWEEP = SWEEP | {"trials": 400_000}
TRIVIAL = {"player": {"hp": 1, "atk": 9}, "enemy": {"hp": 1, "atk": 9}, "rules": {"order": {"by": 1}}}
TINY_CHUNKS = {"scenario": TRIVIAL, "method": "exact", "vary": {"path": "player.hp", "from": 1, "to": 4000}}


def milliseconds_a_chunk(postgres: Postgres, threads: int = 2) -> float:
    """Of the last job."""
    return threads * float(postgres.run(
        "SELECT (finished_at - started_at)::float / chunks FROM jobs ORDER BY number DESC LIMIT 1"))


def measure(binary: str) -> Iterator[Figure]:
    with Postgres() as postgres, Nats() as nats, Process(binary, "--threads", "2") as alone:
        flags = ("--postgres", postgres.url, "--nats", nats.url)

        def seconds_with(workers: int, request: dict, rows: int = 400, threads: str = "1") -> float:
            with contextlib.ExitStack() as running:
                for _ in range(workers):
                    running.enter_context(Tenbin(binary, "worker", "--threads", threads, *flags))
                return seconds_as_a_job(server, request, rows)

        with Process(binary, *flags) as server:
            gain, _, _ = compare(lambda _: seconds_with(1, LONG_SWEEP), lambda _: seconds_with(2, LONG_SWEEP))
            yield Figure(gain, "x", "two one-thread workers against one", at_least=1.7)
            share, _, _ = compare(lambda _: seconds_as_a_job(alone, LONG_SWEEP, 400),
                                  lambda _: seconds_with(2, LONG_SWEEP))
            yield Figure(share, "x", "their rate against a lone server's with two threads", at_least=0.85)
            yield Figure(milliseconds_a_chunk(postgres), "ms", "for each chunk of that sweep, on one of two threads")
            seconds_with(1, TINY_CHUNKS, 4000, threads="24")
            yield Figure(milliseconds_a_chunk(postgres, 1), "ms", "between chunks with next to nothing to compute")

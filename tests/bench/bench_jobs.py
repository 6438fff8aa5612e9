"""What being a job costs: a sampled sweep against the direct call, and a million exact cells against a tenth."""

import time
from collections.abc import Iterator
from typing import Any

from measuring import Figure, ask, compare
from process import DUEL, Process

SWEEP = {
    "scenario": DUEL, "method": "sampled", "trials": 200_000,
    "vary": [{"path": "enemy.atk", "from": 5, "to": 14}, {"path": "player.atk", "from": 8, "to": 47}],
}
ROW_MARK = b'{"at":'


def count_rows(server: Process, job: str) -> int:
    connection = server.send("GET", f"/v1/jobs/{job}/result")
    reply, rows, tail = connection.getresponse(), 0, b""
    while block := reply.read(1 << 20):
        rows += (tail + block).count(ROW_MARK)
        tail = block[1 - len(ROW_MARK):]
    connection.close()
    return rows


def seconds_as_a_job(server: Process, request: Any, rows: int) -> float:
    """From the submission to the last byte of the result."""
    start = time.perf_counter()
    job = server.call("POST", "/v1/jobs", {"analysis": "table", "request": request}).json
    while job.get("state") in ("queued", "running"):
        job = server.call("GET", f"/v1/jobs/{job['id']}?wait=30").json
    if job.get("state") != "succeeded" or count_rows(server, job["id"]) != rows:
        raise SystemExit(f"the job did not give {rows} rows: {job}")
    return time.perf_counter() - start


def seconds_direct(server: Process, request: Any) -> float:
    start = time.perf_counter()
    ask(server, "table", request)
    return time.perf_counter() - start


def exact_sweep(binary: str, attacks: int) -> tuple[float, float]:
    """Seconds and peak megabytes for 10,000 cells at each attack. All sizes span the same stats, to cost alike."""
    vary = [{"path": "enemy.atk", "values": [8 + 4 * (step + 0.5) / attacks for step in range(attacks)]},
            {"path": "player.hp", "from": 51, "to": 150}, {"path": "enemy.hp", "from": 101, "to": 200}]
    with Process(binary) as server:
        seconds = seconds_as_a_job(server, {"scenario": DUEL, "method": "exact", "vary": vary}, attacks * 10_000)
        return seconds, server.peak_megabytes()


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary) as server:
        ratio, _, _ = compare(lambda seed: seconds_as_a_job(server, SWEEP | {"seed": seed}, 400),
                              lambda seed: seconds_direct(server, SWEEP | {"seed": seed}))
    yield Figure(ratio, "x", "time of a sampled sweep as a job against the direct call", at_most=1.1)
    (tenth, _), (whole, megabytes) = exact_sweep(binary, 10), exact_sweep(binary, 100)
    yield Figure(whole / tenth, "x", "time to run and download 1,000,000 exact cells against 100,000", at_most=12)
    yield Figure(megabytes, "MB", "peak memory for 1,000,000 exact cells", at_most=100)
    yield Figure(whole, "s", "to run and download 1,000,000 exact cells")

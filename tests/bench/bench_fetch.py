"""Fetching 100 published values: the rate against /healthz, and the slowest replies while a sweep takes every core."""

import re
from collections.abc import Iterator

from measuring import Figure, compare, output
from process import DUEL, Process

LIVE = "/v1/values/live"
SWEEP = {"scenario": DUEL, "method": "sampled", "trials": 10**7, "vary": {"path": "enemy.hp", "from": 100, "to": 9999}}
MILLISECONDS = {"us": 1e-3, "ms": 1, "s": 1e3}


def load(server: Process, path: str, seconds: int) -> str:
    report = output("wrk", "-t1", "-c32", f"-d{seconds}s", "--latency", server.url + path)
    if "Non-2xx" in report or "Socket errors" in report:
        raise SystemExit(f"{path} did not answer every request:\n{report}")
    return report


def rate(server: Process, path: str) -> float:
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", load(server, path, 1))[0])


def slowest_during_a_sweep(server: Process) -> float:
    job = server.call("POST", "/v1/jobs", {"analysis": "table", "request": SWEEP}).json["id"]
    number, unit = re.findall(r"99%\s+([\d.]+)(\w+)", load(server, LIVE, 5))[0]
    if server.call("GET", f"/v1/jobs/{job}").json["state"] != "running":
        raise SystemExit("the sweep was not running throughout")
    return float(number) * MILLISECONDS[unit]


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary) as server:
        server.call("PUT", LIVE, {"values": {f"enemy{i}.hp": i for i in range(100)}})
        ratio, fetches, _ = compare(lambda _: rate(server, LIVE), lambda _: rate(server, "/healthz"))
        slowest = slowest_during_a_sweep(server)
    yield Figure(ratio, "x", "fetching 100 published values against /healthz", at_least=0.7)
    yield Figure(fetches / 1000, "k/s", "fetches")
    yield Figure(slowest, "ms", "the 99th percentile of a fetch while a sweep runs", at_most=20)

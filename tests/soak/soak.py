"""usage: soak.py BINARY [SECONDS [KILLS]]   Mixed load on loopback for 300 s, then 100 kills during writes."""

import collections
import contextlib
import http.client
import itertools
import random
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("http", "release")]
from process import DUEL, DUEL_WIN_RATE, Process  # noqa: E402
from signature import ROOT, examples  # noqa: E402

EXAMPLES = list(examples())
SHEET = (ROOT / "examples/sheets/enemies.csv").read_bytes()
LONG = {"scenario": DUEL, "method": "sampled", "trials": 10**8}
SWEEP = {"scenario": DUEL,
         "vary": [{"path": "enemy.atk", "from": 5, "to": 14}, {"path": "enemy.hp", "from": 1, "to": 400}]}
ROUNDS, MOST_GROWTH_MEGABYTES = 5, 5


def expect(reply, *statuses):
    assert reply.status in statuses, f"{reply.status}: {reply.text[:300]}"
    return reply


def asking(server, luck):
    _, analysis, request = luck.choice(EXAMPLES)
    expect(server.call("POST", f"/v1/{analysis}?format={luck.choice(['json', 'csv', 'text'])}", request), 200)


def checking(server, luck):
    assert server.call("POST", "/v1/evaluate", {"scenario": DUEL}).json["metrics"]["win_rate"] == DUEL_WIN_RATE
    expect(server.call("POST", "/v1/import", SHEET), 200)
    expect(server.call("POST", luck.choice(["/v1/tune", "/v1/import", "/v1/jobs"]), luck.randbytes(200)), 400, 422)


def leaving(server, luck):
    ways = ("POST", "/v1/evaluate", LONG), ("POST", "/v1/table", SWEEP), ("GET", "/v1/values/live?after=999999&wait=60")
    with contextlib.closing(server.send(*luck.choice(ways))):
        time.sleep(luck.random() / 5)


def stalling(server, luck):
    request = b"POST /v1/evaluate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n\r\n{"
    with contextlib.ExitStack() as held:
        for _ in range(20):
            client = held.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            client.sendall(request[:luck.randrange(len(request) + 1)])
        held.callback(server.send("POST", "/v1/table", SWEEP).close)  # whose answer is never read
        time.sleep(2)


def publishing(server, luck):
    values = {"hp": luck.randrange(1000)}
    expect(server.call("PUT", "/v1/values/live", {"values": values}), 200, 201)
    assert server.call("GET", "/v1/values/live").json["values"] == values


def running_jobs(server, luck):
    analysis, request = luck.choice([("table", SWEEP), ("evaluate", LONG)])
    job = expect(server.call("POST", "/v1/jobs", {"analysis": analysis, "request": request}), 202).headers["Location"]
    with contextlib.closing(server.send("GET", f"{job}/events")):
        if server.call("GET", f"{job}?wait=1").json["state"] == "succeeded":
            expect(server.call("GET", f"{job}/result"), 200)
    expect(server.call("DELETE", job), 200, 204)


def load(server, seconds, seed):
    def keep_at(client):
        luck, end, count = random.Random(seed), time.monotonic() + seconds, 0
        while time.monotonic() < end:
            client(server, luck)
            count += 1
            time.sleep(0.01)
        return client.__name__, count

    clients = asking, checking, leaving, stalling, publishing, running_jobs
    with ThreadPoolExecutor(len(clients)) as threads:
        return dict(threads.map(keep_at, clients))


def soak(binary, seconds):
    sizes, counts = [], collections.Counter()
    with Process(binary, "--request-log", "off") as server:
        for seed in range(ROUNDS):
            counts.update(load(server, seconds / ROUNDS, seed))
            time.sleep(3)  # for it to hand back what it has freed
            sizes.append(round(server.resident_megabytes(), 1))
        print(f"rounds by each client: {dict(counts)}\nMB at rest: {sizes}; at the peak: {server.peak_megabytes():.0f}")
    assert sizes[-1] <= sizes[0] + MOST_GROWTH_MEGABYTES, "memory grew"


def write_until_killed(server, numbers, versions, jobs):
    with contextlib.suppress(OSError, http.client.HTTPException):
        for number in numbers:
            versions[server.call("PUT", "/v1/values/live", {"values": {"n": number}}).json["version"]] = number
            request = {"scenario": DUEL, "labels": {"n": str(number)}}
            if number % 4 == 0:
                reply = server.call("POST", "/v1/jobs", {"analysis": "evaluate", "request": request})
                if expect(reply, 202, 429).status == 202:  # the queue can fill up, with so little time between kills
                    jobs[reply.json["id"]] = number


def kill_often(binary, kills):
    luck, numbers, versions, jobs = random.Random(1), itertools.count(), {}, {}
    with Process(binary, "--request-log", "off") as server:
        for _ in range(kills):
            with ThreadPoolExecutor(3) as threads:
                writers = [threads.submit(write_until_killed, server, numbers, versions, jobs) for _ in range(3)]
                time.sleep(0.02 + luck.random() / 5)
                server.kill()
            for writer in writers:
                writer.result()
            server.start()
        for version, number in versions.items():
            assert server.call("GET", f"/v1/values/live?version={version}").json["values"] == {"n": number}
        for job, number in jobs.items():
            assert server.call("GET", f"/v1/jobs/{job}?wait=60").json["state"] == "succeeded"
            answer = server.call("GET", f"/v1/jobs/{job}/result").json
            assert answer["metrics"]["win_rate"] == DUEL_WIN_RATE
            assert answer["provenance"]["labels"] == {"n": str(number)}
    assert versions and jobs
    print(f"after {kills} kills, all {len(versions)} versions and {len(jobs)} jobs that were acknowledged are whole")


def main(binary, seconds="300", kills="100"):
    soak(binary, float(seconds))
    kill_often(binary, int(kills))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)

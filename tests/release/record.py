"""usage: record.py BINARY   Keeps its data folder and answers, which test_releases.py holds later releases to.

Run it once, when the release is made. What it has written is never changed.
"""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "http"))
from process import DUEL, Process  # noqa: E402
from signature import examples  # noqa: E402

TUNE = {"scenario": DUEL, "target": 0.7}
SHEET = "name,hp,atk,acc\nスライム,\"1,200\",9,85%\n"
GAME = {"units": {"hero": DUEL["player"] | {"policy": {"learned": ["attack"]}}, "ゴブリン": DUEL["enemy"]},
        "player": "hero", "modes": {"plain": {"player.policy": ["attack"]}},
        "encounters": [{"id": "cave", "tags": ["early"], "enemy": "ゴブリン", "target": [0.75, 0.8]}]}
FAILING = {"scenario": DUEL | {"params": {"x": 1}, "actions": {"attack": {"damage": "9 / params.x"}}},
           "vary": {"path": "params.x", "values": [1, 0]}}


def submit(server, analysis, request, wait=60):
    job = server.call("POST", "/v1/jobs", {"analysis": analysis, "request": request}).json["id"]
    server.call("GET", f"/v1/jobs/{job}?wait={wait}")
    return job


def fill(server):
    """Stores one of everything, and gives the paths that show it."""
    for hp in 140, 150:
        scenario = DUEL | {"enemy": DUEL["enemy"] | {"hp": hp}}
        server.call("PUT", "/v1/scenarios/boss", {"scenario": scenario, "note": f"ボス at {hp}"})
    tune = submit(server, "tune", TUNE)
    jobs = [tune, submit(server, "table", FAILING),
            submit(server, "table", {"scenario": "boss@1", "vary": {"path": "enemy.hp", "from": 100, "to": 110}}),
            submit(server, "evaluate", {"scenario": DUEL, "method": "sampled", "trials": 3_000_000})]
    server.call("PUT", "/v1/values/live", {"job": tune})
    server.call("PUT", "/v1/values/live", {"values": {"drop_rate": 0.1}, "merge": True, "note": "drops"})
    server.call("POST", "/v1/values/live/rollback", {"version": 1})
    server.call("PUT", "/v1/scenarios/game", {"scenario": GAME})
    jobs += [submit(server, "survey", {"scenario": "game", "trials": 1000}),
             submit(server, "balance", {"scenario": "game", "mode": "plain", "vary": "units.ゴブリン.hp"})]
    server.call("PUT", "/v1/values/game", {"job": jobs[-1]})
    values = server.call("GET", "/v1/values/game").json["values"] | {"crit_mult": 2.0}
    server.call("PUT", "/v1/values/game", {"values": values, "evidence": jobs[-1]})
    return ["/v1/scenarios/game", "/v1/values/game", "/v1/values/game/evidence",
            *(f"/v1/jobs/{job}{tail}" for job in jobs for tail in ("", "/result", "/result?format=csv")),
            *(f"/v1/scenarios/boss{tail}" for tail in ("", "?version=1", "/versions")),
            *(f"/v1/values/live{tail}" for tail in ("", "?version=2", "/versions", "/evidence"))]


def exchange(server, method, path, body=None):
    reply = server.call(method, path, body.encode() if isinstance(body, str) else body)
    answer = reply.json if "json" in reply.headers["Content-Type"] else reply.text
    if method == "POST" and isinstance(answer, dict):
        answer.pop("provenance", None)  # it names the build and the machine
    return {"method": method, "path": path, "body": body, "status": reply.status, "answer": answer}


def main(binary):
    folder = HERE / subprocess.check_output([binary, "--version"], text=True).split()[1]
    folder.mkdir()
    with Process(binary, "--threads", "1") as server:
        exchanges = [exchange(server, "GET", path) for path in fill(server)]
        exchanges += [exchange(server, "POST", f"/v1/{analysis}", request) for _, analysis, request in examples()]
        exchanges += [exchange(server, "POST", path, body) for path, body in (
            ("/v1/import", SHEET), ("/v1/evaluate", {"scenario": "boss"}),
            ("/ofrep/v1/evaluate/flags/live.enemy.hp", {"context": {}}))]
        submit(server, "tune", TUNE | {"method": "sampled", "trials": 2_000_000}, wait=0)  # kept unfinished
        subprocess.run([binary, "backup", folder / "tenbin.db", "--data", server.data], check=True)
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in exchanges)
    (folder / "exchanges.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)

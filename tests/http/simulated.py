"""A simulator for the tests. A trial is won if its seed's fraction is under params.p, and params.fault misbehaves.

usage: simulated.py FOLDER    FOLDER/version is its version, and FOLDER/seeds lists what it was asked
                              While there is a FOLDER/hold-N, it answers for no more than N seeds
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

FOLDER = Path(sys.argv[1])


def play(params, seed):
    fault, luck = params.get("fault"), seed / 2**32
    if fault and luck < params.get("under", 1):
        if fault == "crash":
            raise ValueError("the deck is empty")
        if fault == "hang":
            os.closerange(3, 10)  # as a shell script may
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)", FOLDER])
            time.sleep(100)
        while fault in ("flood", "endless line"):
            print("spam" * 999, end="\n" if fault == "flood" else "")
        if fault == "mutating":
            params["p"] = 1 - params["p"]
        return {"unseeded": {"win": random.random() < 0.99 and luck > 0.01, "roll": random.random()},
                "huge": {"win": True, "note": "x" * 5_000_000}, "nan": {"win": True, "hp": float("nan")},
                "null": None, "empty": {}, "number": {"win": 1}, "seats": {"seats": [{"rank": 1}]},
                "many": {f"f{seed}": 1}, "mutating": {"win": luck < params["p"]},
                "constant": {"win": True, "turns": 3}}.get(fault)
    time.sleep(params.get("seconds", 0))
    result = {"win": luck < params["p"], "luck": luck, "name": "passed over", "note": "x" * params.get("padding", 0)}
    if "turns" in params:
        result["turns"] = luck * params["turns"]
    if luck < params.get("rare", 0):
        result["rare"] = 7
    if "seats" in params:  # the first two tie for first place a quarter of the time, and otherwise the last wins
        ranks = (0, 0, 5) if luck < 0.25 else (2, 3, 1)
        result["seats"] = [{"name": name, "rank": rank} for name, rank in zip(params["seats"], ranks)]
    if "environment" in params:
        result["secrets"] = sum("hunter2" in value for value in os.environ.values())
        result["files"] = len(os.listdir("/proc/self/fd"))
    return result


def is_held():
    return any(len((FOLDER / "seeds").read_text().split()) > int(hold.name[5:]) for hold in FOLDER.glob("hold-*"))


print("Engine 1.0 {starting}\n{\"not\": \"for Tenbin\"}")
for line in sys.stdin:
    asked = json.loads(line)
    print(line, end="")
    with (FOLDER / "seeds").open("a") as seen:
        seen.write("".join(f"{seed}\n" for seed in asked["seeds"]))
    time.sleep(asked["params"].get("seconds_a_line", 0))
    while is_held():
        time.sleep(0.01)
    reply = {"tenbin": 1, "version": (FOLDER / "version").read_text()}
    if asked["params"].get("patched_from", 2) <= asked["params"]["p"]:
        reply["version"] += ".1"
    fault = asked["params"].get("fault")
    if fault == "error":
        reply["error"] = "no such deck \u001b[2J"
    else:
        reply["results"] = [play(asked["params"], seed) for seed in asked["seeds"][fault == "short":]]
    if asked.get("log"):
        reply["results"][0]["log"] = ["<b>A card</b> is drawn."]
    print(json.dumps(reply), end="\r\n", flush=True)

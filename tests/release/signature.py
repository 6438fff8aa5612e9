"""usage: signature.py COMMAND...   Prints a digest of the answers to every example, as given and when sampled.

Every compiler, processor and kernel must give the same. COMMAND is the binary, after any emulator.
"""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FEW_TRIALS = {"trials": 1000}
BRIEF_TRAINING = {"learning": 0.05, "trials": 1000}  # training in full is far too slow under emulation


def examples():
    for file in sorted(ROOT.glob("examples/*.*.json")):
        analysis, request = file.name.split(".")[1], json.loads(file.read_bytes())
        if '"learned"' in json.dumps(request):
            request |= BRIEF_TRAINING
        yield file.name, analysis, request | (FEW_TRIALS if "trials" in request and analysis != "convergence" else {})


def requests():
    for name, analysis, request in examples():
        yield name, analysis, request
        if analysis == "evaluate":
            yield name, analysis, request | FEW_TRIALS | {"method": "sampled"}


def signature(command):
    digest = hashlib.sha256()
    for name, analysis, request in requests():
        ended = subprocess.run([*command, analysis, "-"], input=json.dumps(request).encode(), stdout=subprocess.PIPE)
        if ended.returncode not in (0, 1):
            sys.exit(f"{name} was not answered")
        digest.update(json.dumps(json.loads(ended.stdout) | {"provenance": None}).encode())
    return digest.hexdigest()[:16]


if __name__ == "__main__":
    print(signature(sys.argv[1:])) if len(sys.argv) > 1 else sys.exit(__doc__)

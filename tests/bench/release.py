"""Release 1.0.0 as a baseline. It is built from this repository's history, once, in a folder that git ignores."""

import subprocess
import time
from pathlib import Path
from typing import Any

from measuring import ask, compare
from process import Process

ROOT = Path(__file__).resolve().parents[2]
COMMIT = "458654f3fce6dafd2b356cec40b73520922a19d9"
FOLDER = ROOT / "build-1.0.0"


def release_binary() -> str:
    source, build = FOLDER / "source", FOLDER / "build"
    if not (build / "tenbin").exists():
        archive = subprocess.run(["git", "-C", ROOT, "archive", COMMIT], stdout=subprocess.PIPE)
        if archive.returncode:
            raise SystemExit(f"release 1.0.0 is built from commit {COMMIT}; use a clone that has the whole history")
        source.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
        subprocess.run(["cmake", "-G", "Ninja", "-S", source, "-B", build, "-DTENBIN_TESTS=OFF",
                        "-DTENBIN_DASHBOARD=OFF"], stdout=subprocess.DEVNULL, check=True)
        subprocess.run(["cmake", "--build", build, "--target", "tenbin"], stdout=2, check=True)
    return str(build / "tenbin")


def seconds_to_answer(server: Process, analysis: str, request: Any) -> float:
    start = time.perf_counter()
    ask(server, analysis, request)
    return time.perf_counter() - start


def gain_on_release(binary: str, analysis: str, request: Any, *flags: str) -> tuple[float, float]:
    """How many times as fast as release 1.0.0 the binary answers on one thread, and its seconds."""
    flags = ("--threads", "1", *flags)
    with Process(release_binary(), *flags) as old, Process(binary, *flags) as new:
        gain, _, seconds = compare(lambda run: seconds_to_answer(old, analysis, request | {"seed": run}),
                                   lambda run: seconds_to_answer(new, analysis, request | {"seed": run}))
    return gain, seconds

"""usage: python3 tests/bench BINARY [NAME...]

Runs each bench_NAME.py, or those named, and exits 1 if a figure misses its goal.
Each of those files has `measure(binary)`, which yields its figures.
"""

import importlib
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "http"))  # for process.py


def main(binary: str, names: list[str]) -> int:
    known = sorted(file.stem.removeprefix("bench_") for file in HERE.glob("bench_*.py"))
    for name in names:
        if name not in known:
            sys.exit(f"no benchmark '{name}'; choose from: {' '.join(known)}")
    missed = False
    for name in names or known:
        for figure in importlib.import_module(f"bench_{name}").measure(binary):
            print(f"{name:<8} {figure}", flush=True)
            missed |= not figure.meets_goal()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]) if len(sys.argv) > 1 else __doc__)

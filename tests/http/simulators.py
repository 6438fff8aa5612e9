"""What the tests of simulators share."""

import contextlib
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(__file__).parent / "simulated.py"


def scenario(**params):
    return {"kind": "simulator", "simulator": "coin", "params": {"p": 0.5} | params}


class Program(tempfile.TemporaryDirectory):
    """One installation of simulated.py."""

    def __init__(self, version="v1"):
        super().__init__(suffix=" with space")
        self.folder = Path(self.name)
        self.flags = ("--simulator", f"coin={sys.executable} -B -S '{PROGRAM}' \"{self.folder}\"")
        self.release(version)
        self.take_seeds()

    def __enter__(self):
        return self

    def release(self, version):
        (self.folder / "next").write_text(version)
        (self.folder / "next").replace(self.folder / "version")

    @contextlib.contextmanager
    def held_at(self, seeds):
        """Keeps a job from finishing before the test has interrupted it."""
        hold = self.folder / f"hold-{seeds}"
        self.take_seeds()
        hold.touch()
        try:
            yield
        finally:
            hold.unlink()

    def take_seeds(self):
        with (self.folder / "seeds").open("a+") as file:
            file.seek(0)
            seeds = list(map(int, file.read().split()))
            file.truncate(0)
        return seeds

    def processes(self):
        """The ids of its processes and their children."""
        def words(process):
            try:
                return (process / "cmdline").read_bytes().split(b"\0")
            except OSError:
                return []

        return {each.name for each in Path("/proc").glob("[0-9]*") if bytes(self.folder) in words(each)}

"""usage: bare_root.py FOLDER readme|image

As root, with debootstrap installed and port 8080 free: tries the last commit in a minimal Debian 12 made in FOLDER.
`readme` runs the README's two commands. `image` follows the Dockerfile's steps, where there is no Docker engine.
"""

import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from test_package import DUEL, ROOT

KEY = "a-key-for-this-trial"
MOUNTS = 'mount --rbind /dev "$0/dev" && mount --rbind /sys "$0/sys" && mount -t proc proc "$0/proc"'


def shell(script: str, *words: str | Path) -> None:
    subprocess.run(["sh", "-ec", script, "sh", *words], check=True)


class Root:
    """A fresh copy of the minimal system. It has this machine's view of the network, and nothing else of it."""

    def __init__(self, folder: Path, name: str):
        base, self.path = folder / "base", folder / name
        if not base.exists():
            shell('debootstrap --variant=minbase bookworm "$1"', base)
        # Its mounts are private to each command, so none is there to be removed with it.
        shell('rm -rf --one-file-system "$2"; cp -a "$1" "$2"; cp /etc/hosts "$2/etc/"; '
              'printf "#!/bin/sh\\nexit 101\\n" | install /dev/stdin "$2/usr/sbin/policy-rc.d"; '
              'cp -r /usr/local/share/ca-certificates "$2/usr/local/share/" || true', base, self.path)
        self.user, self.folder = "0:0", "/"
        self.variables = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root",
                          "NODE_EXTRA_CA_CERTS": "/etc/ssl/certs/ca-certificates.crt"}

    def inside(self, path: str) -> Path:
        return self.path / path.lstrip("/")

    def start(self, *words: str) -> subprocess.Popen:
        return subprocess.Popen(["unshare", "--mount", "sh", "-c", f'{MOUNTS} && exec "$@"', self.path,
                                 "chroot", f"--userspec={self.user}", self.path, "env", "-C", self.folder, *words],
                                env=self.variables)

    def run(self, *words: str) -> None:
        if self.start(*words).wait() != 0:
            sys.exit(f"failed: {shlex.join(words)}")

    def take_source(self, folder: str) -> None:
        self.folder = folder
        shell('mkdir -p "$2"; git -C "$1" archive HEAD | tar -x -C "$2"', ROOT, self.inside(folder))


@contextlib.contextmanager
def tuning(server: subprocess.Popen) -> Iterator[None]:
    request = urllib.request.Request("http://127.0.0.1:8080/v1/tune", headers={"Authorization": f"Bearer {KEY}"},
                                     data=json.dumps({"scenario": DUEL, "target": 0.7}).encode())
    try:
        answer = None
        while not answer:
            assert server.poll() is None, "the server did not start"
            time.sleep(1)
            with contextlib.suppress(urllib.error.URLError):
                answer = json.load(urllib.request.urlopen(request))
        assert answer["values"] == {"enemy.hp": 139}, answer
        yield
    finally:
        server.send_signal(signal.SIGTERM)
    assert server.wait() == 0


def try_readme(folder: Path) -> None:
    root = Root(folder, "readme")
    root.take_source("/source")
    with tuning(root.start("./run")):
        print("./run serves", flush=True)
    root.run("./run", "test")


def build_image(folder: Path) -> tuple[Root, dict[str, str]]:
    """Gives the last stage, and the text of the last instruction of each kind."""
    lines = (ROOT / "Dockerfile").read_text().replace("\\\n", "").splitlines()
    stages: dict[str, Root] = {}
    said: dict[str, str] = {}
    for verb, text in (line.split(" ", 1) for line in lines if line and line[0] != "#"):
        said[verb] = text
        if verb == "FROM":
            name = text.partition(" AS ")[2] or "image"
            root = stages[name] = Root(folder, name)
        elif verb == "COPY" and text == ". .":
            root.take_source(said["WORKDIR"])
        elif verb == "COPY":
            stage, pattern, target = text.removeprefix("--from=").split()
            shutil.copy(next(stages[stage].path.glob(pattern.lstrip("/"))), root.inside(target))
        elif verb == "RUN":
            root.run("sh", "-c", text)
        elif verb == "ENV":
            root.variables |= dict(pair.split("=", 1) for pair in text.split())
        elif verb == "USER":
            root.user = text
    return root, said


def try_image(folder: Path) -> None:
    root, said = build_image(folder)
    command = json.loads(said["ENTRYPOINT"]) + json.loads(said["CMD"])
    assert root.start(*command).wait(10) == 2, "it must refuse to start without keys"
    keys = root.inside(root.variables["TENBIN_KEYS"])
    keys.parent.mkdir(parents=True)
    keys.write_text(f"design {KEY}\n")
    root.variables["TENBIN_LISTEN"] = "127.0.0.1:8080"  # there is no container's network round it
    with tuning(root.start(*command)):
        root.run(*json.loads(said["HEALTHCHECK"].partition("CMD ")[2]))
    assert root.inside("/data/tenbin.db").stat().st_uid != 0


if __name__ == "__main__":
    trials = {"readme": try_readme, "image": try_image}
    if len(sys.argv) != 3 or sys.argv[2] not in trials or os.geteuid() != 0:
        sys.exit(__doc__)
    trials[sys.argv[2]](Path(sys.argv[1]).resolve())
    print("passed")

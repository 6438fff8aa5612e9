"""usage: services.py BINARY   A throwaway cluster on loopback, until Ctrl-C. The tests and benchmarks use its parts."""

import contextlib
import glob
import os
import pwd
import random
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# Below those that the system gives out, and none twice: a port stays unbound until its service starts or comes back.
UNTRIED_PORTS = random.sample(range(10000, 32768), 2000)


def free_port() -> int:
    while True:
        port = UNTRIED_PORTS.pop()
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


def program(name: str) -> str:
    """Debian keeps these off the PATH."""
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin",
                                                     *sorted(glob.glob("/usr/lib/postgresql/*/bin"))[::-1]]))
    if not found:
        raise SystemExit(f"{name} is not installed")
    return found


class Service:
    """A process with a folder of its own, which says `ready` in its log once it is."""

    ready = ""
    stop_signal = signal.SIGTERM
    account: dict[str, Any] = {}

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tenbin-"))
        self.log = self.folder / "log"
        self.command: list[str] = []

    def start(self) -> None:
        with self.log.open("ab") as log:
            begun = log.tell()
            self.child = subprocess.Popen(self.command, cwd=self.folder, stdout=log, stderr=log,
                                          start_new_session=True, **self.account)
        deadline = time.monotonic() + 30
        while self.ready.encode() not in self.log.read_bytes()[begun:]:
            if self.child.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{self.command[0]} did not start:\n{self.log.read_text()[-2000:]}")
            time.sleep(0.01)

    def stop(self, how: signal.Signals | None = None) -> int:
        self.child.send_signal(signal.SIGCONT)
        self.child.send_signal(how or self.stop_signal)
        return self.child.wait(30)

    def __enter__(self) -> Any:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Service):
    ready = "ready to accept connections"
    stop_signal = signal.SIGINT

    def __init__(self) -> None:
        super().__init__()
        self.password, port = secrets.token_hex(12), free_port()
        if os.geteuid() == 0:  # as which it will not run
            nobody = pwd.getpwnam("nobody")
            self.account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
        (self.folder / "password").write_text(self.password)
        subprocess.run([program("initdb"), "data", "--username=tenbin", "--pwfile=password", "--auth=scram-sha-256",
                        "--encoding=UTF8", "--locale=C", "--no-sync"], cwd=self.folder, check=True, capture_output=True,
                       **self.account)
        self.command = [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        self.url = f"postgresql://tenbin:{self.password}@127.0.0.1:{port}/postgres"

    @contextlib.contextmanager
    def stalled(self) -> Iterator[None]:
        """Each connection has a process of its own, outside the first one's group."""
        first = self.child.pid
        os.kill(first, signal.SIGSTOP)
        others = [int(word) for word in Path(f"/proc/{first}/task/{first}/children").read_text().split()]
        try:
            for process in others:
                os.kill(process, signal.SIGSTOP)
            yield
        finally:
            for process in *others, first:
                os.kill(process, signal.SIGCONT)

    def run(self, sql: str) -> str:
        return subprocess.run([program("psql"), self.url, "-XAtc", sql], check=True, capture_output=True,
                              text=True).stdout.strip()

    def run_script(self, sql: str) -> None:
        subprocess.run([program("psql"), self.url, "-X", "--set=ON_ERROR_STOP=1"], input=sql.encode(), check=True,
                       stdout=subprocess.DEVNULL)


class Nats(Service):
    ready = "Server is ready"

    def __init__(self, *flags: str, password: str = "") -> None:
        super().__init__()
        self.password, port = password or secrets.token_hex(12), free_port()
        self.command = [program("nats-server"), "--addr", "127.0.0.1", "--port", str(port), "--jetstream",
                        "--store_dir", "data", "--user", "tenbin", "--pass", self.password, *flags]
        self.address = f"127.0.0.1:{port}"
        self.url = f"nats://tenbin:{self.password}@{self.address}"

    def wipe(self) -> None:
        shutil.rmtree(self.folder / "data")


class Tenbin(Service):
    ready = "(threads: "

    def __init__(self, binary: str, *words: str) -> None:
        super().__init__()
        self.command = [os.path.abspath(binary), *words]


def main(binary: str) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as running:
        postgres, nats = running.enter_context(Postgres()), running.enter_context(Nats())
        flags = ("--postgres", postgres.url, "--nats", nats.url)
        for port in 8080, 8081:
            running.enter_context(Tenbin(binary, "worker", "--threads", "1", *flags))
            server = running.enter_context(Tenbin(binary, "serve", "--listen", f"127.0.0.1:{port}", *flags))
            print(f"serving on http://127.0.0.1:{port}, with its log in {server.log}", flush=True)
        print("To add a worker:", binary, "worker", *flags)
        print("Ctrl-C stops the cluster and deletes its data.", flush=True)
        signal.pause()


if __name__ == "__main__":
    main(sys.argv[1])

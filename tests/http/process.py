"""Starts `tenbin serve` on a free loopback port and talks to it. Needs only the standard library."""

import ctypes
import http.client
import json
import os
import re
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

DUEL = {
    "player": {"hp": 100, "atk": 12, "acc": 0.9, "crit": 0.1},
    "enemy": {"hp": 140, "atk": 9, "acc": 0.85, "crit": 0.05},
}
DUEL_WIN_RATE = 0.686291104945


def refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def refuse_duplicates(members: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(members)) != len(members):
        raise ValueError(f"a key is repeated among {[key for key, _ in members]}")
    return dict(members)


def parse_json(text: str) -> Any:
    return json.loads(text, parse_constant=refuse_constant, object_pairs_hook=refuse_duplicates)


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    raw: bytes

    @property
    def text(self) -> str:
        return self.raw.decode("utf-8")

    @property
    def json(self) -> Any:
        return parse_json(self.text)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def environment(changes: dict[str, str] | None = None) -> dict[str, str]:
    """This process's own, without any TENBIN_* settings that its user happens to have."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("TENBIN_")}
    return kept | {"LC_ALL": "C.UTF-8"} | (changes or {})


def processor_seconds(child: subprocess.Popen[bytes]) -> float:
    """By its own clock. /proc rounds user and system time down to 10 ms each, so it can leap 20 ms at once."""
    clock = ctypes.c_int()
    if failure := ctypes.CDLL(None).clock_getcpuclockid(child.pid, ctypes.byref(clock)):
        raise OSError(failure, os.strerror(failure))
    return time.clock_gettime(clock.value)


class Process:
    """A running server in a folder of its own. Leaving its `with` block stops it, and raises unless it ends cleanly."""

    def __init__(self, binary: str, *flags: str, env: dict[str, str] | None = None) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = tempfile.TemporaryDirectory()
        self.log = Path(self.folder.name, "log")
        self.data = Path(self.folder.name, "tenbin-data")
        self.command = [os.path.abspath(binary), "serve", "--listen", f"127.0.0.1:{self.port}", *flags]
        self.environment = environment(env)
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(self.command, cwd=self.folder.name, env=self.environment, stdout=log,
                                          stderr=log)
        self.wait_until_ready()

    def kill(self) -> None:
        """As a power cut would. `start` brings it back on the same data."""
        self.child.kill()
        self.child.wait()

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + 20
        while self.child.poll() is None and time.monotonic() < deadline:
            try:
                self.call("GET", "/healthz")
                return
            except OSError:
                time.sleep(0.01)
        self.stop()
        raise RuntimeError("the server did not start")

    def stop(self) -> None:
        self.child.terminate()
        try:
            self.child.wait(10)
        except subprocess.TimeoutExpired:
            self.child.kill()
            self.child.wait()
        log = self.log.read_text(errors="replace")
        self.folder.cleanup()
        if self.child.returncode != 0:
            raise RuntimeError(f"the server ended with status {self.child.returncode}:\n{log[-6000:]}")

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, method: str, path: str, body: Any = None,
             headers: dict[str, str] | None = None) -> http.client.HTTPConnection:
        """Does not wait for the reply. A dict or a list goes as JSON, bytes as they are, an iterator chunked."""
        connection = self.connect()
        connection.request(method, path, json.dumps(body).encode() if isinstance(body, (dict, list)) else body,
                           headers or {})
        return connection

    def call(self, method: str, path: str, body: Any = None, headers: dict[str, str] | None = None) -> Reply:
        connection = self.send(method, path, body, headers)
        try:
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def megabytes(self, field: str) -> float:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+) kB", status)[0]) * 1024 / 1e6

    def resident_megabytes(self) -> float:
        return self.megabytes("VmRSS")

    def peak_megabytes(self) -> float:
        return self.megabytes("VmHWM")

    def processor_seconds(self) -> float:
        return processor_seconds(self.child)

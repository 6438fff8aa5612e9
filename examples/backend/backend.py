"""A game backend's side of published values. Needs only the standard library.

usage: TENBIN_KEY=... python3 backend.py http://127.0.0.1:8080/v1/values/live last-good.json

The game reads `balance.values`, and never waits for Tenbin. A thread keeps them fresh, and whatever goes wrong (Tenbin
is down, a bad value is published) the last good ones stay, across restarts too.
"""

import http.client
import json
import os
import sys
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

SHIPPED = {"enemy.hp": 140}  # for the very first start, and for keys that are not published
WAIT_SECONDS = 30
RETRY_SECONDS = 1


def checked(values: dict[str, Any]) -> dict[str, Any]:
    """Only the game knows what it can run with."""
    values = SHIPPED | values
    if type(values["enemy.hp"]) not in (int, float) or values["enemy.hp"] <= 0:
        raise ValueError("enemy.hp must be a positive number")
    return values


class Balance:
    def __init__(self, url: str, saved: Path, key: str | None) -> None:
        self.url, self.saved = url, saved
        self.headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.version = 0
        try:
            self.values = checked(json.loads(saved.read_bytes()))
        except (OSError, ValueError):
            self.values = SHIPPED

    def poll(self) -> None:
        """Returns as soon as there is a new version, or after WAIT_SECONDS without one."""
        request = urllib.request.Request(f"{self.url}?after={self.version}&wait={WAIT_SECONDS}", headers=self.headers)
        try:
            with urllib.request.urlopen(request, timeout=WAIT_SECONDS + 10) as reply:
                published = json.load(reply)
        except urllib.error.HTTPError as error:
            if error.code == http.HTTPStatus.NOT_MODIFIED:
                return
            raise
        # A version counts as seen even if it is refused, so that it is not fetched over and over.
        self.version, self.headers["If-None-Match"] = published["version"], reply.headers["ETag"]
        self.values = checked(published["values"])  # replaced whole, so the game never sees half of a change
        self.save()

    def save(self) -> None:
        partial = self.saved.with_suffix(".partial")
        with partial.open("w") as file:
            json.dump(self.values, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(self.saved)

    def follow(self) -> None:
        while True:
            try:
                self.poll()
            except (OSError, ValueError, KeyError, TypeError, http.client.HTTPException) as error:
                print(f"keeping the last good values: {error}", file=sys.stderr, flush=True)
                time.sleep(RETRY_SECONDS)


def main(url: str, saved: str) -> None:
    balance = Balance(url, Path(saved), os.environ.get("TENBIN_KEY"))
    threading.Thread(target=balance.follow, daemon=True).start()
    for _ in sys.stdin:  # the game: each line typed starts a fight
        print(f"an enemy appears with {balance.values['enemy.hp']} HP", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)

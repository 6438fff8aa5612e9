"""What each release stored and answered, as tests/release/record.py kept it. An answer may gain fields, and no more."""

import json
import shutil
import tempfile
import unittest

from client import Server
from contract import ROOT

RELEASES = sorted(file.parent for file in ROOT.glob("tests/release/*/exchanges.json"))


def as_far_as(old, new):
    """`new` without the fields that `old` lacks."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


class Releases(unittest.TestCase):
    def assert_as_before(self, server, method, path, body, status, answer):
        reply = server.call(method, path, body.encode() if isinstance(body, str) else body)
        self.assertEqual(reply.status, status)
        self.assertEqual(as_far_as(answer, reply.text if isinstance(answer, str) else reply.json), answer)

    def test_each_release_is_still_served_as_it_was(self):
        self.assertTrue(RELEASES)
        for release in RELEASES:
            folder = self.enterContext(tempfile.TemporaryDirectory())
            shutil.copy(release / "tenbin.db", folder)
            with Server("--data", folder, "--keep-jobs", "0") as server:
                unfinished = server.call("GET", "/v1/jobs").json["jobs"][0]["id"]
                for number, exchange in enumerate(json.loads((release / "exchanges.json").read_bytes())):
                    with self.subTest(release=release.name, number=number, path=exchange["path"]):
                        self.assert_as_before(server, **exchange)
                self.assertEqual(server.call("GET", f"/v1/jobs/{unfinished}?wait=55").json["state"], "succeeded")
                self.assertEqual(server.call("GET", f"/v1/jobs/{unfinished}/result").json["values"], {"enemy.hp": 139})

"""What each release stored and answered, as tests/release/record.py kept it. An answer may gain fields, and no more."""

import json
import shutil
import tempfile
import unittest

from client import Server
from contract import ROOT

RELEASES = sorted(file.parent for file in ROOT.glob("tests/release/*/exchanges.json"))

# By release, the exchanges that play battles anew with a sampler that has changed since. None reads the store.
RESAMPLED = {"1.0.0": {24, 27, 30, 35, 39, 43, 44}}


def as_far_as(old, new):
    """`new` without the fields that `old` lacks."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def measurements(answer):
    """Each part of an answer that has metrics with intervals."""
    if isinstance(answer, dict) and "intervals" in answer:
        yield answer
    elif isinstance(answer, (dict, list)):
        for part in answer.values() if isinstance(answer, dict) else answer:
            yield from measurements(part)


class Releases(unittest.TestCase):
    def assert_as_before_but_for_luck(self, server, method, path, body, status, answer):
        reply = server.call(method, path, body)
        self.assertEqual(reply.status, status)
        self.assertEqual({key: type(reply.json.get(key)) for key in answer}, {key: type(answer[key]) for key in answer})
        for old, new in zip(measurements(answer), measurements(reply.json), strict=True):
            for metric, interval in old["intervals"].items():
                if interval:  # the two widths together are 5.5 standard errors of the difference
                    low, high = new["intervals"][metric]
                    self.assertAlmostEqual(new["metrics"][metric], old["metrics"][metric], msg=metric,
                                           delta=high - low + interval[1] - interval[0])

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
                        if number in RESAMPLED.get(release.name, ()):
                            self.assert_as_before_but_for_luck(server, **exchange)
                        else:
                            self.assert_as_before(server, **exchange)
                self.assertEqual(server.call("GET", f"/v1/jobs/{unfinished}?wait=55").json["state"], "succeeded")
                self.assertEqual(server.call("GET", f"/v1/jobs/{unfinished}/result").json["values"], {"enemy.hp": 139})

"""Published values as a game backend meets them: with a `read` key, through OpenFeature, and by polling."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from client import Server, ServerTest
from contract import ROOT
from process import DUEL

KEYS = {role: f"a-key-for-tests-{role}" for role in ("read", "design", "publish")}
READ, DESIGN, PUBLISH = ({"Authorization": f"Bearer {key}"} for key in KEYS.values())
VALUES = {"enemy.hp": 139, "rate": 0.25, "title": "火", "on": True, "drops": {"gold": 3}, "スライム.hp": 8}
FLAGS = "/ofrep/v1/evaluate/flags"


class WithKeys(ServerTest):
    @classmethod
    def setUpClass(cls):
        keys = cls.enterClassContext(tempfile.NamedTemporaryFile("w"))
        keys.write("".join(f"{role} {key}\n" for role, key in KEYS.items()))
        keys.flush()
        cls.flags = ("--keys", keys.name)
        super().setUpClass()
        cls.server.call("PUT", "/v1/values/live", {"values": VALUES}, PUBLISH)

    def test_each_route_needs_its_role(self):
        routes = [("PUT", "/v1/scenarios/a", {"scenario": DUEL}, 2), ("PUT", "/v1/values/a", {"values": {}}, 3),
                  ("POST", "/v1/scenarios/a/rollback", {"version": 1}, 2),
                  ("POST", "/v1/values/a/rollback", {"version": 1}, 3), ("GET", "/v1/values/a/evidence", None, 2),
                  ("POST", FLAGS, {}, 1), ("POST", f"{FLAGS}/live.on", {}, 1)]
        for rest in "", "/a", "/a/versions":
            routes += [("GET", f"/v1/scenarios{rest}", None, 2), ("GET", f"/v1/values{rest}", None, 1)]
        for method, path, body, least in routes:
            allowed = [self.server.call(method, path, body, key).status < 300 for key in ({}, READ, DESIGN, PUBLISH)]
            self.assertEqual(allowed, [role >= least for role in range(4)], path)

    def test_openfeatures_own_provider_reads_every_type(self):
        asked = [[f"live.{key}", type(value)()] for key, value in VALUES.items()]
        asked += [["live.none", 7], ["none.hp", 7], ["live.title", 7]]
        script = Path(__file__).with_name("openfeature.js")
        found = json.loads(subprocess.check_output(["node", script, self.server.url, KEYS["read"], json.dumps(asked)],
                                                   timeout=60))
        self.assertEqual([each["value"] for each in found], [*VALUES.values(), 7, 7, 7])
        self.assertEqual([each.get("errorCode") for each in found],
                         [None] * len(VALUES) + ["FLAG_NOT_FOUND", "FLAG_NOT_FOUND", "TYPE_MISMATCH"])
        self.assertEqual([found[0][field] for field in ("reason", "variant", "flagMetadata")],
                         ["STATIC", "live@1", {"version": 1}])

    def test_the_bulk_tag_changes_with_any_set(self):
        first = self.server.call("POST", FLAGS, {"context": {}}, READ)
        known = READ | {"If-None-Match": first.headers["ETag"]}
        self.assertEqual(self.server.call("POST", FLAGS, {"context": {}}, known).status, 304)
        self.server.call("PUT", "/v1/values/event", {"values": {"x": 1}}, PUBLISH)
        flags = self.server.call("POST", FLAGS, {"context": {}}, known).json["flags"]
        self.assertEqual({flag["key"]: flag["value"] for flag in flags},
                         {"event.x": 1} | {f"live.{key}": value for key, value in VALUES.items()})

    def test_ofrep_errors_have_its_own_shape(self):
        for path in FLAGS, f"{FLAGS}/live.on":
            for body, code in (b"{", "PARSE_ERROR"), ([], "INVALID_CONTEXT"), ({"context": 1}, "INVALID_CONTEXT"):
                reply = self.server.call("POST", path, body, READ)
                self.assertEqual((reply.status, reply.json["errorCode"]), (400, code))
        for flag in "live", "live.", ".on", "live.%FF":
            self.assertEqual(self.server.call("POST", f"{FLAGS}/{flag}", {}, READ).json["errorCode"], "FLAG_NOT_FOUND")
        large = {"context": {"bag": "x" * 20000}}
        self.assertIs(self.server.call("POST", f"{FLAGS}/live.on", large, READ).json["value"], True)


class ExampleBackend(ServerTest):
    def start(self, server, saved):
        game = self.enterContext(subprocess.Popen(
            [sys.executable, "-B", ROOT / "examples/backend/backend.py", f"{server.url}/v1/values/live", saved],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
            env=os.environ | {"no_proxy": "*"}))
        self.addCleanup(game.kill)
        return game

    def enemy_hp(self, game):
        print(file=game.stdin, flush=True)
        return int(game.stdout.readline().split()[-2])

    def await_hp(self, game, hp):
        self.eventually(lambda: self.enemy_hp(game) == hp, seconds=20)

    def test_it_follows_changes_and_keeps_its_last_good_values(self):
        with Server() as server:
            saved = Path(server.folder.name, "last-good.json")
            game = self.start(server, saved)
            self.assertEqual(self.enemy_hp(game), 140)
            server.call("PUT", "/v1/values/live", {"values": {"enemy.hp": 139}})
            self.await_hp(game, 139)
            server.call("PUT", "/v1/values/live", {"values": {"enemy.hp": -1}})
            self.assertIn("positive", game.stderr.readline())
            self.assertEqual(self.enemy_hp(game), 139)
            server.kill()
            restarted = self.start(server, saved)
            self.assertEqual(self.enemy_hp(restarted), 139)
            server.start()
            server.call("PUT", "/v1/values/live", {"values": {"enemy.hp": 150}})
            self.await_hp(game, 150)
            self.await_hp(restarted, 150)

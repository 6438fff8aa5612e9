"""Slips that release 1.0.0 accepted, in what it stored and in what sheets give."""

import contextlib
import json
import shutil
import sqlite3
import tempfile

from client import Server, ServerTest
from contract import ROOT

PLAYER = {"hp": 9, "atk": 2, "variance": 0}
ARMOURED = {"player": PLAYER, "enemy": {"hp": 6, "atk": 1, "def": 1}}


class Slips(ServerTest):
    def serve_as_stored_by_the_release(self, scenario):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        shutil.copy(ROOT / "tests/release/1.0.0/tenbin.db", folder)
        with contextlib.closing(sqlite3.connect(f"{folder}/tenbin.db")) as store, store:
            store.execute("UPDATE document_versions SET content = ? WHERE kind = 'scenario' AND name = 'boss'",
                          (json.dumps(scenario, separators=(",", ":")),))
        return self.enterContext(Server("--data", folder))

    def test_a_stored_slip_is_served_unchanged_and_refused_on_use(self):
        slips = [(ARMOURED, "scenario.enemy.def", '"ignore": ["def"]'),
                 ({"player": PLAYER | {"accuracy": 0.5}, "enemy": PLAYER}, "scenario.player.accuracy", "Rename")]
        for scenario, path, step in slips:
            with self.subTest(path):
                server = self.serve_as_stored_by_the_release(scenario)
                self.assert_problem(server.post("evaluate", {"scenario": "boss"}), 422, path, step)
                job = {"analysis": "evaluate", "request": {"scenario": "boss@1"}}
                self.assert_problem(server.call("POST", "/v1/jobs", job), 422, None, step)
                self.assertEqual(server.call("GET", "/v1/scenarios/boss").json["scenario"], scenario)

    def test_the_upgrade_step_mends_a_stored_slip(self):
        server = self.serve_as_stored_by_the_release(ARMOURED)
        mended = ARMOURED | {"rules": {"ignore": ["def"]}}
        self.assertEqual(server.call("PUT", "/v1/scenarios/boss", {"scenario": mended}).status, 200)
        self.assertEqual(server.ask("evaluate", {"scenario": "boss"})["metrics"]["avg_turns"], 3)
        self.assertEqual(server.call("GET", "/v1/scenarios/boss?version=2").json["scenario"], ARMOURED)

    def test_a_sheets_defence_must_be_read_or_ignored(self):
        sheet = "名前,HP,攻撃力,守備力,経験値\nスライム,6,1,1,5\n".encode()
        roster = self.server.call("POST", "/v1/import", sheet).json["roster"]
        request = {"roster": [PLAYER | {"name": "hero"}], "against": roster}
        self.assert_refused("matchups", request | {"scenario": {}}, "against.0.def", "a.atk - b.def")
        answer = self.server.ask("matchups", request | {"scenario": {"rules": {"ignore": ["def", "経験値"]}}})
        self.assertEqual((answer["win_rate"], answer["warnings"]), ([[1]], []))

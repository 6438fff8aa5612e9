"""A scenario in a file of its own, and the fields of a request as flags."""

import json
import os
import pty
import shlex
from pathlib import Path

from client import ServerTest, command
from process import DUEL, parse_json

HP = {"path": "enemy.hp"}

# What each command line means, written out as a request.
MEANINGS = {
    "evaluate": {},
    "evaluate --detail --trials=500 --method sampled --seed dawn --label build=7": {
        "detail": True, "trials": 500, "method": "sampled", "seed": "dawn", "labels": {"build": "7"}},
    "evaluate --set enemy.hp=120 --set player.acc=80% --set enemy.name=orc --set enemy.atk==2d6": {
        "set": {"enemy.hp": 120, "player.acc": 0.8, "enemy.name": "orc", "enemy.atk": "=2d6"}},
    "evaluate --set enemy.hp*=0.5 --set enemy.atk+=2 --set player.atk-=1": {
        "set": {"enemy.hp": {"$times": 0.5}, "enemy.atk": {"$plus": 2}, "player.atk": {"$plus": -1}}},
    "table --vary enemy.hp=100..140 --step 20 --vary enemy.atk=9,10": {
        "vary": [HP | {"from": 100, "to": 140, "step": 20}, {"path": "enemy.atk", "values": [9, 10]}]},
    "tune --step 5 --vary enemy.hp --target 60..80%": {"vary": [HP | {"step": 5}], "target": [0.6, 0.8]},
    "tune --vary enemy.hp=50.. --vary enemy.atk --target 70% --target avg_turns=6..7": {
        "vary": [HP | {"from": 50}, "enemy.atk"], "target": {"win_rate": 0.7, "avg_turns": [6, 7]}},
    "tune --target 0.7 --pick at_least --for-each player.atk=12,14": {
        "target": 0.7, "pick": "at_least", "for_each": {"path": "player.atk", "values": [12, 14]}},
    "sensitivity --step 2": {"step": 2},
    "convergence --sizes 10,20 --seeds 1,2": {"sizes": [10, 20], "seeds": [1, 2]},
    "compare --case normal --case hard:enemy.hp=150 --case hard:enemy.atk=10 --expect decreasing": {
        "cases": [{"name": "normal", "set": {}}, {"name": "hard", "set": {"enemy.hp": 150, "enemy.atk": 10}}],
        "expect": "decreasing"},
    "replay --find loss": {"find": "loss"},
}

GAME = {"player": DUEL["player"], "units": {"orc": DUEL["enemy"], "rat": {"hp": 9, "atk": 1}},
        "encounters": [{"id": "cellar", "enemy": "rat"}, {"id": "bridge", "enemy": "orc", "target": [0.6, 0.8]}],
        "modes": {"easy": {"enemy.*.atk": 1}, "hard": {"enemy.*.hp": {"$times": 1.2}}}}
MEANINGS_IN_A_GAME = {
    "evaluate --encounter bridge --mode hard": {"encounter": "bridge", "mode": "hard"},
    "survey": {},
    "survey --mode hard": {"mode": "hard"},
    "survey --encounters cellar,bridge --modes easy,hard": {
        "encounters": ["cellar", "bridge"], "vary": [{"modes": ["easy", "hard"]}]},
    "survey --encounters bridge --fair player.hp --target 90%": {
        "encounters": ["bridge"], "fair": {"path": "player.hp", "target": 0.9}},
    "impact --patch units.orc.hp*=1.1 --max-change 5% --modes easy --modes hard": {
        "patch": {"units.orc.hp": {"$times": 1.1}}, "max_change": 0.05, "modes": ["easy", "hard"]},
    "worth --without tired:player.atk=10": {"without": [{"name": "tired", "set": {"player.atk": 10}}]},
}

REFUSALS = {
    "evaluate --set enemy.hp=100 --set enemy.hp*=2": "'enemy.hp' is already changed",
    "tune --for-each enemy.atk=1 --for-each player.atk=1": "--for-each: give this flag only once",
    "evaluate --trials many": "--trials: expected a number, not 'many'",
    "evaluate --trails 5": "did you mean '--trials'?",
    "evaluate --mode --trials 5": "--mode: needs a value",
    "evaluate --set enemy.hp": "--set: expected PATH=VALUE",
    "evaluate --set enemy.hp=[1": "--set [1: ",
    "evaluate --set absent.json": "cannot read absent.json",
    "evaluate --target 0.7": "target",
    "tune --target 0.6..": "--target: expected a target such as",
    "tune --target 0.7 --step 5": "add --vary PATH",
    "table --vary enemy.hp=1,,2": "--vary: expected a list",
}


class Flags(ServerTest):
    def file(self, name, content):
        path = Path(self.server.folder.name) / name
        path.write_text(json.dumps(content), encoding="utf-8")
        return str(path)

    def answer(self, *words, status=0):
        ended = command(*words)
        self.assertEqual((ended.returncode, ended.stderr), (status, b""))
        return parse_json(ended.stdout)

    def test_flags_ask_what_their_request_does_here_and_on_a_server(self):
        for scenario, meanings in (DUEL, MEANINGS), (GAME, MEANINGS_IN_A_GAME):
            file = self.file("scenario.json", scenario)
            for line, fields in meanings.items():
                analysis, *flags = shlex.split(line)
                expected = self.server.ask(analysis, {"scenario": scenario} | fields)
                status = int(expected.get("passed") is False)
                for where in [], ["--server", self.server.url]:
                    with self.subTest(line, where=where):
                        self.assertEqual(self.answer(analysis, file, *flags, *where, status=status), expected)

    def test_before_is_a_file_or_a_stored_scenario(self):
        before = GAME | {"units": GAME["units"] | {"orc": DUEL["enemy"] | {"hp": 139}}}
        self.server.call("PUT", "/v1/scenarios/released", {"scenario": before})
        for flags in [self.file("before.json", before)], ["released@1", "--server", self.server.url]:
            answer = self.answer("impact", self.file("game.json", GAME), "--before", *flags)
            self.assertAlmostEqual(answer["rows"][0]["change"], 0.6863 - 0.6987, 3)

    def test_a_flag_replaces_a_field_of_the_file_and_adds_to_its_changes(self):
        request = self.file("request.json", {"target": 0.5, "set": {"player.atk": 14, "enemy.atk": 20}})
        answer = self.answer("tune", request, "--scenario", self.file("duel.json", DUEL), "--target", "0.7",
                             "--set", "enemy.atk=9")
        self.assertEqual(answer["values"], {"enemy.hp": 162})

    def test_a_saved_answer_stands_for_its_values(self):
        duel = self.file("duel.json", DUEL)
        tuned = self.answer("tune", duel, "--target", "0.9")
        self.assertEqual(self.answer("evaluate", duel, "--set", self.file("tuned.json", tuned))["metrics"],
                         tuned["metrics"])

    def test_a_server_knows_a_stored_scenario_by_name(self):
        self.server.call("PUT", "/v1/scenarios/duel", {"scenario": DUEL})
        answer = self.answer("tune", "duel@1", "--target", "0.7", "--server", self.server.url)
        self.assertEqual(answer["values"], {"enemy.hp": 139})

    def test_a_terminal_gets_text_for_a_scenario_and_json_for_a_request(self):
        for content, start in (DUEL, b"win_rate "), ({"scenario": DUEL}, b'{"metrics"'):
            reader, terminal = pty.openpty()
            self.addCleanup(os.close, reader)
            self.addCleanup(os.close, terminal)
            command("evaluate", self.file("duel.json", content), stdout=terminal)
            self.assertEqual(os.read(reader, len(start)), start)

    def test_a_wrong_flag_is_named(self):
        duel = self.file("duel.json", DUEL)
        for line, complaint in REFUSALS.items():
            with self.subTest(line):
                analysis, *flags = shlex.split(line)
                ended = command(analysis, duel, *flags)
                self.assertEqual((ended.returncode, ended.stdout), (2, b""))
                self.assertIn(complaint, ended.stderr.decode())

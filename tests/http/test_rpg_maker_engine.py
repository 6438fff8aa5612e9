"""Imported troops against RPG Maker's own engines, one mechanic at a time. mechanics/engine_figures.json says how the
engines were measured; a case that is added or changed must be measured there again."""

import json
import math
import os
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from client import SANITIZED, command
from mechanics import CASES, editor

FIGURES = json.loads((Path(editor.__file__).parent / "engine_figures.json").read_text())
ROWS = [dict(zip(FIGURES["columns"], row)) for row in FIGURES["rows"]]
TRIALS = 100 if SANITIZED else 2000
# Of some 1,000 comparisons, one would be this many standard errors out by chance once in a hundred sets of seeds.
STANDARD_ERRORS = 4.5


def answer(*arguments, request=None):
    run = command(*arguments, request=request)
    assert run.returncode == 0, (run.stdout + run.stderr).decode()[:600]
    return json.loads(run.stdout)


def play(row):
    with tempfile.TemporaryDirectory() as folder:
        editor.save(editor.tables(CASES[row["case"]], row["engine"]), Path(folder))
        if version := row["engine"].partition(" ")[2]:
            Path(folder, "js").mkdir()
            Path(folder, "js/rmmz_core.js").write_text(f'Utils.RPGMAKER_VERSION = "{version}";')
        scenario = answer("import", folder)["scenario"]
    request = {"scenario": scenario, "encounter": "troop1", "mode": "attack_only", "method": "sampled",
               "trials": TRIALS, "set": {"params.level": row["level"], "rules.max_turns": FIGURES["max_turns"]}}
    return answer("evaluate", "-", "--threads", "1", request=request)["metrics"]


class AgainstTheEngine(unittest.TestCase):
    def test_every_case_has_been_measured(self):
        self.assertEqual([(row["case"], row["engine"]) for row in ROWS],
                         [(name, engine) for name, case in CASES.items() for engine in case.engines])

    def test_a_forced_action_that_would_freeze_a_gauge_is_refused(self):
        for case in "event: forced on all enemies", "event: forced by a skill":
            with self.subTest(case), self.assertRaisesRegex(AssertionError, "an action forced .* time-progress"):
                play({"case": case, "engine": "wait", "level": 50})

    def test_results_and_lengths_agree_within_sampling_error(self):
        rows = ROWS[::5] if SANITIZED else ROWS
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for row, played in zip(rows, [pool.submit(play, row) for row in rows]):
                with self.subTest(case=row["case"], engine=row["engine"]):
                    metrics = played.result()
                    noise = STANDARD_ERRORS * math.sqrt(1 / TRIALS + 1 / row["fights"])
                    for rate in ("win_rate", "fled_rate"):
                        mean = (metrics[rate] + row[rate]) / 2
                        self.assertAlmostEqual(metrics[rate], row[rate], msg=rate,
                                               delta=noise * math.sqrt(mean * (1 - mean)))
                    self.assertAlmostEqual(metrics["avg_turns"], row["avg_turns"], delta=noise * row["sd_turns"])

"""impact and worth, on fights whose win rates have a closed form."""

import copy
import csv
import functools
import io

from client import command
from jobs import JobTest

# Any hit ends the fight, and the hero strikes first.
GAME = {
    "params": {"bat_aim": 0.5},
    "units": {"hero": {"hp": 1, "atk": 1, "acc": 0.5}, "rat": {"hp": 1, "atk": 1},
              "bat": {"hp": 1, "atk": 1, "acc": "=params.bat_aim"}, "owl": {"hp": 1, "atk": 1, "acc": 0.2}},
    "player": "hero",
    "encounters": [{"id": "cellar", "enemy": "rat"}, {"id": "cave", "tags": ["dark"], "enemy": "bat"},
                   {"id": "wood", "tags": ["dark"], "enemy": "owl"}],
    "modes": {"hard": {"player.acc": {"$times": 0.5}}}}
SHOT = {"player": {"hp": 1, "atk": 1, "acc": 0.5}, "enemy": {"hp": 1, "atk": 1}}
FOES = {"cellar": 1, "cave": 0.5, "wood": 0.2}


def wins(aim, foe):
    return aim / (1 - (1 - aim) * (1 - foe))


def edited(change):
    game = copy.deepcopy(GAME)
    change(game)
    return game


def shot(chance):
    return {"hit": f"chance({chance})", "damage": 1}


def by_fight(answer):
    return {"/".join(row["at"].values()): row for row in answer["rows"]}


class Impact(JobTest):
    def ask(self, **request):
        return self.server.ask("impact", {"scenario": GAME} | request)

    def gate(self, **request):
        ended = command("impact", "-", "--format", "text", request={"scenario": GAME} | request)
        return ended.returncode, ended.stdout.decode()

    def test_changes_are_exact_and_largest_first(self):
        rows = self.ask(patch={"units.hero.acc": 0.3})["rows"]
        expected = sorted((wins(0.3, foe) - wins(0.5, foe), name) for name, foe in FOES.items())
        self.assertEqual([row["at"]["encounter"] for row in rows], [name for _, name in expected])
        for row, (change, _) in zip(rows, expected, strict=True):
            self.assertAlmostEqual(row["change"], change, 8)

    def test_what_the_patch_does_not_touch_is_not_played(self):
        for patch, touched in ({"units.owl.acc": 0.4}, "wood"), ({"params.bat_aim": 0.6}, "cave"):
            for name, row in by_fight(self.ask(patch=patch)).items():
                self.assertEqual((row["status"], "method" in row, row["change"] != 0),
                                 ("changed", True, True) if name == touched else ("untouched", False, False))

    def test_a_patch_is_an_edit_of_the_file(self):
        game = copy.deepcopy(GAME) | {"actions": {"peck": shot(0.3)}, "rules": {"defaults": {"acc": 0.8}}}
        game["units"] |= {"elder": {"$unit": "owl"}, "twin": "owl", "crow": {"hp": 1, "atk": 1, "policy": "peck"}}
        half = {"$times": 0.5}
        game["encounters"] = [
            {"id": "wood", "enemy": "owl", "set": {"units.owl.acc": half}},
            {"id": "nest", "enemy": "elder", "set": {"units.*.acc": half}},
            {"id": "barn", "enemy": "twin", "set": {"units.*.acc": half}},
            {"id": "cave", "enemy": "bat", "set": {"params.bat_aim": half}},
            {"id": "pit", "enemy": "bat", "set": {"params.bat_aim": 0.1}},
            {"id": "field", "enemy": "crow", "set": {"actions.peck.hit": "chance(0.1)"}},
            {"id": "tower", "enemy": "crow"},
            {"id": "cellar", "enemy": "rat", "set": {"rules.defaults.acc": half}}]
        for patch, *edits in (
                ({"units.owl.acc": 0.6},), ({"params.bat_aim": 0.9},), ({"actions.peck.hit": "chance(0.6)"},),
                ({"rules.defaults.acc": 0.6},), ({"units.elder.acc": 0.6},), ({"units.rat.acc": 0.6},),
                ({"units.owl": {"hp": 2, "atk": 1, "acc": 0.3}},), ({"units.owl.crit": 0.5},),
                ({"units.owl.acc": {"$plus": 0.2}}, {"units.owl.acc": 0.4}),
                ({"units.*.hp": {"$plus": 1}}, {f"units.{name}.hp": 2 for name in (*GAME["units"], "crow")})):
            after = copy.deepcopy(game)
            for path, value in (edits[0] if edits else patch).items():
                *steps, last = path.split(".")
                functools.reduce(dict.get, steps, after)[last] = value
            for more in {}, {"modes": "*", "set": {"units.owl.acc": half}}, {"encounter": "wood"}:
                with self.subTest(patch=patch, more=more):
                    self.assertEqual(self.ask(scenario=game, patch=patch, **more)["rows"],
                                     self.ask(scenario=after, before=game, **more)["rows"])
        for patch, aim in ({"units.owl.acc": 0.6}, 0.3), ({"enemy.*.acc": 0.6}, 0.6):
            row = by_fight(self.ask(scenario=game, patch=patch))["wood"]
            self.assertAlmostEqual(row["change"], wins(0.5, aim) - wins(0.5, 0.1), 8)

    def test_a_patch_that_the_set_would_undo_is_refused(self):
        self.assert_refused("impact", {"scenario": GAME, "set": {"units.owl.acc": 0.3},
                                       "patch": {"units.owl.acc": 0.9}}, r"patch.units\.owl\.acc")

    def test_a_patch_that_costs_20_points_never_passes(self):
        sampled = [{"method": "sampled", "trials": trials, "seed": seed} for trials in (1, 10) for seed in range(8)]
        for more in [{}, *sampled]:
            status, text = self.gate(scenario=SHOT, patch={"player.acc": 0.3}, max_change=0.05, **more)
            self.assertEqual((status, text[:6], "Passed" in text), (1, "FAILED", False), more)

    def test_a_change_of_just_the_limit_passes(self):
        status, text = self.gate(scenario=SHOT, patch={"player.acc": 0.55}, max_change=0.05)
        self.assertEqual((status, text[:6]), (0, "Passed"))

    def test_a_close_call_gets_more_trials(self):
        answer = self.ask(scenario=SHOT, patch={"player.acc": 0.548}, max_change=0.05, method="sampled")
        self.assertTrue(answer["passed"])
        self.assertGreater(answer["rows"][0]["trials"], 10000)

    def test_a_run_that_checks_nothing_does_not_say_passed(self):
        renamed = edited(lambda game: game.update(encounters=[{"id": "new", "enemy": "rat"}]))
        for request, expected in (({"patch": {"units.hero.acc": 0.3}}, 0), ({"before": GAME, "max_change": 0.05}, 0),
                                  ({"before": renamed, "max_change": 0.05}, 1), ({"patch": {}}, 2)):
            status, text = self.gate(**request)
            self.assertEqual((status, "Passed" in text), (expected, False), text)

    def test_an_encounter_that_the_patch_breaks_fails(self):
        for request in ({"patch": {"units.owl.hp": -1}}, {"patch": {"units.rat.hp": -1}, "max_change": 0.5},
                        {"before": GAME, "scenario": edited(lambda game: game["units"].pop("owl"))}):
            status, text = self.gate(**request)
            self.assertEqual((status, text[:6], "cannot be played" in text), (1, "FAILED", True), text)

    def test_encounters_may_come_and_go(self):
        after = edited(lambda game: game["encounters"][0].update(id="attic"))
        rows = by_fight(self.ask(before=GAME, scenario=after))
        self.assertEqual({name: row["status"] for name, row in rows.items()},
                         {"attic": "added", "cellar": "removed", "cave": "untouched", "wood": "untouched"})
        self.assertEqual(rows["attic"]["after"], 0.5)
        self.assertEqual(list(by_fight(self.ask(before=GAME, scenario=after, encounters=["cellar"]))), ["cellar"])

    def test_a_mode_that_changed_is_played(self):
        after = edited(lambda game: game["modes"].update(hard={"player.acc": 0.05}))
        for request in {"before": GAME, "scenario": after}, {"patch": {"modes.hard": after["modes"]["hard"]}}:
            answer = self.ask(max_change=0.05, **request)
            self.assertFalse(answer["passed"])
            self.assertAlmostEqual(by_fight(answer)["cellar/hard"]["change"], -0.2)

    def test_modes_are_played_when_asked_for(self):
        patch = {"units.hero.acc": 0.3}
        self.assertEqual(self.ask(patch=patch)["unchecked_modes"], ["hard"])
        self.assertAlmostEqual(by_fight(self.ask(patch=patch, modes="*"))["cellar/hard"]["change"], -0.1)
        self.assertAlmostEqual(by_fight(self.ask(patch=patch, mode="hard"))["cellar"]["change"], -0.1)

    def test_before_may_be_a_stored_version(self):
        for game in GAME, edited(lambda game: game["units"]["hero"].update(acc=0.3)):
            self.server.call("PUT", "/v1/scenarios/game", {"scenario": game})
        request = {"scenario": "game", "before": "game@1", "max_change": 0.05}
        answer = self.server.ask("impact", request)
        self.assertAlmostEqual(by_fight(answer)["cellar"]["change"], -0.2)
        self.assertEqual(answer["provenance"]["labels"], {"stored_scenario": "game@2", "stored_before": "game@1"})
        self.assertEqual(self.result(self.submit("impact", request)).json, answer)
        remote = command("impact", "-", "--server", self.server.url, request=request, env={"no_proxy": "127.0.0.1"})
        self.assertEqual(remote.returncode, 1)
        self.assertEqual(self.server.post("impact", request | {"before": "game@9"}).json["path"], "before")

    def test_a_job_gives_the_same_bytes(self):
        for analysis, more in ("impact", {"patch": {"units.hero.acc": 0.3}}), ("worth", {}):
            request = {"scenario": GAME, "method": "sampled"} | more
            job = self.submit(analysis, request)
            for name in "json", "csv", "text":
                self.assertEqual(self.result(job, f"?format={name}").raw,
                                 command(analysis, "-", "--format", name, "--threads", "1", request=request).stdout)

    def test_slips_are_refused(self):
        patch = {"units.hero.acc": 0.3}
        for request, path in (({}, "patch"), ({"patch": patch, "before": GAME}, "before"), ({"before": SHOT}, "before"),
                              ({"patch": patch, "max_change": 5}, "max_change"),
                              ({"patch": patch, "modes": ["hrad"]}, "modes.0"),
                              ({"patch": patch, "encounters": ["cav"]}, "encounters.0"),
                              ({"patch": {"units.owll": {"hp": 3}}}, r"patch.units\.owll"),
                              ({"patch": {"units.owl.hpp": 3}}, r"patch.units\.owl\.hpp"),
                              ({"scenario": SHOT, "patch": {"enemy.hpp": 3}}, r"patch.enemy\.hpp")):
            with self.subTest(request=list(request), path=path):
                self.assert_refused("impact", {"scenario": GAME} | request, path)


class Worth(JobTest):
    def ask(self, policy, actions, scenario=GAME, **request):
        scenario = copy.deepcopy(scenario) | {"actions": actions}
        (scenario["units"]["hero"] if "units" in scenario else scenario["player"])["policy"] = policy
        answer = self.server.ask("worth", {"scenario": scenario} | request)
        return {action["name"]: action for action in answer["actions"]}

    def test_worth_is_the_mean_of_what_is_lost(self):
        found = self.ask(["snipe", "attack"], {"snipe": shot(0.9)})
        losses = {name: wins(0.9, foe) - wins(0.5, foe) for name, foe in FOES.items()}
        self.assertAlmostEqual(found["snipe"]["worth"], sum(losses.values()) / 3, 8)
        for entry in found["snipe"]["encounters"]:
            self.assertAlmostEqual(entry["worth"], losses[entry["encounter"]], 8)
        self.assertEqual((found["attack"]["worth"], found["attack"]["verdict"]), (0, "unused"))

    def test_verdicts_follow_the_thresholds(self):
        for chance, verdict in ((0.48, "harmful"), (0.495, "minor"), (0.5, "minor"), (0.51, "minor"), (0.53, "useful"),
                                (0.69, "useful"), (0.71, "essential")):
            for metric in "win_rate", "loss_rate":
                found = self.ask(["snipe", "attack"], {"snipe": shot(chance)}, SHOT, metric=metric)
                self.assertEqual(found["snipe"]["verdict"], verdict, (chance, metric))

    def test_the_enemy_keeps_a_banned_action(self):
        both = SHOT | {"enemy": SHOT["enemy"] | {"policy": ["snipe", "attack"]}}
        found = self.ask(["snipe", "attack"], {"snipe": shot(0.8)}, both)
        self.assertAlmostEqual(found["snipe"]["worth"], wins(0.8, 0.8) - wins(0.5, 0.8), 8)

    def test_best_play_chooses_afresh(self):
        actions = {"snipe": shot(0.9), "throw": shot(0.7)}
        found = self.ask({"optimal": ["attack", "snipe", "throw"]}, actions, SHOT)
        self.assertAlmostEqual(found["snipe"]["worth"], 0.2)
        self.assertEqual(found["throw"]["verdict"], "unused")

    def test_luck_makes_nothing_harmful(self):
        for seed in range(60):
            found = self.ask(["snipe", "attack"], {"snipe": shot(0.5)}, SHOT, method="sampled", trials=100, seed=seed)
            self.assertNotEqual(found["snipe"]["verdict"], "harmful")

    def test_what_no_fight_is_won_without_is_not_called_minor(self):
        found = self.ask("attack", {}, metric="avg_turns_to_win")
        self.assertEqual((found["attack"]["worth"], found["attack"]["verdict"]), (None, None))

    def test_without_prices_anything_else(self):
        found = self.ask("attack", {}, without=[{"name": "lens", "set": {"units.hero.acc": 0.4}},
                                                {"name": "hood", "set": {"units.owl.acc": 0.5}}])
        self.assertAlmostEqual(found["lens"]["worth"], sum(wins(0.5, q) - wins(0.4, q) for q in FOES.values()) / 3, 8)
        self.assertAlmostEqual(found["hood"]["worth"], (wins(0.5, 0.2) - wins(0.5, 0.5)) / 3, 8)
        self.assert_refused("worth", {"scenario": GAME, "without": [{"name": "x", "set": {"units.hero.ac": 0}}]},
                            r"without.0.set.units\.hero\.ac")

    def test_a_sheet_has_the_mean_and_each_encounter(self):
        lines = csv.DictReader(io.StringIO(self.server.post("worth?format=csv", {"scenario": GAME}).text))
        self.assertEqual([(line["name"], line["encounter"]) for line in lines],
                         [("attack", name) for name in ("", *FOES)])

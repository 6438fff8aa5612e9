"""survey, and the targets that a tune's rows bring. Every fight is one blow each, so its win rate is known."""

import csv
import io

from client import command
from jobs import JobTest


def fight(name, rate, target=None, **more):
    """The enemy never misses, so the win rate is player.acc."""
    return {"id": name, "enemy": "rat", "set": {"player.acc": rate}} | ({"target": target} if target else {}) | more


def game(*encounters, **more):
    return {"player": {"hp": 1, "atk": 1, "acc": 0.5}, "units": {"rat": {"hp": 1, "atk": 1}},
            "encounters": list(encounters)} | more


def curve(*rates):
    return game(*(fight(f"e{i}", rate) for i, rate in enumerate(rates)))


def ladder(*guards):
    """The win rate is (level - guard) / 10, held within 0 and 1."""
    return {"params": {"level": 6, "guard": 0}, "units": {"rat": {"hp": 1, "atk": 1}},
            "player": {"hp": 1, "atk": 1, "acc": "=max(0, min(1, (params.level - params.guard) / 10))"},
            "encounters": [{"id": f"g{n}", "enemy": "rat", "set": {"params.guard": n}, "target": [0.5, 0.9]}
                           for n in guards]}


def column(answer, key):
    return [row.get(key) for row in answer["rows"]]


ENDLESS = {"id": "wall", "player": {"hp": 9, "atk": 1, "acc": 0}, "enemy": {"hp": 9, "atk": 1, "acc": 0}}
MIXED = game(fight("a", 0.9, [0.8, 0.9]), fight("b", 0.3, 0.6), fight("c", 0.8), {"id": "d", "enemy": "rta"})


class Surveys(JobTest):
    def survey(self, scenario, **more):
        return self.server.ask("survey", {"scenario": scenario} | more)

    def text(self, scenario, **more):
        return self.server.post("survey?format=text", {"scenario": scenario} | more).text

    def test_a_band_includes_its_ends_and_a_number_has_a_tolerance(self):
        targets = [0.6, 0.7], [0.5, 0.599], 0.62, 0.63, {"win_rate": 0.6, "avg_turns": [2, 3]}, None
        answer = self.survey(game(*(fight(f"e{i}", 0.6, target) for i, target in enumerate(targets))))
        self.assertEqual(column(answer, "on_target"), [True, False, True, False, False, None])
        self.assertEqual(answer["rows"][2]["band"], {"win_rate": [0.6, 0.64]})
        self.assertEqual(answer["rows"][4]["out_of_band"], ["avg_turns"])
        self.assertEqual((answer["passed"], answer["checked"]), (False, 5))

    def test_a_bare_target_is_a_win_rate_whatever_the_metric(self):
        self.assertTrue(self.survey(game(fight("a", 0.6, [0.5, 0.7])), metric="avg_turns")["passed"])

    def test_the_encounter_moves_slowest_and_the_nearest_target_counts(self):
        cases = [{"name": "plain"}, {"name": "sure", "set": {"player.acc": 1}, "target": [0.99, 1]}]
        answer = self.survey(game(fight("a", 0.6, [0.5, 0.7]), fight("b", 0.2)), target=[0.1, 0.3],
                             vary={"name": "aim", "cases": cases})
        self.assertEqual([tuple(at.values()) for at in column(answer, "at")],
                         [("a", "plain"), ("a", "sure"), ("b", "plain"), ("b", "sure")])
        self.assertEqual([band["win_rate"] for band in column(answer, "band")],
                         [[0.5, 0.7], [0.99, 1], [0.1, 0.3], [0.99, 1]])
        self.assertTrue(answer["passed"])

    def test_a_sampled_figure_near_an_edge_says_so(self):
        scenario = game(fight("edge", 0.6, [0.6, 0.8]), fight("in", 0.7, [0.6, 0.8]), fight("out", 0.5, [0.6, 0.8]),
                        fight("sure", 1, [0.9, 1]))
        answer = self.survey(scenario, method="sampled")
        self.assertEqual(column(answer, "uncertain"), [True, False, False, False])
        self.assertIn("band_uncertain", [warning["code"] for warning in answer["warnings"]])
        self.assertIn("1 too near to tell", self.text(scenario, method="sampled").splitlines()[0])
        self.assertEqual(column(self.survey(scenario), "uncertain"), [False] * 4)

    def test_a_stalemate_is_never_on_target(self):
        answer = self.survey(game(ENDLESS | {"target": [0, 0.1]}))
        row = answer["rows"][0]
        self.assertEqual((row["metrics"]["win_rate"], row["on_target"], row["stalemate"]), (0, False, True))
        self.assertIs(answer["passed"], False)

    def test_checking_nothing_is_no_pass(self):
        self.assertIsNone(self.survey(curve(0.5))["passed"])
        self.assertTrue(self.text(curve(0.5)).startswith("Nothing checked"))

    def test_a_fault_stays_in_its_row(self):
        answer = self.survey(game({"id": "a", "enemy": "rta"}, fight("b", 0.5, [0.9, 0.1]), fight("c", 0.5, "max"),
                                  fight("d", 0.5, 0.5)))
        self.assertEqual([error and error["path"] for error in column(answer, "error")],
                         ["scenario.encounters.0.enemy", "scenario.encounters.1.target",
                          "scenario.encounters.2.target", None])
        self.assertEqual((answer["rows"][3]["on_target"], answer["passed"]), (True, False))
        self.assertIs(self.survey(game({"id": "a", "enemy": "rta"}))["passed"], False)

    def test_a_fault_of_the_request_is_refused(self):
        for more, path in [({"metric": "wins"}, "metric"), ({"target": 70}, "target"), ({"spike": 20}, "spike"),
                           ({"tolerance": {"wins": 0.1}}, "tolerance.wins"), ({"vary": {"encounters": "*"}}, "vary"),
                           ({"vary": {"path": "player.hp", "from": 1, "to": 40000}}, "vary"),
                           ({"fair": {"path": "player.acc"}}, "fair.target"),
                           ({"fair": {"path": "player.acc", "target": {"avg_turns": 3}}}, "fair.target")]:
            with self.subTest(more):
                self.assert_refused("survey", {"scenario": curve(0.5)} | more, path)
        self.assert_refused("survey", {"scenario": curve(0.5), "fair": {"path": "player.ac", "target": 0.5}}, None)

    def test_a_spike_is_far_under_both_neighbours(self):
        for rates, spikes in [((0.9, 0.7, 0.95), ["e1"]), ((0.9, 0.71, 0.95), []), ((0.9, 0.5, 0.5), []),
                              ((0.9, 0.8, 0.3), ["e2"]), ((0.1,), [])]:
            with self.subTest(rates):
                self.assertEqual(self.survey(curve(*rates))["spikes"], spikes)
        self.assertEqual(self.survey(curve(0.9, 0.8, 0.95), spike=0.1)["rows"][1]["spike"], 0.1)

    def test_modes_are_not_each_others_neighbours(self):
        scenario = curve(0.9, 0.9, 0.9) | {"modes": {"easy": {}, "hard": {"player.acc": {"$times": 0.5}}}}
        self.assertEqual(self.survey(scenario, vary={"modes": "*"})["spikes"], [])

    def test_noise_is_no_spike(self):
        """Each action has luck of its own, so at ten trials the figures are far apart."""
        scenario = game(*({"id": f"e{i}", "enemy": "rat", "set": {"player.policy": [f"a{i}"]}} for i in range(40)),
                        actions={f"a{i}": {"damage": 1, "hit": "chance(0.5)"} for i in range(40)})
        del scenario["player"]["acc"], scenario["player"]["atk"]
        answer = self.survey(scenario, method="sampled", trials=10)
        rates = [metrics["win_rate"] for metrics in column(answer, "metrics")]
        self.assertTrue(any(min(a, c) - b > 0.2 for a, b, c in zip(rates, rates[1:], rates[2:])), rates)
        self.assertEqual(answer["spikes"], [])

    def test_fair_is_the_least_level_that_will_do(self):
        answer = self.survey(ladder(-20, -4, 0, 30, 900), fair={"path": "params.level", "target": 0.7, "from": 1})
        self.assertEqual(column(answer, "fair"), [1, 3, 7, 37, None])
        self.assertEqual(column(answer, "fair_status"), ["always", "found", "found", "found", "never"])
        self.assertEqual(column(self.survey(ladder(0, 3), fair="params.level"), "fair"), [5, 8])

    def test_fair_is_the_most_of_what_makes_a_fight_harder(self):
        answer = self.survey(ladder(0, 5), fair={"path": "params.guard", "target": 0.3})
        self.assertEqual(column(answer, "fair"), [3, 3])

    def test_the_exit_status_says_whether_it_passed(self):
        for scenario, status in (game(fight("a", 0.5, 0.5)), 0), (curve(0.5), 0), (MIXED, 1):
            self.assertEqual(command("survey", "-", request={"scenario": scenario}).returncode, status)

    def test_text_leads_with_what_is_wrong(self):
        lines = self.text(MIXED).splitlines()
        self.assertEqual(lines[0], "FAILED: 1 not played, 1 of 2 off target, 1 without a target")
        self.assertTrue(lines[1].startswith("Not played: d: scenario.encounters.3.enemy: "))
        self.assertIn("Off target: b has win_rate 30.00%, not 58% to 62%", lines)
        self.assertIn("Spike: b is won 50 points less often than its neighbours", lines)
        self.assertLessEqual(max(map(len, lines)), 100)

    def test_csv_has_a_line_for_each_row(self):
        lines = csv.DictReader(io.StringIO(self.server.post("survey?format=csv", {"scenario": MIXED}).text))
        self.assertEqual([(line["encounter"], line["on_target"], bool(line["error.code"])) for line in lines],
                         [("a", "true", False), ("b", "false", False), ("c", "", False), ("d", "", True)])

    def test_a_job_and_any_threads_give_the_same_bytes(self):
        request = {"scenario": ladder(*range(70)), "method": "sampled", "trials": 500, "fair": "params.level"}
        job = self.submit("survey", request)
        self.assert_as_direct(job, "survey", request)
        for name in "csv", "text":
            for threads in "1", "3":
                direct = command("survey", "-", "--format", name, "--threads", threads, request=request)
                self.assertEqual(self.result(job, f"?format={name}").raw, direct.stdout)

    def tuned(self, scenario, **more):
        answer = self.server.ask("tune", {"scenario": scenario, "vary": "player.acc"} | more)
        return [row["values"]["player.acc"] for row in answer.get("rows", [answer])]

    def test_a_tunes_row_brings_its_own_target(self):
        scenario = game(fight("a", 0.5, 0.8), fight("b", 0.5))
        self.assertEqual(self.tuned(scenario, for_each={"encounters": "*"}, target=0.3), [0.8, 0.3])
        cases = [{"name": "easy", "target": 0.9}, {"name": "hard", "target": {"loss_rate": 0.6}}]
        self.assertEqual(self.tuned(scenario, encounter="a", for_each={"name": "tier", "cases": cases}), [0.9, 0.4])
        self.assertEqual(self.tuned(scenario, encounter="a"), [0.8])
        self.assertEqual(self.tuned(scenario, encounter="a", target=0.3), [0.3])

    def test_a_tunes_row_without_a_good_target_is_named(self):
        request = {"scenario": game(fight("a", 0.5, 0.8), fight("b", 0.5), fight("c", 0.5, 70)), "vary": "player.acc"}
        self.assert_refused("tune", request | {"for_each": {"encounters": ["a", "b"]}}, "target", "'b'")
        self.assert_refused("tune", request | {"for_each": {"encounters": ["a", "c"]}}, "scenario.encounters.2.target")
        self.assert_refused("tune", request | {"encounter": "a", "metric": "avg_turns"}, "metric")

"""Sampled answers are repeatable, and their error bars are honest."""

from concurrent.futures import ThreadPoolExecutor

from client import Server, ServerTest, with_damage, without_provenance
from process import DUEL, DUEL_WIN_RATE, Process

SAMPLED = {"scenario": DUEL, "method": "sampled"}
ANGRY = with_damage("(a.hp < 50 ? 1.5 : 1) * a.atk * uniform(0.8, 1.2) + log(d6) + (chance(a.crit) ? a.atk : 0)")
REQUESTS = [
    ("evaluate", SAMPLED | {"trials": 100_001, "seed": 5}),
    ("evaluate", SAMPLED | {"scenario": ANGRY, "trials": 20_001, "seed": "any text"}),
    ("evaluate", SAMPLED | {"precision": 0.005}),
    ("evaluate", {"scenario": DUEL, "detail": True}),
    ("table", SAMPLED | {"trials": 5000, "vary": {"path": "enemy.atk", "from": 7, "to": 11}}),
    ("tune", SAMPLED | {"trials": 5000, "target": 0.7}),
    ("sensitivity", SAMPLED | {"trials": 5000, "vary": ["player.crit", {"path": "enemy.hp", "values": [1, 99]}]}),
    ("convergence", {"scenario": DUEL, "sizes": [100, 5000], "seeds": [1, 2, 3]}),
]


def answers(server):
    return [without_provenance(server.ask(analysis, request)) for analysis, request in REQUESTS]


class Sampling(ServerTest):
    maxDiff = None

    def test_threads_and_kernels_do_not_change_an_answer(self):
        expected = answers(self.server)
        for threads, kernel in ("1", None), ("7", None), ("2", "scalar"), ("2", "baseline"):
            env = {"TENBIN_KERNEL": kernel} if kernel else {}
            with self.subTest(threads=threads, env=env), Server("--threads", threads, env=env) as server:
                self.assertEqual(answers(server), expected)
                if env:
                    self.assertEqual(server.ask("evaluate", SAMPLED)["provenance"]["kernel"], kernel)

    def test_requests_at_the_same_time_do_not_disturb_each_other(self):
        expected = answers(self.server)
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(answers, [self.server] * 4)), [expected] * 4)

    def test_95_percent_intervals_hold_the_exact_figures_95_times_in_100(self):
        # 925 to 975 is 3.6 standard deviations of Binomial(1000, 0.95) either way.
        exact = {"win_rate": DUEL_WIN_RATE, "avg_turns": 11.7049433405, "avg_hp_left": 18.5850465316}
        # The schema has nothing new to say about a thousand replies of one shape, and would take most of the time.
        replies = [Process.call(self.server, "POST", "/v1/evaluate", SAMPLED | {"trials": 2000, "seed": seed})
                   for seed in range(1000)]
        intervals = [reply.json["intervals"] for reply in replies]
        for metric, value in exact.items():
            with self.subTest(metric):
                self.assertIn(sum(each[metric][0] <= value <= each[metric][1] for each in intervals), range(925, 976))

    def test_a_rate_never_seen_has_wilsons_interval(self):
        # With no successes in n trials, it is 0 to z^2 / (n + z^2).
        low, high = self.server.ask("evaluate", SAMPLED | {"trials": 100})["intervals"]["timeout_rate"]
        self.assertEqual(low, 0)
        self.assertAlmostEqual(high, 1.959964**2 / (100 + 1.959964**2), places=6)

    def test_the_defaults_are_10000_trials_and_seed_1(self):
        plain, same, other = (self.server.ask("evaluate", SAMPLED | more)["metrics"]
                              for more in ({}, {"trials": 10_000, "seed": 1}, {"seed": 2}))
        self.assertEqual(plain, same)
        self.assertNotEqual(plain, other)

    def test_the_request_in_provenance_gives_the_same_answer_again(self):
        for analysis, request in REQUESTS:
            with self.subTest(analysis):
                first = self.server.ask(analysis, request | {"set": {"player.hp": 90}, "labels": {"commit": "4f2a"}})
                again = self.server.ask(analysis, first["provenance"]["request"])
                self.assertEqual(without_provenance(again), without_provenance(first))
                self.assertEqual(first["provenance"]["labels"], {"commit": "4f2a"})

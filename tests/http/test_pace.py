"""Work that cannot finish in time is refused on its pace, and not when the time is up.

Each request here passes the check that is made before it starts, and is 2e10 turns or more for one thread.
"""

from concurrent.futures import ThreadPoolExecutor

from client import ServerTest, duel

WALL = {"hp": 10**6, "atk": 1, "acc": 1, "crit": 0}
LONG = {"scenario": duel(WALL | {"acc": 0.9}, WALL, rules={"max_turns": 2000}), "method": "sampled", "trials": 10**8}
HP = {"path": "enemy.hp", "values": [10**6 + i for i in range(4)]}
SEVERAL = {
    "table": LONG | {"trials": 10**4, "vary": {"path": "enemy.hp", "from": 10**6, "to": 10**6 + 50_000}},
    "tune": LONG | {"target": 0.7},
    "sensitivity": LONG | {"vary": "enemy.hp"},
    "compare": LONG | {"trials": 10**7, "cases": [{"name": "a"}, {"name": "b"}], "for_each": HP},
    "convergence": {"scenario": LONG["scenario"], "method": "sampled", "sizes": [10**8], "seeds": [1, 2]},
    "replay": LONG | {"find": "longest"},
}


class Pace(ServerTest):
    flags = "--threads", "1"

    def assert_foreseen(self, analysis, request):
        self.assertEqual(self.assert_refused(analysis, request, "", "at its pace", "/v1/jobs")["code"], "use_a_job")

    def test_five_large_requests_at_once(self):
        with ThreadPoolExecutor(5) as pool:
            list(pool.map(self.assert_foreseen, ["evaluate"] * 5, [LONG] * 5))

    def test_each_analysis(self):
        with ThreadPoolExecutor(3) as pool:
            refusals = {name: pool.submit(self.assert_foreseen, name, request) for name, request in SEVERAL.items()}
        for name, refusal in refusals.items():
            with self.subTest(name):
                refusal.result()

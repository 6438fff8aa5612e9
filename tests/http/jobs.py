"""What the tests of jobs share."""

from client import SANITIZED, ServerTest, command
from process import DUEL

TUNE = {"scenario": DUEL, "target": 0.7}
ENDLESS = {"scenario": DUEL, "method": "sampled", "trials": 10**10}
ONE_LONG_CHUNK = ENDLESS | {"target": 0.7}

BRAWL = {"rules": {"defaults": {"acc": 0.9, "crit": 0.1}},
         "actions": {"attack": {"hit": "chance(a.acc)",
                                "damage": "(a.atk - b.def / 2) * uniform(0.8, 1.2) * (chance(a.crit) ? 2 : 1)"}}} | {
    side: [{"name": f"{side}{n}", "hp": 300 + 20 * n, "atk": 20 + n, "def": 4 + n, "target": "random_foe"}
           for n in range(4)] for side in ("player", "enemy")}


def long_request(analysis, scale=1):
    """Many measurements in a single chunk, which take a few seconds in all."""
    trials, more = {
        "tune": (1_600_000, {"vary": {"path": "enemy.enemy0.atk", "values": [17, 20, 23]}, "target": 0.4}),
        "sensitivity": (40_000, {}),
        "compare": (400_000, {"cases": [{"name": str(n), "set": {"enemy.enemy0.atk": n}} for n in range(17, 23)]}),
        "balance": (4_000_000, {"vary": ["units.*.atk"], "scenario": {
            "player": {"hp": 900, "atk": 20, "acc": 0.8},
            "units": {f"orc{n}": {"hp": 600 + 50 * n, "atk": 34, "acc": 0.8} for n in range(2)},
            "encounters": [{"id": str(n), "enemy": f"orc{n}", "target": [0.4, 0.6]} for n in range(2)]}}),
    }[analysis]
    return {"scenario": BRAWL, "method": "sampled", "trials": trials * scale // (10 if SANITIZED else 1)} | more


def sweep(values):
    """A table of 100 exact cells for each of that many values."""
    slow = {"path": "player.hp", "from": 100, "to": 100 + (values - 1) / 1000, "step": 0.001}
    return {"scenario": DUEL, "vary": [slow, {"path": "enemy.hp", "from": 101, "to": 200}]}


class JobTest(ServerTest):
    def submit(self, analysis, request, headers=None, **more):
        reply = self.server.call("POST", "/v1/jobs", {"analysis": analysis, "request": request} | more, headers)
        self.assertEqual(reply.status, 202, reply.text)
        self.assertEqual(reply.headers["Location"], f"/v1/jobs/{reply.json['id']}")
        return reply.headers["Location"]

    def look(self, job, wait=0):
        return self.server.call("GET", f"{job}?wait={wait}").json

    def result(self, job, query=""):
        self.assertEqual(self.look(job, 50)["state"], "succeeded")
        return self.server.call("GET", f"{job}/result{query}")

    def until_running(self, job):
        self.eventually(lambda: self.look(job)["state"] == "running")
        return job

    def assert_as_direct(self, job, analysis, request):
        """The command stands in for a direct request, whose limit on time a busy machine might reach."""
        self.assertEqual(self.result(job).raw, command(analysis, "-", request=request).stdout)

    def assert_resumed(self, batches, kept):
        """Of all the batches ever written to a job's journal, the first `kept` were there when its process died."""
        before, after = ("".join(part).splitlines() for part in (batches[:kept], batches[kept:]))
        self.assertTrue(before and after, "the kill came too early or too late")
        self.assertEqual(len(set(before) & set(after)), 0, "these were measured again")

    def until_past(self, job, done):
        return self.eventually(lambda: (now := self.look(job)["progress"]["done"]) > done and now)

    def tearDown(self):
        for job in self.server.call("GET", "/v1/jobs?limit=1000").json["jobs"]:
            self.server.call("DELETE", f"/v1/jobs/{job['id']}")

"""What the tests of jobs share."""

from client import ServerTest
from process import DUEL

TUNE = {"scenario": DUEL, "target": 0.7}
ENDLESS = {"scenario": DUEL, "method": "sampled", "trials": 10**10}
ONE_LONG_CHUNK = ENDLESS | {"target": 0.7}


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

    def until_past(self, job, done):
        return self.eventually(lambda: (now := self.look(job)["progress"]["done"]) > done and now)

    def tearDown(self):
        for job in self.server.call("GET", "/v1/jobs?limit=1000").json["jobs"]:
            self.server.call("DELETE", f"/v1/jobs/{job['id']}")

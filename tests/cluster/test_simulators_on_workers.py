"""Workers play a job with their own copies of a simulator, which the server need not have."""

import test_cluster
from client import BINARY, command
from services import Tenbin
from simulators import Program, scenario

TABLE = {"scenario": scenario(seconds=0.0001), "trials": 2000,
         "vary": {"path": "params.p", "values": [0.2, 0.4, 0.6, 0.8]}}


class Simulators(test_cluster.ClusterTest):
    def worker_with(self, version):
        program = self.enterContext(Program(version))
        self.enterContext(Tenbin(BINARY, "worker", "--threads", "1", *self.flags, *program.flags))
        return program

    def test_workers_share_a_job_unless_their_versions_differ(self):
        programs = self.worker_with("v1"), self.worker_with("v1")
        self.eventually(lambda: self.result(self.submit("table", TABLE))
                        and all([each.take_seeds() for each in programs]))
        self.assertEqual(self.result(self.submit("table", TABLE)).raw,
                         command("table", "-", *programs[0].flags, request=TABLE).stdout)
        programs[1].release("v2")
        error = self.eventually(lambda: self.look(self.submit("table", TABLE), 30).get("error"))
        self.assertEqual(error["code"], "simulator_failed")

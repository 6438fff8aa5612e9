"""Small requests for enormous work are refused. tests/bench/bench_limits.py measures how cheaply."""

from client import ServerTest
from explosive import explosives


class Explosive(ServerTest):
    def test_each_is_refused_with_its_place(self):
        for case in explosives():
            with self.subTest(case.name):
                reply = self.server.call(case.method, f"/v1/{case.route}", case.body)
                problem = self.assert_problem(reply, case.status)
                self.assertEqual(problem.get("path", "")[:len(case.path)], case.path, problem)
                self.assertNotEqual(problem["code"], "use_a_job", "it ran until its time was up")

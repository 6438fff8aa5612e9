"""The dashboard's files, as they are served. tests/browser/ has what they do."""

import re

from client import ServerTest

FILES = "/", "/main.js", "/main.css", "/licenses.txt"


class Pages(ServerTest):
    def setUp(self):
        page = self.server.call("GET", "/")
        if page.status != 200:
            self.assert_problem(page, 404, "", "-DTENBIN_DASHBOARD=ON")
            self.skipTest("this binary was built without the dashboard, and says so")

    def test_the_policy_allows_no_other_host_and_nothing_inline(self):
        for path in FILES:
            policy = self.server.call("GET", path).headers["Content-Security-Policy"]
            sources = {source for directive in policy.split(";") for source in directive.split()[1:]}
            self.assertIn("default-src 'none'", policy)
            self.assertEqual(sources, {"'none'", "'self'", "data:", "blob:"})

    def test_a_file_is_sent_again_only_to_a_client_that_lacks_it(self):
        tags = [self.server.call("GET", path).headers["ETag"] for path in FILES]
        for path, own in zip(FILES, tags):
            statuses = [self.server.call("GET", path, headers={"If-None-Match": tag}).status for tag in tags]
            self.assertEqual(statuses, [304 if tag == own else 200 for tag in tags])
        self.assertEqual(len(set(tags)), len(FILES))

    def test_the_bundled_libraries_keep_their_notices(self):
        named = re.findall(r"^(\S+) \d+\.\d+\.\d+$", self.server.call("GET", "/licenses.txt").text, re.MULTILINE)
        self.assertLessEqual({"preact", "@observablehq/plot", "d3-scale"}, set(named))

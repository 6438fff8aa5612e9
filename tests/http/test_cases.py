"""Requests with known answers, from cases/*.json.

A case is {name, post, body | text, status, expect}. Each expectation is [pointer, test, arguments...]. A pointer steps
through the answer with '/'; in a list, a step is an index or key=value[,key=value].
"""

import json
from pathlib import Path

from client import ServerTest

TESTS = {
    "is": lambda got, want: got == want,
    "near": lambda got, want, slack: abs(got - want) <= slack,
    "between": lambda got, low, high: low <= got <= high,
    "has": lambda got, part: part in got,
    "length": lambda got, count: len(got) == count,
}


def follow(node, pointer):
    for step in pointer.split("/"):
        if isinstance(node, list) and "=" in step:
            wanted = [pair.split("=") for pair in step.split(",")]
            node = [item for item in node if all(str(item.get(key)) == text for key, text in wanted)][0]
        else:
            node = node[int(step) if isinstance(node, list) else step]
    return node


class KnownAnswers(ServerTest):
    def check(self, case):
        body = case["text"].encode(case.get("encoding", "utf-8")) if "text" in case else case["body"]
        reply = self.server.call("POST", case["post"], body)
        self.assertEqual(reply.status, case.get("status", 200), reply.text[:600])
        for pointer, test, *arguments in case["expect"]:
            got = follow(reply.json, pointer)
            self.assertTrue(TESTS[test](got, *arguments), f"{pointer} {test} {arguments}, but got {got!r}")

    def test_every_case_gets_its_known_answer(self):
        files = sorted(Path(__file__).with_name("cases").glob("*.json"))
        self.assertTrue(files)
        for file in files:
            for case in json.loads(file.read_bytes()):
                with self.subTest(case["name"], file=file.name):
                    self.check(case)

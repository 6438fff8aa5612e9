"""What examples/ and openapi.yaml say is so."""

import json

import contract
import jsonschema
from client import SANITIZED, ServerTest, learns
from contract import ROOT
from process import DUEL

EXAMPLES = sorted(ROOT.glob("examples/*.json"))


class Documents(ServerTest):
    def test_every_example_is_answered_without_a_warning(self):
        self.assertTrue(EXAMPLES)
        for file in EXAMPLES:
            with self.subTest(file.name):
                request = json.loads(file.read_bytes())
                if SANITIZED and learns(request):  # training in full outlasts a direct request there
                    continue
                if "records" not in request:
                    self.assertTrue(request["scenario"]["name"] and request["scenario"]["description"])
                answer = self.server.ask(file.name.split(".")[1], request)
                self.assertEqual(answer["warnings"], [])
                self.assertEqual(answer.get("status", "tuned"), "tuned")

    def test_the_server_lists_the_examples(self):
        listed = {f"{each['name']}.{each['analysis']}.json": each["request"]
                  for each in self.server.call("GET", "/v1/examples").json["examples"]}
        self.assertEqual(listed, {file.name: json.loads(file.read_bytes()) for file in EXAMPLES})

    def test_no_two_examples_have_one_title(self):
        for language in ["en", "ja"]:
            reply = self.server.call("GET", "/v1/examples", headers={"Accept-Language": language})
            titles = [each["title"] for each in reply.json["examples"]]
            self.assertCountEqual(titles, set(titles))

    def test_the_server_serves_its_description(self):
        self.assertEqual(self.server.call("GET", "/openapi.yaml").raw, (ROOT / "openapi.yaml").read_bytes())

    def test_every_described_route_exists(self):
        for path, operations in contract.DOCUMENT["paths"].items():
            for method in operations:
                with self.subTest(method=method, path=path):
                    reply = self.server.call(method.upper(), path)
                    self.assertNotEqual(reply.status, 405)
                    self.assertNotIn('"detail":"nothing is at', reply.text)

    def test_the_schemas_are_well_formed(self):
        for schema in contract.load()["components"]["schemas"].values():
            jsonschema.Draft202012Validator.check_schema(schema)

    def test_the_schemas_notice_a_wrong_answer(self):
        answer = self.server.ask("evaluate", {"scenario": DUEL})
        for change in {"extra": 1}, {"method": "sampled"}, {"metrics": answer["metrics"] | {"win_rate": 1.01}}:
            with self.subTest(change), self.assertRaises(AssertionError):
                contract.validate(answer | change, contract.SCHEMAS["EvaluateAnswer"])

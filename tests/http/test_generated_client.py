"""A client that openapi-typescript generates from openapi.yaml with its default options, used by openapi-fetch."""

import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import SANITIZED, ServerTest
from contract import ROOT
from process import DUEL_WIN_RATE

EXAMPLES = sorted((ROOT / "examples").glob("*.*.json"))
TOOLS = ROOT / "node_modules/.bin"


def examples_module():
    """Each example as a literal, since an imported JSON file loses its literal types."""
    lines = ['import type { Client } from "openapi-fetch";', 'import type { components, paths } from "./api.ts";',
             "export const sendExamples = async (client: Client<paths, `application/${string}`>) => ({"]
    for file in EXAMPLES:
        analysis = file.suffixes[-2][1:]
        body = f'{file.read_text("utf-8").strip()} satisfies components["schemas"]["{analysis.title()}Request"]'
        lines.append(f'"{file.name}": (await client.POST("/v1/{analysis}", {{ body: {body} }})).response.status,')
    return "\n".join(lines + ["});"])


@unittest.skipIf(SANITIZED, "the types are the same in every build")
class GeneratedClient(ServerTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        (cls.folder / "node_modules").symlink_to(ROOT / "node_modules")
        (cls.folder / "examples.ts").write_text(examples_module(), "utf-8")
        settings = {"extends": str(ROOT / "tsconfig.json"), "include": ["."]}
        (cls.folder / "tsconfig.json").write_text(json.dumps(settings))
        shutil.copy(Path(__file__).with_name("generated_client.ts"), cls.folder)
        manual = re.search(r"```ts\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.DOTALL)[1]
        (cls.folder / "manual.ts").write_text(manual.replace("http://127.0.0.1:8080", cls.server.url))
        cls.run_tool(TOOLS / "openapi-typescript", ROOT / "openapi.yaml", "--output", "api.ts")

    @classmethod
    def run_tool(cls, *command):
        done = subprocess.run(command, cwd=cls.folder, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, (done.stdout + done.stderr)[:6000]
        return done.stdout

    def test_examples_and_answers_have_their_types_and_wrong_requests_do_not(self):
        self.assertEqual(self.run_tool(TOOLS / "tsc"), "")

    def test_no_schema_turns_into_an_empty_object_or_an_untyped_branch(self):
        schemas = (self.folder / "api.ts").read_text().partition("export interface components")[2]
        schemas = schemas.partition("export type $defs")[0]
        self.assertIn("EvaluateAnswer", schemas)
        self.assertEqual(re.findall(r".*(?:Record<string, never>|\| unknown(?!\[)|unknown \|).*", schemas), [])

    def test_the_manual_s_client_prints_the_win_rate(self):
        self.run_tool(TOOLS / "esbuild", "manual.ts", "--bundle", "--format=esm", "--outfile=manual.mjs")
        self.assertAlmostEqual(float(self.run_tool("node", "manual.mjs")), DUEL_WIN_RATE, places=9)

    def test_the_client_calls_a_server(self):
        self.run_tool(TOOLS / "esbuild", "generated_client.ts", "--bundle", "--format=esm", "--outfile=client.mjs")
        read = json.loads(self.run_tool("node", "client.mjs", self.server.url))
        self.assertEqual(read["examples"], {file.name: 200 for file in EXAMPLES})
        self.assertAlmostEqual(read["evaluate"]["win_rate"], DUEL_WIN_RATE, places=9)
        self.assertEqual(read["evaluate"]["trials"], 500)
        self.assertEqual(read["table"], [[140, read["evaluate"]["win_rate"]]])
        self.assertEqual(read["tune"], ["tuned", 139])
        self.assertEqual(read["roster"], [["Orc", "Bat"], "Orc"])
        self.assertEqual(read["published"], ["succeeded", 2, {"enemy.hp": 139, "gold": 5}])
        self.assertEqual(read["refusal"], [422, "trials"])

"""Runs every fenced block of the README and docs/, and follows every link. What cannot be run is excused by name."""

import json
import re
import shutil
import subprocess
import textwrap
import unittest
from pathlib import Path
from typing import NamedTuple

from client import BINARY, SANITIZED, Server, ServerTest
from contract import ROOT
from process import DUEL, environment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ACTION_ROWS = "core/games/battle/read/actions.c"
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)

# For each page, the lines of shell that are not run, without their comments. docs/deployment.md says what checks them.
EXCUSED = {
    "README.md": {"./run", "./run test"},
    "cluster.md": {
        "export TENBIN_POSTGRES=postgresql://tenbin:PASSWORD@db/tenbin TENBIN_NATS=nats://tenbin:PASSWORD@queue:4222",
        "tenbin serve --listen 0.0.0.0:8080 --keys keys",
        "tenbin worker",
        "tenbin copy --data tenbin-data",
    },
    "deployment.md": {
        "./run package && sudo apt-get install ./build/tenbin_*.deb",
        "./run build && sudo cmake --install build",
        "cc tune.c $(pkg-config --cflags --libs tenbin)",  # needs an installation, as tests/package has
        'echo "publish $(openssl rand -hex 24)" | sudo install -D -m 600 /dev/stdin /etc/tenbin/keys',
        "sudo systemctl enable --now tenbin",
        "docker compose up --detach --build",
        "docker compose -f compose.cluster.yaml up --detach --build",
        "kubectl create secret generic tenbin-keys --from-file=keys",
        "kubectl create secret generic tenbin-urls --from-env-file=urls",
        "kubectl apply -f deploy/kubernetes/cluster.yaml",
    },
    "simulators.md": {"tenbin serve --simulator 'cards=node sim.mjs'"},  # as its reader's server is started
    "development.md": {  # these are the tests themselves
        "build/tests/FOLDER_NAME_test",
        "/usr/bin/python3 -m unittest discover -s tests/http -k origin",
        "node --test tests/browser/sheet.test.mjs",
    },
}
DIAGRAMS = {("architecture.md", "Architecture"), ("simulators.md", "Running it")}
CHECKED_ELSEWHERE = {("api.md", "A typed client")}  # by test_generated_client.py
NEVER_RUN = re.compile(r"\b(sudo|docker|kubectl|systemctl|apt-get|tenbin (serve|worker|copy))\b|\./run\b")

# Any failure in a pipe ends the script, and so does an HTTP error.
PRELUDE = """set -euo pipefail
curl() { command curl --disable --noproxy '*' --fail-with-body --silent --show-error "$@"; }
"""


def battle(stats=None, **fields):
    """The plain duel, made short enough to solve at once, with more stats on both sides and more fields."""
    return {side: block | {"hp": 30} | (stats or {}) for side, block in DUEL.items()} | fields


def with_gate_metric(text):
    return json.loads((ROOT / "examples/heist.evaluate.json").read_bytes())["scenario"] | json.loads(f"{{{text}}}")


# By page and heading, the scenario that a fragment is a part of.
FRAGMENTS = {
    ("battles.md", "Actions"): lambda text: battle(actions={"attack": json.loads(text)}),
    ("battles.md", "Targets"): lambda text: battle(
        {"policy": ["mend", "attack"]}, actions={"mend": {"target": json.loads(text), "heal": 5, "cooldown": 3}}),
    ("battles.md", "Policies"): lambda text: battle(
        {"policy": json.loads(text)},
        actions={"revenge": {"when": "a.hp < 9", "damage": 20}, "heal": {"heal": 1, "cooldown": 1},
                 "fire": {"damage": 9}}),
    ("battles.md", "Statuses"): lambda text: battle(
        statuses=json.loads(text),
        actions={"attack": {"apply": [{"status": name, "chance": 0.2, "turns": 2} for name in json.loads(text)]}}),
    ("formulas.md", "Statements"): lambda text: battle({"def": 1, "level": 2}, actions={"attack": {"damage": text}}),
    ("formulas.md", "Formulas of your own"): lambda text: {
        side: {"hp": 200, "atk": 9, "def": 2} for side in DUEL} | json.loads(text),
    ("adventures.md", "Tuning"): with_gate_metric,
}


class Block(NamedTuple):
    language: str
    text: str
    headings: list[str]  # all that come before it
    after: str  # the prose up to the next block


def blocks_of(page):
    prose, *rest = FENCED.split(page.read_text(encoding="utf-8"))
    for language, text, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield Block(language, text, HEADING.findall(prose), after)
        prose += after


def prose_of(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in HEADING.findall(prose_of(page))}


def without_comment(line):
    return re.sub(r"\s+# .*", "", line)


def is_a_file(block):
    return block.language == "csv" or block.after.lstrip().startswith("Save that as")


def is_output(blocks, index):
    before = blocks[index - 1]
    return index > 0 and blocks[index].language == "text" and before.language == "sh" and not before.after.strip()


class Reader:
    """Follows one page from top to bottom, with a server, a shell and a stand-in for the checkout of its own."""

    def __init__(self, test, page):
        self.test, self.page, self.blocks = test, page, list(blocks_of(page))
        if SANITIZED:  # training in full takes minutes there
            self.blocks = [block for i, block in enumerate(self.blocks)
                           if "examples/ogre" not in self.blocks[i - is_output(self.blocks, i)].text]
        self.server = test.enterContext(Server("--simulator", "cards=node sim.mjs"))
        self.folder = Path(self.server.folder.name)
        for name in "examples", "deploy":
            shutil.copytree(ROOT / name, self.folder / name, ignore=shutil.ignore_patterns("secrets", ".env"))
        (self.folder / "build").mkdir()
        (self.folder / "build/tenbin").symlink_to(Path(BINARY).resolve())

    def run(self, program, script):
        script = re.sub(r"(localhost|127\.0\.0\.1):8080", f"127.0.0.1:{self.server.port}", script)
        self.test.assertNotIn(":8080", script)
        variables = environment({"NODE_PATH": str(ROOT / "node_modules"), "no_proxy": "*"})
        variables["PATH"] = f"{self.folder / 'build'}:{variables['PATH']}"
        ended = subprocess.run([*program, script], cwd=self.folder, env=variables, stdin=subprocess.DEVNULL,
                               capture_output=True, encoding="utf-8", timeout=120)
        self.test.assertEqual((ended.returncode, ended.stderr), (0, ""), ended.stdout[-1000:])
        return ended.stdout

    def run_shell(self):
        """What each shell block printed, by its index. One shell runs them all, so that variables carry over."""
        scripts = {}
        for index, block in enumerate(self.blocks):
            if block.language == "sh":
                scripts[index] = "\n".join(line for line in block.text.splitlines()
                                           if without_comment(line) not in EXCUSED.get(self.page.name, ()))
                self.test.assertNotRegex(scripts[index], NEVER_RUN, "this needs a place in EXCUSED")
        printed = self.run(["bash", "-c"], PRELUDE + "".join(f"{each}\nprintf '\\0'\n" for each in scripts.values()))
        return dict(zip(scripts, printed.split("\0")))

    def ask(self, analysis, request):
        answer = self.server.ask(analysis, request)
        self.test.assertEqual(answer["warnings"], [])
        return answer

    def send_request(self, block):
        """Its analysis is the section's, or else evaluate. The next paragraph may quote members of the answer."""
        analysis = ["evaluate", *(heading for heading in block.headings if heading.islower())][-1]
        answer = self.ask(analysis, json.loads(block.text))
        for member in re.findall(r'`("\w+": [^`]+)`', block.after.strip().split("\n\n")[0]):
            (key, value), = json.loads(f"{{{member}}}").items()
            self.test.assertEqual(answer[key], value)

    def read_flag(self, block):
        script = f"(async (key) => {{ {block.text} console.log(hp); }})('any')"
        self.server.call("PUT", "/v1/values/live", {"values": {"enemy.hp": 77}})
        self.test.assertEqual(self.run(["node", "-e"], script), "77\n")

    def compare_program(self, block):
        scenario = self.blocks[self.blocks.index(block) - 1].text
        dump = subprocess.check_output([Path(BINARY).parent / "tests/dump_program"], input=scenario, text=True)
        self.test.assertIn(textwrap.dedent(block.text), dump)

    def check_example(self, block):
        place = self.page.name, block.headings[-1]
        if place in FRAGMENTS:
            self.ask("evaluate", {"scenario": FRAGMENTS[place](block.text), "method": "sampled", "trials": 100})
        elif block.language == "json" and "scenario" in json.loads(block.text):
            self.send_request(block)
        elif block.language == "json":
            self.ask("evaluate", {"scenario": json.loads(block.text)})
        elif block.language == "js" and place == ("values.md", "OpenFeature"):
            self.read_flag(block)
        elif place == ("architecture.md", "One scenario, followed down"):
            self.compare_program(block)
        elif place == ("architecture.md", "Adding a battle rule"):
            self.test.assertIn(" ".join(block.text.split()), " ".join((ROOT / ACTION_ROWS).read_text().split()))
        else:
            self.test.assertIn(place, DIAGRAMS | CHECKED_ELSEWHERE, f"nothing checks this block:\n{block.text}")

    def read(self):
        for block in self.blocks:
            if is_a_file(block):  # for the commands that follow it
                name = re.search(r"`(\w+\.(csv|mjs))`", block.after)[1]
                (self.folder / name).write_text(block.text, encoding="utf-8")
        printed = self.run_shell()
        for index, block in enumerate(self.blocks):
            with self.test.subTest(block.headings[-1]):
                if is_output(self.blocks, index):
                    self.test.assertMultiLineEqual(printed[index - 1], block.text)
                elif block.language != "sh" and not is_a_file(block):
                    self.check_example(block)


class Manual(unittest.TestCase):
    maxDiff = None

    def test_every_block_does_what_its_page_says(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.assertNotRegex(prose_of(page), "```|~~~", "a fence that this test cannot read")
                if any(blocks_of(page)):
                    Reader(self, page).read()

    def test_every_exception_is_still_needed(self):
        blocks = [(page.name, block) for page in PAGES for block in blocks_of(page)]
        lines = {(name, without_comment(line)) for name, block in blocks for line in block.text.splitlines()}
        self.assertEqual({(name, line) for name in EXCUSED for line in EXCUSED[name]} - lines, set())
        self.assertEqual((FRAGMENTS.keys() | DIAGRAMS) - {(name, block.headings[-1]) for name, block in blocks}, set())

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in LINK.findall(re.sub(r"`[^`\n]*`", "", prose_of(page))):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"| [docs/{page.name}]", prose_of(PAGES[0]))


class Architecture(unittest.TestCase):
    def depths_in(self, layer):
        table = re.search(rf"^\| In `{layer}/`.*\n((\|.*\n)+)", prose_of(ROOT / "docs/architecture.md"), re.MULTILINE)
        return {folder: depth for depth, row in enumerate(table[1].splitlines())
                for folder in re.findall(r"`(\w+)/`", row.split("|")[1])}

    def test_no_folder_includes_one_that_is_listed_above_it(self):
        for layer in "core", "server":
            depths = self.depths_in(layer)
            for source in [*ROOT.glob(f"{layer}/*/**/*.[ch]"), *ROOT.glob(f"{layer}/*/**/*.inc")]:
                room = source.relative_to(ROOT).parts[1]
                if room == "include":
                    continue
                included = re.findall(r'#include "(\w+)/', source.read_text(encoding="utf-8"))
                above = {folder for folder, depth in depths.items() if depth < depths[room]}
                self.assertEqual(above.intersection(included), set(), source)


class TextAnswers(ServerTest):
    """What docs/api.md says of the text format, where a sample is tiny or a contest has no player."""

    def text(self, analysis, request):
        return self.server.call("POST", f"/v1/{analysis}?format=text", request).text

    def test_a_split_rate_from_a_match_or_two_claims_no_bound(self):
        for matches in 1, 2:
            records = [{"match": match, "name": name, "rank": rank}
                       for match in range(matches) for name, rank in (("ann", 1), ("bob", 2))]
            lines = {words[0]: words for line in self.text("records", {"records": records, "ties": "split"}).split("\n")
                     if (words := line.split())}
            self.assertEqual((lines["ann"][2], lines["bob"][2]), ("all", "none"))

    def test_the_extremes_of_a_convergence_claim_no_bound(self):
        text = self.text("convergence", {"scenario": battle(enemy={"hp": 1, "atk": 1}), "sizes": [1, 10]})
        self.assertIn("min all, max all", text)

    def test_characters_take_the_headings_of_a_missing_players_metrics(self):
        contest = {"kind": "contest", "items": [{"count": 2}], "score": "d6", "characters": {"ann": {}, "bob": {}},
                   "opponents": ["ann", "bob"]}
        text = self.text("table", {"scenario": contest, "trials": 100, "vary": {"path": "rounds", "values": [1, 2]}})
        self.assertRegex(text, r"rounds +name +win_rate +win_rate 95% +sole_first_rate")
        self.assertNotRegex(text, r"rows\.|metrics\.")

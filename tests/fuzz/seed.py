"""usage: seed.py FOLDER   Fills FOLDER/TARGET with inputs to start from, out of the examples and the known answers."""

import json
import re
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def requests():
    for file in sorted(ROOT.glob("examples/*.*.json")):
        yield file.name.split(".")[1], json.loads(file.read_bytes())
    for file in sorted(ROOT.glob("tests/http/cases/*.json")):
        yield from ((case["post"].split("/")[-1], case["body"]) for case in json.loads(file.read_bytes())
                    if isinstance(case.get("body"), dict))


def texts_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        yield from value if isinstance(value, dict) else ()
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)


def write(folder, inputs):
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(inputs):
        (folder / f"seed-{number}").write_text(text, encoding="utf-8")


def main(folder):
    known = [(analysis, request | ({"trials": 50} if "trials" in request else {})) for analysis, request in requests()]
    texts = sorted({text for _, request in known for text in texts_in(request)})
    shutil.copytree(ROOT / "tests/fuzz/corpus", folder, dirs_exist_ok=True)
    write(folder / "request", (json.dumps({"analysis": analysis, "format": ("json", "csv", "text")[number % 3],
                                           "request": request}) for number, (analysis, request) in enumerate(known)))
    write(folder / "sheet", (file.read_text() for file in ROOT.glob("examples/sheets/*.csv")))
    project = ROOT / "examples/rpg-maker"
    write(folder / "project", (f"{file.relative_to(project)}\n{file.read_text()}" for file in project.rglob("*.*")))
    write(folder / "formula", (text for text in texts if re.search(r"[(*=<]", text)))
    write(folder / "path", (text for text in texts if re.fullmatch(r"\w+(\.\w+)+", text)))


main(Path(sys.argv[1]))

"""Importing an RPG Maker project against parsing its JSON in Python, and sampling its troops against the 4v4."""

import io
import json
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from measuring import PARTY, Figure, compare, sampling, timed
from process import Process

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/rpg-maker"
ROWS = 1000
TRIALS = 200_000


def large_project() -> dict[str, bytes]:
    """The example with a thousand skills, enemies and troops, all in use."""
    files = {str(path.relative_to(EXAMPLE)): path.read_bytes() for path in EXAMPLE.rglob("*.*")}
    skills, enemies, troops = tables = [json.loads(files[f"data/{name}.json"])
                                        for name in ("Skills", "Enemies", "Troops")]
    skills += [skills[6] | {"id": row} for row in range(len(skills), ROWS + 1)]
    for row in range(len(enemies), ROWS + 1):
        attack, sting = enemies[2]["actions"]
        enemies.append(enemies[2] | {"id": row, "actions": [attack, sting | {"skillId": row}]})
        troops.append(troops[3] | {"id": row, "members": [each | {"enemyId": row} for each in troops[3]["members"]]})
    return files | {f"data/{name}.json": json.dumps(table).encode()
                    for name, table in zip(("Skills", "Enemies", "Troops"), tables)}


def zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def seconds_to_import(server: Process, file: bytes) -> float:
    start = time.perf_counter()
    reply = server.call("POST", "/v1/import", file)
    seconds = time.perf_counter() - start
    if reply.status != 200 or len(reply.json["scenario"]["encounters"]) != ROWS:
        raise SystemExit(f"import answered {reply.status}: {reply.text[:300]}")
    return seconds


def seconds_to_parse(file: bytes) -> float:
    start = time.perf_counter()
    with zipfile.ZipFile(io.BytesIO(file)) as archive:
        for name in archive.namelist():
            if name.endswith(".json"):
                json.loads(archive.read(name))
    return time.perf_counter() - start


def measure(binary: str) -> Iterator[Figure]:
    file = zipped(large_project())
    with Process(binary, "--threads", "1") as server:
        ratio, seconds, _ = compare(lambda _: seconds_to_import(server, file), lambda _: seconds_to_parse(file))
        yield Figure(seconds, "s", "to import a project of 1,000 skills, enemies and troops", at_most=1)
        yield Figure(ratio, "x", "the time of only unzipping and parsing it in Python")
        game = server.call("POST", "/v1/import", file).json["scenario"]
        for troop in "troop1", "troop2", "troop3":
            fight = {"encounter": troop, "mode": "attack_only"}
            ratio, _, seconds = compare(lambda seed: timed(server, sampling(PARTY, TRIALS, seed))[0],
                                        lambda seed: timed(server, sampling(game, TRIALS, seed) | fight)[0])
            yield Figure(TRIALS / seconds / 1000, "k/s", f"fights against {troop} on one core", at_least=100)
            yield Figure(ratio, "x", "the rate of the 4v4")

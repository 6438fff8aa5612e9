"""Requests that are small, but would take hours or gigabytes if they were obeyed. Each must be refused."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from process import DUEL

ADVENTURE = {
    "kind": "adventure",
    "jobs": [{"id": "hero", "base_abilities": {"combat": 5}}],
    "events": [{"id": "gate", "resolutions": [{"type": "combat", "difficulty": 5}]}],
    "player": {"job_id": "hero"},
}
CONTEST = {
    "kind": "contest",
    "items": [{"name": "scarf", "quality": 2, "count": 4}],
    "scenes": [{"name": "gala"}],
    "score": "item.quality",
    "characters": {"rose": {}},
    "player": {},
    "opponents": ["rose"],
}
LONG_NAME = "n" * 1_000_000
NESTED_REPEATS = "x = 0; repeat (1000) { repeat (1000) { repeat (1000) { x += d6 } } } x"
DAMAGE = "scenario.actions.attack.damage"


class Explosive(NamedTuple):
    name: str
    route: str  # after /v1/
    body: Any
    path: str  # that the refusal's own must start with
    status: int = 422
    method: str = "POST"


def named(count: int, value: Any, start: str = "k") -> dict[str, Any]:
    return {f"{start}{i}": value for i in range(count)}


def fighters(count: int) -> list[Any]:
    return [{"name": f"unit {i}", "hp": 1, "atk": 1} for i in range(count)]


def span(path: str, count: int) -> Any:
    return {"path": path, "from": 1, "to": count}


def with_attack(**fields: Any) -> Any:
    return DUEL | {"actions": {"attack": fields}}


def evaluating(name: str, scenario: Any, path: str, **more: Any) -> Explosive:
    return Explosive(name, "evaluate", {"scenario": scenario} | more, path)


def formulas() -> Iterator[Explosive]:
    doubling = {"f0(x)": "x + d6"} | {f"f{i}(x)": f"f{i - 1}(x) + f{i - 1}(x + 1)" for i in range(1, 30)}
    kinds = {
        DAMAGE: lambda formula: with_attack(damage=formula),
        "scenario.check": lambda formula: ADVENTURE | {"check": formula},
        "scenario.score": lambda formula: CONTEST | {"score": formula},
    }
    for path, using in kinds.items():
        yield evaluating(f"nested repeats in {path}", using(NESTED_REPEATS), path)
        yield evaluating(f"huge dice in {path}", using("1000000000d1000000000"), path)
        yield evaluating(f"doubling formulas in {path}", using("f29(1)") | {"formulas": doubling}, "scenario.formulas")
    scenario = with_attack(damage="+".join(["tables.t[d2]"] * 300)) | {"tables": {"t": {"1": 1, "3" * 3_000_000: 1}}}
    yield evaluating("a long key read many times", scenario, "scenario")
    scenario = with_attack(damage="+".join(["tables.t[d500 * 1000]"] * 150))
    yield evaluating("scattered keys read many times",
                     scenario | {"tables": {"t": {str(i * 1000): 1 for i in range(50_000)}}}, "scenario")


def scenarios() -> Iterator[Explosive]:
    yield evaluating("a billion copies", DUEL | {"enemy": {"hp": 1, "count": 10**9}}, "scenario.enemy.count")
    yield evaluating("every way for large dice to fall", with_attack(damage="1000d1000000kh500"), "method",
                     method="exact")
    twice = {f"k{i}": {"effect": f"strike(a, b, 'k{i + 1}');" * 2} for i in range(60)} | {"k60": {"damage": 1}}
    yield evaluating("strikes that double", DUEL | {"actions": twice | {"attack": twice["k0"]}}, "scenario")
    actions = {LONG_NAME: {"apply": [{"status": "slow"}] * 256}}
    yield evaluating("a long name above many fields", DUEL | {"actions": actions, "statuses": {"slow": {}}},
                     "scenario.actions")
    yield evaluating("many flags", ADVENTURE | {"flags": named(20_000, 1)}, "scenario.flags")
    yield evaluating("a billion rounds", CONTEST | {"rounds": 10**9}, "scenario.rounds")
    yield evaluating("a billion items", CONTEST | {"items": [{"quality": 1, "count": 10**9}]}, "scenario.items")


def analyses() -> Iterator[Explosive]:
    def asking(name: str, analysis: str, path: str, **more: Any) -> Explosive:
        return Explosive(name, analysis, {"scenario": DUEL} | more, path)

    rows = span("player.hp", 50_000)
    axes = [span(f"{side}.{stat}", 65_536) for side in DUEL for stat in ("hp", "atk")]
    yield asking("a product of axes", "table", "vary", vary=axes)
    yield asking("a long name in every row", "table", "vary.name", vary=rows | {"name": LONG_NAME})
    yield asking("a long name in every tune", "tune", "for_each.name", target=0.7, for_each=rows | {"name": LONG_NAME})
    yield asking("a billion tunes", "tune", "for_each", target=0.7, for_each=span("player.hp", 10**9))
    yield asking("long names in every inversion", "compare", "cases.0.name", expect="increasing",
                 cases=[{"name": LONG_NAME[:30_000] + str(i), "set": {"enemy.hp": 100 + i}} for i in range(100)])
    yield asking("many long axes", "sensitivity", "vary", vary=[rows] * 2000)
    wide = {"player": DUEL["player"], "waves": [{"hp": 1, "atk": 1}] * 100, "metrics": named(32, "a.hp")}
    yield asking("wide results, all kept", "sensitivity", "vary", scenario=wide, vary=rows)
    yield asking("wide results, all searched", "tune", "vary", scenario=wide, target=0.7,
                 vary={"path": "player.hp", "values": list(range(1, 5000))})
    yield asking("thousands of fighters", "matchups", "roster", roster=fighters(5000))
    yield asking("half a million pairs", "matchups", "roster", roster=fighters(1000))


def elsewhere() -> Iterator[Explosive]:
    """The other routes that take a scenario or a large body."""
    nested = {"scenario": with_attack(damage=NESTED_REPEATS)}
    yield Explosive("nested repeats in a job", "jobs", {"analysis": "evaluate", "request": nested}, f"request.{DAMAGE}")
    yield Explosive("nested repeats to store", "scenarios/bomb", nested, DAMAGE, method="PUT")
    rows = {"scenario": DUEL, "vary": span("player.hp", 10**7)}
    yield Explosive("a job that keeps every row", "jobs", {"analysis": "sensitivity", "request": rows}, "request.vary")
    yield Explosive("many values", "values/bomb", {"values": named(199_990, 1)}, "values", method="PUT")
    yield Explosive("many unknown fields", "evaluate", {"scenario": DUEL | named(199_980, 1)}, "scenario.k0")
    empties = b"[" + b"{}," * 1_390_000 + b"{}]"
    for method, route in ("POST", "evaluate"), ("POST", "jobs"), ("PUT", "scenarios/bomb"), ("PUT", "values/bomb"):
        yield Explosive(f"4 MB of {{}} to {route}", route, empties, "", 413, method)


def explosives() -> Iterator[Explosive]:
    for group in formulas, scenarios, analyses, elsewhere:
        yield from group()

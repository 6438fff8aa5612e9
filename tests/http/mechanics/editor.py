"""Writes the data files of an RPG Maker project, as its editor would.

A `Row` stands wherever the data has an id, and gets one when the project is written. The plain fight is three actors
against two enemies for about six turns. The actors' HP, attack and magic grow by 2.5% a level, so that for any troop
there is a level at which the fight is in doubt.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]
# MZ's battleSystem for each way to play a project; MV has no such field.
SYSTEMS = {"mv": None, "mz": 0, "mz 1.4.0": 0, "active": 1, "wait": 2}
TURN_BASED, TIME_PROGRESS = ("mv", "mz"), ("active", "wait")
PARAMETERS = "mhp mmp atk def_ mat mdf agi luk".split()
EXTRA_PARAMETERS = "hit eva cri cev mev mrf cnt hrg mrg trg".split()
SPECIAL_PARAMETERS = "tgr grd rec pha mcr tcr pdr mdr fdr exr".split()
MHP, MMP, ATK, DEF, MAT, MDF, AGI, LUK = range(8)
CERTAIN, PHYSICAL, MAGICAL = range(3)
NO_DAMAGE, HP_DAMAGE, MP_DAMAGE, HP_RECOVER, MP_RECOVER, HP_DRAIN, MP_DRAIN = range(7)
(NOBODY, FOE, FOES, RANDOM_1, RANDOM_2, RANDOM_3, RANDOM_4, ALLY, ALLIES, DEAD_ALLY, DEAD_ALLIES, USER, ANY_ALLY,
 ANY_ALLIES, EVERYONE) = range(15)
NEVER, ACTION_END, TURN_END = range(3)
BATTLE, TURN, MOMENT = range(3)
# Rows that every project has, so that a formula can name them.
ATTACK, GUARD = 1, 2
DEATH, GUARDING, POISON, SLEEP, MARK, RAGE = range(1, 7)


@dataclass(eq=False)
class Row:
    table: str
    fields: Json


def trait(code: int, data: int | Row = 0, value: float = 1) -> Json:
    return {"code": code, "dataId": data, "value": value}


def rates(**values: float) -> list[Json]:
    """Traits by the names that formulas give them: `rates(atk=1.5, eva=0.2, pdr=0.5)`."""
    codes = {21: PARAMETERS, 22: EXTRA_PARAMETERS, 23: SPECIAL_PARAMETERS}
    places = {name: (code, index) for code, names in codes.items() for index, name in enumerate(names)}
    return [trait(*places[name], value) for name, value in values.items()]


def effect(code: int, data: int | Row = 0, first: float = 0, second: float = 0) -> Json:
    return {"code": code, "dataId": data, "value1": first, "value2": second}


def inflict(state: int | Row, chance: float = 1) -> Json:
    return effect(21, state, chance)


def state(traits: Sequence[Json] = (), turns: tuple[int, int] = (2, 3), ends: int = TURN_END, **more: Any) -> Row:
    return Row("States", {
        "traits": traits, "minTurns": turns[0], "maxTurns": turns[1], "autoRemovalTiming": ends, "restriction": 0,
        "priority": 50, "removeByDamage": False, "chanceByDamage": 100, "removeByRestriction": False,
        "removeAtBattleEnd": True, "removeByWalking": False, "stepsToRemove": 100} | more)


def skill(formula: str = "a.atk * 2 - b.def", effects: Sequence[Json] = (), *, kind: int = HP_DAMAGE, element: int = 0,
          variance: int = 20, critical: bool = False, **more: Any) -> Row:
    damage = {"type": kind, "formula": formula, "elementId": element, "variance": variance, "critical": critical}
    return Row("Skills", {
        "damage": damage, "effects": effects, "scope": FOE, "hitType": PHYSICAL, "occasion": 1, "repeats": 1,
        "speed": 0, "successRate": 100, "tpGain": 0, "mpCost": 0, "tpCost": 0, "stypeId": 1, "requiredWtypeId1": 0,
        "requiredWtypeId2": 0, "animationId": 0} | more)


def strike(*effects: Json, **more: Any) -> Row:
    return skill(effects=effects, **more)


def spell(formula: str = "a.mat * 2 - b.mdf", effects: Sequence[Json] = (), **more: Any) -> Row:
    return skill(formula, effects, **{"hitType": MAGICAL} | more)


def support(scope: int, *effects: Json, **more: Any) -> Row:
    return skill("0", effects, **{"kind": NO_DAMAGE, "scope": scope, "hitType": CERTAIN} | more)


def weapon(traits: Sequence[Json] = (), atk: int = 0, **more: Any) -> Row:
    fields = {"traits": traits, "params": [0, 0, atk, 0, 0, 0, 0, 0], "etypeId": 1, "wtypeId": 1, "animationId": 0}
    return Row("Weapons", fields | more)


def armor(traits: Sequence[Json] = (), **more: Any) -> Row:
    return Row("Armors", {"traits": traits, "params": [0] * 8, "etypeId": 4, "atypeId": 1} | more)


def act(used: int | Row, rating: int = 5, when: tuple[int, Any, float] = (0, 0, 0)) -> Json:
    return {"skillId": used, "rating": rating, "conditionType": when[0], "conditionParam1": when[1],
            "conditionParam2": when[2]}


def enemy(*actions: int | Row | Json, traits: Sequence[Json] = (), **changed: int) -> Row:
    stats = dict(zip(PARAMETERS, (500, 40, 55, 20, 55, 20, 30, 20))) | changed
    return Row("Enemies", {
        "actions": [action if isinstance(action, dict) else act(action) for action in actions or [strike()]],
        "traits": [*rates(hit=0.9), *traits], "params": list(stats.values()), "exp": 0, "gold": 0, "dropItems": []})


def pair(*actions: int | Row | Json, **more: Any) -> list[Row]:
    return [enemy(*actions, **more)] * 2


def command(code: int, *parameters: Any) -> list[Json]:
    return [{"code": code, "indent": 0, "parameters": parameters}]


def nested(commands: list[Json]) -> list[Json]:
    return [line | {"indent": line["indent"] + 1} for line in commands + command(0)]


def branch(test: Sequence[Any], then: list[Json], otherwise: list[Json] | None = None) -> list[Json]:
    return command(111, *test) + nested(then) + (command(411) + nested(otherwise) if otherwise else []) + command(412)


def common_event(commands: list[Json]) -> Row:
    return Row("CommonEvents", {"list": commands + command(0), "trigger": 0, "switchId": 1})


def page(commands: list[Json], span: int = BATTLE, *, turn: tuple[int, int] | None = None, ending: bool = False,
         enemy_hp: tuple[int, int] | None = None, actor_hp: tuple[int, int] | None = None, switch: int = 0) -> Json:
    conditions: Json = {"turnEnding": ending, "turnValid": bool(turn), "enemyValid": bool(enemy_hp),
                        "actorValid": bool(actor_hp), "switchValid": bool(switch), "switchId": switch or 1}
    conditions |= zip(("turnA", "turnB"), turn or (0, 0))
    conditions |= zip(("enemyIndex", "enemyHp"), enemy_hp or (0, 50))
    conditions |= zip(("actorId", "actorHp"), actor_hp or (1, 50))
    return {"conditions": conditions, "span": span, "list": commands + command(0)}


@dataclass
class Case:
    """A troop and the party that meets it. `party` holds traits of all the actors, and `leader` those of the first."""

    foes: Sequence[int | Row] = field(default_factory=pair)
    pages: Sequence[Json] = ()
    hidden: Sequence[int] = ()
    party: Sequence[Json] = ()
    leader: Sequence[Json] = ()
    attack: Row = field(default_factory=lambda: strike(inflict(0), element=-1, critical=True, stypeId=0))
    equips: Sequence[int | Row] = (0, 0, 0, 0, 0)
    learns: Sequence[tuple[int, int | Row]] = ()
    system: Json = field(default_factory=dict)
    engines: Sequence[str] = TURN_BASED


def actor(case: Case, place: int) -> Row:
    stats = (300, 40, 40, 20, 40, 20, (30, 36, 24)[place % 3], 20)
    curves = [[round(value * (1.025 ** (level - 50) if parameter in (MHP, ATK, MAT) else 1)) for level in range(100)]
              for parameter, value in enumerate(stats)]
    proficiencies = [trait(41, 1), trait(51, 1), trait(52, 1)]
    calling = Row("Classes", {
        "params": curves, "traits": [*rates(hit=0.9), *proficiencies, *case.party], "expParams": [30, 20, 30, 30],
        "learnings": [{"level": level, "skillId": learned, "note": ""} for level, learned in case.learns]})
    return Row("Actors", {"classId": calling, "traits": () if place else case.leader, "equips": case.equips,
                          "initialLevel": 1, "maxLevel": 99, "nickname": "", "profile": ""})


def standard_states() -> list[Row]:
    return [state(ends=NEVER, restriction=4, priority=100), state([trait(62, 1)], (1, 1), removeByRestriction=True),
            state(rates(hrg=-0.1)), state(ends=ACTION_END, restriction=4, removeByDamage=True, chanceByDamage=50),
            state(), state(rates(atk=1.6))]


def tables(case: Case, engine: str) -> Json:
    """The contents of each data file, by its name."""
    names = "Actors Classes Skills Items Weapons Armors Enemies Troops States CommonEvents MapInfos".split()
    files: Json = {name: [None] for name in names}
    ids: dict[Row, int] = {}

    def written(value: Any) -> Any:
        if isinstance(value, Row):
            if value not in ids:
                rows = files[value.table]
                ids[value] = number = len(rows)
                rows.append({"id": number, "name": f"{value.table} {number}", "note": ""})
                rows[number] |= written(value.fields)
            return ids[value]
        if isinstance(value, dict):
            return {key: written(item) for key, item in value.items()}
        return [written(item) for item in value] if isinstance(value, (list, tuple)) else value

    members = [{"enemyId": foe, "x": 0, "y": 0, "hidden": place in case.hidden} for place, foe in enumerate(case.foes)]
    guard = support(USER, inflict(GUARDING), speed=2000, stypeId=0)
    written([*standard_states(), case.attack, guard, Row("Troops", {"members": members, "pages": case.pages})])
    system = {
        "gameTitle": "Made up", "partyMembers": [1, 2, 3], "optSlipDeath": False, "optDisplayTp": True,
        "magicSkills": [1], "elements": ["", "Steel", "Fire", "Ice"], "skillTypes": ["", "Arts", "Songs"],
        "equipTypes": ["", "Hand", "Off hand", "Head", "Body", "Charm"], "weaponTypes": ["", "Blade", "Bow"],
        "armorTypes": ["", "Light", "Heavy"], "switches": [""] * 11, "variables": [""] * 11} | case.system
    if SYSTEMS[engine] is not None:
        system |= {"battleSystem": SYSTEMS[engine], "advanced": {"gameId": 1}}
    written([actor(case, place) for place in range(max(system["partyMembers"]))])
    return files | {"System": system}


def save(files: Json, folder: Path) -> None:
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for name, contents in files.items():
        (folder / "data" / f"{name}.json").write_text(json.dumps(contents))

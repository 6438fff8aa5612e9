"""Troop pages, event commands and common events."""

from .editor import (
    ACTION_END, ATK, DEATH, FOES, GUARD, MARK, MOMENT, POISON, RAGE, SLEEP, TURN, USER, Case, Json, Row, act, branch,
    command, common_event, effect, enemy, inflict, nested, page, pair, rates, skill, state, strike, support, trait,
    weapon)

ALL, LAST_TARGET, RANDOM_TARGET = -1, -2, -1
SET, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER = range(6)
BLOW = strike()
HEAVY = skill("a.atk * 5 - b.def")
FRAIL = enemy(mhp=200, atk=80)
BRIEF = state(turns=(0, 0), ends=ACTION_END)
ABORT = command(340)


def hurt_party(amount: int, kills: bool = True) -> list[Json]:
    return command(311, 0, 0, 1, 0, amount, kills)


def heal_enemy(index: int, amount: int) -> list[Json]:
    return command(331, index, 0, 0, amount, False)


def switch(number: int, on: bool = True) -> list[Json]:
    return command(121, number, number, 0 if on else 1)


def variable(number: int, operation: int, *operand: int | str) -> list[Json]:
    """The operand is 0 and a constant, 1 and a variable, 2 and a range, 3 and game data, or 4 and a script."""
    return command(122, number, number, operation, *operand)


def force(index: int, used: int | Row, target: int = RANDOM_TARGET) -> list[Json]:
    return command(339, 0, index, used, target)


def each_turn(commands: list[Json]) -> list[Json]:
    return [page(commands, TURN, turn=(1, 1))]


def at_turn_end(commands: list[Json]) -> list[Json]:
    return [page(commands, TURN, ending=True)]


HURT_BY_VARIABLE = command(311, 0, 0, 1, 1, 1, True)
POISONERS = pair(strike(inflict(state(rates(hrg=-0.15), (1, 2)))))

ASKS_IF_BRIEF = strike(effect(44, common_event(branch((5, 0, 1, BRIEF), hurt_party(25)))))
BOTH_MZ = ("mz", "mz 1.4.0")

PAGES = {
    "turn 0": Case(pages=[page(hurt_party(100), turn=(0, 0))]),
    "every other turn": Case(pages=[page(hurt_party(50), TURN, turn=(0, 2))]),
    "once a battle": Case(pages=[page(hurt_party(100), turn=(1, 1))]),
    "no condition": Case(pages=[page(hurt_party(100))]),
    "turn end": Case(pages=at_turn_end(hurt_party(30))),
    "turn end and regeneration": Case(pages=at_turn_end(hurt_party(110)), foes=pair(atk=20), party=rates(hrg=0.3)),
    "turn end and countdowns": Case(pages=at_turn_end(command(313, 0, 1, 0, GUARD)), leader=rates(tgr=4, grd=3)),
    "enemy's HP": Case(pages=[page(heal_enemy(0, 300), enemy_hp=(0, 30))]),
    "enemy's HP, each turn": Case(pages=[page(heal_enemy(1, 70), TURN, enemy_hp=(1, 50))]),
    "fallen enemy": Case(pages=[page(command(333, 1, 0, RAGE) + hurt_party(70), enemy_hp=(0, 0))]),
    "last enemy falls": Case([enemy(mhp=900, atk=90)], [page(command(334, 0), enemy_hp=(0, 0))]),
    "actor's HP": Case(pages=[page(command(314, 0, 2), actor_hp=(2, 40))]),
    "moment": Case(pages=[page(hurt_party(25) + switch(1, False), MOMENT, switch=1)],
                   foes=pair(strike(effect(44, common_event(switch(1)))))),
    "moment, until healed": Case(pages=[page(heal_enemy(0, 20) + hurt_party(4), MOMENT, enemy_hp=(0, 40), turn=(0, 3))],
                                 foes=[enemy(mhp=1000, atk=80)]),
    "order of pages": Case(pages=[page(HURT_BY_VARIABLE, TURN, switch=1), page(variable(1, ADD, 0, 10), TURN, switch=1),
                                  page(switch(1), turn=(2, 0))]),
    "switch for an action": Case(pair(BLOW, act(HEAVY, 9, (6, 2, 0))), [page(switch(2), enemy_hp=(0, 50))]),
    "switch set off by poison": Case([enemy(BLOW, act(HEAVY, 9, (6, 2, 0)), mhp=1500, traits=rates(hrg=-0.2))],
                                     [page(switch(2), enemy_hp=(0, 70))], engines=BOTH_MZ),
    "forced on turn 0, then poison": Case(
        [enemy(BLOW, act(HEAVY, 9, (6, 2, 0)), mhp=1500, traits=rates(hrg=-0.2))],
        [page(force(0, BLOW), turn=(0, 0)), page(switch(2), enemy_hp=(0, 90))], engines=BOTH_MZ),
    "after the last of several actions": Case([enemy(ASKS_IF_BRIEF, mhp=900, traits=[trait(61, 0, 0.7)] * 2)],
                                              each_turn(command(333, 0, 0, BRIEF)), engines=["mz"]),
}

FLOW = {
    "variables": Case(pages=each_turn(
        variable(1, SET, 2, 10, 90) + variable(2, ADD, 0, 3) + variable(1, MULTIPLY, 1, 2) + variable(1, DIVIDE, 0, 4)
        + variable(1, REMAINDER, 0, 70) + variable(1, SUBTRACT, 0, 5) + HURT_BY_VARIABLE)),
    "game data": Case(pages=each_turn(
        variable(1, SET, 3, 4, 0, 0) + variable(1, ADD, 3, 3, 2, 2) + variable(1, ADD, 3, 4, 1, 4)
        + variable(1, DIVIDE, 0, 40) + variable(1, MULTIPLY, 3, 7, 1, 0) + HURT_BY_VARIABLE)),
    "script operand": Case(pages=each_turn(variable(1, SET, 4, "Math.randomInt(60)") + HURT_BY_VARIABLE)),
    "branch on a variable": Case(pages=each_turn(variable(1, SET, 2, 1, 4) + branch(
        (1, 1, 0, 2, 3), hurt_party(60), branch((1, 1, 0, 1, 0), heal_enemy(ALL, 100))))),
    "branch on a switch": Case(pages=each_turn(branch((0, 1, 0), hurt_party(60) + switch(1, False), switch(1)))),
    "branch on an enemy": Case(party=[trait(32, MARK, 0.2)], pages=each_turn(
        branch((5, 0, 0), hurt_party(30)) + branch((5, 1, 1, MARK), heal_enemy(1, 100)))),
    "branch on an actor": Case(pair(strike(inflict(MARK))), each_turn(
        branch((4, 1, 6, MARK), hurt_party(40)) + branch((4, 3, 0), hurt_party(10)))),
    "branch on a script": Case(pages=each_turn(branch((12, "$gameTroop.members()[0].hp < 250"), hurt_party(40)))),
    "exit": Case(pages=each_turn(hurt_party(15) + branch((5, 0, 0), command(115)) + hurt_party(50))),
    "loop": Case(pages=each_turn(variable(2, SET, 2, 0, 5) + command(112) + nested(
        branch((1, 2, 0, 0, 2), command(113)) + hurt_party(12) + variable(2, SUBTRACT, 0, 1)) + command(413))),
    "label": Case(pages=each_turn(branch((5, 0, 0), command(119, "end")) + hurt_party(60) + command(118, "end"))),
    "common event": Case(pages=each_turn(command(117, common_event(hurt_party(15) + command(115) + hurt_party(99)))
                                         + hurt_party(15))),
    "common event of a skill": Case(pair(strike(effect(44, common_event(hurt_party(20))), successRate=50, repeats=2))),
    "common event after the user's state ends": Case(pair(strike(effect(44, common_event(
        branch((5, 0, 1, BRIEF), hurt_party(60)))))), each_turn(command(333, 0, 0, BRIEF))),
    "two common events of a skill": Case(pair(strike(effect(44, common_event(hurt_party(20))),
                                                     effect(44, common_event(heal_enemy(ALL, 20)))))),
    "messages": Case(pages=each_turn(command(101, "", 0, 0, 2) + command(401, "Hm.") + command(230, 5)
                                     + command(108, "A comment") + hurt_party(25))),
}

COMMANDS = {
    "damage that spares": Case(pair(atk=25), each_turn(hurt_party(90, kills=False))),
    "damage to enemies": Case(pages=at_turn_end(command(331, ALL, 1, 0, 60, True))),
    "actors' MP and TP": Case(attack=skill("a.atk + a.tp + a.mp"), pages=each_turn(
        command(312, 0, 0, 1, 0, 9) + command(326, 0, 1, 0, 0, 30))),
    "enemies' MP and TP": Case(pair(skill("a.tp + a.mp")), each_turn(
        command(332, ALL, 1, 0, 9) + command(342, 1, 0, 0, 30))),
    "actors' states": Case(pages=[page(command(313, 0, 0, 0, POISON) + command(313, 0, 2, 0, SLEEP), turn=(2, 0)),
                                  page(command(313, 0, 0, 1, DEATH), turn=(5, 0))]),
    "state removed and added": Case(pages=each_turn(command(333, ALL, 1, RAGE) + command(333, ALL, 0, RAGE))),
    "actor outside the party": Case(system={"partyMembers": [1, 2, 4]}, pages=at_turn_end(
        branch((4, 3, 6, DEATH), command(313, 0, 3, 0, MARK) + hurt_party(90), hurt_party(20)))),
    "weapon that nobody wears": Case(pages=each_turn(command(127, weapon(), 1, 0, 1, True) + hurt_party(20))),
    "enemies' states": Case([FRAIL, enemy(), enemy()], [page(command(333, 0, 1, DEATH), turn=(4, 0)),
                                                        page(command(333, 2, 0, DEATH), enemy_hp=(1, 40))]),
    "immortal until a page": Case([enemy(mhp=600, atk=90)], [
        page(command(333, 0, 0, IMMORTAL := state([trait(14, DEATH)], ends=0)), turn=(0, 0)),
        page(force(0, skill("120", scope=FOES)) + command(333, 0, 1, IMMORTAL), enemy_hp=(0, 0))]),
    "recover all": Case([FRAIL, enemy()], [page(command(334, ALL), turn=(3, 0))]),
    "change parameter": Case(pages=each_turn(command(317, 0, 0, ATK, 0, 0, 6))),
    "appear": Case([enemy(), FRAIL, FRAIL], [page(command(335, 1), turn=(2, 0)),
                                             page(command(335, 2), enemy_hp=(0, 20))], hidden=[1, 2]),
    "appear in front": Case([FRAIL, enemy(mhp=700)], [page(command(335, 0), turn=(2, 0))], hidden=[0]),
    "hidden enemy changes": Case([enemy(), enemy()], hidden=[1], pages=[
        page(command(333, ALL, 0, RAGE) + command(331, ALL, 1, 0, 200, False) + command(335, 1), turn=(1, 0))]),
    "hidden enemy transforms": Case([enemy(), enemy()], hidden=[1], pages=[
        page(command(336, 1, FRAIL) + command(334, 1) + command(335, 1), turn=(2, 0))]),
    "fallen enemy transforms": Case([FRAIL, enemy()], [page(command(336, 0, enemy(HEAVY)) + command(334, 0),
                                                            enemy_hp=(0, 0))]),
    "back after escaping": Case([enemy(BLOW, support(USER, effect(41)), atk=90), enemy()], each_turn(command(335, 0))),
    "transform": Case(pages=[page(command(336, 0, enemy(HEAVY, mhp=150, def_=45)), enemy_hp=(0, 70))]),
    "transform and recover": Case([enemy()], [page(command(336, 0, enemy(HEAVY, GUARD, mhp=700)) + command(334, 0),
                                                   enemy_hp=(0, 30))]),
    "transform before acting": Case(pages=[page(command(336, ALL, enemy(HEAVY, agi=1)), TURN, turn=(1, 2)),
                                           page(command(336, ALL, enemy(GUARD)), TURN, turn=(2, 2))]),
    "abort": Case(pages=[page(ABORT, turn=(6, 0), ending=True)]),
    "abort after the last enemy falls": Case(pages=[page(command(333, ALL, 0, DEATH) + ABORT, turn=(7, 0))]),
    "abort at low HP": Case(pages=[page(ABORT, actor_hp=(1, 10))]),
    "game over": Case(pages=[page(command(353), actor_hp=(1, 0))]),
}

FORCED = {
    "forced in the turn": Case(POISONERS, [page(force(0, HEAVY), TURN, turn=(1, 2))]),
    "forced on turn 0": Case(pages=[page(command(313, 0, 0, 0, POISON) + force(0, HEAVY), turn=(0, 0))]),
    "forced at turn end": Case(POISONERS, at_turn_end(force(1, BLOW))),
    "forced by HP": Case(POISONERS, [page(force(0, BLOW), TURN, enemy_hp=(0, 70))]),
    "forced twice": Case(pages=[page(force(0, BLOW, 0) + force(0, BLOW, 0) + force(1, BLOW, 2), TURN, turn=(2, 2))]),
    "forced on the last target": Case(pages=at_turn_end(force(1, BLOW, LAST_TARGET))),
    "forced on all enemies": Case([FRAIL, enemy(), enemy(atk=30)], [page(force(ALL, HEAVY), TURN, turn=(1, 2))]),
    "forced asleep and without MP": Case(party=[trait(32, SLEEP, 0.5)], pages=each_turn(force(0, strike(mpCost=99)))),
    "forced actor": Case(pages=[page(command(339, 1, 2, HEAVY, 1), TURN, turn=(1, 2))]),
    "forced by a skill": Case(pair(strike(effect(44, common_event(force(1, BLOW)))), BLOW, traits=[trait(61, 0, 0.5)])),
}

CASES = {f"event: {name}": case for name, case in (PAGES | FLOW | COMMANDS | FORCED).items()}

"""MZ's time-progress battles: what only they have, and the other mechanics that time bears on."""

from dataclasses import replace

from . import database, events, formulas
from .editor import AGI, TIME_PROGRESS, Case, effect, enemy, inflict, pair, rates, skill, state, strike, support, trait

GAUGES = {
    "fast and slow": Case([enemy(agi=150), enemy(agi=3)]),
    "the party's base speed": Case(party=rates(agi=3), leader=rates(agi=0.05)),
    "cast time": Case(pair(skill("200", speed=-100), skill("60", speed=100)), attack=strike(speed=-10)),
    "cast time of two actions": Case(pair(strike(speed=-60), traits=[trait(61, 0, 0.7)])),
    "cast interrupted": Case(pair(skill("300", speed=-200)),
                             party=[trait(32, state(turns=(1, 1), restriction=4), 0.2)]),
    "slowed": Case(pair(strike(inflict(state(rates(agi=0.1)), 0.6)), support(11, effect(31, AGI, 4)))),
}

SHARED = [
    "plain", "guard", "regeneration", "counter", "action times", "attack speed", "buffs stack", "buffs of agility",
    "sealed attack", "auto battle", "enemies escape", "one dead ally", "poison kills", "ends with the action",
    "ends with the turn", "ends by damage", "stun loses the action", "attacks anyone", "immortal", "on one turn",
    "every few turns", "by HP", "nothing to do", "TP by use and regeneration", "formula: turn", "event: turn 0",
    "event: every other turn", "event: turn end", "event: enemy's HP, each turn", "event: common event of a skill",
    "event: appear", "event: transform", "event: abort", "event: forced in the turn", "event: forced on turn 0",
    "event: forced at turn end", "event: forced by HP", "event: forced actor",
    "event: after the last of several actions"]
OTHERS = database.CASES | formulas.CASES | events.CASES

# With commands given at once the two kinds of time progress hardly differ, so the shared cases take them in turn.
CASES = {f"time: {name}": replace(case, engines=TIME_PROGRESS) for name, case in GAUGES.items()} | {
    f"time: {name}": replace(OTHERS[name], engines=[TIME_PROGRESS[len(name) % 2]]) for name in SHARED}

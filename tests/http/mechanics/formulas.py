"""The JavaScript of damage formulas. States 3, 4 and 5 are poison, sleep and a mark."""

from .editor import GUARD, MARK, Case, pair, rates, skill, trait

FORMULAS = {
    "arithmetic": "(a.atk * 7 % 50 + a.luk / 3) * 2 - -b.mdf + 1e1",
    "Math": "Math.max(Math.floor(a.hp / 7), Math.pow(2, 5), 3) + Math.min(Math.sqrt(b.hp), Math.abs(-9), 40)",
    "rounding": "(Math.floor(100 * 0.29) - 27) * 40 + Math.round(-2.5) * 10 + Math.ceil(0.07 * 100) * 8",
    "random numbers": "Math.randomInt(4) * 40 + (Math.random() < 0.2 ? 150 : 0)",
    "rates": "30 + 150 * (1 - a.hpRate()) + 40 * b.mpRate() + 100 * a.tpRate()",
    "other parameters": "a.hit * 50 + b.eva * 100 + b.pdr * 20 + a.param(2) / 2 + b.mmp / 4",
    "level": "b.level * 2",
    "an enemy's level": "Math.random() < 0.5 ? a.level * 2 + 500 : 180",
    "error": "Math.random() < 0.5 ? b.enemyId() : 180",
    "unset variable": "Math.random() < 0.5 ? 300 + v[4] : 180 + (v[4] || 0)",
    "variable": "$gameVariables.setValue(2, $gameVariables.value(2) + 12.7); v[2] + 20",
    "switch": "$gameSwitches.setValue(1, !$gameSwitches.value(1)); $gameSwitches.value(1) ? 160 : 20",
    "statements": "var d = a.atk; let e = 2; if (b.hp < b.mhp / 2) { d *= e; d += 30 } else d -= 5; d",
    "logic": "(b.hp > 200 && 120) || (a.hp === a.mhp) * 50 + !b.isEnemy() * 30",
    "zero over zero": "(a.mhp - a.hp) / (a.mhp - a.hp) * 110",
    "negative": "b.hp - 120",
    "states": "b.isStateAffected(5) ? (b.removeState(5), 200) : (b.addState(5), 20)",
    "state removed and added": "b.removeState(5); b.addState(5); b.isStateAffected(5) ? 150 : 10",
    "state removed and forgotten": "b.removeState(5); b.clearResult(); b.addState(5); b.isStateAffected(5) ? 99 : 10",
    "shown as critical": "b.result().critical = true; BattleManager._logWindow.push('addText', 'Ouch'); 95",
    "sleep before the blow": "b.addState(4); 70",
    "death": "if (Math.random() < 0.15) b.addState(b.deathStateId()); 40",
    "recoil": "a.gainHp(-90); 150",
    "set HP": "b.setHp(Math.ceil(b.hp / 2)); 30",
    "MP and TP": "a.gainMp(-8); a.gainTp(10); a.mp + a.tp",
    "buffs": "b.addDebuff(2, 2); a.addBuff(2, 2); a.atk + (b.isDebuffAffected(2) ? 20 : 0)",
    "sides": "a.friendsUnit().aliveMembers().length * 30 + $gameParty.deadMembers().length * 60",
    "turn": "$gameTroop.turnCount() * 28",
    "who": "b.isActor() && b.actorId() === 2 ? 300 : 40 + a.index() * 30",
    "dying": "b.isDying() ? 0 : 50 + b.elementRate(2) * 20",
}

CASES = {f"formula: {name}": Case(pair(skill(formula)), party=rates(eva=0.1)) for name, formula in FORMULAS.items()} | {
    "formula: an actor's": Case(pair(GUARD, skill()), party=[trait(32, MARK, 0.3)],
                                attack=skill("b.isGuard() ? 300 : a.level + (b.isStateAffected(5) ? 50 : 0)")),
}

"""Fights that each need one insight. Each function takes the kind of player to play it."""


def learned(*actions):
    return {"learned": list(actions)}


# Small fights take "learned" or "optimal". Each has one foe at a time, so the two choose among the same things.

def charge_up(kind):
    """The enemy goes first. Stacks make the blast worth waiting for, but not for too long."""
    return {"player": {"hp": 38, "policy": {kind: ["attack", "charge", "blast"]}},
            "enemy": {"hp": 52, "policy": ["bite"]},
            "actions": {"attack": {"hit": "chance(0.9)", "damage": "d3 + 3"},
                        "charge": {"when": "a.heat < 3", "target": "self", "effect": "a.heat += 1"},
                        "blast": {"damage": "3 * a.heat * a.heat + d3", "after": "a.heat = 0"},
                        "bite": {"hit": "chance(0.8)", "damage": "d4 + 3"}},
            "rules": {"order": "enemy_first", "max_turns": 20, "defaults": {"heat": 0}}}


def riposte(kind):
    """A coin decides who starts. Striking a foe in its stance draws a counter, so that is the time to rest."""
    return {"player": {"hp": 30, "policy": {kind: ["attack", "rest"]}},
            "enemy": {"hp": 34, "policy": [{"use": {"jab": 2, "brace": 1}}]},
            "actions": {"attack": {"hit": "chance(0.9)", "damage": "d3 + 3"}, "rest": {"heal": 2},
                        "jab": {"hit": "chance(0.85)", "damage": "d3 + 4"},
                        "brace": {"target": "self", "apply": {"status": "stance", "turns": 1}}},
            "statuses": {"stance": {"on_attacked": "b.hp -= 9"}},
            "rules": {"order": "coin", "max_turns": 25}}


def double_knockout(kind):
    """Blows land together, so a race ends in a draw unless the one salve is saved for when it counts."""
    return {"player": {"hp": 26, "salves": 1, "policy": {kind: ["attack", "lunge", "salve"]}},
            "enemy": {"hp": 34, "policy": ["claw"]},
            "actions": {"attack": {"damage": "d3 + 3"}, "lunge": {"hit": "chance(0.4)", "damage": 11},
                        "salve": {"cost": {"salves": 1}, "heal": 18},
                        "claw": {"hit": "chance(0.9)", "damage": "d3 + 3"}},
            "rules": {"order": "simultaneous", "max_turns": 20}}


def free_focus(kind):
    """A free action doubles the next blow, and is wasted on anything but the heavy one."""
    return {"player": {"hp": 32, "agi": 3, "focus": 2, "policy": {kind: ["attack", "heavy", "concentrate"]}},
            "enemy": {"hp": 72, "agi": 3, "policy": ["claw"]},
            "actions": {"attack": {"damage": "(d2 + 3) * (has(a, 'keen') ? 2 : 1)", "after": "cure(a, 'keen')"},
                        "heavy": {"hit": "chance(0.9)", "damage": "11 * (has(a, 'keen') ? 2 : 1)", "cooldown": 2,
                                  "after": "cure(a, 'keen')"},
                        "concentrate": {"free": True, "cost": {"focus": 1}, "target": "self",
                                        "apply": {"status": "keen"}},
                        "claw": {"hit": "chance(0.85)", "damage": "d3 + 3"}},
            "statuses": {"keen": {}},
            "rules": {"order": {"by": "a.agi + d2", "reroll": True}, "max_turns": 20}}


def quick_guard(kind):
    """All choose first. The slow hero's guard has priority, and is right only on the dragon's every third turn."""
    return {"player": {"hp": 44, "agi": 1, "policy": {kind: ["attack", "guard"]}},
            "enemy": {"hp": 36, "agi": 5, "policy": [{"when": "turn % 3 == 0", "use": "breath"}, "claw"]},
            "actions": {"attack": {"hit": "chance(0.9)", "damage": "d3 + 4"},
                        "guard": {"priority": 1, "target": "self", "apply": {"status": "guarded", "turns": 1}},
                        "breath": {"damage": "d3 + 18"}, "claw": {"hit": "chance(0.85)", "damage": "d3 + 3"}},
            "statuses": {"guarded": {"clock": "round", "on_damage": "amount = floor(amount / 8)"}},
            "rules": {"order": {"by": "a.agi", "choose_first": True}, "max_turns": 20}}


def haste(kind):
    """On a timeline, haste costs a turn and pays only if it is cast early."""
    return {"player": {"hp": 30, "spd": 100, "mp": 1, "policy": {kind: ["attack", "haste"]}},
            "enemy": {"hp": 52, "spd": 100, "policy": ["claw"]},
            "actions": {"attack": {"hit": "chance(0.9)", "damage": "d2 + 4"},
                        "haste": {"cost": {"mp": 1}, "target": "self", "effect": "a.spd = 200"},
                        "claw": {"hit": "chance(0.85)", "damage": "d2 + 4"}},
            "rules": {"order": {"delay": "10000 / a.spd"}, "max_turns": 15}}


def save_the_bombs(kind):
    """Bombs would end the first wave sooner, but only the second wave's foe is dangerous."""
    return {"player": {"hp": 34, "bombs": 2, "policy": {kind: ["attack", "bomb"]}},
            "waves": [{"hp": 24, "policy": ["nip"]}, {"hp": 38, "policy": ["maul"]}],
            "actions": {"attack": {"hit": "chance(0.85)", "damage": "d2 + 4"},
                        "bomb": {"cost": {"bombs": 1}, "damage": 12},
                        "nip": {"hit": "chance(0.6)", "damage": 2}, "maul": {"hit": "chance(0.8)", "damage": "d3 + 7"}},
            "rules": {"max_turns": 15}}


SMALL = [charge_up, riposte, double_knockout, free_focus, quick_guard, haste, save_the_bombs]


# Large fights are played by their rules, or by a learned player with the same actions.

def unit(is_learned, stats, rules, target="weakest_foe"):
    names = list(dict.fromkeys(rule if isinstance(rule, str) else rule["use"] for rule in rules))
    return stats | ({"policy": learned(*names)} if is_learned else {"policy": rules, "target": target})


def ally_under(share):
    return {"side": "allies", "where": f"b.hp < {share} * b.max_hp", "lowest": "b.hp / b.max_hp"}


TOUGHEST = {"highest": "b.max_hp"}


def necromancer(is_learned):
    """Reserves keep coming until their summoner falls, and everyone chooses before the round."""
    return {"player": [unit(is_learned, {"id": "knight", "hp": 130, "atk": 17, "agi": 4}, ["cleave", "attack"],
                            TOUGHEST),
                       unit(is_learned, {"id": "archer", "hp": 85, "atk": 19, "agi": 9}, ["snipe", "attack"], TOUGHEST),
                       unit(is_learned, {"id": "monk", "hp": 95, "atk": 10, "agi": 6, "mp": 12}, ["mend", "attack"],
                            TOUGHEST)],
            "enemy": [{"id": "guard", "hp": 150, "atk": 10, "agi": 3, "target": "random_foe"},
                      {"id": "necromancer", "hp": 250, "atk": 17, "agi": 5, "target": "random_foe",
                       "policy": ["raise", "attack"]},
                      {"id": "skeleton", "hp": 45, "atk": 13, "agi": 7, "target": "random_foe", "count": 4,
                       "reserve": True}],
            "actions": {"cleave": {"target": "all_foes", "damage": "a.atk * 0.7", "cooldown": 2},
                        "snipe": {"damage": "a.atk * 2", "cooldown": 2},
                        "mend": {"cost": {"mp": 4}, "target": ally_under(0.5), "heal": 40, "priority": 1},
                        "raise": {"target": "self", "effect": "summon('skeleton')", "cooldown": 1}},
            "rules": {"order": {"by": "a.agi + d4", "reroll": True, "choose_first": True}, "max_turns": 40,
                      "defaults": {"acc": 0.9, "crit": 0.1}}}


def speed_gauge(is_learned):
    """A timeline, with shared skill points and a free ultimate."""
    stats = {"energy": 0}
    return {"player": [unit(is_learned, stats | {"id": "striker", "hp": 100, "atk": 24, "spd": 130},
                            ["ultimate", "skill", "attack"]),
                       unit(is_learned, stats | {"id": "tank", "hp": 170, "atk": 10, "spd": 100},
                            ["ultimate", "attack", "skill"]),
                       unit(is_learned, stats | {"id": "medic", "hp": 100, "atk": 9, "spd": 110},
                            ["ultimate", "patch", "attack"])],
            "enemy": [{"id": "mech", "hp": 600, "atk": 39, "spd": 105, "target": "random_foe", "policy": ["ram"]},
                      {"id": "drone", "hp": 70, "atk": 12, "spd": 140, "target": "random_foe", "policy": ["ram"],
                       "count": 2}],
            "actions": {"attack": {"after": "team.sp = min(5, team.sp + 1); a.energy = min(4, a.energy + 1)"},
                        "skill": {"cost": {"team.sp": 1}, "damage": "a.atk * 2",
                                  "after": "a.energy = min(4, a.energy + 1)"},
                        "patch": {"cost": {"team.sp": 2}, "target": ally_under(0.5), "heal": 40},
                        "ultimate": {"free": True, "cost": {"energy": 4}, "damage": "a.atk * 2.5"},
                        "ram": {"hit": "chance(0.9)", "damage": "a.atk * uniform(0.7, 1.3)"}},
            "rules": {"order": {"delay": "10000 / a.spd"}, "team": {"sp": 2}, "max_turns": 30}}


def crypt(is_learned):
    """Three waves on one store of MP, with blows that land together."""
    return {"player": [unit(is_learned, {"id": "fighter", "hp": 140, "atk": 18, "herbs": 2},
                            [{"when": "a.hp < 55", "use": "herb"}, "attack"]),
                       unit(is_learned, {"id": "mage", "hp": 95, "atk": 9, "mp": 16, "herbs": 1},
                            [{"when": "a.hp < 40", "use": "herb"}, {"when": "foes >= 3", "use": "storm"},
                             {"when": "b.max_hp > 100", "use": "bolt"}, "attack"])],
            "waves": [[{"id": "rat", "hp": 24, "atk": 6, "count": 4, "target": "random_foe"}],
                      [{"id": "ghoul", "hp": 55, "atk": 9, "count": 2, "target": "random_foe"}],
                      [{"id": "wight", "hp": 210, "atk": 29, "target": "random_foe"}]],
            "actions": {"herb": {"cost": {"herbs": 1}, "heal": 50},
                        "storm": {"cost": {"mp": 4}, "target": "all_foes", "damage": "20 + d8"},
                        "bolt": {"cost": {"mp": 4}, "damage": "30 + d10"}},
            "rules": {"order": "simultaneous", "max_turns": 30, "defaults": {"acc": 0.9, "crit": 0.1}}}


LARGE = [necromancer, speed_gauge, crypt]

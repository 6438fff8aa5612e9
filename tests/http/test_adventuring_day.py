"""The D&D 5e example, against the odds on paper and against a second implementation of the same day."""

import json
import random
from statistics import fmean, stdev
from types import SimpleNamespace

from client import ServerTest
from contract import ROOT

DAY = json.loads((ROOT / "examples/adventuring-day.evaluate.json").read_bytes())["scenario"]


class Day:
    """The rules as the book tells them. Only the stat blocks come from the example."""

    def __init__(self, dice):
        self.dice, self.rounds, self.bless_left = dice, 0, 0
        self.party = [self.enter(block) for block in DAY["player"]]
        self.cleric = self.party[2]

    def enter(self, block):
        return SimpleNamespace(**DAY["rules"]["defaults"] | block, max_hp=block["hp"], dead=False, breathed=-9)

    def roll(self, sides, count=1):
        return sum(int(self.dice.random() * sides) + 1 for _ in range(count))

    def blessing(self, unit):
        return self.roll(4) if self.bless_left and unit.id in ("fighter", "rogue", "cleric") else 0

    def awake(self):
        return [hero for hero in self.party if hero.hp > 0]

    def wound(self, hero, damage):
        if hero.hp > 0:
            hero.successes = hero.failures = 0
        else:
            hero.failures += 1
            hero.successes %= 3
        hero.dead = hero.failures >= 3 or damage - hero.hp >= hero.max_hp
        hero.hp = max(0, hero.hp - damage)
        if hero is self.cleric:
            if not hero.hp or self.roll(20) + hero.con + self.blessing(hero) < max(10, damage // 2):
                self.bless_left = 0

    def death_save(self, hero):
        roll = self.roll(20)
        if roll == 20:
            hero.hp = 1
        elif roll > 1 and roll + self.blessing(hero) >= 10:
            hero.successes += 1
        else:
            hero.failures += 2 if roll == 1 else 1
        if hero.successes == 3:
            hero.failures = 0
        hero.dead = hero.failures >= 3

    def swing(self, unit, target):
        """The damage, or None for a miss."""
        roll = self.roll(20)
        if roll == 20 or roll > 1 and roll + unit.bonus + self.blessing(unit) >= target.ac:
            return self.roll(unit.die, unit.dice * (2 if roll == 20 else 1)) + unit.mod
        return None

    def heros_turn(self, hero, foe, number):
        if not hero.hp and hero.successes < 3:
            self.death_save(hero)
        if not hero.hp:
            return
        if hero is self.cleric:
            dying = [ally for ally in self.party if not ally.hp and not ally.dead]
            if hero.slots and number == 1:
                hero.slots, self.bless_left = hero.slots - 1, 10
                return
            if hero.slots and dying:
                hero.slots, dying[0].hp = hero.slots - 1, self.roll(4) + 3
        foe.hp -= self.swing(hero, foe) or 0
        if hero is self.cleric:
            self.bless_left = max(0, self.bless_left - 1)

    def monsters_turn(self, monster, number):
        if "breath" in monster.policy and number > monster.breathed + 3:
            monster.breathed, fire = number, self.roll(6, 5)
            for hero in self.party:
                if not hero.dead:
                    saves = hero.hp and self.roll(20) + hero.dex + self.blessing(hero) >= 12
                    self.wound(hero, fire // 2 if saves else fire)
        elif damage := self.swing(monster, hero := self.dice.choice(self.awake())):
            self.wound(hero, damage)

    def fight(self, block):
        monsters = [self.enter(block) for _ in range(block.get("count", 1))]
        order = sorted(self.party + monsters, key=lambda unit: -self.roll(20) - unit.dex)
        for number in range(1, 1000):
            self.rounds += 1
            for unit in order:
                if unit.id == block["id"] and unit.hp > 0:
                    self.monsters_turn(unit, number)
                elif unit.id != block["id"] and not unit.dead:
                    self.heros_turn(unit, next(foe for foe in monsters if foe.hp > 0), number)
                if not self.awake() or all(foe.hp <= 0 for foe in monsters):
                    return bool(self.awake())
        raise AssertionError("a fight without end")

    def rest(self, is_short_rest):
        self.bless_left = 0
        for hero in self.party:
            hero.hp = 0 if hero.dead else max(1, hero.hp)
            while is_short_rest and hero.hit_dice and 0 < hero.hp < hero.max_hp:
                hero.hit_dice -= 1
                hero.hp = min(hero.max_hp, hero.hp + self.roll(hero.hit_die) + hero.con)

    def play(self):
        for number, block in enumerate(DAY["waves"]):
            self.rest(number == 2)
            if not (won := self.fight(block)):
                break
        return {"win_rate": won, "avg_turns": self.rounds, "slots_left": self.cleric.slots,
                "avg_deaths": sum(hero.dead for hero in self.party)}


class AdventuringDay(ServerTest):
    def solve(self, turns, metrics, **changes):
        rules = DAY["rules"] | {"order": "player_first", "max_turns": turns}
        scenario = DAY | {"rules": rules, "metrics": metrics} | changes
        return self.server.ask("evaluate", {"scenario": scenario, "method": "exact"})["metrics"]

    def test_death_saves_have_their_known_odds(self):
        fighter, rogue, cleric = (hero | {"policy": []} for hero in DAY["player"])
        metrics = self.solve(5, {"woke": "unit('fighter').hp", "stable": "unit('fighter').successes == 3"},
                             player=[fighter, rogue, cleric], waves=[DAY["waves"][1] | {"policy": []}],
                             scripts={"on_start": "unit('fighter').hp = 0"})
        # Three successes at 1/2 each, with up to two failures at 2/5 or one natural 1 at 1/20 among them.
        stable = (1 + 3 * 0.4 + 6 * 0.4 ** 2 + 3 * 0.05) / 8
        self.assertAlmostEqual(metrics["stable"], stable, places=9)
        self.assertAlmostEqual(metrics["woke"] + stable, 0.595125, places=9)
        self.assertAlmostEqual(metrics["avg_deaths"], 1 - 0.595125, places=9)

    def test_concentration_is_tested_by_each_blow(self):
        for damage, difficulty in (5, 10), (31, 15):
            holds = fmean((21 - (difficulty - 2 - d4)) / 20 for d4 in (1, 2, 3, 4))
            fighter, _, cleric = DAY["player"]
            party = [cleric | {"hp": 100, "policy": ["bless"], "slots": 1}, fighter | {"policy": []}]
            metrics = self.solve(3, {"blessed": "has(unit('fighter'), 'blessed')"}, player=party,
                                 waves=[DAY["waves"][1]], actions=DAY["actions"] | {"maul": {"damage": damage}})
            self.assertAlmostEqual(metrics["blessed"], holds ** 3, places=9)

    def test_the_day_goes_as_a_second_implementation_plays_it(self):
        dice = random.Random(1)
        days = [Day(dice).play() for _ in range(4000)]
        metrics = self.server.ask("evaluate", {"scenario": DAY, "trials": 40000})["metrics"]
        for name in days[0]:
            values = [float(day[name]) for day in days]
            self.assertAlmostEqual(metrics[name], fmean(values), delta=4 * stdev(values) / len(days) ** 0.5, msg=name)
        self.assertAlmostEqual(metrics["win_rate"], 0.87, delta=0.01)

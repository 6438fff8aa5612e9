// Battles that mix the rules. Each draws a few features, and takes only the productions that need no others. HP, turns
// and dice are small so that every path can be followed.
#include "base/memory.h"
#include "generate.h"
#include "grammar.h"

// clang-format off
#define BIT(n) (UINT64_C(1) << (n))
#define PARTY BIT(1)
#define COUNT BIT(2)
#define ROLLED BIT(3)   // stats that are formulas
#define TABLES BIT(4)
#define FORMULAS BIT(5)
#define COST BIT(6)
#define COOLDOWN BIT(7)
#define SELECT BIT(8)
#define REPEAT BIT(9)
#define AROUND BIT(10)  // before and after
#define HEAL BIT(11)
#define EFFECT BIT(12)
#define WHEN BIT(13)
#define WEIGHTS BIT(14)
#define MISTAKES BIT(15)
#define OPTIMAL BIT(16)
#define WAVES BIT(17)
#define METRICS BIT(18)
#define STRIKE BIT(19)
#define REVIVE BIT(20)
#define SUMMON BIT(21)
#define END BIT(22)
#define TEAM BIT(23)
#define FREE BIT(24)
#define RISKY BIT(25)   // may fail in play
#define CURE BIT(26)
#define TRIGGERS BIT(27) // a turn's start and end, and expiry
#define MODIFY BIT(28)
#define SKIP BIT(29)
#define STACKS BIT(30)  // and power and age
#define HELD BIT(31)
#define GUARD BIT(32)   // on_damage
#define COUNTER BIT(33) // on_attacked
#define ROUND BIT(34)   // the round clock
#define HOLD BIT(35)    // selectors that hold their targets
#define MOVES BIT(36)
#define OPTIONS BIT(37) // listed and rated
#define FORCE BIT(38)
#define INTERRUPT BIT(39)
#define TAGS BIT(40)    // and values
#define HITS BIT(41)    // and on_hit and relentless
#define DIVERT BIT(42)  // on_targeted and intercept
#define USE BIT(43)
#define UNITS BIT(44)   // as values, and groups of them
#define FIGHT BIT(45)
#define SCRIPTS BIT(46) // of the encounter
#define ENDS BIT(47)
#define REACT BIT(48)   // on_enter, on_gain, on_lose and signals
#define FALL BIT(49)    // on_down and on_kill
#define UNDYING BIT(50)
#define SOURCE BIT(51)  // and a status's turns
#define LEAVE BIT(52)
#define FORMS BIT(53)
enum { FEATURES = 53 };

// This follows from the others.
#define STATUS BIT(56)

// One of these is drawn.
#define GAUGES BIT(57)
#define IN_TURNS BIT(58)
#define SIMULTANEOUS BIT(59)
#define BY BIT(60)
#define CHOOSE BIT(61)
#define TIMELINE BIT(62)
#define SPEED BIT(63) // comes with CHOOSE or GAUGES

static const tb_production productions[] = {
    PLAIN(scenario, "{`player`: $players, $enemies `actions`: {$attack `first`: {$marks $workings}, "
                    "`second`: {$other_marks $workings}, $jab $echo $raise $call $flee $quick $haste $burst}, $statuses "
                    "$scripts `rules`: {$order $length $team $rest $moves $fight $ends $carry "
                    "`ignore`: [`atk`, `spd`, `acc`], `defaults`: {`atk`: 2, "
                    "`spd`: 3, `mp`: 2, `rage`: 0, $kind_stat $zeal $accuracy}}, $tables $formulas $metrics}"),
    SHUNS(length, "`max_turns`: 2, | `max_turns`: 3, | `max_turns`: 3, | `max_turns`: 4, | `max_turns`: 5,", 0, WAVES | GAUGES),
    NEEDS(length, "`max_turns`: 1, | `max_turns`: 2,", GAUGES),
    SHUNS(length, "`max_turns`: 2, | `max_turns`: 3,", WAVES, GAUGES),
    PLAIN(accuracy, "`variance`: 0, | `variance`: 0, `acc`: 0.75, | `acc`: 0.5, | `variance`: 0.5,"),
    NEEDS(kind_stat, "`type`: `fire`,", TABLES), NEEDS(zeal, "`zeal`: 3,", TIMELINE),
    NEEDS(team, "`team`: {`sp`: $small},", TEAM),
    NEEDS(tables, "`params`: {`k`: $small}, `tables`: {`steps`: [1, 3, 0, 2], `chart`: {`fire`: {`fire`: 1, `ice`: 2}, "
                  "`ice`: {`fire`: 0.5, `ice`: 1}}},", TABLES),
    NEEDS(formulas, "`formulas`: {`edge()`: `max(1, a.atk - b.rage)`, `hurt()`: `a.hp < a.max_hp`, "
                    "`wobble(x)`: `y = d2; x + y - 1`},", FORMULAS),
    NEEDS(metrics, "`metrics`: {`left`: `$figure`}, | `metrics`: {`left`: `$figure`, `more`: `$figure`},", METRICS),
    PLAIN(figure, "a.mp | a.rage + a.atk | a.hp / a.max_hp | 1 | $own_test"), NEEDS(figure, "team.sp", TEAM),
    PLAIN(small, "1 | 2 | 3"), PLAIN(odds, "0.25 | 0.5 | 0.7"),

    NEEDS(order, " | `order`: `enemy_first`, | `order`: `coin`,", IN_TURNS),
    NEEDS(order, "`order`: `simultaneous`,", SIMULTANEOUS),
    NEEDS(order, "`order`: {`by`: `$pace`, $reroll},", BY),
    SHUNS(order, "`order`: {`by`: `$pace`, `choose_first`: true, $reroll},", CHOOSE, SPEED),
    NEEDS(order, "`order`: {`by`: `$planned_pace`, `choose_first`: true, `reroll`: true},", CHOOSE | SPEED),
    NEEDS(order, "`order`: {`delay`: `$delay`, `turn_length`: 4}, | `order`: {`delay`: `$delay`, `turn_length`: 5}, | "
                 "`order`: {`delay`: `250 / a.spd`}, | `order`: {`delay`: `a.spd / 10`, `turn_length`: 0.3},",
          TIMELINE),
    PLAIN(pace, "a.spd | a.spd | a.hp | a.spd + a.rage | -a.hp | a.spd + d2"), PLAIN(reroll, " | `reroll`: true,"),
    PLAIN(delay, "a.spd | a.spd | 10 / a.spd | 2 + a.hp | a.spd * 3 | a.spd + d2 | max(2, 5 - a.rage)"),
    NEEDS(delay, "a.spd | 2 * a.mp", RISKY),

    // Units.
    SHUNS(players, "{$hero} | [{`name`: `hero`, $hero}]", 0, PARTY),
    NEEDS(players, "[{`name`: `hero`, $hero $copies}, $maybe_imp {`name`: `mate`, $mate}] | "
                   "[$maybe_imp {`name`: `mate`, $mate}, {`name`: `hero`, $hero}] | "
                   "[{`name`: `hero`, $hero}, {`name`: `mate`, $mate $copies}, $maybe_imp] | "
                   "[{`name`: `hero`, $hero $copies}, $maybe_imp]", PARTY),
    SHUNS(enemies, "`enemy`: $foes,", 0, WAVES),
    NEEDS(enemies, "`waves`: [$weak_foes, [{`name`: `ogre`, $weakling}, $maybe_imp]], | "
                   "`waves`: [$weak_foes, [{`name`: `ogre`, $weakling $copies}, $wolf], "
                   "[{`name`: `lich`, $weakling}, $wolf]],", WAVES),
    SHUNS(foes, "{$unit} | [{`name`: `orc`, $unit}]", 0, PARTY),
    NEEDS(foes, "[{`name`: `orc`, $unit $copies}, $imp] | [$imp {`name`: `orc`, $unit}, {`name`: `bat`, $weakling}] | "
                "[{`name`: `bat`, $weakling $any_copies}, $imp {`name`: `orc`, $unit}]", PARTY),
    PLAIN(weak_foes, "[{`name`: `rat`, $weakling $copies}, $imp]"),
    PLAIN(imp, "$reserve $wolf"), NEEDS(reserve, "{`name`: `imp`, `reserve`: true, $weakling $copies},", SUMMON),
    PLAIN(maybe_imp, "$wolf | $imp"),
    NEEDS(copies, "`count`: 2, | `count`: 2, | ", COUNT), NEEDS(any_copies, "`count`: 0, | `count`: 2,", COUNT),
    PLAIN(hero, "`hp`: $hp, $traits `policy`: $hero_policy,"), PLAIN(mate, "$unit | $weakling | $hero"),
    PLAIN(unit, "`hp`: $hp, $traits `policy`: $policy,"),
    PLAIN(weakling, "`hp`: $little_hp, $traits `policy`: $policy,"),
    PLAIN(traits, "$atk $spd $max_hp $type $own_target $mistakes $held"),
    PLAIN(hp, "3 | 4 | 5 | 6"), NEEDS(hp, "`=2 + d2` | `=1 + a.atk` | `=a.spd + 0.5` | 4", ROLLED),
    PLAIN(little_hp, "1 | 2 | 2 | 3"), NEEDS(little_hp, "`=d2` | `=a.atk` | 2", ROLLED),
    PLAIN(atk, " | `atk`: 1, | `Atk`: 3,"), NEEDS(atk, " | `atk`: `=d2`, | `atk`: `=a.spd - 1`,", ROLLED),
    PLAIN(spd, " | `spd`: 2, | `spd`: 4, | `spd`: 5,"), NEEDS(max_hp, " | `max_hp`: 7,", HEAL),
    NEEDS(type, " | `type`: `ice`,", TABLES),
    NEEDS(own_target, " | `target`: $one_foe,", SELECT),
    NEEDS(mistakes, " | `mistakes`: $odds, | `mistakes`: 1, | `mistakes`: `a.hp < 3 ? 0.5 : 0`,", MISTAKES),
    NEEDS(held, " | `statuses`: [`$status`], | `statuses`: [`$status`], | `statuses`: [`ward`, `blight`],", HELD),
    NEEDS(rest, " | `between_waves`: `a.hp += 2`, | `between_waves`: `$respite`, | "
                "`between_waves`: `$respite; $respite`,",
          WAVES),
    PLAIN(respite, "a.hp = a.max_hp | a.mp += 1 | a.atk += 1 | a.hp += d2 | a.hp -= 1 | a.max_hp += allies"),
    NEEDS(respite, "apply(a, '$status', 2)", STATUS), NEEDS(respite, "team.sp += 1", TEAM),

    // Policies.
    SHUNS(hero_policy, "$policy", 0, OPTIMAL),
    NEEDS(hero_policy, "{`optimal`: [`attack`, $special `first`, `second`]} | "
                       "{`optimal`: [$special `first`, `attack`]} | "
                       "{`optimal`: [`second`, `first`, $special]}", OPTIMAL),
    PLAIN(policy, "[$special $rule, `attack`] | [$special $rule, $rule, `attack`] | [$special $rule, $rule] | "
                  "[$special {`when`: `turn % 2`, `use`: $skill}, `attack`]"),
    PLAIN(special, "$may_be_quick $may_raise $may_call $may_haste $may_flee"),
    NEEDS(may_be_quick, " | `quick`, | `quick`,", FREE), NEEDS(may_raise, " | `raise`, | `raise`,", REVIVE),
    NEEDS(may_call, " | `call`,", SUMMON), NEEDS(may_haste, " |  | `haste`,", TIMELINE),
    NEEDS(may_flee, " |  | `flee`,", END),
    PLAIN(skill, "`first` | `second`"), PLAIN(rule, "$skill | {`use`: $skill}"),
    NEEDS(rule, "{`when`: `$test`, `use`: $skill} | {`when`: `$test && chance($odds)`, `use`: $skill}", WHEN),
    NEEDS(rule, "{`use`: {`attack`: $weight, $skill: $weight}} | {`use`: {`second`: $weight, `first`: $weight}} | "
                "{`when`: `$test`, `use`: {`first`: 1, `second`: $weight, `attack`: $weight}}", WEIGHTS),
    PLAIN(weight, "1 | 2 | 0.5 | 0 | `a.hp` | `b.hp` | `$own_test`"), NEEDS(weight, "1 | 1 | `b.hp - 2`", RISKY),

    // Selectors.
    PLAIN(one_foe, "`first_foe` | `random_foe` | `weakest_foe` | {`side`: `foes`, $where $ranking}"),
    PLAIN(one_ally, "`self` | `random_ally` | `weakest_ally` | {`side`: `allies`, $where $ranking}"),
    PLAIN(where, " | `where`: `$filter`,"),
    PLAIN(filter, "b.hp > 1 | b.hp < b.max_hp | b.hp <= a.hp | a != b | b.spd > 2 | b.name != 'orc'"),
    NEEDS(filter, "has(b, '$status') | !has(b, '$status')", STATUS),
    PLAIN(ranking, " | `lowest`: `b.hp`, | `highest`: `b.hp`, | `highest`: `b.atk`, | `lowest`: `b.spd - b.rage`, | "
                   "`weight`: `b.hp`, | `weight`: `b.spd - 2`,"),
    NEEDS(at_foes, " | `target`: $one_foe, | `target`: `all_foes`, | `target`: {`side`: `foes`, $where `all`: true},",
          SELECT),
    NEEDS(at_allies, " | `target`: $one_ally, | `target`: `all_allies`, | "
                     "`target`: {`side`: `allies`, $where `all`: true},", SELECT),
    PLAIN(at_anyone, "$at_foes | $at_foes | $at_allies | `target`: `self`,"),

    // Actions.
    PLAIN(attack, " | `attack`: {`damage`: `$amount`}, | `attack`: {$hit `damage`: `$amount`, $rider $around},"),
    PLAIN(workings, "$payload $cost $cooldown $when $priority $speed $free"),
    PLAIN(payload, "$blow"), NEEDS(payload, "$blow", SELECT), NEEDS(payload, "$blow", REPEAT),
    NEEDS(payload, "$at_allies `heal`: `$amount`, $cure $repeat $around | "
                   "`target`: $one_foe, $hit `damage`: `$amount`, `heal`: $small, $rider $effect $repeat $around", HEAL),
    NEEDS(payload, "$at_anyone $hit `apply`: $applications, $cure $repeat $around | $blow", STATUS),
    NEEDS(payload, "$at_anyone $hit `effect`: `$script`, $repeat $around | $blow", EFFECT),
    NEEDS(payload, "$at_foes `before`: `x = $amount; $deed`, `damage`: `x += 1; x - nth % 2`, $repeat "
                   "`after`: `a.rage += x; $deed`, | $blow", AROUND),
    PLAIN(blow, "$at_foes $hit $hits `damage`: `$amount`, $rider $effect $repeat $around | "
                "$at_foes `hit`: `r = d3; r > 1`, $hits `damage`: `r - 1`, $rider $effect $repeat $around"),
    PLAIN(hit, " |  | `hit`: `chance($odds)`, | `hit`: `$test || chance(0.5)`,"),
    NEEDS(rider, "$cure | `apply`: $applications, | `apply`: $applications, $cure", STATUS),
    PLAIN(applications, "$application | $application | [$application, $application]"),
    PLAIN(application, "{`status`: `$status`, $likelihood $turns $power}"),
    PLAIN(likelihood, " |  | `chance`: $odds, | `chance`: `a.hp / 4`,"),
    PLAIN(turns, " | `turns`: 1, | `turns`: 1, | `turns`: 2, | `turns`: 2, | `turns`: `d2`, | `turns`: `a.mp - 0.6`,"),
    NEEDS(power, " | `power`: $small, | `power`: `a.atk`, | `power`: `b.hp / 2`,", STACKS),
    NEEDS(cure, " | `cure`: [`$status`], | `cure`: [`blight`, `ward`],", CURE),
    NEEDS(effect, " | `effect`: `$script`, | `effect`: `a.hp += floor(dealt / 2)`, | "
                  "`effect`: `a.rage += dealt; $script`,", EFFECT),
    NEEDS(repeat, " | `repeat`: 2, | `repeat`: `d2`, | `repeat`: `a.mp`, | `repeat`: `foes`,", REPEAT),
    NEEDS(around, " | `before`: `$script`, | `after`: `$script`, | `before`: `$deed`, `after`: `$script`,", AROUND),
    NEEDS(cost, " | `cost`: {`mp`: 1}, | `cost`: {`mp`: 2}, | `cost`: {`hp`: $small}, | `cost`: {`mp`: `turn / 2`}, | "
                "`cost`: {`atk`: 1, `mp`: 1},", COST),
    NEEDS(cost, " | `cost`: {`team.sp`: 1}, | `cost`: {`team.sp`: 2, `mp`: 1},", TEAM),
    NEEDS(cooldown, " | `cooldown`: 1, | `cooldown`: 1, | `cooldown`: 2,", COOLDOWN),
    NEEDS(when, " |  | `when`: `$test`, | `when`: `$own_test`,", WHEN),
    NEEDS(priority, " | `priority`: 1, | `priority`: -1,", CHOOSE), NEEDS(free, " |  |  | `free`: true,", FREE),

    // Actions that one feature brings. A jab strikes with no script that could strike again.
    NEEDS(jab, "`jab`: {$hit `damage`: `$amount`, $rider}, | `jab`: {`damage`: 1, `effect`: `$deed`},", STRIKE),
    NEEDS(raise, "`raise`: {`target`: {`side`: `allies`, `down`: true, $fallen}, `effect`: `$revival`, $cost $cooldown "
                 "$priority $free},", REVIVE),
    PLAIN(fallen, " | `all`: true, | `highest`: `b.spd`, | `weight`: 1,"),
    PLAIN(revival, "revive(b, $small) | revive(b, b.max_hp / 2) | revive(b, d2 - 0.6) | revive(b, 9); $deed | "
                   "$deed; revive(b, 1)"),
    NEEDS(call, "`call`: {`target`: `self`, `cost`: {`mp`: $small}, `effect`: `summon('imp')`, $hit $priority $free},",
          SUMMON),
    NEEDS(flee, "`flee`: {`when`: `a.hp < 3`, $hit `effect`: `end('$ending')`, $priority}, | "
                "`flee`: {`when`: `turn > 1`, `damage`: 2, `effect`: `if ($test) { end('$ending') } $deed`},", END),
    NEEDS(quick, "`quick`: {`free`: true, $payload $cost $cooldown $when $priority},", FREE),
    NEEDS(haste, "`haste`: {$at_anyone `cooldown`: 1, `effect`: `$hastening`, $free},", TIMELINE),
    PLAIN(ending, "win | loss | draw | fled"),
    // Zeal runs out, or two units could hasten each other for ever.
    PLAIN(hastening, "if (a.zeal > 0) { a.zeal -= 1; advance(b, $lead) } | "
                     "if (a.zeal > 0) { a.zeal -= 1; advance(a, $lead) }"),
    PLAIN(lead, "1 | 2 | 0.1 | 40 | 1000"),

    // Statuses.
    NEEDS(statuses, "`statuses`: {`ward`: $condition, `blight`: $condition},", STATUS), PLAIN(status, "blight | ward"),
    PLAIN(condition, "{$modify $skip $stacks $rank $on_start $on_end $on_expire $on_damage $on_attacked "
                     "$clock $on_round $force $on_targeted $intercept "
                     "$on_enter $on_gain $on_lose $on_signal $on_down $on_kill $undying}"),
    PLAIN(rank, " |  | `priority`: 1, | `priority`: -1,"),
    NEEDS(stacks, " | `max_stacks`: 2, | `max_stacks`: 3,", STACKS),
    NEEDS(modify, "`modify`: {`atk`: `a.atk * 1.5`}, | `modify`: {`atk`: `a.atk + $strength`}, | "
                  "`modify`: {`spd`: `a.spd + 2`, `atk`: `a.spd - 1`}, | "
                  "`modify`: {`acc`: 0.5, `rage`: `a.rage + 1`}, | "
                  "`modify`: {`mp`: `a.mp + 1`, `atk`: `a.hp`}, | `modify`: {`atk`: `a.atk + a.spd`},", MODIFY),
    NEEDS(skip, " | `skip`: true, | `skip`: `$own_test`, | `skip`: `chance(0.5)`,", SKIP),
    NEEDS(on_start, " | `on_turn_start`: `$symptoms`,", TRIGGERS),
    NEEDS(on_end, " | `on_turn_end`: `$symptoms`,", TRIGGERS),
    NEEDS(on_expire, " | `on_expire`: `$symptoms`,", TRIGGERS),
    NEEDS(on_damage, "`on_damage`: `$guard`, | `on_damage`: `$guard; $deed`,", GUARD),
    NEEDS(on_attacked, "`on_attacked`: `$script`, | `on_attacked`: `b.hp -= $strength`,", COUNTER),
    NEEDS(clock, " | `clock`: `round`, | `clock`: `round`,", ROUND),
    NEEDS(on_round, " | `on_round_end`: `$symptoms`,", ROUND),
    PLAIN(strength, "1 | 2"), NEEDS(strength, "status.power | status.stacks | status.age", STACKS),
    PLAIN(symptoms, "a.hp -= $strength | $symptom | $symptom; $symptom | "
                    "if ($own_test) { $symptom } else { $symptom }"),
    PLAIN(symptom, "$own_deed"), NEEDS(symptom, "status.power += 1 | a.hp -= $strength | a.rage += $strength", STACKS),
    PLAIN(guard, "amount /= 2 | amount -= $strength | amount += 1 | if (chance(0.5)) { amount = 0 } | b.hp -= amount | "
                 "amount = min(amount, a.hp - 1)"),
    NEEDS(guard, "x = min(amount, status.power); status.power -= x; amount -= x", STACKS),

    // Scripts and formulas. Those called `own` have no b. A strike comes last, since it may end the fight.
    PLAIN(script, "$deed | $deed; $deed | if ($test) { $deed } else { $deed } | if (chance($odds)) { $deed }"),
    NEEDS(script, "$follow_up | $deed; $follow_up | if ($test) { $follow_up }", STRIKE),
    PLAIN(follow_up, "strike(a, b, 'jab') | strike(a, b, 'jab') | strike(b, a, 'jab') | "
                     "repeat (2) { strike(a, b, 'jab') }"),
    PLAIN(deed, "$own_deed"),
    PLAIN(deed, "b.hp -= 1 | b.hp += 1 | b.hp = b.hp / 2 | b.rage += 1 | b.mp = max(0, b.mp - 1) | b.hp -= $amount"),
    NEEDS(deed, "b.atk = a.atk | a.atk = min(4, a.atk + b.atk) | b.hp -= 1", MODIFY),
    NEEDS(deed, "apply(b, '$status', $small) | apply(b, '$status', 1) | $own_deed", STATUS),
    NEEDS(deed, "cure(b, '$status')", CURE), NEEDS(deed, "b.hp -= 1; revive(b, 1) | a.hp -= 2; revive(a, 2) | b.hp -= 1", REVIVE),
    NEEDS(deed, "$hastening | b.hp -= 1", TIMELINE),
    PLAIN(own_deed, "a.hp -= 1 | a.hp += 1 | a.hp -= d2 | a.rage += 1 | a.atk += 1 | a.mp += 1 | a.spd += 1"),
    PLAIN(own_deed, "a.hp -= 1 | a.rage += a.atk | a.hp *= 0.5 | a.max_hp += 1 | a.max_hp = max(1, a.max_hp - 2)"),
    NEEDS(own_deed, "apply(a, '$status', $small) | a.hp -= 1", STATUS), NEEDS(own_deed, "cure(a, '$status')", CURE),
    NEEDS(own_deed, "team.sp += 1 | team.sp = max(0, team.sp - 1)", TEAM), NEEDS(own_deed, "summon('imp')", SUMMON),
    NEEDS(own_deed, "if ($own_test) { end('$ending') }", END), NEEDS(own_deed, "a.rage += 2 / a.mp", RISKY),
    PLAIN(amount, "1 | 2 | d2 | d3 | a.atk | a.atk | a.atk + d2 - 1 | 1 + a.rage | a.atk / 2"),
    PLAIN(amount, "a.atk | d2 | allies | foes | turn | b.hp / 2 | ($test ? 2 : 1) | a.atk - b.rage"),
    NEEDS(amount, "tables.chart[a.type][b.type] * a.atk | tables.steps[turn % 4] | params.k", TABLES),
    NEEDS(amount, "edge() | wobble(a.atk) | wobble(edge())", FORMULAS), NEEDS(amount, "1 + team.sp | d2", TEAM),
    NEEDS(amount, "2 / (b.hp - 1) | d2 | a.atk", RISKY),
    // The branch not taken would be no number, or outside its range, and must leave no trace.
    PLAIN(amount, "$guarded | $guarded + d2 - 1 | a.atk - b.atk + d2 | a.atk | d2 | 1"),
    PLAIN(guarded, "(a.rage == 0 ? 1 : turn % a.rage) | (a.mp == 0 ? 2 : floor(2 / a.mp)) | "
                   "(b.hp < 3 ? 1 : floor(sqrt(b.hp - 3))) | (a.hp == 2 || floor(1 / abs(a.hp - 2))) | "
                   "(b.hp != 3 && floor(1 / abs(b.hp - 3)))"),
    PLAIN(test, "$own_test"), PLAIN(test, "b.hp > 2 | b.hp <= a.hp | b.hp < b.max_hp | a.spd >= b.spd"),
    NEEDS(test, "has(b, '$status') | !has(b, '$status')", STATUS), NEEDS(test, "a.type == b.type", TABLES),
    PLAIN(own_test, "a.hp <= 2 | a.hp > 2 | turn == 1 | turn > 1 | a.rage < 1 | a.mp > 1 | allies >= foes | foes > 1"),
    NEEDS(own_test, "has(a, '$status') | !has(a, '$status')", STATUS), NEEDS(own_test, "team.sp > 1", TEAM),
    NEEDS(own_test, "hurt()", FORMULAS),

    // Held targets, rated options and several moves.
    NEEDS(at_foes, "`target`: $holding, | `target`: $holding, `needs_target`: false,", HOLD),
    NEEDS(at_allies, "`target`: {`side`: `allies`, $where $ranking $held_count $fallen_too},", HOLD),
    PLAIN(holding, "{$any_side $where $ranking $held_count $fallen_too} | {$any_side $where $ranking $fixed} | "
                   "{$any_side $ranking $held_count $fixed} | {`side`: `everyone`, $where `all`: true, $fallen_too} | "
                   "{`side`: `everyone`, $where $ranking} | {$where `all`: true, `down`: `either`}"),
    PLAIN(any_side, " |  | `side`: `everyone`,"), PLAIN(fallen_too, " |  | `down`: `either`,"),
    PLAIN(held_count, "`count`: 1, | `count`: 2, | `count`: 2, `replace`: true, | `count`: 3,"),
    PLAIN(fixed, "`fixed`: true, | `fixed`: true, | `fixed`: `a.hp > 2`,"),
    NEEDS(rule, "{`use`: [$option, $option]} | {`use`: [$option, `attack`, $option], `within`: $small} | "
                "{`use`: [$option, $option], `within`: 0}", OPTIONS),
    PLAIN(option, "$skill | {`action`: $skill, `weight`: $rating} | {`action`: $skill, `when`: `$test`} | "
                  "{`action`: $skill, `weight`: $rating, `when`: `$own_test`}"),
    PLAIN(rating, "1 | 2 | 3 | 5 | `a.hp` | `b.hp`"),
    NEEDS(moves, "`moves`: 2, | `moves`: `d2`, | `moves`: `min(3, a.spd - 2)`, | `moves`: `1 + (a.hp < 3)`, | "
                 "`moves`: `a.hp > 1`,", MOVES),
    PLAIN(planned_pace, "a.spd + speed | speed | speed - moves | moves > 0 ? a.spd + speed : 9"),
    NEEDS(speed, " | `speed`: 2, | `speed`: -1, | `speed`: `d2`, | `speed`: `a.hp - 3`,", SPEED),
    NEEDS(force, " | `force`: `attack`, | `force`: $skill, | `force`: $skill,", FORCE),
    NEEDS(deed, "interrupt(b) | interrupt(b) | interrupt(a)", INTERRUPT),
    SHUNS(deed, "rechoose(b) | b.rage += 1; rechoose(b) | if (a.mp > 0) { a.mp -= 1; rechoose(a) }",
          INTERRUPT | CHOOSE, OPTIMAL),
    NEEDS(symptom, "interrupt(a) | $own_deed", INTERRUPT),

    // What goes on around a strike. An echo, like a jab, sets off no script that could use it again.
    NEEDS(marks, "`tags`: [`magic`, `quick`], `values`: {`power`: $small, `r`: 1, `element`: `fire`},", TAGS),
    NEEDS(other_marks, " | `tags`: `quick`, | `values`: {`power`: 2, `element`: `ice`},", TAGS),
    PLAIN(struck_test, "$test"),
    NEEDS(struck_test, "tagged('magic') | tagged('quick') | action.power > 1 | action.element == 'fire'", TAGS),
    NEEDS(when, "`when`: `$struck_test`,", TAGS),
    NEEDS(guard, "amount += action.power | amount = action.r | if (tagged('magic')) { amount = action.nth }", TAGS),
    NEEDS(on_attacked, "`on_attacked`: `b.hp -= action.hit ? action.dealt : action.r`, | "
                       "`on_attacked`: `if (tagged('quick')) { $deed }`,", TAGS | COUNTER),
    NEEDS(hits, "$hit_count $on_hit $relentless", HITS),
    PLAIN(hit_count, " | `hits`: 2, | `hits`: `d2`, | `hits`: `min(2, b.hp - 1)`,"),
    PLAIN(on_hit, " | `on_hit`: `$deed`, | `on_hit`: `a.rage += nth`,"), PLAIN(relentless, " | `relentless`: true,"),
    NEEDS(on_targeted, " | `on_targeted`: `$diversion`, | `on_targeted`: `if ($chancy) { $diversion }`,", DIVERT),
    NEEDS(intercept, " | `intercept`: `if (target != a && $chancy) { $diversion }`, | "
                     "`intercept`: `if (target.hp < a.hp) { redirect(a) }`,", DIVERT),
    PLAIN(chancy, "$struck_test | chance($odds) | action.nth == 1"),
    PLAIN(diversion, "cancel() | redirect(b) | redirect(a) | $deed | cancel(); $deed | $deed; redirect(b); cancel()"),
    NEEDS(diversion, "cancel(); strike(a, b, 'jab')", STRIKE), NEEDS(diversion, "redirect($someone)", UNITS),
    NEEDS(echo, "`echo`: {$at_foes $hit $hits `damage`: `$amount`, $rider $repeat $cost $cooldown $when}, | "
                "`echo`: {$at_allies `before`: `$own_deed`, `heal`: 1, `after`: `$own_deed`, $cost $cooldown},", USE),
    NEEDS(effect, "`effect`: `use(a, 'echo')`, | `effect`: `use(a, 'echo', b)`, | `effect`: `use(b, 'echo', a)`,", USE),
    NEEDS(symptoms, "use(a, 'echo') | $symptom; use(a, 'echo', first(foes, it.hp > 1))", USE),
    NEEDS(rule, "$skill | `echo`", USE),

    // Units as values. What is called `far` speaks of neither a nor b.
    PLAIN(far_side, "player | enemy | everyone | present(everyone) | fallen(everyone) | present(enemy)"),
    PLAIN(side, "$far_side | allies | foes | foes | fallen(allies)"),
    PLAIN(its_test, "it.hp > 1 | it.hp < it.max_hp | it.spd > 2 | standing(it) | it.atk > 1"),
    NEEDS(its_test, "has(it, '$status')", STATUS),
    PLAIN(far_one, "first($far_side) | first($far_side, $its_test) | pick($far_side) | pick($far_side, it.hp)"),
    NEEDS(far_one, "unit('hero 1') | unit('hero 2') | $named_foe | $named_foe", PARTY),
    SHUNS(named_foe, "unit('orc 1') | unit('orc 2')", 0, WAVES), NEEDS(named_foe, "unit('rat 1') | unit('ogre 1')", WAVES),
    NEEDS(far_one, "fight.marked", FIGHT),
    PLAIN(someone, "$far_one | first($side, $its_test) | pick($side) | (a.hp > 2 ? a : $far_one) | "
                   "first(allies, it != a)"),
    PLAIN(befalls, "u.hp -= 1 | u.hp -= 2 | u.hp += 1 | u.rage += 1 | u.atk = u.atk + 1 | u.hp = min(u.hp, 1) | "
                   "if (chance(0.5)) { u.hp -= 1 }"),
    NEEDS(befalls, "apply(u, '$status', $small) | cure(u, '$status')", STATUS),
    NEEDS(befalls, "revive(u, 1)", REVIVE), NEEDS(befalls, "interrupt(u)", INTERRUPT),
    NEEDS(befalls, "fight.marked = u | fight.tally += u.hp", FIGHT),
    NEEDS(own_deed, "u = $someone; $befalls | each ($side) { u = it; $befalls } | each(foes, it.hp -= 1) | "
                    "repeat (3) while (sum(foes, it.hp) > 3) { first(foes, it.hp > 0).hp -= 1 }", UNITS),
    NEEDS(amount, "count($side, $its_test) | sum($side, it.hp) / 3 | lowest($side, it.hp) | highest($side, it.atk) | "
                  "1 + fallen(everyone) | count(foes, count(allies, it.hp > 1) > it.rage)", UNITS),
    NEEDS(own_test, "count($side, $its_test) > 1 | first($side, $its_test) == a | fallen(everyone)", UNITS),
    NEEDS(figure, "sum(present(everyone), it.hp) | lowest(enemy, it.hp) | count(foes, $its_test)", UNITS),

    // The fight's own values and scripts.
    NEEDS(fight, "`fight`: {`tally`: $small, `marked`: `nobody`},", FIGHT),
    NEEDS(own_deed, "fight.tally += 1 | fight.marked = a | fight.marked.hp -= 1", FIGHT),
    NEEDS(own_test, "fight.tally > 2 | fight.marked == a | standing(fight.marked)", FIGHT),
    NEEDS(amount, "min(3, fight.tally) | 1 + fight.marked.rage", FIGHT),
    NEEDS(figure, "fight.tally | fight.marked.hp", FIGHT),
    NEEDS(scripts, "`scripts`: {`$early`: $events, `$late`: $events}, | `scripts`: {`$early`: $events}, | "
                   "`scripts`: {`$late`: $events},", SCRIPTS),
    NEEDS(scripts, "`scripts`: {`after_action`: [`$event`, `if (moves_left == 1) { $event }`]}, | "
                   "`scripts`: {`after_action`: `first(enemy).hp -= moves_left`},", SCRIPTS | MOVES),
    PLAIN(early, "on_start | on_round_start | before_turns"), PLAIN(late, "after_action | after_turns | on_round_end"),
    PLAIN(events, "`$event` | `if ($far_test) { $event }` | [`$event`, `if ($far_test) { $event }`]"),
    PLAIN(event, "u = $far_one; $befalls | each ($far_side) { u = it; $befalls } | "
                 "each(everyone, it.hp -= 1); settle(); each(player, it.rage += enemy)"),
    NEEDS(event, "summon('imp')", SUMMON), NEEDS(event, "if ($far_test) { end('$ending') }", END),
    NEEDS(event, "use($far_one, 'echo') | use($far_one, 'echo', $far_one)", USE),
    NEEDS(event, "strike($far_one, $far_one, 'jab')", STRIKE),
    NEEDS(event, "each(enemy, it.hp -= 2); settle(); revive(first(fallen(enemy)), 1)", REVIVE),
    PLAIN(far_test, "turn == 1 | turn > 1 | player > enemy | lowest(enemy, it.hp) < 3 | chance(0.5)"),
    NEEDS(far_test, "fight.tally > 1", FIGHT),
    NEEDS(ends, "`ends`: `between_actions`, | `ends`: `between_actions`, `both_down`: `loss`, | `both_down`: `win`,",
          ENDS),
    NEEDS(own_test, "acting == a | acting.hp > 2", UNITS), NEEDS(far_one, "acting", SCRIPTS),

    // Triggers that a change sets off. What is called `calm` sets off none, so that none leads back to itself.
    PLAIN(calm, "a.hp -= 1 | a.hp += 1 | a.rage += $strength | a.atk += 1 | a.hp -= d2 | a.max_hp += 1 | "
                "each(foes, it.hp -= 1) | first(allies, it != a).hp -= 1 | a.rage += wave"),
    NEEDS(calm, "status.source.hp -= 1 | a.rage += status.turns | status.turns += 1", SOURCE),
    NEEDS(calm, "if ($own_test) { end('$ending') } | a.hp -= 1", END), NEEDS(calm, "leave(a) | a.hp -= 1", LEAVE),
    NEEDS(calm, "fight.tally += 1", FIGHT), SHUNS(calm, "transform(a, 'wolf')", FORMS, OPTIMAL),
    NEEDS(on_enter, " | `on_enter`: `$calm`, | `on_enter`: `apply(a, '$status', $small)`, | "
                    "`on_enter`: `each(foes, apply(it, '$status', 1))`,", REACT),
    NEEDS(on_gain, " | `on_gain`: `$calm`, | `on_gain`: `$calm; cure(a, '$status')`,", REACT),
    NEEDS(on_lose, " | `on_lose`: `$calm`, | `on_lose`: `if ($own_test) { $calm }`,", REACT),
    NEEDS(on_signal, "`on`: {`ping`: `$calm`}, | `on`: {`pong`: `$calm`, `ping`: `cure(a, '$status')`},", REACT),
    NEEDS(deed, "signal(b, 'ping') | signal(a, 'ping') | apply(b, '$status', 1)", REACT),
    NEEDS(on_down, " | `on_down`: `$parting`, | `on_down`: `$parting; $parting`,", FALL),
    PLAIN(parting, "$calm | b.hp -= d2 | strike(a, b, 'burst') | if (a.mp > 0) { a.mp -= 1; revive(a, $small) } | "
                   "apply(b, '$status', $small) | b.rage += 1"),
    NEEDS(parting, "summon('imp')", SUMMON),
    NEEDS(on_kill, " | `on_kill`: `$calm`, | `on_kill`: `a.rage += b.max_hp`, | `on_kill`: `apply(a, '$status', 1)`,",
          FALL),
    NEEDS(burst, "`burst`: {$hit `damage`: `$amount`},", FALL),
    NEEDS(undying, " | `undying`: true,", UNDYING),
    NEEDS(respite, "each(fallen(allies), revive(it, 1)) | a.rage += wave", REVIVE),

    // A status's turns and source, leaving, and forms.
    NEEDS(clock, " | `clock`: `script`,", SOURCE), NEEDS(strength, "status.turns | status.source.atk", SOURCE),
    NEEDS(symptom, "status.turns -= 1 | status.turns = 2 | status.source.hp += 1 | status.source.hp -= 1", SOURCE),
    NEEDS(amount, "1 + turns_of(b, '$status') | 1 + stacks_of(a, '$status') | 1 + power_of(b, '$status') | "
                  "1 + source_of(b, '$status').atk", SOURCE),
    NEEDS(test, "source_of(a, '$status') == b | turns_of(b, '$status') > 1", SOURCE),
    NEEDS(deed, "leave(b) | if (allies > 1) { leave(a) } | leave(b); summon(b) | summon($far_one) | "
                "summon(unit('hero 1'))", LEAVE),
    NEEDS(own_deed, "leave(a); summon('imp')", LEAVE | SUMMON), NEEDS(befalls, "leave(u) | summon(u)", LEAVE),
    SHUNS(wolf, "{`name`: `wolf`, `count`: 0, `hp`: $form_hp, $spd $max_hp $type $own_target $mistakes $held "
                "`policy`: $policy},", FORMS, OPTIMAL),
    PLAIN(form_hp, "2 | 4 | `=a.spd`"),
    SHUNS(deed, "transform(b, 'wolf') | transform(a, 'wolf')", FORMS, OPTIMAL),
    SHUNS(symptom, "transform(a, 'wolf') | $own_deed", FORMS, OPTIMAL),
    SHUNS(carry, " | `carry`: [`hp`], | `carry`: [`hp`, `mp`], | `carry`: [`max_hp`, `rage`],", FORMS, OPTIMAL),

    // Gauges. No round would end if they kept the queue full, or if a side that sets the pace alone were held up.
    NEEDS(order, "`order`: {`gauge`: `$rate`, $head_start $windup $paused $wait $pace_setter},", GAUGES),
    PLAIN(rate, "a.spd / 128 | a.spd / 100 | 0.04 | (1 + a.hp) / 128"),
    PLAIN(head_start, " | `start`: `a.spd / 8`, | `start`: `d2 / 2`, | `start`: -0.5,"),
    SHUNS(windup, " | `windup`: 0.5, | `windup`: `a.hp / 4`,", 0, SPEED),
    NEEDS(windup, "`windup`: `speed / 4`, | `windup`: `(2 + speed) / a.spd`,", SPEED),
    PLAIN(paused, " |  | `paused`: `a.hp == 2`,"), NEEDS(paused, " | `paused`: `has(a, '$status')`,", STATUS),
    PLAIN(wait, " | `wait`: true, | `wait`: `a.hp > 2`,"),
    SHUNS(pace_setter, " | `pace`: `player`, | `pace`: `enemy`,", 0, INTERRUPT | LEAVE),
    NEEDS(zeal, "`zeal`: 3,", GAUGES),
    NEEDS(deed, "if (a.zeal > 0) { a.zeal -= 1; advance(b, $push) } | b.hp -= 1", GAUGES), PLAIN(push, "0.5 | -0.5 | 2"),
    NEEDS(own_test, "rounds_of(a) == 1 | gauge(first(foes)) > 0.5", GAUGES),
};
// clang-format on

// A feature brings those without which it would have nothing to show.
static uint64_t with_consequences(uint64_t features)
{
    static const struct {
        uint64_t any_of, brings;
    } consequences[] = {
        {TAGS, GUARD},
        {DIVERT | REACT | FALL, HELD},
        {FALL | UNDYING | SOURCE, TRIGGERS},
        {CURE | TRIGGERS | MODIFY | SKIP | STACKS | HELD | GUARD | COUNTER | ROUND | FORCE | DIVERT, STATUS},
        {CURE | STACKS | HELD, TRIGGERS},
        {COUNT | SELECT | REVIVE | SUMMON | HOLD | UNITS | LEAVE | FORMS, PARTY},
        {STRIKE | INTERRUPT | UNITS | FIGHT | LEAVE | FORMS, EFFECT},
    };
    for (int i = 0; i < TB_COUNT(consequences); i++)
        features |= features & consequences[i].any_of ? consequences[i].brings : 0;
    return features;
}

static uint64_t draw_features(tb_grower *grower)
{
    static const uint64_t orders[] = {IN_TURNS, IN_TURNS,       IN_TURNS, SIMULTANEOUS, BY,
                                      CHOOSE,   CHOOSE | SPEED, TIMELINE, GAUGES,       GAUGES | SPEED};
    int count = tb_grower_pick(grower, 8) == 0 ? 12 + tb_grower_pick(grower, 30) : 4 + tb_grower_pick(grower, 4);
    uint64_t features = orders[tb_grower_pick(grower, TB_COUNT(orders))];
    features |= tb_grower_pick(grower, 3) == 0 ? PARTY : 0;
    for (int i = 0; i < count; i++)
        features |= BIT(1 + tb_grower_pick(grower, FEATURES));
    features |= tb_grower_pick(grower, 8) == 0 ? RISKY : 0;
    return with_consequences(features);
}

tb_generated tb_generate_battle(tb_arena *arena, uint64_t seed)
{
    tb_grower grower = {
        .arena = arena,
        .dice = tb_slow_dice_seeded(seed),
        .productions = productions,
        .production_count = TB_COUNT(productions),
        .favour = 2,
        .most_paths = 1,
        .recurring = "",
    };
    grower.allowed = draw_features(&grower);
    return (tb_generated){.json = tb_grow(&grower, "scenario")};
}

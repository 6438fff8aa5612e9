// Duels that use every part of the formula language. Formulas are pasted together without added brackets, so precedence
// is put to the test too.
#include "base/memory.h"
#include "generate.h"
#include "grammar.h"

enum {
    BOUND = TB_GRAMMAR_BOUND, // reads the variables x and y
    STATE = 2,                // reads what changes in a fight, which rules out the race
    RISKY = 4,                // may fail in play
    CURVED = 8,               // see tb_generated
};

// clang-format off
static const tb_production productions[] = {
    PLAIN(S, "{`player`: $U, `enemy`: $U, `rules`: {$O`max_turns`: $T, `ignore`: [`def`], "
             "`defaults`: {$F`big`: 4294967297}}, $L$A}"),
    PLAIN(L, "`params`: {`k`: $k, `half`: 0.5}, "
               "`tables`: {`steps`: [$i, $k, $i], `by_level`: {`1`: $k, `2`: $i, `3`: 4}, `beats`: {`fire`: `ice`, "
               "`ice`: `fire`}, `chart`: {`fire`: {`fire`: 0.5, `ice`: 2}, `ice`: {`fire`: $k, `ice`: 1}}, "
               "`holes`: {`fire`: 2}}, "
               "`formulas`: {`twice(x)`: `x + x`, `edge()`: `a.atk - b.def`, `vary(x)`: `x * uniform(0.5, 1.5)`, "
               "`mix(x, y)`: `x += $a; if (x > y) { x - y } else { twice(y) }`, `jitter(y)`: `x = d2; y + x`}"),
    PLAIN(U, "{`hp`: $H, `atk`: $K, `def`: $i, `level`: $j, `type`: `$e`$X}"),
    PLAIN(U, "{`HP`: $H, `Atk`: $K, `def`: $k, `level`: $j, `type`: `$e`, `acc`: $p, `crit`: $p$X}"),
    PLAIN(H, "1"), PLAIN(H, "3"), PLAIN(H, "4"), PLAIN(H, "5"), PLAIN(H, "6"), PLAIN(H, "7"),
    PLAIN(H, "8"), PLAIN(H, "4.5"), PLAIN(H, "`6`"), PLAIN(H, "`=2 + 2 * a.level`"),
    NEEDS(H, "`=3 + d2`", STATE),
    PLAIN(K, "$j"), PLAIN(K, "$j"), PLAIN(K, "$k"), PLAIN(K, "2.5"), PLAIN(K, "`=a.level + params.half`"),
    NEEDS(K, "`=d2`", STATE),
    PLAIN(X, ""), PLAIN(X, ""), PLAIN(X, ""), PLAIN(X, ", `variance`: $p"), PLAIN(X, ", `max_hp`: 9"),
    PLAIN(X, ", `crit_mult`: 1.5"), PLAIN(X, "$Y"), PLAIN(Y, ", `policy`: []"), PLAIN(Y, ", `variance`: 0"),
    PLAIN(F, ""), PLAIN(F, "`acc`: `75%`, "), PLAIN(F, "`variance`: 0.5, `crit`: 0.25, "),
    PLAIN(O, ""), PLAIN(O, "`order`: `player_first`, "), PLAIN(O, "`order`: `enemy_first`, "),
    PLAIN(O, "`order`: `coin`, "), PLAIN(O, "`order`: `simultaneous`, "),
    PLAIN(T, "$j"), PLAIN(T, "4"), PLAIN(T, "5"), PLAIN(T, "7"),

    // The attack.
    PLAIN(A, "$B"), PLAIN(B, ""), PLAIN(B, ", `actions`: {`attack`: {`damage`: `$k * 1`}}"),
    DRAWS(B, ", `actions`: {`attack`: {`hit`: `$h`}}", 6),
    DRAWS(A, ", `actions`: {`attack`: {`damage`: `$D`}}", 2),
    DRAWS(A, ", `actions`: {`attack`: {`damage`: `$v $s $s $E`}}", 2),
    PLAIN(A, ", `actions`: {`attack`: {`hit`: `$h`, `damage`: `$D`}}"),
    PLAIN(A, ", `actions`: {`attack`: {`hit`: true, `damage`: `$v $s $s $s $E`}}"),
    PLAIN(A, ", `actions`: {`attack`: {`hit`: `$v $s $h`, `damage`: `@$s $E`}}"),
    PLAIN(h, "$c"), PLAIN(h, "floor($n) % 2"), DRAWS(h, "$c || chance(0.6)", 2), DRAWS(h, "chance(0.7) || $c", 2),
    PLAIN(E, "$D"), PLAIN(E, "abs(x + y) % 4"), PLAIN(E, "abs(x * 3 - $n) % 5"),
    PLAIN(E, "if ($c) { $D } else { x * 1 }"), PLAIN(E, "if ($c) { y * 1 } else if ($c) { 2 } else { $D }"),

    // Damage, mostly brought into a range where it matters.
    PLAIN(D, "($n) * 1"), PLAIN(D, "abs($n) % 5"), PLAIN(D, "abs($n + $n) * 7 % 4"), PLAIN(D, "clamp($n, 1, 3)"),
    DRAWS(D, "clamp($n, 1, 3) * uniform(0.5, 1.5)", 4), DRAWS(D, "vary(abs($n) % 4)", 4),
    DRAWS(D, "($n) % 3 + Math.random() * 2", 3), DRAWS(D, "(4 - uniform(-1, 3)) / 2 + ($c)", 3),
    DRAWS(D, "max(1, min(uniform(0, 5), 3.2)) - ($c)", 5), DRAWS(D, "abs(uniform(-2, 3))", 6),
    DRAWS(D, "u = uniform(0, 3); u > 1.2 ? u + u / 2 : $n", 5),
    {"D", "uniform(0, 2) + uniform(0, 2)", CURVED, 0, 5}, {"D", "uniform(0, 2) ** 2 + ($c)", CURVED, 0, 5},
    {"D", "sqrt(uniform(0, 9))", CURVED, 0, 4}, {"D", "3 / uniform(1, 3)", CURVED, 0, 3},
    {"D", "u = uniform(-2, 2); u * u", CURVED, 0, 8}, {"D", "a.big * uniform(-1, 0.5)", CURVED, 0, 9},
    {"D", "chance(Math.random()) ? $n : 1", CURVED, 0, 2}, {"D", "uniform(0, 9) % 3", CURVED, 0, 9},

    // Statements.
    PLAIN(v, "x = $n; y = $a;@"),
    PLAIN(s, "x = $n;"), PLAIN(s, "y += $n;"), PLAIN(s, "x -= $n;"), PLAIN(s, "y *= $a;"),
    PLAIN(s, "x /= $j;"), NEEDS(s, "x /= $n;", RISKY), PLAIN(s, "z = x; x = y; y = z;"),
    PLAIN(s, "if ($c) { $s }"), PLAIN(s, "if ($c) { $s } else { $s $s };"),
    PLAIN(s, "if ($c) { x = $a } else if ($c) { y = $a } else { $s }"),
    PLAIN(s, "repeat ($i) { x += y; y -= $a }"), PLAIN(s, "repeat (abs($n) % 3) { x = x * 2 + 1 }"),
    PLAIN(s, "repeat (a.level) { repeat (2) { if (x < 3) { x += 1.5 } } }"),
    DRAWS(s, "repeat (2) { y += d2 }", 4), DRAWS(s, "repeat (d2) { if (chance(0.4)) { x += 1 } }", 6),

    // Numbers.
    PLAIN(n, "$a"), PLAIN(n, "$a"), PLAIN(n, "$a"), PLAIN(n, "$r"), PLAIN(n, "$r"), PLAIN(n, "$r + $a"),
    PLAIN(n, "$n + $n"), PLAIN(n, "$n - $n"), PLAIN(n, "$n * $n"), PLAIN(n, "($n + $n) * $a"),
    PLAIN(n, "$n / $j"), PLAIN(n, "$n % $j"), PLAIN(n, "($n) % -1.5"), PLAIN(n, "-($n)"),
    PLAIN(n, "(($n) % 4) ** 2"), PLAIN(n, "2 ** -$i"), PLAIN(n, "$f"), PLAIN(n, "$f"), PLAIN(n, "$f"),
    PLAIN(n, "($c)"), PLAIN(n, "($c ? $n : $n)"), PLAIN(n, "($c ? $a : $c ? $n : $a)"),
    PLAIN(n, "($n || $n)"), PLAIN(n, "($n && $n)"), PLAIN(n, "$g"), PLAIN(n, "$l"),
    NEEDS(n, "$x", RISKY), NEEDS(n, "($c ? $x : $a)", RISKY),
    PLAIN(f, "floor($n)"), PLAIN(f, "Math.ceil($n)"), PLAIN(f, "round($n / 2)"), PLAIN(f, "trunc($n * 1.15)"),
    PLAIN(f, "Math.abs($n)"), PLAIN(f, "min($n, $n)"), PLAIN(f, "Math.max($n, $a, $n)"),
    PLAIN(f, "clamp($n, -1, $j)"), PLAIN(f, "sqrt(abs($n))"), PLAIN(f, "pow($j, $i)"),
    PLAIN(f, "round(exp(($n) % 2) * 8) / 8"), PLAIN(f, "floor(log(1 + abs($n)) * 4)"),
    PLAIN(f, "ceil(Math.pow(abs($a), 0.7))"), PLAIN(f, "floor(a.big * $j + $n) % 7"),
    PLAIN(f, "twice($n)"), PLAIN(f, "mix($n, $n)"), PLAIN(f, "edge()"), DRAWS(f, "jitter($n)", 2),
    PLAIN(g, "(b.def != 0 ? $n / b.def : $a)"), PLAIN(g, "(a.def && $n % a.def)"),
    PLAIN(g, "(a.type == 'fire' ? tables.holes[a.type] : $a)"), PLAIN(g, "(b.def < 1 || sqrt(b.def - 1))"),
    NEEDS(g, "(b.hp == 2 || $n / (b.hp - 2))", STATE), NEEDS(g, "(turn < 3 ? tables.steps[turn] : 1)", STATE),
    NEEDS(g, "(x ? y / x : 0)", BOUND), NEEDS(g, "(b.hp > 0 ? 6 / b.hp : 1 / 0)", STATE),
    PLAIN(l, "tables.chart[$t][$t]"), PLAIN(l, "tables.chart.fire[$t]"), PLAIN(l, "tables.by_level[a.level]"),
    PLAIN(l, "tables.steps[abs(floor($n)) % 3]"), DRAWS(l, "tables.by_level[d3]", 3),
    PLAIN(x, "$n / ($n)"), PLAIN(x, "$a % ($n)"), PLAIN(x, "sqrt($n)"), PLAIN(x, "floor(log($n))"),
    PLAIN(x, "min(3, exp(400 * $a))"), PLAIN(x, "min(2, 1e308 * $a)"), PLAIN(x, "ceil(($n) ** 0.5)"),
    PLAIN(x, "tables.holes[$t]"), PLAIN(x, "tables.steps[a.level + floor($n)]"),
    NEEDS(x, "4 / (b.hp - 2)", STATE), NEEDS(x, "tables.steps[turn]", STATE),

    // Chance.
    PLAIN(r, "$a"), DRAWS(r, "d2", 2), DRAWS(r, "d4", 4), DRAWS(r, "1d6", 6), DRAWS(r, "2d3", 9),
    DRAWS(r, "2d3kh1", 9), DRAWS(r, "2d3kl1", 9), DRAWS(r, "3d2kh2", 8), DRAWS(r, "3d2kl2", 8),
    DRAWS(r, "3d2dl1", 8), DRAWS(r, "2d3dh1", 9), DRAWS(r, "(a.level)d2", 8), DRAWS(r, "(d3 - 1)d2dl1", 7),
    DRAWS(r, "(abs($n) % 2)d2kh1", 4), DRAWS(r, "(d4 * 50%)", 4),
    DRAWS(r, "randint(-1, 1)", 3), DRAWS(r, "randint(0.5, 1 + abs($n) % 2)", 3),
    DRAWS(r, "(randint(a.big, a.big + 2) - 4294967296)", 3), DRAWS(r, "roll(a.level, 2)", 8),
    DRAWS(r, "roll(abs($n) % 2, 2.5)", 9), DRAWS(r, "roll(1, d3)", 6), DRAWS(r, "chance($p)", 2),
    DRAWS(r, "floor(uniform(0, 2.5))", 3), DRAWS(r, "Math.round(Math.random() * 2 - 1)", 3),
    DRAWS(r, "ceil(uniform(-1, 1.5))", 3), DRAWS(r, "trunc(uniform(-1.5, 1.5))", 3),

    // Conditions.
    PLAIN(c, "$a < $a"), PLAIN(c, "$n <= $n"), PLAIN(c, "$n > $a"), PLAIN(c, "$n >= $n"),
    PLAIN(c, "$n == $a"), PLAIN(c, "$n != $n"), PLAIN(c, "$a === $i"), PLAIN(c, "$a !== $a"),
    PLAIN(c, "$c && $c"), PLAIN(c, "$c || $c"), PLAIN(c, "!($c)"), PLAIN(c, "!$a == $a < $a"),
    PLAIN(c, "$t == $t"), PLAIN(c, "$t !== $t"), DRAWS(c, "chance($p)", 2), DRAWS(c, "chance(($n) / 4)", 2),
    DRAWS(c, "Math.random() < $p", 2), DRAWS(c, "uniform(-1, 4) >= $a", 2),

    // Text.
    PLAIN(t, "a.type"), PLAIN(t, "b.type"), PLAIN(t, "'$e'"), PLAIN(t, "tables.beats[b.type]"),
    PLAIN(t, "($c ? a.type : 'ice')"), PLAIN(e, "fire"), PLAIN(e, "ice"),

    // Atoms. A fraction has a sign, since a bare one is refused as a condition and beside HP.
    PLAIN(a, "$i"), PLAIN(a, "$j"), PLAIN(a, "(+$k)"), PLAIN(a, "a.atk"), PLAIN(a, "b.def"),
    PLAIN(a, "a.level"), PLAIN(a, "(+params.k)"), PLAIN(a, "$o"),
    NEEDS(a, "a.hp", STATE), NEEDS(a, "b.hp", STATE), NEEDS(a, "turn", STATE),
    NEEDS(a, "x", BOUND), NEEDS(a, "x", BOUND), NEEDS(a, "y", BOUND), NEEDS(a, "y", BOUND),
    PLAIN(o, "true"), PLAIN(o, "false"), PLAIN(o, "allies"), PLAIN(o, "foes"), PLAIN(o, "b.max_hp"),
    PLAIN(o, "b.ATK"), PLAIN(o, "a.big"), PLAIN(o, "2147483648"), PLAIN(o, "1e10"), PLAIN(o, "(+.25)"),
    PLAIN(i, "0"), PLAIN(i, "1"), PLAIN(i, "2"), PLAIN(j, "1"), PLAIN(j, "2"), PLAIN(j, "3"),
    PLAIN(k, "0.1"), PLAIN(k, "0.5"), PLAIN(k, "1.15"), PLAIN(k, "1.5"), PLAIN(k, "2"), PLAIN(k, "3.7"),
    PLAIN(p, "0.3"), PLAIN(p, "0.5"), PLAIN(p, "0.85"), PLAIN(p, "0.85"), PLAIN(p, "1"), PLAIN(p, "$q"),
    PLAIN(q, "0"), PLAIN(q, "0.05"),
};
// clang-format on

tb_generated tb_generate_duel(tb_arena *arena, uint64_t seed)
{
    tb_grower grower = {
        .arena = arena,
        .dice = tb_slow_dice_seeded(seed),
        .productions = productions,
        .production_count = TB_COUNT(productions),
        .favour = 1,
        .most_paths = 72, // keeps the reference's work to some hundredths of a second
        .recurring = "ncst",
    };
    grower.allowed |= tb_grower_pick(&grower, 2) == 0 ? STATE : 0;
    grower.allowed |= tb_grower_pick(&grower, 3) == 0 ? RISKY : 0;
    grower.allowed |= tb_grower_pick(&grower, 4) == 0 ? CURVED : 0;
    const char *json = tb_grow(&grower, "S");
    return (tb_generated){json, .curved = grower.used & CURVED, .is_plain_duel = true};
}

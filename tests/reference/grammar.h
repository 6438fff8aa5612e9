// Grows JSON from a grammar. In a production, " | " separates alternatives, `$name` stands for any production of that
// symbol and a backtick for a double quote. A comma before a closing bracket is dropped, so members can be optional.
#ifndef TB_REFERENCE_GRAMMAR_H
#define TB_REFERENCE_GRAMMAR_H

#include "rng.h"
#include "tenbin/arena.h"

// The one feature that the grower knows: allowed from an `@` to the end of that JSON string.
enum { TB_GRAMMAR_BOUND = 1 };

typedef struct tb_production {
    const char *symbol, *text;
    uint64_t needs; // features, as bits: it is used only if all of them are allowed
    uint64_t shuns; // and none of these
    int paths;      // of luck through it
} tb_production;

// clang-format off
#define PLAIN(symbol, text) {#symbol, text, 0, 0, 1}
#define NEEDS(symbol, text, needs) {#symbol, text, needs, 0, 1}
#define SHUNS(symbol, text, needs, shuns) {#symbol, text, needs, shuns, 1}
#define DRAWS(symbol, text, paths) {#symbol, text, 0, 0, paths}
// clang-format on

typedef struct tb_grower {
    tb_arena *arena;
    tb_slow_dice dice;
    const tb_production *productions;
    int production_count;
    int favour;            // how many times likelier a production is if it needs a feature
    int most_paths;        // multiplied over the productions used
    const char *recurring; // one-letter symbols that take their first production once they are nested deep
    uint64_t allowed, used;

    int paths, length;
    char *text;
} tb_grower;

int tb_grower_pick(tb_grower *grower, int count);

// A symbol with no production that fits gives no text.
const char *tb_grow(tb_grower *grower, const char *symbol);

#endif

// Units as values in formulas.
//
// A tb_unit's side is known while compiling, but a variable may hold a unit of either side, or nobody. So a value has a
// case for each side, with the condition under which it is that one. Whatever is done to the value is written once for
// each case, under its mask, and the rest of the emitter sees only plain units. Nobody is what no case covers.
#ifndef TB_GAMES_BATTLE_EMIT_UNITS_H
#define TB_GAMES_BATTLE_EMIT_UNITS_H

#include "games/battle/emit/fight.h"

typedef struct tb_unit_value {
    tb_unit units[2]; // for each side; meaningful only where `holds`
    tb_ref holds[2];  // never both
} tb_unit_value;

static inline bool tb_is_unit_term(tb_term term)
{
    return term.kind == TB_TERM_THING && term.tag == TB_THING_UNIT;
}

// A unit with no side is nobody.
tb_term tb_unit_term(tb_scope *scope, tb_unit unit);

// Writes `write` for each case, and gives its result: 0 or nobody where the term is nobody. It is written at least
// once, if only as dead code, so that its names are checked.
typedef tb_term tb_unit_writer(tb_scope *scope, tb_unit unit, void *context);
tb_term tb_over_unit(tb_scope *scope, tb_term term, tb_unit_writer *write, void *context);

tb_term tb_either_unit(tb_scope *scope, tb_ref condition, tb_term yes, tb_term no);
tb_ref tb_is_the_unit(tb_term term, tb_unit unit);
tb_ref tb_is_somebody(tb_builder *builder, tb_term term);
tb_ref tb_are_same_units(tb_builder *builder, tb_term term, tb_term other); // nobody is the same as nobody

// A unit as one whole number, for a row or a variable to keep. It holds for the present wave.
enum { TB_CODE_OF_NOBODY, TB_LAST_UNIT_CODE = 2 * TB_MOST_UNITS };
tb_ref tb_unit_code(tb_unit unit);
tb_ref tb_code_of_term(tb_scope *scope, tb_term term);
tb_term tb_term_of_code(tb_scope *scope, tb_ref code);

// The unit of this fight with that id or name, as in 'boss' or 'goblin 2'.
tb_term tb_find_unit(tb_scope *scope, const char *name);

// The side, or NULL for an enemy that has not come yet, as between waves.
tb_side *tb_side_in_play(const tb_fight *fight, int number);

#endif

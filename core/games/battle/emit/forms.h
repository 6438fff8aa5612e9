// transform(): a unit takes the form of another stat block of its side. Which units may take which forms is learnt as
// ranges are (side.h), so a unit that never does is written as if there were no forms.
#ifndef TB_GAMES_BATTLE_EMIT_FORMS_H
#define TB_GAMES_BATTLE_EMIT_FORMS_H

#include "games/battle/emit/calls.h"

// A block whose policy or target a unit may be following.
typedef struct tb_guise {
    const tb_stat_block *block;
    tb_unit unit; // narrowed to those that may
    tb_ref holds;
} tb_guise;

// Exactly one holds for any unit. Units whose own blocks agree share a guise.
typedef struct tb_guises {
    tb_unit unit;
    bool is_for_targeting;
    uint32_t left; // the units whose own blocks are yet to be given
    int next_form, count;
} tb_guises;

tb_guises tb_guises_of(tb_unit unit, bool is_for_targeting);
bool tb_next_guise(tb_guises *guises, tb_guise *guise);

// The units that start as that block, or may become it.
static inline uint32_t tb_wearers(const tb_roster *roster, const tb_range_analysis *learnt, int block)
{
    return roster->blocks[block].units | learnt->takers[block];
}

tb_ref tb_is_in_own_form(tb_unit unit);
tb_term tb_call_transform(const tb_call *made);

#endif

// The odds of each total of a handful of dice.
#ifndef TB_BACKEND_SOLVER_DICE_H
#define TB_BACKEND_SOLVER_DICE_H

#include "ir/program.h"

typedef struct tb_dice_odds {
    int dice, sides, keep;
    int least, count; // the lowest total, and how many there are
    const double *chances;
} tb_dice_odds;

// Odds already worked out. Start it as {0}.
typedef struct tb_dice_memory {
    tb_dice_odds *known;
    int count;
} tb_dice_memory;

// `keep` is as in TB_OP_DICE. NULL if it would take more than the steps left, from which the work is taken.
const tb_dice_odds *tb_dice_odds_of(tb_dice_memory *memory, int dice, int sides, int keep, double *steps_left,
                                    tb_arena *arena);

#endif

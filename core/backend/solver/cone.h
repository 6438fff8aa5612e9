// Cuts a roll out of the program being built, as a little program of its own. Whatever the roll needs from the state
// of play must come through a few small whole numbers, its inputs; each way they can be is a case.
#ifndef TB_BACKEND_SOLVER_CONE_H
#define TB_BACKEND_SOLVER_CONE_H

#include "ir/builder.h"

enum { TB_MOST_CASES = 128, TB_MOST_CONE_INPUTS = 7, TB_CONE_OUTPUTS = 2 };

typedef struct tb_cone {
    tb_program program; // in which the inputs are constants
    struct {
        tb_ref outside, inside;
        tb_range range;
    } inputs[TB_MOST_CONE_INPUTS];
    int input_count, case_count;
} tb_cone;

// False if nothing since `start` draws, something there changes the game, or there would be too many cases.
bool tb_find_cone(tb_cone *cone, tb_builder *builder, tb_ref start, const tb_ref outputs[TB_CONE_OUTPUTS],
                  tb_arena *arena);

// Sets the inputs of the cone's program to those of a case.
void tb_cone_take_case(tb_cone *cone, int which);

// Builds the number of the case that holds in play.
tb_ref tb_cone_case(tb_builder *builder, const tb_cone *cone);

#endif

// Moving one number of a scenario a little way up or down, to a value that the scenario takes.
#ifndef TB_VARIANT_NUDGE_H
#define TB_VARIANT_NUDGE_H

#include "variant/path.h"

typedef struct tb_nudged {
    const tb_place *place;
    tb_parameter parameter; // its value is NaN for a formula that comes to no one number
} tb_nudged;

typedef struct tb_nudge_size {
    double by, step;   // `step` is NaN unless it is given
    bool is_own_step;  // given for this path alone, so it may be a fraction of a count
    bool is_unrounded; // as a script has it (see tb_script)
} tb_nudge_size;

typedef struct tb_nudge {
    const tb_value *value; // a number or a formula
    bool capped;
    const char *obstacle; // why it stays at the present value, unless NULL
} tb_nudge;

// False if there is neither a number nor a stat's formula at the place.
bool tb_find_nudged(tb_model *model, const tb_place *place, tb_nudged *nudged);

const tb_value *tb_present_value(tb_arena *arena, const tb_nudged *nudged);

// False if the size comes to nothing.
bool tb_can_nudge(const tb_nudged *nudged, tb_nudge_size size);

// `sign` is 1 for up and -1 for down.
tb_nudge tb_find_nudge(tb_arena *arena, const tb_value *scenario, const tb_nudged *nudged, tb_nudge_size size,
                       int sign);

tb_nudge tb_no_nudge(tb_arena *arena, const tb_nudged *nudged, const tb_error *obstacle);

#endif

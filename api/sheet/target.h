// Targets as designers type them: 60%, 80-90%, 80〜90%, >=0.9, 90%以上, 70±5%.
#ifndef TB_SHEET_TARGET_H
#define TB_SHEET_TARGET_H

#include "sheet/row.h"
#include "tenbin/value.h"

typedef enum tb_target_form {
    TB_TARGET_POINT,
    TB_TARGET_BAND,
    TB_TARGET_MARGIN,
    TB_TARGET_LEAST,
    TB_TARGET_MOST
} tb_target_form;

// As it is written: 80 for 80%.
typedef struct tb_typed_target {
    tb_target_form form;
    double first, second; // the second is the first again if there is only one
    bool first_is_percent, second_is_percent;
    bool is_fraction; // a workbook's own percentage, which is beyond doubt
} tb_typed_target;

// False if the cell is no target.
bool tb_read_typed_target(tb_sheet_cell cell, tb_arena *arena, tb_typed_target *target);

// Whether a number without a percent sign is above 1, and so shows that its column leaves the signs out.
bool tb_target_is_in_points(tb_typed_target target);

// A number or a band, as a scenario has it. NULL after failing, with no path.
const tb_value *tb_rate_target(tb_typed_target target, bool column_is_in_points, tb_arena *arena, tb_error *error);
const tb_value *tb_turns_target(tb_typed_target target, tb_arena *arena, tb_error *error);

#endif

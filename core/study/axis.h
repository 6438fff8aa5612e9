// An axis is a row of variants of a scenario: values for one path, or named cases. Encounters and modes are values.
#ifndef TB_STUDY_AXIS_H
#define TB_STUDY_AXIS_H

#include "formula/texts.h"
#include "study/study.h"

typedef enum tb_axis_kind {
    TB_AXIS_VALUES,
    TB_AXIS_RANGE,
    TB_AXIS_CASES,
    TB_AXIS_OPEN, // a path with no ends or only one, from which an analysis moves as it sees fit
} tb_axis_kind;

typedef struct tb_axis {
    tb_axis_kind kind;
    const char *name;       // the path, unless it has a name of its own
    const char *field;      // where the request wrote it
    const tb_place *place;  // NULL for cases
    int64_t count;          // 0 if open
    const tb_value *labels; // a list: the values, or the names of the cases
    tb_changes *cases;
    const tb_encounter *encounters; // one for each point, or NULL
    tb_field *targets;              // of each case or encounter, which may have none; NULL on any other axis
    double from, to, step;          // NaN where not given, except that a range always has a step, which may be negative
    bool step_given;
    bool whole;         // a range's points are rounded
    double least, most; // a range's points go no further, so that a last, shorter step can land on an end
    int most_changes;   // that any one point makes
} tb_axis;

typedef struct tb_axes {
    tb_axis *items;
    int count;
} tb_axes;

// Reads one axis or a list of them. A bare path is an open axis. None on failure, or if the field is absent.
tb_axes tb_read_axes(const tb_study *study, tb_field field, int most);

tb_axis tb_encounter_axis(tb_arena *arena, tb_encounters encounters, const char *field);

// Gives a range another step, of the same sign.
bool tb_axis_set_step(tb_axis *axis, double size, tb_error *error);

// Adds the changes that make a point to a list with room for `most_changes` more.
void tb_axis_add_changes(const tb_axis *axis, int64_t index, tb_changes *changes);

// The value of a point; NaN if it is no number.
double tb_axis_number(const tb_axis *axis, int64_t index);

// The value or case name of a point.
const tb_value *tb_axis_label(tb_arena *arena, const tb_axis *axis, int64_t index);

// Cells are taken so many at a time along the last axis, and learned players start from that of one among them.
enum { TB_CELLS_A_TEACHER = 5 };

// That cell, which differs only along the last axis. It is the cell itself unless that axis is one of numbers.
int64_t tb_teacher_of(const tb_axis *last, int64_t cell);

// Warns if the steps of a range stop short of its `to`, which the designer may think was tried.
void tb_axis_check_end(tb_study *study, const tb_axis *axis);

// Fails if the axis is open, or a range too short for the step that it has by default.
bool tb_require_points(const tb_axis *axis, tb_error *error);

// Says why an open axis has no number to move from, and offers `instead`. Always false.
bool tb_fail_no_number(const tb_study *study, const tb_axis *axis, const char *instead);

// Fails unless the axes can be crossed: no two share a name or change the same place.
bool tb_require_independent(tb_arena *arena, tb_axes axes, tb_error *error);

// Fails if the name is among those taken, which it joins.
const char *tb_read_case_name(tb_field field, tb_texts *taken);

// Fails if a change replaces what the study's row of `for_each` supplies, which would make every row the same. It may
// change a part of that.
bool tb_require_row_kept(const tb_study *study, tb_changes changes);

#endif

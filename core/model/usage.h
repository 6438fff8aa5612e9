// What a scenario's formulas do with each of its stats and params, from which a parameter gets its `use`.
#ifndef TB_MODEL_USAGE_H
#define TB_MODEL_USAGE_H

#include "formula/library.h"
#include "model/model.h"

// What a value is used as. A name gathers one of these from each place that reads it.
enum {
    TB_AS_AMOUNT = 1 << 0,
    TB_AS_COUNT = 1 << 1,          // also a key, or what whole numbers are compared with
    TB_AS_TALLY = 1 << 2,          // it goes up or down by one, or is paid from
    TB_AS_CHANCE = 1 << 3,         // the whole of one, so that it lies between 0 and 1
    TB_AS_PART_OF_CHANCE = 1 << 4, // the `eva` of chance(a.acc - b.eva)
    TB_AS_FACTOR = 1 << 5,         // of anything but a fixed number
    TB_AS_SCALE = 1 << 6,          // a factor of a stat that is plainly an amount
    TB_AS_MULTIPLIER = 1 << 7,     // a factor for which 1 is the alternative, or that follows *=
    TB_AS_SHARE = 1 << 8,          // the x of a factor (1 + x) or (1 - x)
    TB_AS_TEST = 1 << 9,           // all that matters is whether it is 0
};

typedef struct tb_usage tb_usage;

// A stat here is any name after a dot but a param's: of a unit, an item, the flags. Those of one name are taken as one.
tb_usage *tb_usage_new(tb_arena *arena, const tb_library *library);

// Say all of these before asking anything. A formula may be NULL.
void tb_note_formula(tb_usage *usage, const tb_formula *formula, int roles);
void tb_note_stat_formula(tb_usage *usage, const char *stat, const tb_formula *formula);
void tb_note_stat_value(tb_usage *usage, const char *stat, double value);
void tb_note_stat_use(tb_usage *usage, const char *stat, int roles);

// What the formula, which has been noted, does with a bare name. More may be noted afterwards.
int tb_roles_of_name(tb_usage *usage, const tb_formula *formula, const char *name);

// Each sets the parameter's `use`, and the limits of a chance, going by its value too.
void tb_classify_stat(tb_usage *usage, const char *stat, tb_parameter *parameter);
void tb_classify_as(int roles, tb_parameter *parameter);

// Adds a parameter for each param that is a number and is read.
void tb_add_classified_params(tb_model *model, tb_usage *usage);

#endif

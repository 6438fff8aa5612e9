// A program as the sampler runs it: instructions over columns, one lane a trial.
#ifndef TB_BACKEND_SAMPLER_SCHEDULE_H
#define TB_BACKEND_SAMPLER_SCHEDULE_H

#include "backend/kernel/instruction.h"

// The columns that hold anything across the passes of an outermost loop: its finished lanes are moved to the end.
typedef struct tb_carried {
    tb_column *columns;
    int count;
} tb_carried;

typedef struct tb_preset {
    tb_column column;
    double value;
    bool is_input; // `value` is then its number
} tb_preset;

typedef struct tb_schedule {
    tb_instruction *instructions;
    tb_preset *presets;
    struct {
        tb_column value, given;
        bool is_truth;
    } * outputs;
    int instruction_count, preset_count, output_count;
    tb_column trial;    // the low half of each lane's trial number
    tb_column words[2]; // the trial's random words
    int lanes;
    size_t bytes;
    const char **feature_names; // as in the program
    int feature_count;
} tb_schedule;

// From a pruned program, whose nodes it uses up. NULL, with the error, if it holds too many values at once.
const tb_schedule *tb_make_schedule(tb_program *pruned, tb_arena *arena, tb_error *error);

// The same, on fewer lanes if the program is large. Every trial goes as it would on more.
const tb_schedule *tb_make_training_schedule(tb_program *pruned, tb_arena *arena, tb_error *error);

#endif

// Decides which column holds each value. Columns are handed out again as soon as they are free, latest first, so that
// a long program keeps working in the same few kilobytes of cache.
#ifndef TB_BACKEND_SAMPLER_COLUMNS_H
#define TB_BACKEND_SAMPLER_COLUMNS_H

#include "backend/sampler/schedule.h"

typedef struct tb_temporary {
    tb_column column;
    tb_ref busy_until;
    int next_to_free; // among those that are last needed at the same node, or among the free ones
} tb_temporary;

typedef struct tb_columns {
    const tb_program *program;
    tb_schedule *schedule;
    tb_arena *arena, *scratch; // for what the schedule keeps, and for the rest
    tb_column *rows;           // each variable's first column
    tb_column *presets;        // two for each node: its constant as integers and as doubles
    tb_temporary *temporaries;
    int temporary_count;
    int *freed_at;     // for each node, a list of temporaries; like every link here, a position plus one
    int free_lists[2]; // integers, doubles
} tb_columns;

void tb_columns_begin(tb_columns *columns, const tb_program *program, tb_schedule *schedule, tb_arena *arena,
                      tb_arena *scratch);

uint32_t tb_column_bytes(const tb_schedule *schedule, bool real);
tb_column tb_cell_column(const tb_columns *columns, int variable, int element);
tb_column tb_preset_column(tb_columns *columns, double value, bool real);
tb_column tb_constant_column(tb_columns *columns, tb_ref constant, bool real);

// A column to use up to and including node `until`, which tb_free_columns takes back when it is given that node.
tb_column tb_take_column(tb_columns *columns, bool real, tb_ref until);
void tb_free_columns(tb_columns *columns, tb_ref at);

// What must move with a lane in the loop that starts at `loop`.
const tb_carried *tb_carried_columns(const tb_columns *columns, tb_ref loop, const tb_ref *last_uses);

#endif

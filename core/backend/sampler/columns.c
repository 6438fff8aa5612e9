// Linear-scan register allocation, with columns for registers and no spilling. A temporary is busy from its node to its
// last use and then joins a free list for its type. Each cell keeps a column for the whole run, and each constant one
// chunk. Two values that are live at once never share a column.
#include "backend/sampler/columns.h"

#include "base/memory.h"
#include "ir/range.h"

static uint16_t chunk_bytes(bool real)
{
    return TB_CHUNK * (real ? sizeof(double) : sizeof(int32_t));
}

// The extra line keeps columns from all starting at the same offset in a page, where loads and stores would collide.
uint32_t tb_column_bytes(const tb_schedule *schedule, bool real)
{
    return (uint32_t)(schedule->lanes / TB_CHUNK * chunk_bytes(real) + TB_COLUMN_ALIGNMENT);
}

static tb_column add_columns(tb_schedule *schedule, bool real, int count)
{
    tb_column column = {(uint32_t)schedule->bytes, chunk_bytes(real), real};
    schedule->bytes += (size_t)count * tb_column_bytes(schedule, real);
    return column;
}

void tb_columns_begin(tb_columns *columns, const tb_program *program, tb_schedule *schedule, tb_arena *arena,
                      tb_arena *scratch)
{
    *columns = (tb_columns){
        .program = program,
        .schedule = schedule,
        .arena = arena,
        .scratch = scratch,
        .rows = TB_ARRAY(scratch, tb_column, program->variable_count),
        .presets = TB_ARRAY(scratch, tb_column, 2 * program->node_count),
        .freed_at = TB_ARRAY(scratch, int, program->node_count + 1),
    };
    schedule->trial = add_columns(schedule, false, 1); // at offset 0, so that offset means "none yet" for the rest
    for (int i = 0; i < 2; i++)
        schedule->words[i] = add_columns(schedule, false, 1);
    for (tb_ref at = 0; at < program->node_count; at++) {
        const tb_node *node = &program->nodes[at];
        bool touches = node->op == TB_OP_LOAD || node->op == TB_OP_STORE || node->op == TB_OP_LOOP;
        if (!touches || columns->rows[node->variable].offset)
            continue;
        const tb_variable *variable = &program->variables[node->variable];
        columns->rows[node->variable] = add_columns(schedule, !tb_fits_integer(variable->range), variable->count);
    }
}

tb_column tb_cell_column(const tb_columns *columns, int variable, int element)
{
    tb_column column = columns->rows[variable];
    column.offset += (uint32_t)element * tb_column_bytes(columns->schedule, column.real);
    return column;
}

tb_column tb_preset_column(tb_columns *columns, double value, bool real)
{
    tb_schedule *schedule = columns->schedule;
    tb_column column = {(uint32_t)schedule->bytes, 0, real};
    schedule->bytes += chunk_bytes(real);
    *TB_PUSH(columns->arena, schedule->presets, schedule->preset_count) = (tb_preset){column, .value = value};
    return column;
}

tb_column tb_constant_column(tb_columns *columns, tb_ref constant, bool real)
{
    tb_column *column = &columns->presets[2 * constant + real];
    if (!column->offset)
        *column = tb_preset_column(columns, columns->program->nodes[constant].range.low, real);
    return *column;
}

tb_column tb_take_column(tb_columns *columns, bool real, tb_ref until)
{
    int *free_list = &columns->free_lists[real];
    if (!*free_list) {
        TB_PUSH(columns->scratch, columns->temporaries, columns->temporary_count)->column =
            add_columns(columns->schedule, real, 1);
        *free_list = columns->temporary_count;
    }
    int taken = *free_list;
    tb_temporary *temporary = &columns->temporaries[taken - 1];
    *free_list = temporary->next_to_free;
    temporary->busy_until = until;
    temporary->next_to_free = columns->freed_at[until];
    columns->freed_at[until] = taken;
    return temporary->column;
}

void tb_free_columns(tb_columns *columns, tb_ref at)
{
    while (columns->freed_at[at]) {
        int freed = columns->freed_at[at];
        tb_temporary *temporary = &columns->temporaries[freed - 1];
        columns->freed_at[at] = temporary->next_to_free;
        temporary->next_to_free = columns->free_lists[temporary->column.real];
        columns->free_lists[temporary->column.real] = freed;
    }
}

// For each variable, the cells still to be read. A value loaded earlier counts, since it may live in the cell's column.
static const uint64_t *cells_needed_from(const tb_columns *columns, tb_ref from, const tb_ref *last_uses)
{
    const tb_program *program = columns->program;
    uint64_t *needed = TB_ARRAY(columns->scratch, uint64_t, program->variable_count);
    for (tb_ref at = 0; at < program->node_count; at++) {
        const tb_node *node = &program->nodes[at];
        if (node->op == TB_OP_LOAD && (at >= from || last_uses[at] >= from))
            needed[node->variable] |= node->elements;
        else if (node->op == TB_OP_LOOP && at >= from)
            needed[node->variable] |= 1;
    }
    return needed;
}

// A cell holds something across a loop's passes only if it is set before the loop, and not yet done with as the foes
// of an earlier wave are.
const tb_carried *tb_carried_columns(const tb_columns *columns, tb_ref loop, const tb_ref *last_uses)
{
    const tb_program *program = columns->program;
    tb_carried *carried = TB_NEW(columns->arena, tb_carried);
    uint64_t *stored = TB_ARRAY(columns->scratch, uint64_t, program->variable_count);
    const uint64_t *needed = cells_needed_from(columns, loop, last_uses);
    for (tb_ref at = 0; at < loop; at++)
        if (program->nodes[at].op == TB_OP_STORE)
            stored[program->nodes[at].variable] |= program->nodes[at].elements;
    for (int variable = 0; variable < program->variable_count; variable++)
        TB_EACH_BIT (element, stored[variable] & needed[variable])
            *TB_PUSH(columns->arena, carried->columns, carried->count) = tb_cell_column(columns, variable, element);
    for (int i = 0; i < columns->temporary_count; i++)
        if (columns->temporaries[i].busy_until > loop)
            *TB_PUSH(columns->arena, carried->columns, carried->count) = columns->temporaries[i].column;
    *TB_PUSH(columns->arena, carried->columns, carried->count) = columns->schedule->trial;
    for (int i = 0; i < 2; i++)
        *TB_PUSH(columns->arena, carried->columns, carried->count) = columns->schedule->words[i];
    return carried;
}

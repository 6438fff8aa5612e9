// Liveness analysis, and the packing of states. A backward dataflow pass, repeated to a fixed point for loops, finds
// the cells that may yet be read at each junction. Those and the live nodes are the state, and each gets a bit field as
// wide as its range. Leaving dead values out is what lets trials with different pasts merge.
#include "backend/solver/layout.h"

#include <string.h>

#include "base/memory.h"
#include "ir/range.h"

static const double most_liveness_words = 4e6;

static size_t words_for_cells(const tb_program *program)
{
    return (size_t)program->cell_count / 64 + 1;
}

static bool keeps_cells(tb_op op)
{
    return tb_is_draw(op) || op == TB_OP_END || op == TB_OP_AGAIN || op == TB_OP_LOOP;
}

static void set_cells(uint64_t *live, const tb_variable *variable, uint64_t elements, bool value)
{
    TB_EACH_BIT (element, elements) {
        int cell = variable->first_cell + element;
        live[cell / 64] = (live[cell / 64] & ~(1ULL << cell % 64)) | (uint64_t)value << cell % 64;
    }
}

static bool absorb(uint64_t *into, const uint64_t *more, size_t words)
{
    uint64_t added = 0;
    for (size_t i = 0; i < words; i++) {
        added |= more[i] & ~into[i];
        into[i] |= more[i];
    }
    return added != 0;
}

// For each store, whether it surely replaces the cell's old value: inside an IF, that IF's mask is true.
static bool *find_sure_stores(const tb_program *program, tb_arena *arena)
{
    bool *is_true = TB_ARRAY(arena, bool, program->node_count), *sure = TB_ARRAY(arena, bool, program->node_count);
    is_true[TB_TRUE] = true;
    for (tb_ref at = 0; at < program->node_count; at++) {
        const tb_node *node = &program->nodes[at];
        if (node->op == TB_OP_IF || node->op == TB_OP_END)
            is_true[program->nodes[node->op == TB_OP_IF ? at : node->partner].in[0]] = node->op == TB_OP_IF;
        sure[at] = node->op == TB_OP_STORE && is_true[node->in[0]] && tb_is_single(node->elements);
    }
    return sure;
}

// One walk from the end to the start. True if it found that a loop's next pass reads something more.
static bool walk_backward(const tb_liveness *liveness, const bool *sure, uint64_t *live)
{
    const tb_program *program = liveness->program;
    size_t words = words_for_cells(program);
    bool changed = false;
    memset(live, 0, words * sizeof *live);
    for (tb_ref at = program->node_count - 1; at >= 0; at--) {
        const tb_node *node = &program->nodes[at];
        if (node->op == TB_OP_LOAD || sure[at])
            set_cells(live, &program->variables[node->variable], node->elements, node->op == TB_OP_LOAD);
        if (node->op == TB_OP_AGAIN || node->op == TB_OP_LOOP)
            set_cells(live, &program->variables[node->variable], 1, true);
        if (node->op == TB_OP_IF || node->op == TB_OP_LOOP || node->op == TB_OP_AGAIN)
            absorb(live, liveness->cells[node->partner], words);
        if (keeps_cells(node->op))
            changed |= absorb(liveness->cells[at], live, words) && node->op == TB_OP_LOOP;
    }
    return changed;
}

bool tb_find_liveness(tb_liveness *liveness, const tb_program *program, tb_arena *arena)
{
    size_t words = words_for_cells(program), total = 0;
    for (tb_ref at = 0; at < program->node_count; at++)
        total += keeps_cells(program->nodes[at].op) ? words : 0;
    if ((double)total > most_liveness_words)
        return false;
    *liveness = (tb_liveness){program, tb_last_uses(program, arena), TB_ARRAY(arena, uint64_t *, program->node_count)};
    uint64_t *sets = TB_ARRAY(arena, uint64_t, total + words);
    for (tb_ref at = 0; at < program->node_count; at++)
        if (keeps_cells(program->nodes[at].op))
            liveness->cells[at] = (sets += words) - words;
    const bool *sure = find_sure_stores(program, arena);
    while (walk_backward(liveness, sure, sets))
        continue;
    return true;
}

static void add_field(tb_layout *layout, int source, tb_range range, int *used, tb_arena *arena)
{
    double span = range.high - range.low;
    bool counted = tb_within(range, tb_wholes(-0x1p52, 0x1p52));
    int width = counted ? 64 - __builtin_clzll((uint64_t)span | 1) : 64;
    if (*used + width > 64) {
        layout->words++;
        *used = 0;
    }
    *TB_PUSH(arena, layout->fields, layout->field_count) =
        (tb_packed_field){source, layout->words - 1, *used, UINT64_MAX >> (64 - width), range.low, span};
    *used += width;
}

tb_layout *tb_layout_at(const tb_liveness *liveness, tb_ref junction, tb_arena *arena)
{
    const tb_program *program = liveness->program;
    tb_layout *layout = TB_NEW(arena, tb_layout);
    layout->words = 1;
    int used = 0;
    for (tb_ref at = 0; at < junction; at++)
        if (liveness->last_uses[at] >= junction && !tb_is_invariant(program->nodes[at].op))
            add_field(layout, at, program->nodes[at].range, &used, arena);
    for (int i = 0; i < program->variable_count; i++) {
        const tb_variable *variable = &program->variables[i];
        for (int cell = variable->first_cell; cell < variable->first_cell + variable->count; cell++)
            if (liveness->cells[junction][cell / 64] >> cell % 64 & 1)
                add_field(layout, program->node_count + cell, variable->range, &used, arena);
    }
    return layout;
}

// A value from a branch not taken may be outside its range. It is never used, so any value may stand for it.
void tb_pack(const tb_layout *layout, const double *registers, uint64_t *words)
{
    uint64_t word = 0;
    int at = 0;
    for (const tb_packed_field *field = layout->fields; field && field < layout->fields + layout->field_count;
         field++) {
        if (field->word != at) {
            words[at++] = word;
            word = 0;
        }
        double value = registers[field->source] + 0.0, offset = value - field->low;
        if (field->bits == UINT64_MAX)
            memcpy(&word, &value, sizeof value);
        else if (offset >= 0 && offset <= field->span)
            word |= (uint64_t)(int64_t)offset << field->shift;
    }
    words[at] = word;
}

void tb_unpack(const tb_layout *layout, const uint64_t *words, double *registers)
{
    for (int i = 0; i < layout->field_count; i++) {
        const tb_packed_field *field = &layout->fields[i];
        if (field->bits == UINT64_MAX)
            memcpy(&registers[field->source], &words[field->word], sizeof(double));
        else
            registers[field->source] = field->low + (double)(int64_t)(words[field->word] >> field->shift & field->bits);
    }
}

// A program as text, for people who work on the compiler or the backends.
#include "base/memory.h"
#include "base/text.h"
#include "ir/program.h"

#define DESCRIPTION(constant, name, class, operands, lanes) {#name, operands},
static const struct {
    const char *name;
    int operands;
} operations[] = {TB_OPERATIONS(DESCRIPTION)};

enum { MOST_SHOWN = 8 }; // of the entries of a list or a table

typedef struct dump {
    const tb_program *program;
    tb_arena *arena;
    char *text;
    int length;
} dump;

static void put(dump *out, const char *text)
{
    for (; *text; text++)
        *TB_PUSH(out->arena, out->text, out->length) = *text;
}

#define PRINT(out, ...) put(out, tb_format((out)->arena, __VA_ARGS__))

static void put_operand(dump *out, const char *before, tb_ref ref)
{
    const tb_node *node = &out->program->nodes[ref];
    if (node->op == TB_OP_CONSTANT)
        PRINT(out, "%s%.12g", before, node->range.low);
    else
        PRINT(out, "%s%%%d", before, ref);
}

static void put_cell(dump *out, const tb_node *node)
{
    PRINT(out, " v%d", node->variable);
    if (out->program->variables[node->variable].count == 1)
        return;
    if (tb_is_single(node->elements))
        PRINT(out, "[%d", __builtin_ctzll(node->elements));
    else
        put_operand(out, "[", node->in[node->op == TB_OP_STORE]);
    put(out, "]");
}

static void put_list(dump *out, const tb_node *node)
{
    for (int i = 0; i < node->count && i < MOST_SHOWN; i++)
        PRINT(out, "%s%.12g", i ? ", " : " [", node->list[i]);
    put(out, node->count > MOST_SHOWN ? ", ...]" : "]");
}

static void put_tables(dump *out, const tb_node *node)
{
    const tb_table *table = node->tables;
    if (node->count > 1) {
        put_operand(out, " ", node->in[1]);
        PRINT(out, " of %d, the first", node->count); // not a message
    }
    for (int i = 0; i < table->count && i < MOST_SHOWN; i++)
        PRINT(out, "%s%d: %.6g", i ? ", " : " {", table->outcomes[i].value, table->outcomes[i].chance);
    put(out, table->count > MOST_SHOWN ? ", ...}" : "}");
}

static bool is_masked(tb_op op)
{
    return tb_is_in_class(op, TB_CLASS_DRAW | TB_CLASS_EFFECT) && operations[op].operands > 0 && op != TB_OP_IF;
}

static void put_arguments(dump *out, const tb_node *node)
{
    if (node->op == TB_OP_LOAD || node->op == TB_OP_STORE) {
        put_cell(out, node);
        if (node->op == TB_OP_STORE)
            put_operand(out, ", ", node->in[2]);
    } else if (node->op == TB_OP_TABLE) {
        put_tables(out, node);
    } else {
        for (int first = is_masked(node->op), i = first; i < operations[node->op].operands; i++)
            put_operand(out, i == first ? " " : ", ", node->in[i]);
    }
}

// What a node holds besides its operands.
static void put_attributes(dump *out, const tb_node *node)
{
    if (node->op == TB_OP_INPUT)
        PRINT(out, " %d", node->count);
    else if (node->op == TB_OP_FEATURE)
        PRINT(out, " as %s", out->program->feature_names[node->count]);
    else if (node->op == TB_OP_LOOKUP)
        put_list(out, node);
    else if (node->op == TB_OP_DICE && node->count)
        PRINT(out, " keep %d", node->count);
    else if (node->op == TB_OP_FAIL)
        PRINT(out, " at %s", node->failure->path);
    else if (node->op == TB_OP_NOTE)
        PRINT(out, " as %s %d", node->variable == TB_FOR_PARTS ? "part" : "event", node->count);
    else if (node->op == TB_OP_LOOP)
        PRINT(out, " while v%d", node->variable);
    if (node->op == TB_OP_LOOP && node->count)
        PRINT(out, ", at most %d passes", node->count); // not a message
}

static void put_node(dump *out, tb_ref at, int depth)
{
    const tb_node *node = &out->program->nodes[at];
    PRINT(out, "%*s", 2 * depth, "");
    if (tb_has_value(node->op))
        PRINT(out, "%%%d = ", at);
    put(out, operations[node->op].name);
    put_arguments(out, node);
    put_attributes(out, node);
    if (is_masked(node->op) && node->in[0] != TB_TRUE)
        put_operand(out, " when ", node->in[0]);
    if (tb_has_value(node->op) && node->range.low > -1e300 && node->range.high < 1e300)
        PRINT(out, "  ; %.12g..%.12g%s", node->range.low, node->range.high, node->range.whole ? "" : " real");
    put(out, "\n");
}

const char *tb_dump_program(const tb_program *program, tb_arena *arena)
{
    dump out = {program, .arena = tb_arena_new()};
    for (tb_ref at = 0, depth = 0; at < program->node_count; at++) {
        tb_op op = program->nodes[at].op;
        depth -= op == TB_OP_END || op == TB_OP_AGAIN;
        if (op != TB_OP_CONSTANT)
            put_node(&out, at, depth);
        depth += op == TB_OP_IF || op == TB_OP_LOOP;
    }
    for (int i = 0; i < program->output_count; i++) {
        PRINT(&out, "output %d", i);
        put_operand(&out, " = ", program->outputs[i].value);
        if (program->outputs[i].given != TB_TRUE)
            put_operand(&out, " when ", program->outputs[i].given);
        put(&out, "\n");
    }
    const char *text = tb_copy_text(arena, out.length ? out.text : "", (size_t)out.length);
    tb_arena_free(out.arena);
    return text;
}

// Table lookups, as a walk down a JSON tree with keys that may be known only in play. A term holds every branch that
// the walk may have reached, and a value that says which. Where that value also settles the key, a step follows each
// branch. Any other step makes a grid of the branches by the keys that the key's range allows, and computes the
// position in it: by subtraction where the keys are whole and dense, and by a chain of comparisons otherwise. Column 0
// stands for a missing key. At the leaves, the position indexes an array of constants.
#include "formula/table.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "ir/arithmetic.h"

enum { MOST_KEYS_COMPARED = 512 };

static const double effort_an_entry = 4;

typedef struct branches {
    const tb_value **values; // NULL where there is no such key
    int count;
} branches;

// The keys that play might ask for, in columns. Column 0 is for any other key.
typedef struct key_set {
    bool are_texts;
    double first; // if `listed` is NULL, the keys are the whole numbers from this one
    double *listed;
    int count;
} key_set;

static branches *new_branches(tb_scope *scope, double count)
{
    branches *made = TB_NEW(scope->builder->arena, branches);
    made->count = tb_spend(scope->builder, count * effort_an_entry) ? (int)count : 1;
    made->values = TB_ARRAY(scope->builder->arena, const tb_value *, made->count);
    return made;
}

static tb_term table_term(const branches *all, tb_ref which)
{
    return (tb_term){.kind = TB_TERM_TABLE, .value = which, .thing = all};
}

tb_term tb_whole_table(tb_scope *scope, const tb_value *table)
{
    branches *only = new_branches(scope, 1);
    only->values[0] = table;
    return table_term(only, TB_FALSE);
}

// The key of an item as a text's number or as a number; false if it cannot be one of that sort.
static bool key_of(const tb_scope *scope, const tb_value *branch, int item, bool as_text, double *key)
{
    *key = item;
    if (branch->type == TB_LIST)
        return !as_text;
    const char *text = tb_spend_on_text(scope, branch->keys[item]);
    if (!as_text) // reading a number costs about as much as writing a node
        return tb_spend(scope->builder, 1) && tb_spells_number(text, key);
    *key = tb_find_text(&scope->library->texts, text);
    return *key >= 0;
}

// A stat that keeps changing has a range with room for texts that have no number yet, and any key may become one.
static void number_keys(tb_scope *scope, const tb_value *branch, tb_range asked)
{
    tb_texts *texts = &scope->library->texts;
    for (int item = 0; branch && branch->type == TB_OBJECT && item < branch->count; item++)
        if (texts->count <= asked.high && tb_spend(scope->builder, 1))
            tb_text_number(texts, tb_spend_on_text(scope, branch->keys[item]));
}

static int column_of(const key_set *keys, double key)
{
    for (int i = 0; keys->listed && i < keys->count; i++)
        if (keys->listed[i] == key)
            return i + 1;
    double offset = key - keys->first;
    return !keys->listed && offset >= 0 && offset < keys->count && offset == floor(offset) ? (int)offset + 1 : 0;
}

// Keys that are whole and close together are counted off; any others are compared one by one.
static key_set find_keys(tb_scope *scope, const branches *from, tb_range asked, bool as_text)
{
    key_set keys = {.are_texts = as_text};
    tb_range span = {INFINITY, -INFINITY, true};
    double found = 0, key = 0;
    for (int i = 0; i < from->count; i++) {
        const tb_value *branch = from->values[i];
        for (int item = 0; branch && item < branch->count && tb_spend(scope->builder, 1); item++) {
            if (!key_of(scope, branch, item, as_text, &key) || key < asked.low || key > asked.high)
                continue;
            span = tb_union(span, tb_point(key));
            if (found++ < 8 * MOST_KEYS_COMPARED && keys.count <= MOST_KEYS_COMPARED &&
                !(keys.listed && column_of(&keys, key)))
                *TB_PUSH(scope->builder->arena, keys.listed, keys.count) = key;
        }
    }
    if (found > 0 && span.whole && span.high - span.low < 4 * found + 64)
        return (key_set){as_text, span.low, NULL, (int)(span.high - span.low) + 1};
    if (keys.count > MOST_KEYS_COMPARED || found > 8 * MOST_KEYS_COMPARED)
        tb_complain(scope, "limit_exceeded", "this table has more than 512 scattered keys; use a list instead");
    return keys;
}

static tb_ref column_in_play(tb_builder *builder, const key_set *keys, tb_ref key)
{
    tb_ref column = TB_FALSE;
    for (int i = 0; keys->listed && i < keys->count; i++)
        column = tb_select(builder, tb_is(builder, key, keys->listed[i]), tb_constant(builder, i + 1), column);
    if (keys->listed || !keys->count)
        return column;
    tb_ref offset = tb_subtract(builder, key, tb_constant(builder, keys->first - 1));
    tb_ref last = tb_constant(builder, keys->count);
    tb_ref nearest = tb_max(builder, TB_TRUE, tb_min(builder, last, tb_rounded(builder, offset)));
    tb_ref back = tb_add(builder, nearest, tb_constant(builder, keys->first - 1));
    bool all_there = tb_within(tb_range_at(builder, offset), tb_wholes(1, keys->count));
    return all_there ? offset : tb_select(builder, tb_equal(builder, back, key), nearest, TB_FALSE);
}

static tb_term branch_by_any_key(tb_scope *scope, tb_term table, tb_ref key, bool as_text)
{
    tb_builder *builder = scope->builder;
    const branches *from = table.thing;
    tb_range asked = tb_range_at(builder, key);
    for (int i = 0; as_text && i < from->count; i++)
        number_keys(scope, from->values[i], asked);
    key_set keys = find_keys(scope, from, asked, as_text);
    branches *to = new_branches(scope, from->count * (keys.count + 1.0));
    double found = 0;
    for (int i = 0; i < from->count && !tb_failed(builder->error); i++) {
        const tb_value *branch = from->values[i];
        for (int item = 0; branch && item < branch->count; item++) {
            bool is_asked = key_of(scope, branch, item, as_text, &found) && found >= asked.low && found <= asked.high;
            int column = is_asked ? column_of(&keys, found) : 0;
            if (column && branch->items[item]->type != TB_NULL)
                to->values[i * (keys.count + 1) + column] = branch->items[item];
        }
    }
    tb_ref row = tb_multiply(builder, table.value, tb_constant(builder, keys.count + 1));
    tb_ref which = tb_add(builder, row, column_in_play(builder, &keys, key));
    if (!tb_is_constant(builder, which) || tb_failed(builder->error))
        return table_term(to, which);
    return tb_whole_table(scope, to->values[(int)tb_constant_at(builder, which)]);
}

// NULL if there is none.
static const tb_value *item_at(tb_scope *scope, const tb_value *branch, double key, bool as_text)
{
    enum { KEYS_AN_EFFORT = 8 };
    const tb_texts *texts = &scope->library->texts;
    const tb_value *item = NULL;
    bool is_position = key >= 0 && key == floor(key);
    if (!branch || !branch->count)
        return NULL;
    if (branch->type == TB_LIST) {
        item = !as_text && is_position && key < branch->count ? branch->items[(int)key] : NULL;
    } else if (!as_text) {
        double number = 0;
        for (int i = 0; i < branch->count && !tb_failed(scope->builder->error); i++)
            if (key_of(scope, branch, i, false, &number) && number == key && branch->items[i]->type != TB_NULL)
                item = branch->items[i];
    } else if (is_position && key < texts->count) {
        const char *text = texts->texts[(int)key];
        double effort = branch->count * (1 + (double)strlen(text) / 256) / KEYS_AN_EFFORT;
        item = tb_spend(scope->builder, effort) ? tb_get(branch, text) : NULL;
    }
    return item && item->type != TB_NULL ? item : NULL;
}

// A fixed key, or a fixed stat of the unit that has already picked the branch, adds no further choice.
static tb_term branch_by(tb_scope *scope, tb_term table, tb_ref key, bool as_text)
{
    const branches *from = table.thing;
    tb_node node = scope->builder->program.nodes[key];
    bool is_fixed = node.op == TB_OP_CONSTANT, is_first_choice = from->count == 1;
    bool is_by_unit = node.op == TB_OP_LOOKUP && node.count <= TB_MOST_ELEMENTS &&
                      (is_first_choice || (node.in[0] == table.value && node.count == from->count));
    if (!is_fixed && !is_by_unit)
        return branch_by_any_key(scope, table, key, as_text);
    branches *to = new_branches(scope, is_fixed ? from->count : node.count);
    for (int i = 0; i < to->count; i++)
        to->values[i] =
            item_at(scope, from->values[is_first_choice ? 0 : i], is_fixed ? node.range.low : node.list[i], as_text);
    tb_ref which = is_fixed ? table.value : node.in[0];
    if (!tb_is_constant(scope->builder, which))
        return table_term(to, which);
    return tb_whole_table(scope, to->values[tb_safe_index(tb_constant_at(scope->builder, which), to->count)]);
}

typedef double property(tb_scope *scope, const tb_value *value);

// Entries that play cannot pick copy a neighbour, so that they widen no range.
static tb_ref look_up(tb_scope *scope, tb_term table, property *of, bool skip_missing)
{
    const branches *all = table.thing;
    if (all->count == 1)
        return skip_missing && !all->values[0] ? TB_FALSE : tb_constant(scope->builder, of(scope, all->values[0]));
    tb_range picked = tb_range_at(scope->builder, table.value);
    double *list = TB_ARRAY(scope->builder->arena, double, all->count);
    int filled = 0;
    for (int i = 0; i < all->count; i++) {
        if (i < picked.low || i > picked.high || (skip_missing && !all->values[i]))
            continue;
        for (double value = of(scope, all->values[i]); filled <= i; filled++)
            list[filled] = value;
    }
    for (; filled && filled < all->count; filled++)
        list[filled] = list[filled - 1];
    return tb_lookup(scope->builder, list, all->count, table.value);
}

static double is_missing(tb_scope *scope, const tb_value *value)
{
    (void)scope;
    return value == NULL;
}

static double is_branch(tb_scope *scope, const tb_value *value)
{
    (void)scope;
    return value->type == TB_LIST || value->type == TB_OBJECT;
}

static double is_text(tb_scope *scope, const tb_value *value)
{
    double number = 0;
    return value->type == TB_TEXT && !tb_spells_number(tb_spend_on_text(scope, value->text), &number);
}

static double number_of(tb_scope *scope, const tb_value *value)
{
    double number = value->number;
    const char *text = value->type == TB_TEXT ? tb_spend_on_text(scope, value->text) : NULL;
    return text && !tb_spells_number(text, &number) ? tb_text_number(&scope->library->texts, text) : number;
}

static double spelling_of(tb_scope *scope, const tb_value *value)
{
    bool is_spelt = value->type == TB_TEXT && is_text(scope, value) == 0;
    return is_spelt ? tb_spelling_number(&scope->library->texts, value->text) : 0;
}

static double is_percentage(tb_scope *scope, const tb_value *value)
{
    return value->type == TB_TEXT && is_text(scope, value) == 0 && strchr(value->text, '%') &&
           number_of(scope, value) != 0;
}

static const char *name_of_table(const tb_syntax *look_up)
{
    while (look_up->count && look_up->parts[0]->count)
        look_up = look_up->parts[0];
    return look_up->text ? look_up->text : "";
}

// Messages are fixed while compiling, so a text key gets one for each text that it might be.
static void check_present(tb_scope *scope, tb_term branch, tb_term key)
{
    static const char advice[] = TB_PHRASE("; add it to the table, or guard the look-up");
    tb_builder *builder = scope->builder;
    tb_ref missing = look_up(scope, branch, is_missing, false), as_text = tb_and(builder, missing, key.is_text);
    if (!tb_may_happen(builder, missing))
        return;
    const char *table = name_of_table(scope->at);
    const char *start = tb_message(builder->arena, "the table '%.100s' has no key ", table);
    tb_check(scope, tb_and_not(builder, missing, key.is_text), start, key.value, advice);
    tb_range texts = tb_range_at(builder, key.value);
    const tb_texts *all = &scope->library->texts;
    bool few = key.is_text == TB_TRUE && texts.low >= 0 && texts.high < fmin(texts.low + 32, all->count);
    for (int text = few ? (int)texts.low : 0; few && text <= texts.high; text++)
        tb_check(scope, tb_and(builder, as_text, tb_is(builder, key.value, text)),
                 tb_format(builder->arena, "%s'%.100s'%s", start, all->texts[text], advice), TB_FALSE, NULL);
    if (!few)
        tb_check(scope, as_text,
                 tb_message(builder->arena,
                            "the table '%.100s' has no key for this text; add it to the table, or guard the look-up",
                            table),
                 TB_FALSE, NULL);
}

static tb_term by_spelling(tb_scope *scope, tb_term table, tb_ref spelling, tb_term otherwise)
{
    tb_term spelt = branch_by(scope, table, tb_subtract(scope->builder, spelling, TB_TRUE), true);
    tb_ref missing = look_up(scope, spelt, is_missing, false);
    if (tb_is_constant(scope->builder, missing))
        return missing == TB_TRUE ? otherwise : spelt;
    return tb_either_table(scope, missing, otherwise, spelt);
}

tb_term tb_table_branch(tb_scope *scope, tb_term table, tb_term key)
{
    tb_term branch = branch_by(scope, table, key.value, key.is_text != TB_FALSE);
    if (!tb_is_constant(scope->builder, key.is_text))
        branch = tb_either_table(scope, key.is_text, branch, branch_by(scope, table, key.value, false));
    if (key.spelling != TB_FALSE) // a key spelt just so comes before one that is only the same number
        branch = by_spelling(scope, table, key.spelling, branch);
    check_present(scope, branch, key);
    return branch;
}

tb_term tb_table_member(tb_scope *scope, tb_term table, const char *name)
{
    const branches *all = table.thing;
    const tb_value *only = all->count == 1 ? all->values[0] : NULL;
    if (only && only->type == TB_OBJECT && !tb_get(only, name))
        return tb_complain_unknown(scope, TB_PHRASE("key"), name, only->keys, only->count);
    double number = 0;
    bool numeric = tb_spells_number(name, &number);
    return tb_table_branch(scope, table, numeric ? tb_spelt_term(scope, number, name) : tb_text_term(scope, name));
}

bool tb_table_is_entry(tb_term table)
{
    const branches *all = table.thing;
    bool any = false;
    for (int i = 0; i < all->count; i++) {
        if (all->values[i] && is_branch(NULL, all->values[i]) != 0)
            return false;
        any |= all->values[i] != NULL;
    }
    return any;
}

static bool has_text(const branches *all)
{
    for (int i = 0; i < all->count; i++)
        if (all->values[i] && all->values[i]->type == TB_TEXT)
            return true;
    return false;
}

tb_term tb_table_entry(tb_scope *scope, tb_term table)
{
    tb_check(scope, look_up(scope, table, is_branch, true),
             TB_PHRASE("this is a whole branch of a table; give a further key"), TB_FALSE, NULL);
    tb_term entry = {.value = look_up(scope, table, number_of, true)};
    entry.is_text = look_up(scope, table, is_text, true);
    if (has_text(table.thing)) {
        entry.spelling = look_up(scope, table, spelling_of, true);
        entry.is_percentage = look_up(scope, table, is_percentage, true) != TB_FALSE;
    }
    return tb_given(scope, entry, "tables", NULL, tb_range_at(scope->builder, entry.value));
}

tb_term tb_either_table(tb_scope *scope, tb_ref condition, tb_term yes, tb_term no)
{
    tb_builder *builder = scope->builder;
    const branches *first = yes.thing, *second = no.thing;
    branches *both = new_branches(scope, (double)first->count + second->count);
    for (int i = 0; i < both->count; i++)
        both->values[i] = i < first->count ? first->values[i] : second->values[i - first->count];
    tb_ref moved = tb_add(builder, no.value, tb_constant(builder, first->count));
    return table_term(both, tb_select(builder, condition, yes.value, moved));
}

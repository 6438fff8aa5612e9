// Making a variant of a scenario, by copying only the branches that change.
#include <stdlib.h>
#include <string.h>

#include "analysis/path.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/value.h"

enum { MOST_CHANGES = 1000 };

static int compare_steps(tb_step left, tb_step right)
{
    return left.key && right.key ? strcmp(left.key, right.key) : left.index - right.index;
}

// Zero if one place is the other or lies inside it.
static int compare_shared_steps(const tb_place *left, const tb_place *right)
{
    int order = 0;
    for (int i = 0; i < left->depth && i < right->depth && !order; i++)
        order = compare_steps(left->steps[i], right->steps[i]);
    return order;
}

static int by_place(const void *left_claim, const void *right_claim)
{
    const tb_claim *left = left_claim, *right = right_claim;
    int order = compare_shared_steps(left->place, right->place);
    order = order ? order : left->place->depth - right->place->depth;
    return order ? order : left->owner - right->owner;
}

// Once sorted, a place is followed directly by all that lie inside it.
bool tb_require_apart(tb_claim *claims, int count, tb_error *error)
{
    if (count > 1)
        qsort(claims, (size_t)count, sizeof *claims, by_place);
    for (int outer = 0, i = 1; i < count; i++) {
        if (compare_shared_steps(claims[outer].place, claims[i].place) != 0)
            outer = i;
        else if (claims[outer].owner != claims[i].owner)
            return tb_fail(error, "overlapping_paths", claims[i].place->field,
                           "'%.200s' and '%.200s' overlap, so one would undo the other; keep one of them",
                           claims[outer].place->path, claims[i].place->path);
    }
    return true;
}

tb_changes tb_read_changes(const tb_value *scenario, tb_field field)
{
    int count = tb_read_count(field, TB_OBJECT, MOST_CHANGES);
    if (count == 0)
        return (tb_changes){0};
    tb_change *items = TB_ARRAY(field.arena, tb_change, count);
    tb_claim *claims = TB_ARRAY(field.arena, tb_claim, count);
    const int *order = tb_sorted_members(field);
    for (int i = 0; i < count; i++) {
        const tb_place *place = tb_find_place(scenario, field.value->keys[order[i]], tb_item(field, order[i]));
        if (!place)
            return (tb_changes){0};
        items[i] = (tb_change){.place = place, .value = field.value->items[order[i]]};
        claims[i] = (tb_claim){place, i};
    }
    return (tb_changes){items, tb_require_apart(claims, count, field.error) ? count : 0};
}

// The branches copied so far. Each is copied once, however many changes pass through it.
typedef struct copy_list {
    tb_arena *arena;
    tb_value **items;
    int count;
} copy_list;

static tb_value *own(copy_list *copies, const tb_value *branch)
{
    for (int i = copies->count - 1; i >= 0; i--)
        if (copies->items[i] == branch)
            return copies->items[i];
    tb_value *copy = branch->type == TB_NULL ? tb_object(copies->arena) : tb_copy_shallow(copies->arena, branch);
    *TB_PUSH(copies->arena, copies->items, copies->count) = copy;
    return copy;
}

static const tb_value *with_change(copy_list *copies, const tb_value *value, const tb_change *change, int depth)
{
    tb_arena *arena = copies->arena;
    if (depth == change->place->depth)
        return change->value ? change->value : tb_number(arena, change->number);
    tb_value *branch = own(copies, value);
    tb_step step = change->place->steps[depth];
    const tb_value *before = step.key ? tb_get(branch, step.key) : branch->items[step.index];
    const tb_value *after = with_change(copies, before ? before : tb_null(), change, depth + 1);
    if (step.key)
        tb_set(arena, branch, step.key, after);
    else
        tb_replace(arena, branch, step.index, after);
    return branch;
}

const tb_value *tb_apply_changes(tb_arena *arena, const tb_value *scenario, tb_changes changes)
{
    copy_list copies = {.arena = arena};
    const tb_value *root = scenario;
    for (int i = 0; i < changes.count; i++)
        root = with_change(&copies, root, &changes.items[i], 0);
    return root;
}

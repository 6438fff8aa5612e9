// The names that a battle gives its formulas.
#include <string.h>

#include "base/memory.h"
#include "battle/fight.h"

static tb_term unit_term(tb_scope *scope, tb_unit unit)
{
    return (tb_term){.kind = TB_TERM_THING, .thing = tb_arena_copy(scope->builder->arena, &unit, 1, sizeof unit)};
}

static bool write_name(tb_scope *scope, const char *name, tb_term *term)
{
    const tb_frame *frame = scope->context;
    tb_fight *fight = frame->fight;
    if (strcmp(name, "a") == 0)
        *term = unit_term(scope, frame->a);
    else if (strcmp(name, "b") == 0)
        *term = frame->b.side
                    ? unit_term(scope, frame->b)
                    : tb_complain(scope, "unknown_name", "there is no `b` here, since nobody is the target; use `a`");
    else if (strcmp(name, "turn") != 0 && strcmp(name, "allies") != 0 && strcmp(name, "foes") != 0)
        return false;
    else if (frame->is_entering)
        *term = tb_complain(scope, "unknown_name", "a stat's formula cannot read `%s`; it sees `a`, params and tables",
                            name);
    else if (strcmp(name, "turn") == 0)
        *term = tb_number_term(tb_load(scope->builder, fight->turn));
    else
        *term = tb_number_term(tb_headcount(fight, name[0] == 'a' ? frame->a.side : tb_foes_of(fight, frame->a)));
    return true;
}

static tb_term write_member(tb_scope *scope, tb_term thing, const char *name)
{
    return tb_read_stat(scope, *(const tb_unit *)thing.thing, name);
}

static const char *const names[] = {"a", "b", "turn", "allies", "foes", NULL};
static const tb_host host = {names, write_name, write_member, NULL, NULL};

tb_scope tb_scope_of(tb_frame *frame, tb_luck luck)
{
    return (tb_scope){frame->fight->builder, &frame->fight->rules->library, &host, frame, .luck = luck,
                      .may_draw = true};
}

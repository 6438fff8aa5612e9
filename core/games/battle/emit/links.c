// Rows in which each unit remembers another, such as who applied its status. A link costs states, so it is kept only
// once something has been seen to read it.
#include <math.h>

#include "games/battle/emit/life.h"

void tb_link(const tb_link_rows *rows, tb_unit unit, tb_unit other)
{
    tb_builder *builder = unit.side->builder;
    if (!tb_is_link_kept(rows))
        return;
    other = other.side ? other : unit;
    tb_row_set(&rows->to[other.side->number], unit, tb_add(builder, tb_one_of(other, other.candidates).index, TB_TRUE));
    tb_row_set(&rows->to[!other.side->number], unit, TB_FALSE);
}

void tb_unlink(const tb_link_rows *rows, tb_unit unit)
{
    for (int number = 0; number < 2; number++)
        tb_row_set(&rows->to[number], unit, TB_FALSE);
}

// Nobody, if the link can lead to no unit of that side.
static tb_unit unit_linked(tb_side *side, tb_ref link, tb_ref *holds)
{
    tb_builder *builder = side->builder;
    int highest = (int)fmin(tb_range_at(builder, link).high, TB_MOST_UNITS);
    uint32_t candidates = highest ? side->everyone & UINT32_MAX >> (TB_MOST_UNITS - highest) : 0;
    if (!candidates)
        return (tb_unit){0};
    *holds = tb_positive(builder, link);
    tb_ref index = tb_max(builder, tb_subtract(builder, link, TB_TRUE), TB_FALSE);
    return tb_one_of((tb_unit){side, index, .candidates = candidates}, candidates);
}

// Where a link may be unset, it then leads to the unit itself.
tb_unit_value tb_linked(tb_fight *fight, const tb_link_rows *rows, tb_unit unit, bool may_be_unset)
{
    tb_builder *builder = fight->builder;
    tb_abstract_value *learnt = rows->to[0].abstract_value;
    if (tb_is_live(builder) && !learnt->is_read)
        learnt->is_read = unit.side->range_analysis->are_new = true;
    tb_unit_value value = {0};
    for (int number = 0; number < 2; number++)
        value.units[number] =
            unit_linked(fight->sides[number], tb_row_get(&rows->to[number], unit), &value.holds[number]);
    if (!may_be_unset)
        return value;
    int own = unit.side->number;
    tb_unit ally = value.units[own].side ? value.units[own] : unit;
    value.units[own] = (tb_unit){unit.side, tb_select(builder, value.holds[own], ally.index, unit.index),
                                 .candidates = ally.candidates | unit.candidates};
    value.holds[own] = tb_not(builder, value.holds[!own]);
    return value;
}

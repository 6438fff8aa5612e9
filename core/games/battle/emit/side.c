// Rows of state, and the range analysis that decides which of them need a variable (see side.h).
#include "games/battle/emit/side.h"

#include "games/battle/read/fields.h"

enum { MOST_UNROLLED_UNITS = 8 };

int tb_most_abstract_values(const tb_rules *rules)
{
    int a_stat = sizeof(tb_stat_rows) / sizeof(tb_row), a_status = sizeof(tb_status_rows) / sizeof(tb_row);
    int an_action = tb_count_rule_fields(&tb_action_table, TB_KEEPS_STATE), standing = 1;
    int of_life = sizeof(tb_link_rows) / sizeof(tb_row) + 1; // the feller and the form
    return a_stat * rules->stat_count + a_status * rules->status_count + an_action * rules->action_count +
           rules->team_count + rules->fight_names.count + standing + of_life +
           tb_count_rule_fields(&tb_block_table, TB_KEEPS_STATE) +
           tb_count_rule_fields(&tb_general_table, TB_KEEPS_STATE);
}

static tb_ref start_of(const tb_row *row, int unit)
{
    return row->starts ? row->starts[unit] : TB_FALSE;
}

tb_row tb_lay_out_row(tb_side *side, const tb_ref *starts, uint32_t changing, tb_range range)
{
    tb_builder *builder = side->builder;
    tb_row row = {&side->range_analysis->abstract_values[side->abstract_value_count++], starts, .varying = changing};
    row.range = changing ? range : tb_range_at(builder, start_of(&row, 0));
    TB_EACH_BIT (unit, starts ? side->everyone : 0) {
        row.varying |= (uint32_t)!tb_is_constant(builder, starts[unit]) << unit;
        row.range = tb_union(row.range, tb_range_at(builder, starts[unit]));
    }
    row.varying |= row.abstract_value->units;
    if (!row.varying)
        return row;
    row.range = row.abstract_value->units ? tb_union(row.range, row.abstract_value->range) : row.range;
    row.variable = tb_declare(builder, side->roster->unit_count, row.range);
    TB_EACH_BIT (unit, side->everyone)
        tb_initialise(builder, row.variable, unit, start_of(&row, unit));
    return row;
}

// Units that play cannot pick copy one that it can, so that they widen no range and add no table.
tb_ref tb_row_get(const tb_row *row, tb_unit unit)
{
    tb_builder *builder = unit.side->builder;
    if (unit.candidates & row->varying)
        return tb_load_at(builder, row->variable, unit.index, unit.candidates);
    int first = __builtin_ctz(unit.candidates);
    if (!row->starts || tb_is_single(unit.candidates))
        return start_of(row, first);
    double list[TB_MOST_UNITS] = {0};
    for (int i = 0; i < unit.side->roster->unit_count; i++)
        list[i] = tb_constant_at(builder, row->starts[unit.candidates >> i & 1 ? i : first]);
    return tb_lookup(builder, list, unit.side->roster->unit_count, unit.index);
}

// A bound that keeps moving jumps to the next size that matters: a few bits of a state, a 32-bit lane, a double that
// can still be multiplied without a check.
static const double widest_sum = 1e100;

static double widened(double bound)
{
    const double sizes[] = {0, 127, 0x1p30, widest_sum};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (bound <= sizes[i])
            return sizes[i];
    return DBL_MAX;
}

static bool is_read_from(const tb_row *row, const tb_node *nodes, tb_ref ref)
{
    while (nodes[ref].op == TB_OP_ASSUME)
        ref = nodes[ref].in[0];
    return row->varying && nodes[ref].op == TB_OP_LOAD && nodes[ref].variable == row->variable;
}

// A step such as `tp = min(100, tp + 8)` would widen the row in every rewriting, up to its cap if it has one. This
// gives where that ends.
static tb_range range_if_repeated(const tb_row *row, const tb_node *nodes, tb_ref value, int depth)
{
    enum { MOST_CAPS = 2 };
    const tb_node *node = &nodes[value];
    tb_range range = node->range;
    if ((node->op == TB_OP_MIN || node->op == TB_OP_MAX) && depth < MOST_CAPS)
        return tb_range_of(node, range_if_repeated(row, nodes, node->in[0], depth + 1),
                           range_if_repeated(row, nodes, node->in[1], depth + 1), range);
    if ((node->op != TB_OP_ADD && node->op != TB_OP_SUBTRACT) || !is_read_from(row, nodes, node->in[0]))
        return range;
    tb_range step = nodes[node->in[1]].range;
    bool adds = node->op == TB_OP_ADD;
    range.high = (adds ? step.high > 0 : step.low < 0) ? fmax(range.high, widest_sum) : range.high;
    range.low = (adds ? step.low < 0 : step.high > 0) ? fmin(range.low, -widest_sum) : range.low;
    return range;
}

// Widenings count rewritings, not stores, so a stat that is set to many constants keeps a tight range.
static void learn(const tb_row *row, tb_unit unit, tb_range range)
{
    tb_abstract_value *abstract_value = row->abstract_value;
    bool had_grown = abstract_value->widenings > 1;
    if (!tb_within(range, row->range) && (!abstract_value->units || tb_within(abstract_value->range, row->range)))
        abstract_value->widenings++;
    if (had_grown && range.high > row->range.high)
        range.high = widened(range.high);
    if (had_grown && range.low < row->range.low)
        range.low = 0 - widened(-range.low);
    abstract_value->range = abstract_value->units ? tb_union(abstract_value->range, range) : range;
    abstract_value->units |= unit.candidates;
    unit.side->range_analysis->are_new = true;
}

void tb_row_set(const tb_row *row, tb_unit unit, tb_ref value)
{
    tb_builder *builder = unit.side->builder;
    if (!tb_is_live(builder))
        return;
    bool fits = tb_within(tb_range_at(builder, value), row->range);
    TB_EACH_BIT (i, unit.candidates & ~row->varying)
        fits &= start_of(row, i) == value;
    if (!fits)
        learn(row, unit, range_if_repeated(row, builder->program.nodes, value, 0));
    else if (unit.candidates & row->varying)
        tb_store_at(builder, row->variable, unit.index, unit.candidates, value);
}

tb_unit tb_unit_at(tb_side *side, int index)
{
    return (tb_unit){side, tb_constant(side->builder, index), .candidates = 1U << index};
}

tb_ref tb_is_among(tb_unit unit, uint32_t units)
{
    tb_builder *builder = unit.side->builder;
    units &= unit.candidates;
    if (!units || units == unit.candidates)
        return units != 0;
    if (tb_is_single(units))
        return tb_is(builder, unit.index, __builtin_ctz(units));
    double list[TB_MOST_UNITS] = {0};
    TB_EACH_BIT (i, units)
        list[i] = 1;
    return tb_lookup(builder, list, unit.side->roster->unit_count, unit.index);
}

tb_ref tb_is_same_unit(tb_unit unit, tb_unit other)
{
    if (!unit.side || unit.side != other.side || !(unit.candidates & other.candidates))
        return TB_FALSE;
    return unit.index == other.index ? TB_TRUE : tb_equal(unit.side->builder, unit.index, other.index);
}

tb_unit tb_one_of(tb_unit unit, uint32_t units)
{
    tb_builder *builder = unit.side->builder;
    unit.candidates &= units;
    int first = __builtin_ctz(unit.candidates), last = 31 - __builtin_clz(unit.candidates);
    unit.index = first == last ? tb_constant(builder, first) : tb_assume(builder, unit.index, tb_wholes(first, last));
    return unit;
}

void tb_for_each_unit(tb_side *side, uint32_t units, tb_visit *visit, void *context)
{
    tb_builder *builder = side->builder;
    if (__builtin_popcount(units) <= MOST_UNROLLED_UNITS) {
        TB_EACH_BIT (index, units)
            visit(context, tb_unit_at(side, index));
        return;
    }
    double list[TB_MOST_UNITS] = {0};
    int count = 0;
    TB_EACH_BIT (index, units)
        list[count++] = index;
    tb_counted_loop loop = tb_count_from(builder, 0, tb_constant(builder, count));
    visit(context, (tb_unit){side, tb_lookup(builder, list, count, loop.pass), .candidates = units});
    tb_count_on(builder, loop, TB_TRUE);
}

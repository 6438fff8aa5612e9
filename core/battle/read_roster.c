// A side's stat blocks.
#include "battle/rules.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

// Like stats, the reserved keys may come in any case, as they do from a sheet's header.
static tb_field reserved(tb_field block, const char *key)
{
    for (int i = 0; i < block.value->count; i++)
        if (tb_same_name(block.value->keys[i], key))
            return tb_item(block, i);
    return (tb_field){NULL, block.path, block.arena, block.error};
}

static const char *read_label(tb_field field)
{
    return tb_field_is(field, TB_NUMBER) ? tb_format(field.arena, "%.15g", field.value->number)
                                         : tb_read_text(field, NULL);
}

static void add_label(tb_stat_block *block, tb_arena *arena, int stat, const char *text)
{
    tb_stat_entry *entry = TB_PUSH(arena, block->stats.entries, block->stats.count);
    *entry = (tb_stat_entry){stat, stat == TB_STAT_NAME ? "name" : "id", .text = text ? text : ""};
    if (tb_spells_number(entry->text, &entry->number))
        entry->text = NULL;
}

static void read_block(tb_rules *rules, tb_roster *roster, tb_field field)
{
    if (!tb_field_is(field, TB_OBJECT)) {
        tb_field_fail(field, "a stat block such as {\"hp\": 100, \"atk\": 12}");
        return;
    }
    tb_stat_block *block = TB_PUSH(field.arena, roster->blocks, roster->block_count);
    *block = (tb_stat_block){field.path, read_label(reserved(field, "id")), read_label(reserved(field, "name")),
                             .stats = tb_read_stats(rules, field)};
    add_label(block, field.arena, TB_STAT_NAME, block->name ? block->name : block->id);
    add_label(block, field.arena, TB_STAT_ID, block->id ? block->id : block->name);
    tb_read_text(reserved(field, "description"), NULL);
    if (!tb_entry_of(rules, block, TB_STAT_HP))
        tb_require(tb_member(field, "hp"), "a number from 1 to 1000000000");
    tb_field policy = reserved(field, "policy");
    block->passes = policy.value && !tb_read_count(policy, TB_LIST, 0);
    static const char *const later[] = {"count", "target", "mistakes", "reserve", "statuses"};
    for (int i = 0; i < TB_COUNT(later); i++)
        if (reserved(field, later[i]).value)
            tb_fail(field.error, "unknown_field", reserved(field, later[i]).path, "a duel has no '%s'; remove it",
                    later[i]);
    roster->blocks_of_units[roster->unit_count++] = roster->block_count - 1;
}

void tb_read_roster(tb_rules *rules, tb_field side)
{
    tb_roster *roster = TB_PUSH(side.arena, rules->rosters, rules->roster_count);
    roster->path = side.path;
    roster->is_list = tb_field_is(side, TB_LIST) && side.value->count;
    if (!roster->is_list)
        read_block(rules, roster, side);
    for (int i = 0, count = roster->is_list ? tb_read_count(side, TB_LIST, 1) : 0; i < count; i++)
        read_block(rules, roster, tb_item(side, i));
}

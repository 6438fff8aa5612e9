// The stats of a battle that nothing reads.
#include "base/text.h"
#include "battle/battle.h"

int tb_stat_uses(const tb_battle *battle, int roster, int block, int stat)
{
    int uses = battle->findings[roster].uses[block * battle->rules.stat_count + stat];
    return stat <= TB_STAT_MAX_HP ? uses | TB_READ : uses;
}

int tb_stat_uses_by_all(const tb_battle *battle, int stat, bool only_defaulted)
{
    int uses = 0;
    for (int roster = 0; roster < battle->rules.roster_count; roster++)
        for (int block = 0; block < battle->rules.rosters[roster].block_count; block++)
            if (!only_defaulted || !tb_find_entry(&battle->rules.rosters[roster].blocks[block].stats, stat))
                uses |= tb_stat_uses(battle, roster, block, stat);
    return uses;
}

static void add_unread(tb_battle *battle, const tb_stat_entry *entry)
{
    if (!entry->path)
        return;
    const char *message = entry->text
                              ? NULL
                              : tb_format(battle->model.arena,
                                          "nothing reads '%.100s' here, so it changes nothing; use it in a formula "
                                          "such as actions.attack.damage, or check its spelling",
                                          entry->key);
    tb_add_unread(&battle->model, entry->path, "unused_stat", message);
}

void tb_find_unread_stats(tb_battle *battle)
{
    const tb_rules *rules = &battle->rules;
    for (int roster = 0; roster < rules->roster_count; roster++) {
        for (int block = 0; block < rules->rosters[roster].block_count; block++) {
            const tb_stat_list *stats = &rules->rosters[roster].blocks[block].stats;
            for (int i = 0; rules->rosters[roster].blocks[block].count && i < stats->count; i++)
                if (!tb_stat_uses(battle, roster, block, stats->entries[i].stat))
                    add_unread(battle, &stats->entries[i]);
        }
    }
    for (int i = 0; i < rules->defaults.count; i++)
        if (!tb_stat_uses_by_all(battle, rules->defaults.entries[i].stat, false))
            add_unread(battle, &rules->defaults.entries[i]);
}

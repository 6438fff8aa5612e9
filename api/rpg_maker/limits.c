// What bounds the work of a translation. Each limit is far beyond what the editor is used for, or is one that no
// analysis would pass anyway.
#include "base/fail.h"
#include "base/memory.h"
#include "rpg_maker/parts.h"

enum { MOST_OF_A_KIND = 256, MOST_ACTIONS = 2000, MOST_TEXT = 64 * 1024 * 1024, COST_OF_A_TEXT = 16 };

static const struct {
    const char *key;
    int most;
} lists[] = {{"traits", 1000}, {"effects", 256}, {"actions", 256}, {"members", 256}, {"learnings", 2000}};

static bool check_row(const tb_rpg_translation *t, tb_rpg_table table, int id)
{
    for (int i = 0; i < TB_COUNT(lists); i++) {
        int count = tb_rpg_list(tb_rpg_row(t->project, table, id), lists[i].key)->count;
        if (count > lists[i].most)
            return tb_fail(t->error, "limit_exceeded",
                           tb_rpg_code(t, "%s.json.%d.%s", tb_rpg_table_name(table), id, lists[i].key),
                           "there are %d entries here; the most is %d", count, lists[i].most);
    }
    return true;
}

bool tb_rpg_check_rows(const tb_rpg_translation *t)
{
    for (int table = 0; table < TB_RPG_TABLE_COUNT; table++)
        for (int id = 1; id < t->project->tables[table]->count; id++)
            if (!check_row(t, (tb_rpg_table)table, id))
                return false;
    return true;
}

// Every one of these is written into each attack, or each turn.
bool tb_rpg_check_traits(tb_rpg_translation *t)
{
    static const int codes[] = {TB_RPG_TRAIT_ATTACK_ELEMENT, TB_RPG_TRAIT_ATTACK_STATE, TB_RPG_TRAIT_NAMED_ATTACK_SKILL,
                                TB_RPG_LUCKY_MOVE};
    for (int i = 0; i < TB_COUNT(codes); i++)
        if (tb_rpg_trait_ids(t, (tb_rpg_trait_code)codes[i]).count > MOST_OF_A_KIND)
            return tb_fail(t->error, "limit_exceeded", "",
                           "a project may have %d different traits each of Attack Element, Attack State, Attack Skill "
                           "and Action Times; import a copy with fewer",
                           MOST_OF_A_KIND);
    return true;
}

bool tb_rpg_has_room_for_action(const tb_rpg_translation *t)
{
    if (t->actions->count >= MOST_ACTIONS)
        tb_fail(t->error, "limit_exceeded", "",
                "this project's battles use more than %d skills and items; import a copy with fewer troops",
                MOST_ACTIONS);
    return !tb_failed(t->error);
}

bool tb_rpg_has_room_for_text(const tb_rpg_translation *t, size_t size)
{
    return !t->database || (t->database->text_written += size + COST_OF_A_TEXT) <= MOST_TEXT ||
           tb_fail(t->error, "limit_exceeded", "",
                   "this project's battles are too large to translate; import a copy with fewer troops");
}

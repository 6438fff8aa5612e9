// What a whole game asks of its battles: the part that one encounter uses, and a review of all the parts together.
#include "base/memory.h"
#include "games/battle/battle.h"
#include "games/battle/read/closure.h"
#include "games/battle/read/database.h"
#include "games/battle/read/omissions.h"

// Of the programs that are written only to learn computed names. Past either, the compiler refuses the next such name.
enum { MOST_ROUNDS = 32 };
static const double most_effort = 3e7;

static const void *index_game(tb_field game)
{
    static const char *const limited[] = {"units", "actions", "statuses", "formulas"};
    for (int i = 0; i < TB_COUNT(limited); i++)
        tb_read_count(tb_member(game, limited[i]), TB_OBJECT, TB_MOST_IN_A_DATABASE);
    return tb_index_entries(game);
}

static const tb_value *narrow(const void *index, const tb_value *fight, tb_arena *arena)
{
    tb_demands demands = {.names = {{.arena = arena}, {.arena = arena}}};
    tb_closure closure = tb_closure_of(index, fight, &demands, arena);
    double effort = 0;
    for (int round = 0; closure.computes_names && round < MOST_ROUNDS && effort < most_effort; round++) {
        int known = demands.count;
        effort += tb_find_demands(closure.fight, &demands);
        if (demands.count == known)
            break;
        closure = tb_closure_of(index, fight, &demands, arena);
    }
    return closure.fight;
}

// The slips are those of a lone fight, so they are looked for in a battle that has rules and no program.
static void judge(tb_database *database, tb_field game, tb_value *warnings)
{
    tb_battle battle = {.model = {.scenario = game.value, .arena = game.arena, .warnings = warnings},
                        .rules = database->rules,
                        .mentions = tb_find_database_mentions(database, game.arena)};
    tb_refuse_idle_rules(&battle.mentions, game.error);
    tb_review_the_unread(&battle, game.error);
    tb_add_unread_params(&battle.model, &battle.rules.library);
    tb_warn_of_waivers(&battle.rules, game.arena, warnings);
}

static void review(const void *index, tb_field game, const tb_value *request, tb_value *warnings)
{
    (void)index;
    tb_field scratch = {game.value, game.path, tb_arena_new(), game.error};
    tb_value *found = tb_list(scratch.arena);
    tb_database database;
    tb_read_database(&database, scratch, (tb_field){request, "", scratch.arena, game.error});
    if (!tb_failed(game.error))
        tb_check_spelling(&database, scratch.arena, game.error);
    if (!tb_failed(game.error))
        judge(&database, scratch, found);
    for (int i = 0; i < found->count; i++)
        tb_append(game.arena, warnings, tb_copy_deep(game.arena, found->items[i]));
    tb_arena_free(scratch.arena);
}

const tb_database_hooks tb_battle_database = {index_game, narrow, review};

// The commands that set switches and variables, and the tests of conditional branches.
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/events/commands.h"

enum { SET, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, OPERATION_COUNT };
enum { OF_ITEM, OF_ACTOR = 3, OF_ENEMY, OF_CHARACTER, OF_PARTY, OF_OTHER, PARTY_SIZE = 1 };
enum { IS_IN_PARTY, HAS_NAME, HAS_CLASS, HAS_SKILL, HAS_WEAPON, HAS_ARMOR, HAS_STATE };

static int parameter(const tb_rpg_command *command, int index)
{
    return tb_rpg_integer_at(command->parameters, index);
}

// Those of the command's range that any battle reads.
static tb_rpg_ids ids_that_matter(const tb_rpg_command *command, const bool *is_read)
{
    tb_rpg_ids ids = {0};
    int first = parameter(command, 0), last = parameter(command, 1);
    for (int id = first > 1 ? first : 1; id <= last && id < TB_RPG_MOST_VALUES; id++) {
        tb_rpg_spend(command->t, is_read[id] ? 32 : 1);
        if (is_read[id])
            *TB_PUSH(command->t->arena, ids.items, ids.count) = id;
    }
    return ids;
}

const char *tb_rpg_set_switches(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    tb_rpg_ids ids = ids_that_matter(command, t->events->usage.switches);
    tb_rpg_block block = {0};
    for (int i = 0; i < ids.count; i++)
        tb_rpg_add(t, &block, tb_rpg_set_switch(t, ids.items[i], parameter(command, 2) ? "false" : "true"));
    return tb_rpg_block_text(t, block);
}

static const char *datum_of(tb_rpg_translation *t, const char *u, int which)
{
    static const char *const names[] = {"hp", "mp", "mhp", "mmp", "atk", "def", "mat", "mdf", "agi", "luk", "tp"};
    bool exists = which >= 0 && which < TB_COUNT(names) - !tb_rpg_is_mz(t);
    return exists ? tb_rpg_property(t, u, names[which]) : "0";
}

// NULL for what belongs to the rest of the game, such as its gold.
static const char *game_datum(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    int id = parameter(command, 5), which = parameter(command, 6);
    switch (parameter(command, 4)) {
    case OF_ITEM:
        return tb_rpg_row(t->project, TB_RPG_ITEMS, id) ? tb_rpg_item_count(t, id) : "0";
    case OF_ACTOR:
        if (!tb_rpg_actor(t, id) || which == 1)
            return NULL;
        return which == 0 ? tb_rpg_property(t, tb_rpg_actor(t, id), "level")
                          : datum_of(t, tb_rpg_actor(t, id), which - 2);
    case OF_ENEMY:
        return id >= 0 && id < command->members ? datum_of(t, tb_rpg_member(t, id), which) : "0";
    case OF_CHARACTER:
        return "0";
    case OF_PARTY:
        return tb_rpg_code(t, "%d", id >= 0 && id < t->party_count ? t->party[id] : 0);
    case OF_OTHER:
        return id == PARTY_SIZE ? "count(present(player))" : NULL;
    default:
        return NULL;
    }
}

static const char *operand_of(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    int low = parameter(command, 4), high = parameter(command, 5);
    const char *operand = NULL;
    switch (parameter(command, 3)) {
    case TB_RPG_FROM_CONSTANT:
        return tb_rpg_code(t, "%d", low);
    case TB_RPG_FROM_VARIABLE:
        return tb_rpg_variable(t, low);
    case TB_RPG_FROM_RANDOM: // MV's negative range counts down, and never comes to its first number
        if (high >= low - 1 || tb_rpg_is_mz(t))
            return high > low ? tb_rpg_code(t, "randint(%d, %d)", low, high) : tb_rpg_code(t, "%d", low);
        return tb_rpg_code(t, "randint(%d, %d)", high + 1, low - 1);
    case TB_RPG_FROM_GAME_DATA:
        operand = game_datum(command);
        return operand ? operand : tb_rpg_omit(command, TB_PHRASE("game data from outside the battle"), "commands");
    default:
        operand = tb_rpg_event_script(t, tb_rpg_text_at(command->parameters, 4), TB_RPG_AS_NUMBER,
                                      command->sure_members, command->site);
        return operand ? operand : tb_rpg_omit(command, TB_PHRASE("a script"), "scripts");
    }
}

static const char *operate(const tb_rpg_command *command, int id, const char *operand)
{
    tb_rpg_translation *t = command->t;
    int operation = parameter(command, 2), source = parameter(command, 3);
    const char *old = tb_rpg_variable(t, id), *before = "", *invalid = NULL;
    if (operation >= DIVIDE && (source != TB_RPG_FROM_CONSTANT || !parameter(command, 4))) {
        before = tb_rpg_code(t, "divisor = %s; ", operand);
        operand = "divisor";
        invalid = "divisor == 0";
    }
    if (invalid && operation == DIVIDE) {
        tb_rpg_site site = {tb_rpg_code(t, "%s.infinity", command->site.id), command->site.where};
        before =
            tb_rpg_code(t, "%sif (divisor == 0 && %s != 0) { %s }; ", before, old,
                        tb_rpg_refuse_if_reached(t, site, TB_PHRASE("a variable that is divided by 0"), "commands"));
    }
    bool is_plain = !strpbrk(operand, " -");
    const char *value = operation == SET
                            ? operand
                            : tb_rpg_code(t, is_plain ? "%s %c %s" : "%s %c (%s)", old, " +-*/%"[operation], operand);
    if (source >= TB_RPG_FROM_GAME_DATA || operation == DIVIDE)
        value = tb_rpg_floor(t, value);
    const char *set = tb_rpg_set_variable(t, id, value, invalid);
    return *set ? tb_rpg_code(t, "%s%s", before, set) : "";
}

// Each variable of a range draws a random number of its own, and any other operand is worked out once.
const char *tb_rpg_set_variables(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    tb_rpg_ids ids = ids_that_matter(command, t->events->usage.variables);
    int operation = parameter(command, 2), source = parameter(command, 3);
    if (!ids.count || operation < SET || operation >= OPERATION_COUNT) {
        const char *script = source == TB_RPG_FROM_SCRIPT ? tb_rpg_text_at(command->parameters, 4) : "";
        return *script && !tb_rpg_script_only_reads(t, script) ? tb_rpg_script_statement(command, script) : "";
    }
    const char *operand = operand_of(command);
    bool is_kept = ids.count > 1 && source != TB_RPG_FROM_CONSTANT && source != TB_RPG_FROM_RANDOM;
    tb_rpg_block block = {0};
    if (is_kept)
        tb_rpg_add(t, &block, tb_rpg_code(t, "%s = %s", tb_rpg_fight_value(t, "operand"), operand));
    for (int i = 0; i < ids.count; i++)
        tb_rpg_add(t, &block, operate(command, ids.items[i], is_kept ? "fight.operand" : operand));
    tb_rpg_add(t, &block, is_kept ? "fight.operand = 0" : "");
    return tb_rpg_block_text(t, block);
}

static const char *compare_variable(const tb_rpg_command *command)
{
    static const char *const signs[] = {"==", ">=", "<=", ">", "<", "!="};
    tb_rpg_translation *t = command->t;
    int other = parameter(command, 3), sign = parameter(command, 4);
    if (sign < 0 || sign >= TB_COUNT(signs))
        return "false";
    return tb_rpg_code(t, "%s %s %s", tb_rpg_variable(t, parameter(command, 1)), signs[sign],
                       parameter(command, 2) ? tb_rpg_variable(t, other) : tb_rpg_code(t, "%d", other));
}

static const char *ask_of_actor(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    int actor = parameter(command, 1), question = parameter(command, 2), id = parameter(command, 3);
    const char *u = tb_rpg_actor(t, actor);
    if (!u) {
        bool is_sure = question == IS_IN_PARTY || (question == HAS_STATE && !tb_rpg_may_change_in_absence(t, actor));
        if (is_sure || !tb_rpg_row(t->project, TB_RPG_ACTORS, actor))
            return "false";
        return question == HAS_STATE ? tb_rpg_refuse_if_hurt(t, actor, command->site) : NULL;
    }
    switch (question) {
    case IS_IN_PARTY:
        return tb_rpg_code(t, "present(%s)", u);
    case HAS_CLASS:
        return tb_rpg_code(t, "%s == %d", tb_rpg_property(t, u, "class_id"), id);
    case HAS_SKILL:
        return tb_rpg_knows_skill(t, u, id);
    case HAS_WEAPON:
    case HAS_ARMOR:
        return tb_rpg_wears(t, u, question == HAS_WEAPON, id);
    case HAS_STATE:
        return tb_rpg_has_state(t, u, id);
    default:
        return NULL;
    }
}

// NULL for what belongs to the rest of the game.
static const char *test_of(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    int id = parameter(command, 1);
    switch (parameter(command, 0)) {
    case TB_RPG_IF_SWITCH:
        return tb_rpg_code(t, "%s%s", parameter(command, 2) ? "!" : "", tb_rpg_switch(t, id));
    case TB_RPG_IF_VARIABLE:
        return compare_variable(command);
    case TB_RPG_IF_SELF_SWITCH:
    case TB_RPG_IF_TIMER:
    case TB_RPG_IF_CHARACTER:
        return "false";
    case TB_RPG_IF_ACTOR:
        return ask_of_actor(command);
    case TB_RPG_IF_ENEMY:
        if (id < 0 || id >= command->members)
            return "false";
        return parameter(command, 2) ? tb_rpg_has_state(t, tb_rpg_member(t, id), parameter(command, 3))
                                     : tb_rpg_code(t, "standing(%s)", tb_rpg_member(t, id));
    case TB_RPG_IF_ITEM:
        return tb_rpg_row(t->project, TB_RPG_ITEMS, id) ? tb_rpg_code(t, "%s > 0", tb_rpg_item_count(t, id)) : "false";
    default:
        return NULL;
    }
}

const char *tb_rpg_branch_test(const tb_rpg_command *command)
{
    if (parameter(command, 0) == TB_RPG_IF_SCRIPT) {
        const char *test = tb_rpg_event_script(command->t, tb_rpg_text_at(command->parameters, 1), TB_RPG_AS_TEST,
                                               command->sure_members, command->site);
        return test ? test : tb_rpg_omit(command, TB_PHRASE("a script"), "scripts");
    }
    const char *test = test_of(command);
    return test ? test : tb_rpg_omit(command, TB_PHRASE("a branch on something outside the battle"), "commands");
}

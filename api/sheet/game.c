// The units go under their names, so that `units.Slime.hp` is published as `Slime.hp` and finds its row again. Whatever
// the sheets state and the scenario would not use, such as a level that changes nobody, is refused.
#include "sheet/game.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "sheet/growth.h"
#include "variant/game.h"
#include "variant/probe.h"

enum { MOST_UNITS = 2000, MOST_STATS = 100000, MOST_REPEATS = 256 };

static const char encounter_prefix[] = "encounters_";

bool tb_set_import_option(tb_sheet_options *sheet, tb_game_options *game, const char *name, const char *value,
                          tb_arena *arena, tb_error *error)
{
    static const char *const own[] = {TB_GAME_OPTION_NAMES};
    static const char *const all[] = {TB_SHEET_OPTION_NAMES, TB_GAME_OPTION_NAMES, "encounters"};
    int index = 0;
    while (index < TB_COUNT(all) - 1 && strcmp(name, all[index]) != 0)
        index++;
    if (index == TB_COUNT(all) - 1)
        return tb_fail_unknown(error, "", TB_PHRASE("option"), name, all, TB_COUNT(all));
    if (index < TB_COUNT(all) - 1 - TB_COUNT(own))
        return tb_set_sheet_option(sheet, name, value, arena, error);
    game->is_wanted = true;
    tb_error cause = {0};
    if (strncmp(name, encounter_prefix, strlen(encounter_prefix)) == 0)
        return tb_set_sheet_option(&game->encounter_sheet, name + strlen(encounter_prefix), value, arena, &cause) ||
               tb_fail(error, cause.code, name, "%s", cause.message);
    if (!tb_check_option_text(name, value, error))
        return false;
    tb_sheet_words *words = strcmp(name, "growth") == 0 ? &game->growths : &game->modes;
    if (strcmp(name, "growth") == 0 || strcmp(name, "mode") == 0) {
        *TB_PUSH(arena, words->items, words->count) = value;
        return words->count <= MOST_REPEATS ||
               tb_fail(error, "limit_exceeded", name, "give '%s' at most %d times", name, MOST_REPEATS);
    }
    const char **text = strcmp(name, "player") == 0   ? &game->player
                        : strcmp(name, "damage") == 0 ? &game->damage
                        : strcmp(name, "hit") == 0    ? &game->hit
                                                      : &game->order;
    bool is_first = !*text;
    *text = value;
    return is_first || tb_fail(error, "invalid_value", name, "give '%s' once", name);
}

typedef struct maker {
    tb_sheet_roster *roster;
    const tb_game_options *options;
    tb_arena *arena;
    tb_error *error;
    tb_bestiary bestiary;
    tb_encounter_sheet encounters;
    tb_growth growth;
    tb_troop party;             // no members if every encounter has its own
    bool *is_player, *is_enemy; // for each of the roster's `units`
    tb_value *scenario;
} maker;

// A cell's address alone would not say which sheet it is in.
static const char *encounter_path(tb_arena *arena, const char *path)
{
    if (!*path)
        return "encounters";
    return tb_format(arena, *path >= 'A' && *path <= 'Z' ? "encounters!%s" : "encounters_%s", path);
}

static bool read_encounters(maker *run, const tb_buffer *roster_file)
{
    const tb_game_options *options = run->options;
    tb_sheet_options *reading = tb_arena_copy(run->arena, &options->encounter_sheet, 1, sizeof *reading);
    reading->encoding = reading->encoding ? reading->encoding : run->roster->options->encoding;
    reading->charset = options->file ? reading->charset : run->roster->options->charset;
    tb_error *cause = TB_NEW(run->arena, tb_error);
    return tb_read_encounter_sheet(&run->encounters, options->file ? options->file : roster_file, reading,
                                   options->file ? -1 : run->roster->tab, &run->bestiary, cause) ||
           tb_fail(run->error, cause->code, encounter_path(run->arena, cause->path), "%s", cause->message);
}

static void mark(bool *marks, tb_troop troop)
{
    for (int i = 0; i < troop.count; i++)
        marks[troop.members[i].unit] = true;
}

// The one unit that is called what a player is, and that nobody fights.
static const char *evident_player(const maker *run)
{
    static const char *const words[] = {"hero", "player", "勇者", "主人公", "プレイヤー"};
    const char *found = NULL;
    for (int i = 0; i < TB_COUNT(words); i++) {
        int unit = tb_unit_called(&run->bestiary, words[i]);
        if (unit >= 0 && (found || run->is_enemy[unit]))
            return NULL;
        found = unit >= 0 ? words[i] : found;
    }
    return found;
}

static bool find_players(maker *run)
{
    run->is_player = TB_ARRAY(run->arena, bool, run->roster->unit_count);
    run->is_enemy = TB_ARRAY(run->arena, bool, run->roster->unit_count);
    const tb_sheet_encounter *needy = NULL;
    for (int i = run->encounters.count - 1; i >= 0; i--) {
        const tb_sheet_encounter *encounter = &run->encounters.items[i];
        mark(run->is_enemy, encounter->enemy);
        mark(run->is_player, encounter->player);
        needy = encounter->player.count ? needy : encounter;
    }
    const char *names = run->options->player || !needy ? run->options->player : evident_player(run);
    if (!names)
        return !needy || tb_fail(run->error, "missing_field", "player",
                                 "who fights '%.100s'? Give the player a row of the roster, and name it with "
                                 "player=NAME, or a party with 'player=Hero, Mage'",
                                 needy->id);
    tb_error cause = {0};
    if (tb_read_troop(&run->bestiary, names, false, &run->party, &cause) && run->party.waves > 1)
        tb_fail(&cause, "invalid_value", "", "the player's side has no waves; put commas between its units");
    mark(run->is_player, run->party);
    return !tb_failed(&cause) || tb_fail(run->error, cause.code, "player", "%s", cause.message);
}

static const tb_value *side_of(const maker *run, tb_troop troop, int wave)
{
    tb_arena *arena = run->arena;
    tb_value *side = tb_list(arena);
    for (const tb_troop_member *each = troop.members; each < TB_END(troop.members, troop.count); each++) {
        if (each->wave != wave)
            continue;
        const tb_value *name = tb_text(arena, run->roster->units[each->unit].name);
        tb_value *copies = tb_object(arena);
        tb_put(arena, copies, "$unit", name);
        tb_put(arena, copies, "count", tb_number(arena, each->count));
        tb_append(arena, side, each->count == 1 ? name : copies);
    }
    return side->count == 1 ? side->items[0] : side;
}

static tb_value *object_of(tb_arena *arena, const char *key, const tb_value *item)
{
    tb_value *object = tb_object(arena);
    tb_put(arena, object, key, item);
    return object;
}

static const tb_value *encounter_of(const maker *run, const tb_sheet_encounter *encounter)
{
    tb_arena *arena = run->arena;
    tb_value *item = object_of(arena, "id", tb_text(arena, encounter->id)), *waves = tb_list(arena);
    if (*encounter->name && strcmp(encounter->name, encounter->id) != 0)
        tb_put(arena, item, "name", tb_text(arena, encounter->name));
    if (encounter->tags)
        tb_put(arena, item, "tags", encounter->tags);
    if (encounter->player.count)
        tb_put(arena, item, "player", side_of(run, encounter->player, 0));
    for (int i = 0; i < encounter->enemy.waves; i++)
        tb_append(arena, waves, side_of(run, encounter->enemy, i));
    tb_put(arena, item, waves->count > 1 ? "waves" : "enemy", waves->count > 1 ? waves : waves->items[0]);
    if (!isnan(encounter->level))
        tb_put(arena, item, "set", object_of(arena, "params.level", tb_number(arena, encounter->level)));
    if (encounter->target)
        tb_put(arena, item, "target", encounter->target);
    return item;
}

// Whether the formula reads a member of that name, as `b.def` does.
static bool reads(const char *formula, const char *member)
{
    size_t length = strlen(member);
    for (const char *at = formula; at && (at = strchr(at, '.')); at++) {
        if (strncasecmp(at + 1, member, length) != 0)
            continue;
        char next = at[1 + length];
        if (!isalnum((unsigned char)next) && next != '_')
            return true;
    }
    return false;
}

static bool any_formula_reads(const maker *run, const char *member)
{
    const tb_game_options *options = run->options;
    return reads(options->damage, member) || reads(options->hit, member) || reads(options->order, member);
}

static bool has_any(const maker *run, const char *stat)
{
    const tb_value *units = tb_get(run->scenario, "units");
    for (int i = 0; i < units->count; i++)
        for (int j = 0; j < units->items[i]->count; j++)
            if (tb_same_name(units->items[i]->keys[j], stat) &&
                (units->items[i]->items[j]->type != TB_NUMBER || units->items[i]->items[j]->number != 0))
                return true;
    return false;
}

static bool add_units(maker *run)
{
    const tb_sheet_roster *roster = run->roster;
    tb_value *units = tb_object(run->arena);
    for (int i = 0; i < roster->column_count; i++)
        if (roster->columns[i].stat && tb_same_name(roster->columns[i].stat, "count"))
            return tb_roster_refuse(
                roster, "invalid_value", i, roster->header->number,
                "in a game the encounters say how many there are; leave this column out with map=%s:",
                tb_column_letters(run->arena, i));
    for (int i = 0; i < roster->unit_count && !tb_failed(run->error); i++) {
        const tb_roster_unit *unit = &roster->units[i];
        if (unit->name) // one that nobody fights may be a member of the party who is not in it yet
            tb_put(run->arena, units, tb_format(run->arena, "%s", unit->name),
                   tb_grown_block(&run->growth, unit,
                                  run->is_player[i] || (!run->is_enemy[i] && tb_has_own_growth(&run->growth, unit))));
    }
    tb_put(run->arena, run->scenario, "units", units);
    if (run->party.count)
        tb_put(run->arena, run->scenario, "player", side_of(run, run->party, 0));
    return !tb_failed(run->error);
}

static bool add_level(maker *run)
{
    const tb_sheet_encounter *first = run->encounters.items;
    int level_column = run->growth.level_column;
    bool counts = run->growth.is_used || any_formula_reads(run, "level") ||
                  (level_column >= 0 && any_formula_reads(run, run->roster->columns[level_column].stat));
    if (!counts && !isnan(first->level))
        return tb_fail(run->error, "missing_field", "growth",
                       "the encounters have levels, and nothing says how a level changes the player; give "
                       "growth=hp:12 for each stat that grows, or the roster columns such as 'HP growth', or leave "
                       "the levels out with encounters_map=COLUMN:");
    if (!counts && level_column < 0)
        return true;
    int leader = (run->party.count ? run->party : first->player).members->unit;
    double level = tb_written_level(&run->growth, &run->roster->units[leader]);
    for (int i = 0; counts && isnan(first->level) && i < run->roster->unit_count; i++)
        if (run->is_player[i] && tb_written_level(&run->growth, &run->roster->units[i]) != level)
            return tb_roster_refuse(run->roster, "invalid_value", level_column, run->roster->units[i].row->number,
                                    "the party's levels differ; give the encounters a column of levels");
    tb_put(run->arena, run->scenario, "params", object_of(run->arena, "level", tb_number(run->arena, level)));
    return !tb_failed(run->error);
}

// A roster's variance and crits still count under a formula that does not speak of them.
static const char *damage_formula(const maker *run)
{
    const char *damage = run->options->damage, *factors = "";
    if (has_any(run, "variance") && !reads(damage, "variance"))
        factors = " * uniform(1 - a.variance, 1 + a.variance)"; // not a message
    if (has_any(run, "crit") && !any_formula_reads(run, "crit"))
        factors = tb_format(run->arena, "%s * (chance(a.crit) ? a.crit_mult : 1)", factors); // not a message
    const char *last = strrchr(damage, ';') ? strrchr(damage, ';') + 1 : damage;
    return *factors ? tb_format(run->arena, "%.*s(%s)%s", (int)(last - damage), damage, last, factors) : damage;
}

static bool add_rules(maker *run)
{
    const tb_game_options *options = run->options;
    tb_arena *arena = run->arena;
    tb_value *attack = tb_object(arena), *rules = tb_object(arena);
    if (has_any(run, "def") && !any_formula_reads(run, "def"))
        return tb_fail(run->error, "missing_field", "damage",
                       "the roster has a defence, and no formula reads it; give one such as 'damage=max(1, a.atk - "
                       "b.def)', where a strikes b, or leave the column out with map=%s:",
                       tb_column_letters(arena, run->roster->column_of[TB_USUAL_DEF]));
    if (options->hit)
        tb_put(arena, attack, "hit", tb_text(arena, options->hit));
    if (options->damage)
        tb_put(arena, attack, "damage", tb_text(arena, damage_formula(run)));
    if (attack->count)
        tb_put(arena, run->scenario, "actions", object_of(arena, "attack", attack));
    if (options->order) {
        const tb_value *order = tb_text(arena, options->order);
        tb_put(arena, rules, "order", strchr(options->order, '.') ? object_of(arena, "by", order) : order);
    }
    if (run->roster->column_of[TB_USUAL_DEF] >= 0 && any_formula_reads(run, "def"))
        tb_put(arena, rules, "defaults", object_of(arena, "def", tb_number(arena, 0)));
    if (rules->count)
        tb_put(arena, run->scenario, "rules", rules);
    return true;
}

// mode = NAME ":" PATH ("*" | "+" | "-") NUMBER
static bool add_mode(const maker *run, const char *text, tb_value *modes)
{
    tb_arena *arena = run->arena;
    const char *path = strchr(text, ':'), *sign = text + strlen(text);
    while (sign > text && !strchr("*+-", *--sign))
        ;
    double number = 0;
    if (!path || path == text || sign <= path + 1 || !tb_spells_number(sign + 1, &number) ||
        (*sign != '*' && strchr(sign, '%')))
        return tb_fail(run->error, "invalid_value", "mode",
                       "expected a name, a path and a change, such as 'hard:enemy.*.hp*1.2' or 'hard:enemy.*.atk+1', "
                       "not '%.80s'",
                       text);
    const char *name = tb_copy_text(arena, text, (size_t)(path - text)), *end = sign;
    for (path += 1 + strspn(path + 1, " "); end > path && end[-1] == ' ';)
        end--;
    path = tb_copy_text(arena, path, (size_t)(end - path));
    tb_value *changes = tb_get(modes, name) ? tb_copy_shallow(arena, tb_get(modes, name)) : tb_object(arena);
    if (tb_get(changes, path))
        return tb_fail(run->error, "invalid_value", "mode", "give '%s' once", path);
    tb_put(arena, changes, path,
           object_of(arena, *sign == '*' ? "$times" : "$plus", tb_number(arena, *sign == '-' ? -number : number)));
    tb_set(arena, modes, name, changes);
    return true;
}

static bool add_encounters(maker *run)
{
    tb_value *list = tb_list(run->arena), *modes = tb_object(run->arena);
    for (int i = 0; i < run->encounters.count; i++)
        tb_append(run->arena, list, encounter_of(run, &run->encounters.items[i]));
    tb_put(run->arena, run->scenario, "encounters", list);
    for (int i = 0; i < run->options->modes.count; i++)
        if (!add_mode(run, run->options->modes.items[i], modes))
            return false;
    if (modes->count)
        tb_put(run->arena, run->scenario, "modes", modes);
    return true;
}

// The option that a place in the scenario came from, or else the place itself.
static const char *origin_of(const char *path)
{
    static const char *const origins[][2] = {{"scenario.actions.attack.damage", "damage"},
                                             {"scenario.actions.attack.hit", "hit"},
                                             {"scenario.rules.order", "order"},
                                             {"scenario.modes", "mode"}};
    for (int i = 0; i < TB_COUNT(origins); i++)
        if (strncmp(path, origins[i][0], strlen(origins[i][0])) == 0)
            return origins[i][1];
    return path;
}

// A slip in a formula shows in any fight, so the first is compiled. What is wrong with only a later one is for a
// survey.
static bool check_rules(const maker *run)
{
    tb_error *cause = TB_NEW(run->arena, tb_error);
    tb_field field = {run->scenario, "scenario", run->arena, cause};
    tb_value *warnings = tb_list(run->arena);
    tb_probe probe = {.scenario = tb_open_game(field, NULL)};
    if (probe.scenario && tb_review_game(run->arena, probe.scenario, warnings, cause)) {
        tb_change first = tb_find_encounter(probe.scenario, run->encounters.items->id)->change;
        tb_probe_move(&probe, (tb_changes){&first, 1}, cause);
        const tb_value *modes = tb_get(run->scenario, "modes");
        for (int i = 0; modes && i < modes->count && !tb_failed(cause); i++) {
            field.value = object_of(run->arena, "mode", tb_text(run->arena, modes->keys[i]));
            tb_choose_in_game(probe.scenario, field);
        }
        tb_probe_close(&probe);
    }
    for (int i = 0; i < warnings->count; i++) {
        tb_value *warning = tb_copy_shallow(run->arena, warnings->items[i]);
        tb_set(run->arena, warning, "row", tb_number(run->arena, fmax(1, run->roster->header->number)));
        tb_append(run->arena, run->roster->warnings, warning);
    }
    return !tb_failed(cause) || tb_fail(run->error, cause->code, origin_of(cause->path), "%s", cause->message);
}

static const tb_value *describe_reading(const maker *run)
{
    const tb_sheet_roster *table = &run->encounters.table;
    tb_arena *arena = run->arena;
    tb_value *facts = object_of(arena, "encoding", tb_text(arena, table->sheet.decoded.encoding));
    tb_value *columns = tb_list(arena), *rows = tb_list(arena);
    if (*table->sheet.tabs.items[table->tab])
        tb_put(arena, facts, "sheet", tb_text(arena, table->sheet.tabs.items[table->tab]));
    for (int i = 0; i < table->column_count; i++) {
        tb_value *item = object_of(arena, "column", tb_text(arena, tb_column_letters(arena, i)));
        tb_put(arena, item, "header", tb_text(arena, table->columns[i].header));
        tb_put(arena, item, "field", table->columns[i].stat ? tb_text(arena, table->columns[i].stat) : tb_null());
        tb_append(arena, columns, item);
    }
    for (int i = 0; i < run->encounters.count; i++)
        tb_append(arena, rows, tb_number(arena, run->encounters.items[i].row));
    for (int i = 0; i < table->warnings->count; i++) {
        tb_value *warning = (tb_value *)table->warnings->items[i];
        tb_set(arena, warning, "path", tb_text(arena, encounter_path(arena, tb_get(warning, "path")->text)));
        tb_append(arena, run->roster->warnings, warning);
    }
    tb_put(arena, facts, "columns", columns);
    tb_put(arena, facts, "rows", rows);
    tb_put(arena, facts, "skipped", run->encounters.skipped);
    return facts;
}

// With the encounters read too, a workbook of two sheets has no others.
static void forget_other_sheets(tb_sheet_roster *roster)
{
    tb_value *kept = tb_list(roster->arena);
    for (int i = 0; i < roster->warnings->count; i++)
        if (strcmp(tb_get(roster->warnings->items[i], "code")->text, "other_sheets") != 0)
            tb_append(roster->arena, kept, roster->warnings->items[i]);
    roster->warnings = kept;
}

tb_sheet_game tb_make_game(tb_sheet_roster *roster, const tb_buffer *file, const tb_game_options *options)
{
    maker run = {roster, options, roster->arena, roster->error, .scenario = tb_object(roster->arena)};
    int units = 0, stats = 0;
    for (int i = 0; i < roster->unit_count; i++) {
        units += roster->units[i].name != NULL;
        stats += roster->units[i].name ? roster->units[i].row->count : 0;
    }
    if (units > MOST_UNITS || stats > MOST_STATS) {
        tb_fail(run.error, "limit_exceeded", "", "a game has up to %d units and %d filled cells; split the roster",
                MOST_UNITS, MOST_STATS);
        return (tb_sheet_game){0};
    }
    run.bestiary = tb_bestiary_of(roster);
    if (!options->file && roster->sheet.tabs.count == 2)
        forget_other_sheets(roster);
    tb_sheet_game game = {0};
    if (read_encounters(&run, file) && find_players(&run) && tb_find_growth(&run.growth, roster, &options->growths) &&
        add_units(&run) && add_level(&run) && add_rules(&run) && add_encounters(&run) && check_rules(&run))
        game = (tb_sheet_game){run.scenario, describe_reading(&run)};
    tb_roster_close(&run.encounters.table);
    return game;
}

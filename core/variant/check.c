#include "variant/check.h"

#include "base/fail.h"
#include "base/text.h"
#include "formula/texts.h"
#include "variant/game.h"
#include "variant/probe.h"

enum { MOST_GAME_WARNINGS = 100 };

// Nothing can stop the check, so it ends after a few seconds of compiling. A fault in a later fight is then found when
// that is played.
static const double most_bytes_compiled = 600e6;

typedef struct checking {
    tb_field scenario;
    tb_probe probe;
    tb_value *warnings;
    tb_texts warned;
    double bytes;
} checking;

static void add_warnings(checking *check, const tb_value *warnings)
{
    tb_arena *arena = check->scenario.arena;
    bool is_game = tb_is_game(check->probe.scenario);
    for (int i = 0; i < warnings->count && (!is_game || check->warned.count < MOST_GAME_WARNINGS); i++) {
        const tb_value *warning = warnings->items[i];
        const char *key = tb_format(arena, "%s:%s", tb_get(warning, "code")->text, tb_get(warning, "path")->text);
        if (!is_game || tb_find_text(&check->warned, key) < 0)
            tb_append(arena, check->warnings, tb_copy_deep(arena, warning));
        tb_text_number(&check->warned, key);
    }
}

static void check_variant(checking *check, tb_changes changes)
{
    tb_error *error = check->scenario.error;
    if (tb_failed(error) || check->bytes > most_bytes_compiled)
        return;
    if (!tb_probe_move(&check->probe, changes, error)) {
        if (tb_failed_with(error, TB_ERROR_NOT_TRANSLATED)) // no fault of the game's: a request may waive it
            *error = (tb_error){0};
        return;
    }
    const tb_model *model = check->probe.model;
    check->bytes += (double)(model->program_bytes + tb_arena_size(model->arena));
    add_warnings(check, model->warnings);
}

static void check_game(checking *check)
{
    const tb_value *game = check->probe.scenario, *listed = tb_get(game, "encounters"), *modes = tb_get(game, "modes");
    tb_field everything = {NULL, "scenario", check->scenario.arena, check->scenario.error};
    tb_value *warnings = tb_list(everything.arena);
    if (!tb_review_game(everything.arena, game, warnings, everything.error))
        return;
    add_warnings(check, warnings);
    tb_encounters encounters = listed && listed->count ? tb_read_encounters(game, everything) : (tb_encounters){0};
    modes = modes && modes->count ? tb_read_modes(game, everything) : NULL;
    for (int mode = -1; mode < (modes ? modes->count : 0); mode++) {
        for (int i = 0; i < encounters.count || i == 0; i++) {
            tb_change items[2];
            tb_changes changes = {items, 0};
            if (encounters.count)
                items[changes.count++] = encounters.items[i].change;
            if (mode >= 0)
                items[changes.count++] = tb_mode_change(modes->items[mode]);
            check_variant(check, changes);
        }
    }
}

bool tb_check_scenario(tb_field scenario, tb_value *warnings)
{
    checking check = {scenario, {.scenario = tb_open_game(scenario, NULL)}, warnings, .warned.arena = scenario.arena};
    if (tb_is_game(check.probe.scenario))
        check_game(&check);
    else if (check.probe.scenario)
        check_variant(&check, (tb_changes){0});
    tb_probe_close(&check.probe);
    return !tb_failed(scenario.error);
}

// matchups: who beats whom, for a roster against a list of enemies or against itself.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/matchups/fixtures.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "measure/paired.h"

enum { MOST_FIXTURES = 100000, MOST_CYCLES = 1000 };

// The sum of one side's chances over several fights. Sampled fights are pooled as if they were one longer run. Fights
// with unlike rates vary less than that, so an interval errs on the wide side.
typedef struct record {
    double won, lost;
    int fights;
} record;

typedef struct standing {
    int fighter;
    record against_others;
} standing;

static void require_one_battle(const tb_study *study)
{
    tb_field scenario = {study->scenario, "scenario", study->arena, study->error};
    const tb_schema *schema = tb_schema_of(study->scenario);
    if (!schema->has_matchups)
        tb_fail(study->error, "invalid_value", tb_member(scenario, "kind").path,
                "matchups are for the kind \"battle\"; use compare or table for other games");
    if (schema->waves && tb_member(scenario, schema->waves).value)
        tb_fail(study->error, "invalid_value", tb_member(scenario, schema->waves).path,
                "a matchup is one fight; leave out 'waves' and list the enemies in 'against'");
    if (strcmp(study->settings.metric, "win_rate") != 0)
        tb_fail(study->error, "invalid_value", "metric", "matchups give win_rate only; use table for other metrics");
    for (int i = 0; i < study->set.count; i++) {
        const tb_place *place = study->set.items[i].place;
        if (tb_is_listed(schema->sides, place->steps[0].key))
            tb_fail(study->error, "unread_path", place->field,
                    "both sides come from 'roster' and 'against', so this would do nothing; change them there");
    }
}

static void *read_matchups(tb_study *study, tb_field request)
{
    tb_field roster = tb_member(request, "roster"), against = tb_member(request, "against");
    tb_fixtures *fixtures = TB_NEW(study->arena, tb_fixtures);
    require_one_battle(study);
    if (tb_failed(study->error))
        return NULL;
    fixtures->round_robin = !against.value;
    fixtures->players = tb_read_fighters(roster, study->scenario);
    fixtures->enemies = against.value ? tb_read_fighters(against, study->scenario) : fixtures->players;
    int count = fixtures->players.count * fixtures->enemies.count;
    if (fixtures->round_robin && count == 1)
        tb_fail(study->error, "invalid_value", roster.path, "a round robin needs two or more; add one, or 'against'");
    if (count > fmin(MOST_FIXTURES, study->options->most_cells))
        tb_fail(study->error, "limit_exceeded", roster.path,
                "this makes %d matchups and the most is %.0f; ask for part of the roster at a time", count,
                fmin(MOST_FIXTURES, study->options->most_cells));
    if (!tb_failed(study->error) && tb_study_expect_runs(study, count))
        tb_check_fixtures(study, fixtures);
    return fixtures;
}

static record add_records(record first, record second)
{
    return (record){first.won + second.won, first.lost + second.lost, first.fights + second.fights};
}

static record as_player(const tb_fixtures *fixtures, int row, int column)
{
    tb_fixture fight = fixtures->results[row * fixtures->enemies.count + column];
    return (record){fight.player, fight.enemy, 1};
}

static record head_to_head(const tb_fixtures *fixtures, int one, int other)
{
    record home = as_player(fixtures, one, other);
    if (!fixtures->round_robin)
        return home;
    record away = as_player(fixtures, other, one);
    return add_records(home, (record){away.lost, away.won, 1});
}

static double win_rate_of(record of)
{
    return tb_round_digits(of.won / of.fights);
}

static tb_interval win_interval(const tb_fixtures *fixtures, record of)
{
    return tb_rate_interval((tb_tally){.count = of.fights * fixtures->trials, .sum = rint(of.won * fixtures->trials)});
}

// For wins less losses.
static tb_interval lead_interval(const tb_fixtures *fixtures, record of)
{
    double count = of.fights * fixtures->trials;
    double won = rint(of.won * fixtures->trials), lost = rint(of.lost * fixtures->trials);
    return tb_rate_change_interval((tb_tally){count, won - lost, won + lost - (won - lost) * (won - lost) / count});
}

// Both sides of a mirror match are the same trials, so its rate is half the rate at which anyone wins.
static tb_interval cell_interval(const tb_fixtures *fixtures, int row, int column)
{
    record cell = head_to_head(fixtures, row, column);
    if (!fixtures->round_robin || row != column)
        return win_interval(fixtures, cell);
    tb_interval decided = win_interval(fixtures, (record){.won = cell.won, .fights = 1});
    return (tb_interval){decided.low / 2, decided.high / 2};
}

static const tb_value *write_matrix(tb_arena *arena, const tb_fixtures *fixtures, bool of_intervals)
{
    tb_value *matrix = tb_list(arena);
    for (int row = 0; row < fixtures->players.count; row++) {
        tb_value *cells = tb_list(arena);
        for (int column = 0; column < fixtures->enemies.count; column++)
            tb_append(arena, cells,
                      of_intervals ? tb_write_interval(arena, cell_interval(fixtures, row, column))
                                   : tb_number(arena, win_rate_of(head_to_head(fixtures, row, column))));
        tb_append(arena, matrix, cells);
    }
    return matrix;
}

static const tb_value *write_names(tb_arena *arena, tb_fighters fighters)
{
    tb_value *names = tb_list(arena);
    for (int i = 0; i < fighters.count; i++)
        tb_append(arena, names, tb_text(arena, fighters.items[i].name));
    return names;
}

static int best_first(const void *left, const void *right)
{
    const standing *first = left, *second = right;
    double gap = win_rate_of(second->against_others) - win_rate_of(first->against_others);
    return gap != 0 ? (gap > 0) - (gap < 0) : first->fighter - second->fighter;
}

static const tb_value *write_standing(tb_arena *arena, const tb_fixtures *fixtures, standing of)
{
    tb_value *entry = tb_object(arena), *intervals = tb_object(arena);
    tb_put(arena, entry, "name", tb_text(arena, fixtures->players.items[of.fighter].name));
    tb_put(arena, entry, "win_rate", tb_number(arena, win_rate_of(of.against_others)));
    tb_put(arena, intervals, "win_rate", tb_write_interval(arena, win_interval(fixtures, of.against_others)));
    if (fixtures->trials > 0)
        tb_put(arena, entry, "intervals", intervals);
    return entry;
}

static const tb_value *write_ranking(tb_arena *arena, const tb_fixtures *fixtures)
{
    int count = fixtures->players.count;
    standing *standings = TB_ARRAY(arena, standing, count);
    for (int i = 0; i < count; i++) {
        standings[i].fighter = i;
        for (int other = 0; other < count; other++)
            if (other != i)
                standings[i].against_others =
                    add_records(standings[i].against_others, head_to_head(fixtures, i, other));
    }
    qsort(standings, (size_t)count, sizeof *standings, best_first);
    tb_value *ranking = tb_list(arena);
    for (int i = 0; i < count; i++)
        tb_append(arena, ranking, write_standing(arena, fixtures, standings[i]));
    return ranking;
}

// Whether each fighter beats each other, row by row. A lead that luck or rounding could explain is none.
static const bool *find_victories(tb_arena *arena, const tb_fixtures *fixtures)
{
    int count = fixtures->players.count;
    bool *beats = TB_ARRAY(arena, bool, count *count);
    for (int i = 0; i < count * count; i++) {
        record pair = head_to_head(fixtures, i / count, i % count);
        beats[i] = pair.won > pair.lost && (fixtures->trials > 0 ? lead_interval(fixtures, pair).low > 0
                                                                 : tb_exactly_apart(pair.won, pair.lost));
    }
    return beats;
}

static void add_cycle(tb_arena *arena, tb_value *cycles, const tb_value *names, const int members[3])
{
    tb_value *cycle = tb_list(arena);
    for (int i = 0; i < 3; i++)
        tb_append(arena, cycle, names->items[members[i]]);
    tb_append(arena, cycles, cycle);
}

// Each is listed once, from whichever of its three comes first in the roster.
static const tb_value *write_cycles(tb_study *study, const tb_fixtures *fixtures, const tb_value *names)
{
    const bool *beats = find_victories(study->arena, fixtures);
    tb_value *cycles = tb_list(study->arena);
    int count = names->count, found = 0;
    for (int first = 0; first < count; first++)
        for (int second = first + 1; second < count; second++)
            for (int third = first + 1; third < count && beats[first * count + second]; third++)
                if (beats[second * count + third] && beats[third * count + first] && ++found <= MOST_CYCLES)
                    add_cycle(study->arena, cycles, names, (int[]){first, second, third});
    if (found > MOST_CYCLES)
        tb_study_warn(study, "more_cycles", "roster",
                      tb_message(study->arena, "only the first %d of %d cycles are listed", MOST_CYCLES, found));
    return cycles;
}

static void write_round_robin(tb_study *study, const tb_fixtures *fixtures, tb_value *answer, tb_value *intervals)
{
    tb_arena *arena = study->arena;
    record first_side = {0};
    for (int row = 0; row < fixtures->players.count; row++)
        for (int column = 0; column < fixtures->players.count; column++)
            first_side = add_records(first_side, as_player(fixtures, row, column));
    double advantage = tb_round_sum(first_side.won / first_side.fights, -first_side.lost / first_side.fights);
    tb_put(arena, answer, "ranking", write_ranking(arena, fixtures));
    tb_put(arena, answer, "cycles", write_cycles(study, fixtures, tb_get(answer, "names")));
    tb_put(arena, answer, "first_side_advantage", tb_number(arena, advantage));
    if (fixtures->trials > 0)
        tb_put(arena, intervals, "first_side_advantage", tb_write_interval(arena, lead_interval(fixtures, first_side)));
}

static bool run_matchups(tb_study *study, void *data, tb_value *answer)
{
    tb_fixtures *fixtures = data;
    tb_arena *arena = study->arena;
    if (!tb_play_fixtures(study, fixtures))
        return false;
    tb_value *intervals = tb_object(arena);
    tb_put(arena, answer, "names", write_names(arena, fixtures->players));
    if (!fixtures->round_robin)
        tb_put(arena, answer, "against", write_names(arena, fixtures->enemies));
    tb_put(arena, answer, "win_rate", write_matrix(arena, fixtures, false));
    if (fixtures->round_robin)
        write_round_robin(study, fixtures, answer, intervals);
    tb_put(arena, answer, "method", tb_text(arena, tb_method_name(study->settings.method)));
    if (fixtures->trials > 0) {
        tb_put(arena, intervals, "win_rate", write_matrix(arena, fixtures, true));
        tb_put(arena, answer, "trials", tb_number(arena, fixtures->trials));
        tb_put(arena, answer, "intervals", intervals);
    }
    return true;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "roster", "against", NULL};
const tb_analysis tb_matchups = {"matchups", fields, read_matchups, run_matchups, NULL};

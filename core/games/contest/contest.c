// The measures are win_rate and the player's standing, then a standing for each entrant, then one for each seat.
#include "games/contest/contest.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "games/contest/match.h"
#include "math/statistics.h"

enum { METRICS = 1 + TB_STANDING_PARTS };

// The finishes of one entrant or seat in a block. Points are summed from the first, so that their spread is not lost.
typedef struct finishes {
    int firsts[TB_MOST_SEATS + 1]; // by how many shared the place
    int ranks[TB_MOST_SEATS + 1];
    int count;
    double origin, sum, squares;
} finishes;

typedef struct contest_sampler {
    tb_match *match;
    finishes *lines;
} contest_sampler;

static int line_count(const tb_contest_rules *rules)
{
    return rules->entrant_count + rules->seats;
}

static int first_measure_of(int line)
{
    return METRICS + line * TB_STANDING_PARTS;
}

static void compile(tb_model *model, tb_field scenario, tb_model_options options)
{
    (void)options;
    tb_contest *contest = (tb_contest *)model;
    tb_contest_rules *rules = &contest->rules;
    tb_read_contest(rules, scenario);
    if (!tb_failed(scenario.error))
        tb_compile_contest(rules, model->arena, scenario.error);
    if (tb_failed(scenario.error))
        return;
    tb_add_measure(model, "win_rate", tb_standing_measures[rules->ties].kind);
    for (int line = 0; line <= line_count(rules); line++)
        for (int part = 0; part < TB_STANDING_PARTS; part++)
            tb_add_measure(model, tb_standing_measures[part].name, tb_standing_measures[part].kind);
    model->metric_count = METRICS;
    tb_add_formula_warnings(model, &rules->library);
    tb_find_unused_parts(contest);
    tb_check_spellings(contest);
}

// NOLINTNEXTLINE(readability-non-const-parameter): other kinds fill the counters
static bool solve(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, double *counters,
                  tb_error *error)
{
    (void)model, (void)effort, (void)runtime, (void)figures, (void)counters;
    return tb_fail(error, TB_ERROR_NOT_EXACT, "method",
                   "a contest is always sampled, since its shelves and decks can be shuffled in too many ways to "
                   "follow them all ('precision' narrows the intervals)");
}

static bool prepare(tb_model *model, const tb_runtime *runtime, tb_error *error)
{
    tb_contest *contest = (tb_contest *)model;
    contest->is_prepared =
        contest->is_prepared || tb_tabulate_expressions(&contest->rules, runtime, model->arena, error);
    return contest->is_prepared;
}

static void *new_sampler(const tb_model *model, const tb_runtime *runtime, tb_arena *arena)
{
    const tb_contest_rules *rules = &((const tb_contest *)model)->rules;
    contest_sampler *sampler = TB_NEW(arena, contest_sampler);
    *sampler = (contest_sampler){tb_match_new(rules, runtime, arena), TB_ARRAY(arena, finishes, line_count(rules))};
    return sampler;
}

static void count_finish(finishes *line, tb_placing finish)
{
    if (line->count++ == 0)
        line->origin = finish.points;
    line->firsts[finish.sharing] += finish.rank == 1;
    line->ranks[finish.rank]++;
    double gap = finish.points - line->origin;
    line->sum += gap;
    line->squares += gap * gap;
}

static tb_standing standing_of(const finishes *line)
{
    tb_standing standing = {0};
    for (int i = 1; i <= TB_MOST_SEATS; i++) {
        tb_count_finish(&standing, (tb_placing){1, i, NAN}, line->firsts[i]);
        tb_count_finish(&standing, (tb_placing){i, 1, NAN}, i > 1 ? line->ranks[i] : 0);
    }
    if (line->count > 0)
        standing.tallies[TB_AVERAGE_POINTS] = (tb_tally){line->count, line->origin * line->count + line->sum,
                                                         fmax(0, line->squares - line->sum * line->sum / line->count)};
    return standing;
}

static void write_tallies(const tb_contest_rules *rules, const finishes *lines, tb_tally *tallies)
{
    for (int line = 0; line < line_count(rules); line++) {
        tb_standing standing = standing_of(&lines[line]);
        memcpy(&tallies[first_measure_of(line)], standing.tallies, sizeof standing.tallies);
    }
    for (int part = 0; part < TB_STANDING_PARTS; part++)
        tallies[1 + part] = rules->has_player ? tallies[first_measure_of(0) + part] : (tb_tally){0};
    tallies[0] = tallies[1 + rules->ties];
}

// Only a metric is ever watched, and all of those are the player's.
static double watched_value(const tb_match *match, int metric)
{
    const tb_contest_rules *rules = match->rules;
    for (int i = 0; rules->has_player && i < rules->seats; i++)
        if (match->seats[i].entrant == 0)
            return tb_finish_value(match->seats[i].finish, metric ? (tb_standing_part)(metric - 1) : rules->ties);
    return NAN;
}

static bool sample(const tb_model *model, void *state, const tb_block *block, tb_error *error)
{
    const tb_contest_rules *rules = &((const tb_contest *)model)->rules;
    const contest_sampler *sampler = state;
    tb_match *match = sampler->match;
    memset(sampler->lines, 0, (size_t)line_count(rules) * sizeof *sampler->lines);
    for (int trial = 0; trial < block->trials; trial++) {
        tb_begin_match(match, block->seed, block->first_trial + (uint64_t)trial, error);
        for (int round = 0; round < rules->rounds; round++)
            if (!tb_play_round(match, round))
                return false;
        tb_end_match(match);
        for (int i = 0; i < rules->seats; i++) {
            count_finish(&sampler->lines[match->seats[i].entrant], match->seats[i].finish);
            count_finish(&sampler->lines[rules->entrant_count + i], match->seats[i].finish);
        }
        if (block->values)
            block->values[trial] = watched_value(match, block->watched);
    }
    write_tallies(rules, sampler->lines, block->tallies);
    return true;
}

static void report(const tb_model *model, const tb_report *report)
{
    const tb_contest_rules *rules = &((const tb_contest *)model)->rules;
    tb_arena *arena = report->arena;
    tb_value *characters = tb_list(arena), *seats = tb_list(arena);
    for (int line = 0; line < line_count(rules); line++) {
        tb_value *entry = tb_object(arena);
        int seat = line - rules->entrant_count + 1;
        if (seat > 0)
            tb_put(arena, entry, "seat", tb_number(arena, seat));
        else
            tb_put(arena, entry, "name", tb_text(arena, rules->entrants[line].name));
        tb_put_standing_figures(arena, &report->figures[first_measure_of(line)], rules->ties, entry);
        tb_append(arena, seat > 0 ? seats : characters, entry);
    }
    tb_put(arena, report->fields, "ties", tb_text(arena, tb_tie_names[rules->ties]));
    tb_put(arena, report->fields, "fair_share", tb_number(arena, tb_round_digits(1.0 / rules->seats)));
    tb_put(arena, report->fields, "characters", characters);
    tb_put(arena, report->fields, "seats", seats);
}

const tb_model_kind tb_contest_kind = {
    .name = "contest",
    .schema = &tb_contest_schema,
    .size = sizeof(tb_contest),
    .compile = compile,
    .list_parameters = tb_list_contest_parameters,
    .solve = solve,
    .prepare = prepare,
    .new_sampler = new_sampler,
    .sample = sample,
    .report = report,
    .replay = tb_replay_contest,
};

// A piece's summary is {"answer": ...}, which for a range of rows is the answer as if there were no others.
#include "study/piece.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "measure/cost.h"
#include "model/witness.h"
#include "study/study.h"

enum { MOST_ROWS_A_PIECE = 4096 }; // a megabyte or so of text
enum { MOST_WORKERS = 256 };

struct tb_joining {
    tb_study study; // for its arena and its warnings
    tb_value *answer;
};

// Each piece costs a cluster's database a few milliseconds, so work that could keep many machines busy has longer ones.
static double seconds_a_piece(double seconds_in_all)
{
    const double shortest = 0.25, longest = 2, usual_pieces = 1000;
    return fmax(shortest, fmin(longest, seconds_in_all / usual_pieces));
}

tb_cutting tb_cut_rows(int64_t rows, double seconds_each)
{
    double size = fmax(1, fmin(MOST_ROWS_A_PIECE, seconds_a_piece((double)rows * seconds_each) / seconds_each));
    return (tb_cutting){TB_CUT_ROWS, .units = rows, .units_a_piece = (int64_t)size, .rows = rows, .workers = 1};
}

// Each worker reads the request and compiles every variant for itself, so it should have a moment's measuring to do.
int tb_useful_workers(const tb_study *study, double runs)
{
    static const double least_seconds = 0.1;
    const tb_settings *settings = &study->settings;
    bool is_indivisible = settings->method == TB_METHOD_EXACT || settings->script;
    double parts = is_indivisible ? 1 : ceil(tb_guess_trials(settings) / tb_span_trials(study->probe.model));
    double seconds = runs * tb_guess_seconds(&study->probe, settings);
    return (int)fmax(1, fmin(MOST_WORKERS, fmin(runs * parts, seconds / least_seconds)));
}

bool tb_cut_analysis(const char *name, const tb_value *request, const tb_analysis_options *options, int64_t most_pieces,
                     const tb_runtime *runtime, tb_cutting *cutting, tb_error *error)
{
    tb_study study = {.arena = tb_arena_new(), .error = error, .runtime = runtime, .options = options};
    *cutting = (tb_cutting){TB_CUT_NOWHERE, .units = 1, .units_a_piece = 1, .workers = 1};
    bool accepted = tb_study_cut(&study, name, request, cutting);
    tb_arena_free(study.arena);
    double size = fmax((double)cutting->units_a_piece, (double)cutting->units / (double)most_pieces);
    cutting->units_a_piece = (int64_t)ceil(size);
    return accepted;
}

const tb_value *tb_run_piece(const char *name, const tb_value *request, const tb_analysis_options *options,
                             tb_piece piece, const tb_runtime *runtime, tb_arena *arena, tb_error *error)
{
    tb_runtime own = *runtime;
    tb_journal unshared = {0};
    if (piece.kind == TB_CUT_ROWS && runtime->journal) { // nobody else has these rows, so there is nothing to claim
        unshared = (tb_journal){runtime->journal->context, runtime->journal->find, .record = runtime->journal->record};
        own.journal = &unshared;
    }
    tb_study study = {.arena = arena, .error = error, .runtime = &own, .options = options};
    study.rows = piece.kind == TB_CUT_ROWS ? &piece : NULL;
    const tb_value *answer = tb_study_answer(&study, name, request);
    if (!answer)
        return NULL;
    tb_value *summary = tb_object(arena);
    tb_put(arena, summary, "answer", answer);
    return summary;
}

tb_joining *tb_joining_new(tb_arena *arena)
{
    tb_joining *joining = TB_NEW(arena, tb_joining);
    joining->study.arena = arena;
    joining->study.warnings = tb_list(arena);
    return joining;
}

static bool join_simulators(tb_joining *joining, const tb_value *versions, tb_error *error)
{
    tb_arena *arena = joining->study.arena;
    const tb_value *earlier = tb_get(joining->answer, "simulators");
    tb_value *all = earlier ? tb_copy_shallow(arena, earlier) : tb_object(arena);
    for (int i = 0; i < versions->count; i++) {
        const tb_value *known = tb_get(all, versions->keys[i]), *version = versions->items[i];
        if (known && !tb_same_value(known, version))
            return tb_fail_mixed_versions(error, versions->keys[i], known->text ? known->text : "",
                                          version->text ? version->text : "");
        if (!known)
            tb_put(arena, all, tb_format(arena, "%s", versions->keys[i]), tb_copy_deep(arena, version));
    }
    tb_set(arena, joining->answer, "simulators", all);
    return true;
}

// The answers of ranges of rows differ only in their warnings, their simulators and whether they passed.
bool tb_join_piece(tb_joining *joining, const tb_value *summary, tb_error *error)
{
    const tb_value *answer = tb_get(summary, "answer"), *passed = tb_get(answer, "passed");
    if (!answer)
        return tb_fail(error, "conflict", "", "the parts of this job do not fit together; run it again");
    tb_arena *arena = joining->study.arena;
    tb_study_add_warnings(&joining->study, tb_get(answer, "warnings"));
    if (!joining->answer)
        joining->answer = tb_copy_shallow(arena, tb_copy_deep(arena, answer));
    if (passed && passed->number == 0)
        tb_set(arena, joining->answer, "passed", tb_boolean(false));
    return !tb_get(answer, "simulators") || join_simulators(joining, tb_get(answer, "simulators"), error);
}

const tb_value *tb_joined_answer(tb_joining *joining, tb_cut_kind kind)
{
    if (kind == TB_CUT_ROWS)
        tb_set(joining->study.arena, joining->answer, "warnings", joining->study.warnings);
    return joining->answer;
}

const tb_value *tb_joined_warnings(const tb_joining *joining)
{
    return joining->study.warnings;
}

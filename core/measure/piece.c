// A piece's summary is {"answer": ...}, which for a range of rows is the answer as if there were no others, or
// {"spans": ...} for a range of trials.
#include "measure/piece.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/value.h"
#include "measure/spans.h"
#include "study/study.h"

struct tb_joining {
    tb_study study; // for its arena and its warnings
    tb_value *answer;
    tb_spans spans;
};

bool tb_cut_analysis(const char *name, const tb_value *request, const tb_analysis_options *options, int64_t most_pieces,
                     const tb_runtime *runtime, tb_cutting *cutting, tb_error *error)
{
    tb_study study = {.arena = tb_arena_new(), .error = error, .runtime = runtime, .options = options};
    *cutting = (tb_cutting){TB_CUT_NOWHERE, .units = 1, .units_a_piece = 1};
    bool accepted = tb_study_cut(&study, name, request, cutting);
    tb_arena_free(study.arena);
    double grain = cutting->kind == TB_CUT_TRIALS ? TB_SPAN_TRIALS : 1;
    double size = fmax((double)cutting->units_a_piece, (double)cutting->units / (double)most_pieces);
    cutting->units_a_piece = (int64_t)(ceil(size / grain) * grain);
    return accepted;
}

const tb_value *tb_run_piece(const char *name, const tb_value *request, const tb_analysis_options *options,
                             tb_piece piece, const tb_runtime *runtime, tb_arena *arena, tb_error *error)
{
    tb_spans spans = {.arena = arena, .first_trial = (uint64_t)piece.first, .end_trial = (uint64_t)piece.end};
    tb_study study = {.arena = arena, .error = error, .runtime = runtime, .options = options};
    study.rows = piece.kind == TB_CUT_ROWS ? &piece : NULL;
    study.spans = piece.kind == TB_CUT_TRIALS ? &spans : NULL;
    const tb_value *answer = tb_study_answer(&study, name, request);
    if (!answer && !spans.sampled)
        return NULL;
    *error = (tb_error){0};
    tb_value *summary = tb_object(arena);
    tb_put(arena, summary, answer ? "answer" : "spans", answer ? answer : spans.sampled);
    return summary;
}

tb_joining *tb_joining_new(tb_arena *arena)
{
    tb_joining *joining = TB_NEW(arena, tb_joining);
    joining->study.arena = joining->spans.arena = arena;
    joining->study.warnings = tb_list(arena);
    return joining;
}

// The answers of ranges of rows differ only in their warnings and in whether they passed.
bool tb_join_piece(tb_joining *joining, const tb_value *summary, tb_error *error)
{
    const tb_value *answer = tb_get(summary, "answer"), *passed = tb_get(answer, "passed");
    if (!answer)
        return tb_add_spans(&joining->spans, tb_get(summary, "spans"), error);
    tb_arena *arena = joining->study.arena;
    tb_study_add_warnings(&joining->study, tb_get(answer, "warnings"));
    if (!joining->answer)
        joining->answer = tb_copy_shallow(arena, tb_copy_deep(arena, answer));
    if (passed && passed->number == 0)
        tb_set(arena, joining->answer, "passed", tb_boolean(false));
    return true;
}

const tb_value *tb_joined_answer(tb_joining *joining, const char *name, const tb_value *request, tb_cut_kind kind,
                                 tb_error *error)
{
    if (kind == TB_CUT_ROWS)
        tb_set(joining->study.arena, joining->answer, "warnings", joining->study.warnings);
    if (joining->answer)
        return joining->answer;
    tb_runtime runtime = tb_runtime_defaults();
    tb_analysis_options options = tb_analysis_defaults();
    tb_study study = {joining->study.arena, error, &runtime, &options, .spans = &joining->spans};
    return tb_study_answer(&study, name, request);
}

const tb_value *tb_joined_warnings(const tb_joining *joining)
{
    return joining->study.warnings;
}

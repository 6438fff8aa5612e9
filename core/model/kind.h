// What a kind of game supplies to be a model, and what all kinds share. A kind's own struct starts with a tb_model.
#ifndef TB_MODEL_KIND_H
#define TB_MODEL_KIND_H

#include "formula/library.h"
#include "model/horizon.h"

// See model.h for the meanings. `use_cache`, `release`, `adjust`, `merge_counters` and `plain_duel` may be NULL. A
// script's kind has `sample_run` in place of `solve`, `new_sampler`, `sample` and `replay`.
struct tb_model_kind {
    const char *name;
    const tb_schema *schema;
    size_t size;
    int block_trials;                                          // 0 for TB_BLOCK_TRIALS, which is the most
    double trial_seconds;                                      // a guess, or 0 for that of a battle
    void (*use_cache)(tb_model *model, tb_parse_cache *cache); // before `compile`
    void (*compile)(tb_model *model, tb_field scenario,
                    tb_model_options options); // the model is zeroed but for its arena
    void (*release)(tb_model *model);          // also after a failed compile
    void (*list_parameters)(tb_model *model);
    bool (*adjust)(tb_model *model, const char *place, double value);
    bool (*solve)(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, double *counters,
                  tb_error *error);
    bool (*prepare)(tb_model *model, const tb_runtime *runtime, tb_error *error);
    void *(*new_sampler)(const tb_model *model, const tb_runtime *runtime, tb_arena *arena);
    bool (*sample)(const tb_model *model, void *sampler, const tb_block *block, tb_error *error);
    void (*merge_counters)(const tb_model *model, const tb_runtime *runtime, double *into, const double *more);
    bool (*sample_run)(const tb_model *model, uint64_t seed, int trials, tb_script_run *run, tb_tally *tallies,
                       tb_error *error);
    void (*report)(const tb_model *model, const tb_report *report);
    bool (*replay)(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                   const tb_report *report, tb_error *error);
    bool (*strategy)(const tb_model *model, uint64_t seed, const tb_runtime *runtime, const tb_report *report,
                     tb_error *error); // only if it sets `has_strategy`
    bool (*plain_duel)(const tb_model *model, tb_plain_duel *duel, tb_error *error);
};

extern const tb_model_kind tb_battle_kind, tb_adventure_kind;
extern const tb_model_kind tb_contest_kind, tb_simulator_kind;

// As tb_model_compile, for one of many variants. The cache, which may be NULL, must outlive the model.
tb_model *tb_model_compile_variant(const tb_value *scenario, tb_model_options options, tb_parse_cache *cache,
                                   tb_error *error);

// A path from the request's root without its leading "scenario.".
const char *tb_place_of(const char *path);

void tb_add_measure(tb_model *model, const char *name, tb_measure_kind kind);
void tb_add_parameter(tb_model *model, tb_parameter parameter);
void tb_add_declared_parameters(tb_model *model, const tb_library *library);

// Records that nothing reads what is at `path`, and warns of it unless `message` is NULL.
void tb_add_unread(tb_model *model, const char *path, const char *code, const char *message);
void tb_add_unread_params(tb_model *model, const tb_library *library);
void tb_add_formula_warnings(tb_model *model, const tb_library *library);

// Puts those measures in an object, each under its name, and their `intervals` if they were sampled.
void tb_put_figures(const tb_model *model, const tb_report *report, int first, int count, tb_value *object);

// Warns if the figure for timing out is large enough to colour the other rates.
void tb_warn_of_timeouts(const tb_model *model, const tb_report *report);

#endif

// What an analysis asks of the executor: measure these variants, and give me the outcomes in order. Threads, the reuse
// of models, the choice of solving or sampling, progress, stopping and the journal are all seen to here.
#ifndef TB_MEASURE_VARIANTS_H
#define TB_MEASURE_VARIANTS_H

#include "measure/outcome.h"

// One variant, or several that are sampled on the same trials and each paired with the first.
typedef struct tb_group {
    int count;
    tb_changes changes[TB_MOST_SAMPLED_TOGETHER];
    bool is_written[TB_MOST_SAMPLED_TOGETHER]; // as a result, besides its outcome
    tb_settings settings;                      // the batch's, unless they are changed
    bool is_paired;    // so it is sampled, even if it is only one, to a settled number of trials
    tb_changes blamed; // for a failure in sampling that

    // For variants with learned units.
    bool has_teacher;
    tb_changes teacher; // a neighbouring variant, whose player theirs start from
    bool gives_player;  // that of the first
} tb_group;

typedef struct tb_measured {
    tb_outcome outcome;
    tb_value *result, *warnings; // NULL unless it was to be written
    const tb_learnt *player;     // NULL unless it was to be given, and there is one
} tb_measured;

typedef struct tb_variants {
    void *context;
    int64_t first, end; // the indices of the groups

    // On any thread: fills in a group that starts as the scenario itself. The lists of changes may be in `arena`, but
    // their places and values must outlive the probe.
    void (*describe)(void *context, int64_t index, tb_group *group, tb_arena *arena);

    // On the caller's thread, in order, with an item for each of the group's variants. They live only during the call,
    // as `scratch` does. A failure goes to the caller's error. It is NULL if the aim is only to fill the journal.
    bool (*take)(void *context, int64_t index, const tb_measured *measured, tb_arena *scratch);

    // Gives the scenario and the options. Its model is reused, and it may be left at any variant or at none.
    tb_probe *probe;
    const tb_settings *settings;

    // The rest may be left out.
    bool (*admit)(void *context, const tb_model *model, tb_error *error); // on any thread, before a model is measured
    int first_window;                                                     // see tb_workload
    bool is_large; // a group's models take so much memory that only one group is to be sampled at a time
} tb_variants;

// Of several failures, that of the lowest group is reported, and every group before it has been taken.
bool tb_measure_variants(const tb_variants *variants, tb_workplace at);

#endif

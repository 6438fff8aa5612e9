// Learned units: their choices, and the features through which their player sees a fight.
#ifndef TB_GAMES_BATTLE_EMIT_LEARNED_H
#define TB_GAMES_BATTLE_EMIT_LEARNED_H

#include "games/battle/emit/turn.h"
#include "ir/lookahead.h"

// The point of a fight that is described: just after a unit's action, with the end of its turn still to come.
typedef struct tb_moment {
    tb_unit actor;
    tb_ref acts_again;   // after a free action
    const tb_ref *spent; // for each action: it is free and has been used in this turn. May be NULL
    bool is_planning;    // the state is what the plans so far would lead to, if nothing came between
    uint32_t unseen[2];  // for each side, the reserves whose rolled stats count only if `was_waiting` is 0
    const tb_ref *was_waiting[2];
    const tb_ref *unplanned[2]; // under `choose_first`: each unit's HP and then its statuses, before any plan is tried
} tb_moment;

typedef struct tb_description {
    tb_feature *features;
    int count;
    int unit_ends[2][TB_MOST_UNITS]; // the position after each unit's features
} tb_description;

// features.c
tb_moment tb_moment_of(tb_fight *fight, tb_unit actor);
tb_description tb_describe(tb_fight *fight, const tb_moment *moment);

// Only the features that may differ from `before`, which was described just after the snapshot. They are good until the
// next call.
tb_description tb_describe_changes(tb_fight *fight, const tb_moment *moment, const tb_description *before,
                                   const tb_snapshot *snapshot, const uint64_t *changes);
tb_description tb_describe_end(tb_fight *fight, tb_ref ending);
void tb_study_wave(tb_fight *fight, tb_ref start); // learns from the wave's nodes how its formulas read the turn

// rare.c
enum { TB_FEWEST_WEIGHED = 8 };                                   // tries, for rare results to be made likelier
tb_tilts tb_find_rare_results(tb_builder *builder, tb_ref start); // of the rolls from `start` on

// coincidence.c
double tb_rarest_coincidence(tb_builder *builder, tb_ref start); // its rough chance, or 1 if there is none

// lookahead.c
tb_ref tb_decide(const tb_turn *turn, const tb_policy *policy,
                 tb_random_key random_key); // sets the foe and the aim too
void tb_observe_action(const tb_turn *turn, tb_ref acts_again);
void tb_observe_plan(const tb_turn *turn);
void tb_observe_end(tb_fight *fight, tb_ref is_last, tb_ref ending);

#endif

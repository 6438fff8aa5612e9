// Giving a learned fight its player: the one that is held still, one that was learnt before, or a new one.
#ifndef TB_MEASURE_LEARNING_H
#define TB_MEASURE_LEARNING_H

#include "measure/journal.h"
#include "measure/settings.h"
#include "model/learner.h"

// The part of a result's weight on the meter that is for learning its player.
#define TB_LEARNING_SHARE 0.8

typedef struct tb_learnt {
    tb_learner player;
    tb_journal_key lesson; // of the fight that it learnt
    tb_journal_key key;    // of that, the effort, the seed and the player that it started from
} tb_learnt;

// Reads a request's `learning`. The coaching lives in the field's arena, and must be closed.
tb_coaching tb_read_coaching(tb_field learning);
void tb_coaching_close(tb_coaching *coaching); // accepts one that is all zeros

// One that shares the other's players, but counts for itself those that it uses. It is not closed.
tb_coaching tb_coaching_for_row(tb_coaching whole, tb_arena *arena);

// The player who has learnt the probe's fight, in the workplace's arena; NULL on failure. That is the settings' `start`
// itself if it learnt the same fight. It counts on the meter as the settings' whole weight.
const tb_learnt *tb_learn_fight(const tb_probe *probe, const tb_settings *settings, tb_workplace at);

// Makes the player of another variant of the probe's scenario the settings' `start`. There is none if that variant has
// no learned units, or cannot be played.
bool tb_start_from(const tb_probe *probe, tb_changes neighbour, tb_settings *settings, tb_workplace at);

const tb_learnt *tb_copy_learnt(tb_arena *arena, const tb_learnt *learnt);
bool tb_same_player(const tb_learnt *first, const tb_learnt *second);

// Whether the variant at this position of a group has a player of its own to learn.
bool tb_must_learn(const tb_probe *probe, int position, const tb_settings *settings);

// Gives that variant the player that the settings call for, if it has learned units.
bool tb_seat_player(tb_probe *probe, int position, const tb_settings *settings, tb_workplace at);
void tb_seat(tb_probe *probe, const tb_learnt *learnt);

// A measurement depends on its player, if it has one, as well as on its variant.
void tb_key_add_player(tb_journal_key *key, const tb_probe *probe);

// Each sets `learning`, unless there is nothing to say: of one result's player, and of all that an answer rests on.
void tb_write_learning(tb_arena *arena, const tb_seated *seated, tb_value *result, tb_value *warnings);
void tb_write_all_learning(tb_arena *arena, const tb_coaching *coaching, tb_value *answer);

#endif

// Learned players. A model whose units have the policy `learned` is sampled with a player, which is trained in steps.
#ifndef TB_MODEL_LEARNER_H
#define TB_MODEL_LEARNER_H

#include "backend/learner/progress.h"
#include "model/model.h"

// Whether it needs a player before it is sampled. If it has none by then, tb_model_prepare trains one with seed 0.
bool tb_model_learns(const tb_model *model);

// The `count` of any player that was begun on this model.
size_t tb_learner_size(const tb_model *model);

tb_learner tb_learner_begin(const tb_model *model, tb_training training, tb_arena *arena);

// One step, of a few thousand fights, on the runtime's threads. A failure leaves the player as it was.
bool tb_learner_train(tb_model *model, tb_learner *player, const tb_runtime *runtime, tb_error *error);

// Copies the player's best weights, matched by the names of the features, so it may have learnt a neighbouring variant.
// No sampler may be running; those that exist take up the new player.
void tb_model_set_player(tb_model *model, const tb_learner *player);
bool tb_model_has_player(const tb_model *model);

// Trains a player to the end, and sets it.
bool tb_model_learn(tb_model *model, tb_training training, const tb_runtime *runtime, tb_error *error);

#endif

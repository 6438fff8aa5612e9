// Playing a run to its end where the scenario sets no limit on its turns.
#ifndef TB_MODEL_HORIZON_H
#define TB_MODEL_HORIZON_H

#include "model/model.h"

// For a kind of game to call while it compiles a scenario that has no max_turns. Gives the limit to compile with.
int tb_leave_open_ended(tb_model *model);

// Given the exact figures under the model's own limit, replaces them with those of a later one if that matters.
bool tb_solve_to_the_end(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures,
                         double *counters, tb_error *error);

// Makes, for the caller to free, a prepared model's twin with a later limit. It is NULL if no run would end for that.
bool tb_lengthen(const tb_model *model, const tb_runtime *runtime, tb_model **longer, tb_error *error);

// Fails if there were `timeouts`, a count or a probability, in a model whose runs must end.
bool tb_require_ended(const tb_model *model, double timeouts, tb_error *error);

#endif

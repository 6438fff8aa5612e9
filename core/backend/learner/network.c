#include "backend/learner/network.h"

#include <string.h>

#include "base/memory.h"

// Style only breaks ties: a turn saved is worth about a tenth of a point of win rate, as is an eighth of the side's HP.
static const float worth_of_style = 0.03F, style_of_speed = 2, style_of_health = 0.3F;

float *tb_rows_new(int count, tb_arena *arena)
{
    char *memory = TB_ARRAY(arena, char, (size_t)count *TB_HIDDEN * sizeof(float) + TB_COLUMN_ALIGNMENT);
    return (float *)(memory + -(uintptr_t)memory % TB_COLUMN_ALIGNMENT);
}

tb_network *tb_network_new(int inputs, tb_arena *arena)
{
    tb_network *network = TB_NEW(arena, tb_network);
    network->weights = tb_rows_new(inputs + TB_OTHER_ROWS, arena);
    network->scoring = (tb_scoring){inputs, network->weights, .extra = tb_rows_new(1, arena)};
    return network;
}

void tb_network_load(tb_network *network, const float *weights, double worth_of_progress)
{
    tb_scoring *scoring = &network->scoring;
    memcpy(network->weights, weights, tb_weight_count(scoring->inputs) * sizeof *weights);
    network->worth_of_progress = worth_of_progress;
    const float *heads = weights + (ptrdiff_t)(scoring->inputs + TB_ROW_HEADS) * TB_HIDDEN;
    const float *biases = weights + (ptrdiff_t)(scoring->inputs + TB_ROW_HEAD_BIAS) * TB_HIDDEN;
    float worth = (float)worth_of_progress;
    for (int i = 0; i < TB_HIDDEN; i++)
        scoring->extra[i] =
            worth * heads[TB_HEAD_PROGRESS * TB_HIDDEN + i] + worth_of_style * heads[TB_HEAD_STYLE * TB_HIDDEN + i];
    scoring->extra_bias = worth * biases[TB_HEAD_PROGRESS] + worth_of_style * biases[TB_HEAD_STYLE];
}

void tb_rewards(tb_finish ending, float rewards[TB_HEADS])
{
    rewards[TB_HEAD_WIN] = ending.won;
    rewards[TB_HEAD_PROGRESS] = ending.won > 0 ? 1 : ending.progress;
    rewards[TB_HEAD_STYLE] = ending.won * (style_of_speed * (1 - ending.time) + style_of_health * ending.health);
}

float tb_final_score(const tb_network *network, tb_finish ending)
{
    float rewards[TB_HEADS];
    tb_rewards(ending, rewards);
    return rewards[TB_HEAD_WIN] + (float)network->worth_of_progress * rewards[TB_HEAD_PROGRESS] +
           worth_of_style * rewards[TB_HEAD_STYLE];
}

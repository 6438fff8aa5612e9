#include "backend/learner/network.h"

#include <string.h>

#include "base/memory.h"

enum { RAMPS = 48 };                     // shared among the units
enum { SAMPLES = 8, FINE_SAMPLES = 16 }; // powers of two, which the engine stratifies

// In a fight of ten turns, a turn saved is as stylish as a seventh of the side's HP.
static const float style_of_speed = 2, style_of_health = 0.3F;

float *tb_rows_new(int count, tb_arena *arena)
{
    char *memory = TB_ARRAY(arena, char, (size_t)count *TB_HIDDEN * sizeof(float) + TB_COLUMN_ALIGNMENT);
    return (float *)(memory + -(uintptr_t)memory % TB_COLUMN_ALIGNMENT);
}

bool tb_name_ends(const char *feature, const char *end)
{
    size_t length = strlen(feature), tail = strlen(end);
    return length >= tail && strcmp(feature + length - tail, end) == 0;
}

// Where units plan ahead, `hp` is only imagined, and it is `hp.now` that is exact.
tb_encoding tb_encoding_of(const char *const *features, int count)
{
    const char *hp = ".hp";
    for (int i = 0; i < count; i++)
        hp = tb_name_ends(features[i], ".hp.now") ? ".hp.now" : hp;
    tb_encoding code = {count, .inputs = count};
    for (int i = 0; i < count; i++) {
        if (!tb_name_ends(features[i], hp))
            continue;
        if (code.ramped_count == TB_MOST_RAMPED)
            return (tb_encoding){count, .inputs = count};
        code.ramped[code.ramped_count++] = i;
    }
    code.ramps = code.ramped_count ? RAMPS / code.ramped_count : 0;
    code.inputs += code.ramped_count * code.ramps;
    return code;
}

tb_network *tb_network_new(const char *const *features, int count, tb_arena *arena)
{
    tb_encoding code = tb_encoding_of(features, count);
    tb_network *network = TB_NEW(arena, tb_network);
    network->weights = tb_rows_new(code.inputs + TB_OTHER_ROWS, arena);
    network->scoring = (tb_scoring){code, network->weights, .extra = tb_rows_new(1, arena)};
    network->samples = code.ramps ? FINE_SAMPLES : SAMPLES;
    return network;
}

void tb_network_load(tb_network *network, const float *weights, tb_motives aims)
{
    tb_scoring *scoring = &network->scoring;
    memcpy(network->weights, weights, tb_weight_count(scoring->encoding.inputs) * sizeof *weights);
    network->aims = aims;
    const float *heads = weights + (ptrdiff_t)(scoring->encoding.inputs + TB_ROW_HEADS) * TB_HIDDEN;
    const float *biases = weights + (ptrdiff_t)(scoring->encoding.inputs + TB_ROW_HEAD_BIAS) * TB_HIDDEN;
    float worth = (float)aims.progress, worth_of_style = (float)aims.style;
    for (int i = 0; i < TB_HIDDEN; i++)
        scoring->extra[i] =
            worth * heads[TB_HEAD_PROGRESS * TB_HIDDEN + i] + worth_of_style * heads[TB_HEAD_STYLE * TB_HIDDEN + i];
    scoring->extra_bias = worth * biases[TB_HEAD_PROGRESS] + worth_of_style * biases[TB_HEAD_STYLE];
}

void tb_rewards(tb_last_state ending, float rewards[TB_HEADS])
{
    rewards[TB_HEAD_WIN] = ending.won;
    rewards[TB_HEAD_PROGRESS] = ending.won > 0 ? 1 : ending.progress;
    rewards[TB_HEAD_STYLE] = ending.won * (style_of_speed * (1 - ending.time) + style_of_health * ending.health);
}

float tb_final_score(const tb_network *network, tb_last_state ending)
{
    float rewards[TB_HEADS];
    tb_rewards(ending, rewards);
    return (1 + (float)network->aims.haste) * rewards[TB_HEAD_WIN] +
           (float)network->aims.progress * rewards[TB_HEAD_PROGRESS] +
           (float)network->aims.style * rewards[TB_HEAD_STYLE];
}

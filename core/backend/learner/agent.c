#include "backend/learner/agent.h"

#include <string.h>

#include "base/memory.h"
#include "math/random.h"

typedef struct whim {
    int feature; // 0 if there is none
    float bonus;
    int lane;
} whim;

struct tb_agent {
    const tb_kernel_table *kernel;
    const tb_network *network;
    tb_experience *experience;
    float *sums;  // of the first layer at the last look, a row for each lane
    whim *swayed; // the whims at the last look
    int swayed_count;
};

tb_experience tb_experience_new(int count, int room, int inputs, tb_arena *arena)
{
    tb_experience made = {.count = count, .room = room, .episodes = TB_ARRAY(arena, tb_episode, count)};
    int16_t *states = tb_arena_take(arena, (size_t)count * (size_t)room * (size_t)inputs, sizeof *states);
    struct tb_moment *moments = tb_arena_take(arena, (size_t)count * (size_t)room, sizeof *moments);
    for (ptrdiff_t i = 0; i < count; i++)
        made.episodes[i] = (tb_episode){.inputs = states + i * room * inputs, .moments = moments + i * room};
    return made;
}

void tb_experience_begin(tb_experience *experience, uint32_t first)
{
    experience->first = first;
    for (tb_episode *each = experience->episodes; each < TB_END(experience->episodes, experience->count); each++)
        *each = (tb_episode){.inputs = each->inputs, .moments = each->moments};
}

tb_agent *tb_agent_new(int lanes, tb_kernel kernel, tb_arena *arena)
{
    tb_agent *agent = TB_NEW(arena, tb_agent);
    *agent = (tb_agent){tb_kernel_table_of(kernel), .sums = tb_rows_new(lanes, arena), TB_ARRAY(arena, whim, lanes),
                        .swayed_count = 0};
    return agent;
}

static tb_last_state ending_at(const tb_sight *sight, int lane)
{
    return (tb_last_state){sight->features[TB_FEATURE_WON][lane], sight->features[TB_FEATURE_PROGRESS][lane],
                           sight->features[TB_FEATURE_HEALTH][lane], sight->features[TB_FEATURE_TIME][lane]};
}

static tb_positions positions_of(const tb_agent *agent, const tb_sight *sight)
{
    return (tb_positions){sight->lanes,  sight->count,   sight->features,     agent->sums,
                          sight->before, sight->changed, sight->changed_count};
}

// A stretch is a third of the enemy's HP, starting anywhere. Hoarding lasts until 30% to 90% of that HP is gone.
static whim whim_at(const tb_agent *agent, uint32_t trial, float progress)
{
    const tb_whims *whims = &agent->experience->whims;
    uint64_t key = tb_derive(0, trial), bits = tb_derive(key, (uint64_t)(int)(3 * progress + (float)(key & 255) / 256));
    bool hoards = whims->stock_count > 0 && (double)(key >> 8 & 0xffff) < whims->share / 2 * 0x10000;
    if (hoards && progress < 0.3F + 0.6F * (float)(key >> 24 & 255) / 256)
        return (whim){whims->stocks[(key >> 32) * (uint64_t)whims->stock_count >> 32], .bonus = 1};
    if ((double)(key >> 8 & 0xffff) >= (1 - whims->share / 4) * 0x10000)
        return (whim){TB_FEATURE_PROGRESS, .bonus = 1};
    int others = agent->network->scoring.encoding.features - TB_LEADING_FEATURES;
    if ((double)(bits & 0xffff) >= whims->share * 0x10000 || others == 0)
        return (whim){0};
    float size = 1.0F / (float)(1 << (bits >> 16 & 3));
    if (whims->quarry_count > 1 && bits >> 18 & 1)
        return (whim){whims->quarry[(bits >> 32) * (uint64_t)whims->quarry_count >> 32], .bonus = -size};
    return (whim){TB_LEADING_FEATURES + (int)((bits >> 32) * (uint64_t)others >> 32),
                  .bonus = bits >> 19 & 1 ? size : -size};
}

static void look(void *context, const tb_sight *sight)
{
    tb_agent *agent = context;
    tb_positions positions = positions_of(agent, sight);
    agent->kernel->sum_inputs(&agent->network->scoring, &positions);
    agent->swayed_count = 0;
    for (int i = 0; agent->experience && agent->experience->whims.share > 0 && i < sight->count; i++) {
        int lane = sight->lanes[i];
        whim now = whim_at(agent, sight->trials[lane], sight->features[TB_FEATURE_PROGRESS][lane]);
        now.lane = lane;
        agent->swayed[agent->swayed_count] = now;
        agent->swayed_count += now.feature > 0;
    }
}

static void value(void *context, const tb_sight *sight, float *values)
{
    const tb_agent *agent = context;
    tb_positions positions = positions_of(agent, sight);
    agent->kernel->score(&agent->network->scoring, &positions, values);
    const float *over = sight->features[TB_FEATURE_OVER];
    for (const uint16_t *lane = sight->lanes; lane < TB_END(sight->lanes, sight->count); lane++)
        if (over[*lane] > 0)
            values[*lane] = tb_final_score(agent->network, ending_at(sight, *lane));
    for (const whim *each = agent->swayed; each < TB_END(agent->swayed, agent->swayed_count); each++)
        values[each->lane] +=
            each->bonus * (sight->features[each->feature][each->lane] - sight->before[each->feature][each->lane]);
}

static void halve(tb_episode *episode, int inputs)
{
    int kept = 0;
    episode->halvings++;
    for (int i = 0; i < episode->length; i++) {
        if (episode->moments[i].level < episode->halvings)
            continue;
        memmove(episode->inputs + (ptrdiff_t)kept * inputs, episode->inputs + (ptrdiff_t)i * inputs,
                (size_t)inputs * sizeof *episode->inputs);
        episode->moments[kept++] = episode->moments[i];
    }
    episode->length = kept;
}

// States are dropped by a hash and not by their position, or one hero's turns might be all that is left.
static void record(const tb_agent *agent, tb_episode *episode, const tb_sight *sight, int lane)
{
    const tb_encoding *code = &agent->network->scoring.encoding;
    int inputs = code->inputs, room = agent->experience->room;
    int whim_now = whim_at(agent, sight->trials[lane], sight->features[TB_FEATURE_PROGRESS][lane]).feature;
    bool is_explored = sight->explored[lane] || episode->is_swayed;
    episode->is_swayed = whim_now && whim_now != episode->whim;
    episode->whim = whim_now;
    int level = __builtin_ctzll(tb_derive(sight->trials[lane], (uint64_t)episode->decisions++) | UINT64_C(1) << 32);
    while (room && level >= episode->halvings && episode->length == room)
        halve(episode, inputs);
    if (!room || level < episode->halvings)
        return;
    int16_t *state = episode->inputs + (ptrdiff_t)episode->length * inputs;
    for (int i = 0; i < code->features; i++)
        *state++ = (int16_t)(sight->features[i][lane] * TB_FIXED_ONE);
    for (int i = 0; i < code->ramped_count; i++)
        for (int ramp = 0; ramp < code->ramps; ramp++)
            *state++ = (int16_t)(tb_ramp(code, sight->features[code->ramped[i]][lane], ramp) * TB_FIXED_ONE);
    episode->moments[episode->length++] = (struct tb_moment){(uint8_t)level, .is_explored = is_explored};
}

static void observe(void *context, const tb_sight *sight)
{
    const tb_agent *agent = context;
    for (const uint16_t *lane = sight->lanes; lane < TB_END(sight->lanes, sight->count); lane++) {
        tb_episode *episode = &agent->experience->episodes[sight->trials[*lane] - agent->experience->first];
        if (sight->features[TB_FEATURE_OVER][*lane] > 0)
            episode->ending = ending_at(sight, *lane);
        else
            record(agent, episode, sight, *lane);
    }
}

tb_player tb_agent_player(tb_agent *agent, const tb_network *network, tb_experience *experience)
{
    agent->network = network;
    agent->experience = experience;
    return (tb_player){look, value, experience ? observe : NULL, .context = agent, .samples = network->samples};
}

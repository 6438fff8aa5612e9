// A hash table with linear probing and Zobrist keys. New observations wait, so that the caller measures them in
// batches.
#include "search/balance/cache.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "math/mix.h"

uint64_t tb_key_of_constraint(const tb_balancer *balancer, int constraint, double trials)
{
    uint64_t own = tb_mix_bits(~(uint64_t)constraint) + balancer->surrogates[constraint].epoch;
    return tb_mix_bits(tb_mix_bits(own) + (uint64_t)trials);
}

uint64_t tb_key_of_position(int variable, int64_t position)
{
    return tb_mix_bits(tb_mix_bits((uint64_t)variable + 1) + (uint64_t)position);
}

uint64_t tb_key_at(const tb_balancer *balancer, int constraint, const int64_t *positions, double trials)
{
    const tb_constraint *own = &balancer->problem->constraints[constraint];
    uint64_t key = tb_key_of_constraint(balancer, constraint, trials);
    for (int i = 0; i < own->variable_count; i++)
        key += tb_key_of_position(own->variables[i], positions[own->variables[i]]);
    return key;
}

static tb_observation **slot_of(const tb_balancer *balancer, uint64_t key)
{
    size_t mask = balancer->table_size - 1, slot = key & mask;
    while (balancer->table[slot] && balancer->table[slot]->key != key)
        slot = (slot + 1) & mask;
    return &balancer->table[slot];
}

const tb_observation *tb_recall(const tb_balancer *balancer, uint64_t key)
{
    return *slot_of(balancer, key);
}

static void make_room(tb_balancer *balancer)
{
    if (balancer->waiting_count == balancer->waiting_room) {
        balancer->waiting_room = 2 * balancer->waiting_room + 64;
        tb_design_point **waiting = TB_ARRAY(balancer->arena, tb_design_point *, balancer->waiting_room);
        for (int i = 0; i < balancer->waiting_count; i++)
            waiting[i] = balancer->waiting[i];
        balancer->waiting = waiting;
    }
    if (2 * balancer->observed < balancer->table_size)
        return;
    tb_observation **old = balancer->table;
    balancer->table_size *= 2;
    balancer->table = TB_ARRAY(balancer->arena, tb_observation *, balancer->table_size);
    for (size_t i = 0; i < balancer->table_size / 2; i++)
        if (old[i])
            *slot_of(balancer, old[i]->key) = old[i];
}

const tb_observation *tb_ask(tb_balancer *balancer, int constraint, const int64_t *positions, double trials)
{
    uint64_t key = tb_key_at(balancer, constraint, positions, trials);
    if (tb_recall(balancer, key))
        return tb_recall(balancer, key);
    make_room(balancer);
    const tb_constraint *own = &balancer->problem->constraints[constraint];
    int64_t *at = TB_ARRAY(balancer->arena, int64_t, own->variable_count);
    double *numbers = TB_ARRAY(balancer->arena, double, 3 * own->response_count + own->variable_count);
    double *spreads = numbers + own->response_count, *scaled_responses = spreads + own->response_count;
    tb_observation *seen = TB_NEW(balancer->arena, tb_observation);
    *seen = (tb_observation){{constraint, at, trials, numbers, .spreads = spreads},
                             key,
                             scaled_responses + own->response_count,
                             scaled_responses};
    for (int i = 0; i < own->variable_count; i++) {
        at[i] = positions[own->variables[i]];
        seen->offsets[i] = tb_position_offset(&balancer->problem->variables[own->variables[i]], at[i]);
    }
    *slot_of(balancer, key) = seen;
    balancer->observed++;
    balancer->waiting[balancer->waiting_count++] = &seen->sample;
    return seen;
}

bool tb_measure_waiting(tb_balancer *balancer)
{
    const tb_balance_problem *problem = balancer->problem;
    int count = balancer->waiting_count;
    balancer->waiting_count = 0;
    if (tb_failed(problem->error) || (count && !problem->measure(problem->context, balancer->waiting, count)))
        return false;
    for (int i = 0; i < count; i++) {
        tb_observation *seen = (tb_observation *)balancer->waiting[i];
        const tb_design_point *sample = &seen->sample;
        const tb_constraint *constraint = &problem->constraints[sample->constraint];
        for (int response = 0; response < constraint->response_count; response++)
            seen->scaled_responses[response] =
                sample->is_unusable ? NAN : tb_scale_response(constraint, response, sample->levels[response]);
        tb_surrogate *model = &balancer->surrogates[sample->constraint];
        if (!model->bands) {
            model->bands = TB_ARRAY(balancer->arena, tb_scaled_band, constraint->response_count);
            tb_set_bands(balancer, sample);
        }
    }
    return tb_may_continue(problem->runtime, problem->error);
}

const tb_observation *tb_observe(tb_balancer *balancer, int constraint, const int64_t *positions)
{
    const tb_observation *seen = tb_ask(balancer, constraint, positions, tb_current_trials(balancer, constraint));
    return tb_measure_waiting(balancer) ? seen : NULL;
}

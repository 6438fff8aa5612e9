#include "backend/solver/states.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 8 };

static double bytes_for(const tb_states *states, int capacity)
{
    size_t numbers = (states->has_moments ? 2 : 1) * sizeof(double);
    return (double)capacity * (double)((size_t)states->words * sizeof(uint64_t) + numbers + 2 * sizeof(int32_t));
}

static bool same_key(const uint64_t *x, const uint64_t *y, int words)
{
    uint64_t difference = 0;
    for (int i = 0; i < words; i++)
        difference |= x[i] ^ y[i];
    return difference == 0;
}

static int32_t *find_slot(const tb_states *states, const uint64_t *key)
{
    uint64_t hash = 0;
    for (int i = 0; i < states->words; i++) {
        hash = (hash ^ key[i]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    size_t last = 2 * (size_t)states->capacity - 1;
    for (size_t at = (hash * 0xbf58476d1ce4e5b9) >> 32 & last;; at = (at + 1) & last)
        if (!states->slots[at] || same_key(tb_state_at(states, states->slots[at] - 1), key, states->words))
            return &states->slots[at];
}

static bool grow_numbers(double **numbers, int capacity)
{
    double *grown = realloc(*numbers, (size_t)capacity * sizeof *grown);
    *numbers = grown ? grown : *numbers;
    return grown != NULL;
}

static bool grow(tb_states *states, double *bytes_left)
{
    int capacity = states->capacity ? 2 * states->capacity : FIRST_CAPACITY;
    double added = bytes_for(states, capacity - states->capacity);
    if (added > *bytes_left)
        return false;
    uint64_t *keys = realloc(states->keys, (size_t)capacity * (size_t)states->words * sizeof *keys);
    states->keys = keys ? keys : states->keys;
    bool has_room = keys && grow_numbers(&states->numbers, capacity) &&
                    (!states->has_moments || grow_numbers(&states->moments, capacity));
    int32_t *slots = has_room ? calloc(2 * (size_t)capacity, sizeof *slots) : NULL;
    if (!slots)
        return false;
    free(states->slots);
    states->slots = slots;
    states->capacity = capacity;
    *bytes_left -= added;
    for (int i = 0; i < states->count; i++)
        *find_slot(states, tb_state_at(states, i)) = i + 1;
    return true;
}

int tb_states_find(const tb_states *states, const uint64_t *key)
{
    return states->count ? *find_slot(states, key) - 1 : -1;
}

int tb_states_add(tb_states *states, const uint64_t *key, double *bytes_left)
{
    if (states->count == states->capacity && !grow(states, bytes_left))
        return -1;
    int32_t *slot = find_slot(states, key);
    if (!*slot) {
        memcpy(states->keys + (size_t)states->count * (size_t)states->words, key, (size_t)states->words * sizeof *key);
        states->numbers[states->count] = 0;
        if (states->has_moments)
            states->moments[states->count] = 0;
        *slot = ++states->count;
    }
    return *slot - 1;
}

void tb_states_clear(tb_states *states, double *bytes_left)
{
    *bytes_left += bytes_for(states, states->capacity);
    free(states->keys);
    free(states->numbers);
    free(states->moments);
    free(states->slots);
    *states = (tb_states){.words = states->words, .has_moments = states->has_moments};
}

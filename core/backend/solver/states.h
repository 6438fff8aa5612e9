// A set of packed states, each with a number, kept in the order they came so that sums never depend on a hash.
#ifndef TB_BACKEND_SOLVER_STATES_H
#define TB_BACKEND_SOLVER_STATES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Start it as {.words = n}, with `has_moments` if each state is to have a second number.
typedef struct tb_states {
    int words, count, capacity;
    uint64_t *keys;
    double *numbers, *moments;
    bool has_moments;
    int32_t *slots; // twice the capacity; a position plus one, so that 0 is empty
} tb_states;

// The state's position, or -1.
int tb_states_find(const tb_states *states, const uint64_t *key);

// The state's position, after adding it with numbers of 0 if it is new. Growing takes from `bytes_left`, and
// gives -1 if there are not enough.
int tb_states_add(tb_states *states, const uint64_t *key, double *bytes_left);

// Empties the set and gives its memory back.
void tb_states_clear(tb_states *states, double *bytes_left);

static inline const uint64_t *tb_state_at(const tb_states *states, int position)
{
    return states->keys + (size_t)position * (size_t)states->words;
}

#endif

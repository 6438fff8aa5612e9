// What plays for the learned units of one batch: it scores the states that their choices lead to and, in training,
// writes down the fights. One thread owns an agent; many may share its network.
#ifndef TB_BACKEND_LEARNER_AGENT_H
#define TB_BACKEND_LEARNER_AGENT_H

#include "backend/kernel/kernel.h"
#include "backend/learner/network.h"
#include "backend/sampler/player.h"

// One fight, as the states just after the player's choices. Of a long one an even random share is kept.
typedef struct tb_episode {
    int length;      // states kept
    int decisions;   // states seen
    int halvings;    // of the share that is kept
    int whim;        // of the last state seen
    bool is_swayed;  // by a new whim, in its next choice
    int16_t *inputs; // for each state
    struct tb_moment {
        uint8_t level;    // the halvings that it outlasts
        bool is_explored; // the choice that led here was made at random
        float targets[TB_HEADS];
    } * moments;
    tb_last_state ending;
} tb_episode;

// Single random choices never find a plan that pays only if it is kept to, such as another order of kills. So in some
// stretches of a fight the agent has a whim: a bonus for moving one feature one way. Nor does a player who always
// spends something early learn what it is worth late, so some fights begin with a long whim to hoard one stock. And one
// who wins some fights by a gamble would never find that steady damage wins more, so a few are a rush from end to end.
typedef struct tb_whims {
    double share;      // of the stretches
    const int *quarry; // the features that are a foe's HP, which half of all whims want lower
    int quarry_count;
    const int *stocks; // the features that the player's side may be able to spend
    int stock_count;
} tb_whims;

// The episodes of consecutive trials.
typedef struct tb_experience {
    uint32_t first;
    int count, room; // episodes, and states in each
    tb_episode *episodes;
    tb_whims whims;
} tb_experience;

// With no `room`, it keeps only how each fight ends.
tb_experience tb_experience_new(int count, int room, int inputs, tb_arena *arena);
void tb_experience_begin(tb_experience *experience, uint32_t first);

typedef struct tb_agent tb_agent;

tb_agent *tb_agent_new(int lanes, tb_kernel kernel, tb_arena *arena);

// The hooks through which the agent plays with that network. `experience` is NULL if nothing is to be written down.
tb_player tb_agent_player(tb_agent *agent, const tb_network *network, tb_experience *experience);

#endif

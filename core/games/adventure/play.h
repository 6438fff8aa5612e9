// The rules of one turn, which the exact solver, the sampler and the table of checks all play by.
#ifndef TB_GAMES_ADVENTURE_PLAY_H
#define TB_GAMES_ADVENTURE_PLAY_H

#include "games/adventure/story.h"

// The rolls from which a check's odds are estimated, where they cannot be worked out.
enum { TB_ESTIMATE_ROLLS = 20000 };

typedef struct tb_odds {
    double of[TB_GRADES];
    bool is_estimate;
} tb_odds;

// A character somewhere in a story. It belongs to one thread.
typedef struct tb_play {
    const tb_story *story;
    const tb_adventurer *character;
    tb_evaluation_context context;
    double slots[TB_STORY_INPUTS];
    bool must_be_exact; // fail with TB_ERROR_NOT_EXACT rather than estimate

    // The odds met lately, by the values of the slots that the check reads.
    int check_slots[TB_STORY_INPUTS], check_slot_count;
    struct tb_known_odds *known;
    double *known_inputs;
} tb_play;

tb_play *tb_play_new(const tb_story *story, const tb_runtime *runtime, tb_arena *arena, tb_error *error);
void tb_start_as(tb_play *play, const tb_adventurer *character);

// A bit for each option that is open, by its position in the event. 0 after a failure.
uint32_t tb_open_options(tb_play *play, const tb_story_event *event);

// Puts the option's value and difficulty in their slots, for the two functions after it.
bool tb_face_check(tb_play *play, const tb_story_option *option);
bool tb_find_odds(tb_play *play, tb_odds *odds);
tb_grade tb_roll_check(tb_play *play, uint64_t random_key);

// Those of the open options between which the player chooses evenly: one, unless the choice is random. `optimal` is not
// decided here, and gets them all.
uint32_t tb_narrow_options(tb_play *play, const tb_story_event *event, uint32_t open);

// Writes what tells this state from others: the event, and the changing slots that may yet be read. Gives the number
// of words, which is the same throughout a story.
int tb_pack_state(const tb_story *story, int event, const double *slots, uint64_t *key);
int tb_unpack_state(const tb_story *story, const uint64_t *key, double *slots); // gives the event

#endif

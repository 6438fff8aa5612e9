// An adventure as read from its scenario. All that play can change is a row of numbers, one slot for each ability and
// flag, and every formula is an expression over that row.
#ifndef TB_GAMES_ADVENTURE_STORY_H
#define TB_GAMES_ADVENTURE_STORY_H

#include "formula/library.h"
#include "games/adventure/expression.h"

enum {
    TB_MOST_JOBS = 64,
    TB_MOST_SKILLS = 256,
    TB_MOST_EVENTS = 1000,
    TB_MOST_OPTIONS_AT_ONCE = 32,
    TB_MOST_OPTIONS = 4096,
    TB_MOST_CHECKS = 50000, // jobs times options, each an entry of an answer
    TB_MOST_CHECK_METRICS = 32,
};

// Where an outcome leads, if not to an event.
enum { TB_GO_WIN = -1, TB_GO_LOSE = -2 };

typedef enum tb_grade { TB_SUCCESS, TB_PARTIAL, TB_FAILURE, TB_GRADES } tb_grade;
typedef enum tb_choosing { TB_CHOOSE_BEST, TB_CHOOSE_RECOMMENDED, TB_CHOOSE_RANDOM, TB_CHOOSE_OPTIMAL } tb_choosing;

typedef struct tb_names {
    const char **items;
    int count;
} tb_names;

typedef struct tb_story_slot {
    const char *path; // where it is first given or set
    bool is_read;
} tb_story_slot;

typedef struct tb_story_transition {
    int go;
    int count;
    int *slots;
    const tb_formula **formulas;
    tb_story_expression values; // one for each of those slots
} tb_story_transition;

typedef struct tb_story_option {
    const char *path;
    int event, type;
    int ability; // a slot, unless there is a formula for it
    const tb_formula *ability_formula, *modifier, *difficulty, *when;
    tb_story_expression is_open;
    tb_story_expression terms; // the ability, the modifier and the difficulty
    tb_story_transition *transitions[TB_GRADES];
} tb_story_option;

typedef struct tb_story_event {
    const char *path;
    tb_story_option *options;
    int option_count;
    tb_slot_set live; // the slots that may yet be read from here on
    bool is_reachable;
} tb_story_event;

typedef struct tb_skill {
    tb_field modifier;
    int type; // -1 if no event offers it
    double bonus;
} tb_skill;

typedef struct tb_adventurer {
    tb_field abilities;
    double start[TB_MOST_SLOTS];
    bool has_ability[TB_MOST_SLOTS], has_skill[TB_MOST_SKILLS];
    double *bonuses; // from skills, by type
    int favourite;   // a type, or -1
} tb_adventurer;

typedef struct tb_check_metric {
    const char *name;
    const tb_adventurer *character;
    const tb_story_option *option;
} tb_check_metric;

typedef struct tb_story {
    tb_library library;
    tb_names abilities, flags; // their slots come in this order
    tb_names types, job_ids, skill_ids, event_ids;
    tb_story_slot slots[TB_MOST_SLOTS];
    tb_slot_set changing; // the slots that some outcome sets
    tb_skill *skills;
    tb_adventurer *characters; // the jobs, then the player
    tb_adventurer *player;
    int player_job;
    tb_choosing choosing;
    tb_story_event *events;
    tb_story_option *options;
    int option_count;
    const tb_formula *check_formula;
    tb_story_expression check; // gives a tb_grade
    tb_check_metric *metrics;
    int metric_count;
    int max_turns; // read as 0 if it is not given
    double difficulty_shift, fair_rate;
    int most_registers; // that any expression needs
} tb_story;

static inline int tb_slot_count(const tb_story *story)
{
    return story->abilities.count + story->flags.count;
}

// As a formula would name it: "flags.key".
const char *tb_slot_name(const tb_story *story, int slot, tb_arena *arena);

// The position of a name, or -1.
int tb_position_of_name(tb_names names, const char *name);

// Each leaves a failure in the field's error.
void tb_read_story(tb_story *story, tb_field scenario);
void tb_compile_story(tb_story *story, tb_field scenario);

// Fills in `live` and `is_reachable` for each event.
void tb_trace_story(tb_story *story, tb_arena *arena);

#endif

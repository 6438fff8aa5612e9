// What a battle's notes mean. A note carries the two units' indexes, `x` and `y`; all else is known while compiling.
#ifndef TB_GAMES_BATTLE_EMIT_EVENT_H
#define TB_GAMES_BATTLE_EMIT_EVENT_H

#include "games/battle/emit/side.h"

typedef enum tb_event_kind {
    // For detail and replay.
    TB_EVENT_USE,    // x: by mistake
    TB_EVENT_STRIKE, // x: it hit; y: the proc flags that came up
    TB_EVENT_DAMAGE, // x: HP lost; y: HP left
    TB_EVENT_HEAL,   // x: HP gained; y: HP now
    TB_EVENT_HP,     // by a script or a cost; x: the change; y: HP now
    TB_EVENT_REVIVE, // x: HP

    // For detail.
    TB_EVENT_START,
    TB_EVENT_FALLEN,        // the target is down at the end
    TB_EVENT_SAMPLED_TURNS, // as the next, where the solver goes by the passes of the loop instead
    TB_EVENT_TURNS,         // x, in all
    TB_EVENT_HP_LEFT,       // x, after a win

    // For replay.
    TB_EVENT_ENTER, // x: HP; y: max_hp
    TB_EVENT_WAVE,
    TB_EVENT_ROUND,
    TB_EVENT_END,  // x: the outcome
    TB_EVENT_TURN, // x: the time, on a timeline
    TB_EVENT_SKIP,
    TB_EVENT_PASS,
    TB_EVENT_LAND,  // x: the change; y: HP now
    TB_EVENT_STAT,  // x: the new value; y: it is text
    TB_EVENT_TEAM,  // x: the new value
    TB_EVENT_APPLY, // x: the turns
    TB_EVENT_CURE,
    TB_EVENT_EXPIRE,
    TB_EVENT_DOWN,
    TB_EVENT_SUMMON,  // x: HP
    TB_EVENT_ADVANCE, // x: by how much
} tb_event_kind;

// Who or what brings a change about. Any of them may be missing.
typedef struct tb_cause {
    tb_unit unit;
    const tb_action *action;
    const tb_status *status;
} tb_cause;

typedef struct tb_event {
    tb_event_kind kind;
    tb_cause cause;
    tb_unit target;
    tb_ref x, y;
    const char *name; // of the stat or status changed
    const tb_proc_flags *proc_flags;
    bool is_deferred; // the HP changes when the round ends. For HEAL and HP, y is then the change before clamping
} tb_event;

enum { TB_NOTE_UNIT, TB_NOTE_TARGET, TB_NOTE_X, TB_NOTE_Y };

// In the order of the metrics that count them.
typedef enum tb_ending { TB_WIN, TB_LOSS, TB_DRAW, TB_FLED, TB_TIMEOUT, TB_ENDINGS } tb_ending;

extern const char *const tb_ending_names[TB_ENDINGS];

#endif

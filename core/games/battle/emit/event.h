// What a battle's notes mean. A note carries the two units' indexes, `x` and `y`; all else is known while compiling.
#ifndef TB_GAMES_BATTLE_EMIT_EVENT_H
#define TB_GAMES_BATTLE_EMIT_EVENT_H

#include "games/battle/emit/side.h"

// The sorts of entry in a replay's log.
typedef enum tb_log_form {
    TB_LOG_NOTHING,
    TB_LOG_TURN,
    TB_LOG_AIM,
    TB_LOG_STRIKE,
    TB_LOG_HP,
    TB_LOG_STAT,
    TB_LOG_STATUS,
    TB_LOG_PRESENCE,
    TB_LOG_WAVE,
    TB_LOG_END,
    TB_LOG_FORMS
} tb_log_form;

// Every event: its name, who listens for it, and how a log shows it.
// clang-format off
#define TB_EVENTS(X) \
    X(USE,           TB_FOR_DETAIL | TB_FOR_REPLAY | TB_FOR_USES, TURN) /* x: by mistake */ \
    X(STRIKE,        TB_FOR_DETAIL | TB_FOR_REPLAY, STRIKE)   /* x: it hit; y: the proc flags that came up */ \
    X(DAMAGE,        TB_FOR_DETAIL | TB_FOR_REPLAY, HP)       /* x: HP lost; y: HP left */ \
    X(HEAL,          TB_FOR_DETAIL | TB_FOR_REPLAY, HP)       /* x: HP gained; y: HP now */ \
    X(HP,            TB_FOR_DETAIL | TB_FOR_REPLAY, HP)       /* by a script or a cost; x: the change; y: HP now */ \
    X(REVIVE,        TB_FOR_DETAIL | TB_FOR_REPLAY, PRESENCE) /* x: HP */ \
    X(START,         TB_FOR_DETAIL,                 NOTHING) \
    X(FALLEN,        TB_FOR_DETAIL,                 NOTHING)  /* the target is down at the end */ \
    X(SAMPLED_TURNS, TB_FOR_SAMPLED_DETAIL,         NOTHING)  /* as TURNS, for the sampler alone */ \
    X(NO_TURNS,      TB_FOR_DETAIL,                 NOTHING)  /* it ended before its first round */ \
    X(TURNS,         TB_FOR_DETAIL,                 NOTHING)  /* x, in all */ \
    X(HP_LEFT,       TB_FOR_DETAIL,                 NOTHING)  /* x, after a win */ \
    X(ENTER,         TB_FOR_REPLAY,                 NOTHING)  /* x: HP; y: max_hp */ \
    X(WAVE,          TB_FOR_REPLAY,                 WAVE) \
    X(ROUND,         TB_FOR_REPLAY,                 NOTHING) \
    X(END,           TB_FOR_REPLAY,                 END)      /* x: the outcome */ \
    X(TURN,          TB_FOR_REPLAY,                 TURN)     /* x: the time, on a timeline */ \
    X(SKIP,          TB_FOR_REPLAY,                 TURN) \
    X(PASS,          TB_FOR_REPLAY,                 TURN) \
    X(LAND,          TB_FOR_REPLAY,                 HP)       /* x: the change; y: HP now */ \
    X(STAT,          TB_FOR_REPLAY,                 STAT)     /* x: the new value; y: it is text */ \
    X(TEAM,          TB_FOR_REPLAY,                 STAT)     /* x: the new value */ \
    X(FIGHT,         TB_FOR_REPLAY,                 STAT)     /* x: the new value; y: it is the target instead */ \
    X(APPLY,         TB_FOR_REPLAY,                 STATUS)   /* x: the turns */ \
    X(CURE,          TB_FOR_REPLAY,                 STATUS) \
    X(EXPIRE,        TB_FOR_REPLAY,                 STATUS) \
    X(DOWN,          TB_FOR_REPLAY,                 PRESENCE) \
    X(SUMMON,        TB_FOR_REPLAY,                 PRESENCE) /* x: HP */ \
    X(LEAVE,         TB_FOR_REPLAY,                 PRESENCE) \
    X(TRANSFORM,     TB_FOR_REPLAY,                 PRESENCE) /* x: HP */ \
    X(ADVANCE,       TB_FOR_REPLAY,                 PRESENCE) /* x: by how much */ \
    X(CANCEL,        TB_FOR_REPLAY,                 AIM)      /* the cause's action is the attacker's */ \
    X(REDIRECT,      TB_FOR_REPLAY,                 AIM)      /* likewise, and the target is the new one */ \
    X(CHOICE,        TB_FOR_STRATEGY,               NOTHING)  /* x: the action; y: by mistake */ \
    X(FACT,          TB_FOR_STRATEGY,               NOTHING)  /* x: its value; y: it has one */ \
    X(AIM,           TB_FOR_STRATEGY,               NOTHING)  /* x: who stands, as bits; y: none is more hurt */

typedef enum tb_event_kind {
#define TB_EVENT_KIND(name, audience, form) TB_EVENT_##name,
    TB_EVENTS(TB_EVENT_KIND)
#undef TB_EVENT_KIND
} tb_event_kind;
// clang-format on

// What a FACT says of the state in which a choice was made. HP is in percent.
typedef enum tb_fact {
    TB_FACT_USABLE, // the cause's action

    // Of the chooser, as the cause, or of one foe, as the target.
    TB_FACT_HP,
    TB_FACT_STAT,
    TB_FACT_HAS,
    TB_FACT_STACKS,
    TB_FACT_TURNS_LEFT,
    TB_FACT_STANDS,

    TB_FACT_TEAM,
    TB_FACT_FIGHT,
    TB_FACT_ALLY_HP, // the lowest
    TB_FACT_PARTY_HP,
    TB_FACT_ALLIES,
    TB_FACT_ALLY_HAS,
    TB_FACT_FOE_HP, // the lowest
    TB_FACT_FOES,
    TB_FACT_FOE_HAS,
    TB_FACT_TURN,
    TB_FACT_PHASE, // whether its name holds, such as "turn % 3 == 0"
    TB_FACT_WAVE,
} tb_fact;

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
    tb_fact fact;
} tb_event;

enum { TB_NOTE_UNIT, TB_NOTE_TARGET, TB_NOTE_X, TB_NOTE_Y };

// In the order of the metrics that count them.
typedef enum tb_ending { TB_WIN, TB_LOSS, TB_DRAW, TB_FLED, TB_TIMEOUT, TB_ENDINGS } tb_ending;

extern const char *const tb_ending_names[TB_ENDINGS];

#endif

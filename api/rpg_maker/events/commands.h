// The event commands that can change a battle. The engine's others show or play something, or do nothing there.
#ifndef TB_RPG_MAKER_EVENTS_COMMANDS_H
#define TB_RPG_MAKER_EVENTS_COMMANDS_H

#include "rpg_maker/events/state.h"

// As the data files number them.
typedef enum tb_rpg_command_code {
    TB_RPG_CHOICES = 102,
    TB_RPG_INPUT_NUMBER = 103,
    TB_RPG_SELECT_ITEM = 104,
    TB_RPG_SKIP = 109,
    TB_RPG_IF = 111,
    TB_RPG_LOOP = 112,
    TB_RPG_BREAK = 113,
    TB_RPG_EXIT = 115,
    TB_RPG_COMMON_EVENT = 117,
    TB_RPG_LABEL = 118,
    TB_RPG_JUMP = 119,
    TB_RPG_SET_SWITCHES = 121,
    TB_RPG_SET_VARIABLES = 122,
    TB_RPG_TIMER = 124,
    TB_RPG_CHANGE_ITEMS = 126,
    TB_RPG_CHANGE_WEAPONS = 127,
    TB_RPG_CHANGE_ARMORS = 128,
    TB_RPG_CHANGE_PARTY = 129,
    TB_RPG_TRANSFER = 201,
    TB_RPG_LOCATION_INFO = 285,
    TB_RPG_ACTOR_HP = 311,
    TB_RPG_ACTOR_MP = 312,
    TB_RPG_ACTOR_STATE = 313,
    TB_RPG_ACTOR_RECOVERY = 314,
    TB_RPG_ACTOR_EXP = 315,
    TB_RPG_ACTOR_LEVEL = 316,
    TB_RPG_ACTOR_PARAMETER = 317,
    TB_RPG_ACTOR_SKILL = 318,
    TB_RPG_ACTOR_EQUIPMENT = 319,
    TB_RPG_ACTOR_CLASS = 321,
    TB_RPG_ACTOR_TP = 326,
    TB_RPG_ENEMY_HP = 331,
    TB_RPG_ENEMY_MP = 332,
    TB_RPG_ENEMY_STATE = 333,
    TB_RPG_ENEMY_RECOVERY = 334,
    TB_RPG_APPEAR = 335,
    TB_RPG_TRANSFORM = 336,
    TB_RPG_FORCE_ACTION = 339,
    TB_RPG_ABORT = 340,
    TB_RPG_ENEMY_TP = 342,
    TB_RPG_GAME_OVER = 353,
    TB_RPG_TITLE_SCREEN = 354,
    TB_RPG_SCRIPT = 355,
    TB_RPG_MV_PLUGIN_COMMAND = 356,
    TB_RPG_MZ_PLUGIN_COMMAND = 357,
    TB_RPG_WHEN_CHOSEN = 402,
    TB_RPG_WHEN_CANCELLED = 403,
    TB_RPG_ELSE = 411,
    TB_RPG_REPEAT_ABOVE = 413,
    TB_RPG_IF_WON = 601,
    TB_RPG_IF_ESCAPED = 602,
    TB_RPG_IF_LOST = 603,
    TB_RPG_SCRIPT_LINE = 655
} tb_rpg_command_code;

// What a conditional branch asks about.
enum {
    TB_RPG_IF_SWITCH,
    TB_RPG_IF_VARIABLE,
    TB_RPG_IF_SELF_SWITCH,
    TB_RPG_IF_TIMER,
    TB_RPG_IF_ACTOR,
    TB_RPG_IF_ENEMY,
    TB_RPG_IF_CHARACTER,
    TB_RPG_IF_ITEM = 8,
    TB_RPG_IF_SCRIPT = 12
};

// Where a variable's new value comes from.
enum { TB_RPG_FROM_CONSTANT, TB_RPG_FROM_VARIABLE, TB_RPG_FROM_RANDOM, TB_RPG_FROM_GAME_DATA, TB_RPG_FROM_SCRIPT };

typedef struct tb_rpg_command {
    tb_rpg_translation *t;
    tb_rpg_event *event; // that it is part of, whose effects it adds to
    int code;
    const tb_value *parameters; // a list
    tb_rpg_site site;
    int members;      // the most that the troop may have
    int sure_members; // and the fewest
} tb_rpg_command;

const char *tb_rpg_text_at(const tb_value *list, int index);

// commands.c

// Where a command has the three parameters of an amount (its sign, whether it is a variable, and its number), or -1.
int tb_rpg_amount_place(int code);

// Whether its first two parameters name an actor, or the whole party.
bool tb_rpg_names_actors(int code);

// Whether it may take an actor's HP, or give an actor a state.
bool tb_rpg_hurts_actors(int code, const tb_value *parameters);

// The statement for one that neither branches nor jumps, or "".
const char *tb_rpg_command_statement(const tb_rpg_command *command);
const char *tb_rpg_script_statement(const tb_rpg_command *command, const char *source);

// Lists the command as not translated, and gives the call that stands in its place.
const char *tb_rpg_omit(const tb_rpg_command *command, const char *what, const char *group);

// values.c

const char *tb_rpg_set_switches(const tb_rpg_command *command);
const char *tb_rpg_set_variables(const tb_rpg_command *command);
const char *tb_rpg_branch_test(const tb_rpg_command *command);

// forcing.c

const char *tb_rpg_force(const tb_rpg_command *command);

#endif

// What a battle's formulas say, whoever is in the fight.
#ifndef TB_GAMES_BATTLE_READ_MENTIONS_H
#define TB_GAMES_BATTLE_READ_MENTIONS_H

#include "games/battle/read/rules.h"

// Each is one formula that does so, or NULL.
typedef struct tb_stat_mentions {
    const tb_formula *read_on_entry; // another stat's `=` formula
    const tb_formula *read_in_play;  // other than to work out the stat's own next value
    const tb_formula *changed;       // by an assignment or a `modify`
} tb_stat_mentions;

// What one formula may do, with the reusable formulas that it calls.
typedef struct tb_deeds {
    bool changes; // anything in the game
    bool hurts;   // it may bring a unit to 0 HP
    bool binds;   // a variable
    bool revives, revives_a, revives_b;
    bool revives_with_nothing; // with a number that rounds to no HP
    bool sets_hp_of_b;
} tb_deeds;

typedef struct tb_rule_mentions {
    const tb_rules *rules;
    tb_stat_mentions *stats;
    bool *is_chosen, *is_struck; // for each action: a policy names it, or a strike() or use() does
    bool computes_stat_names;    // as in a[params.school]
    bool computes_action_names;

    // Of each reusable formula, as a stat's formula reaches it and as any other does.
    struct tb_summary {
        bool is_made;
        tb_deeds deeds;
    } * summaries[2];
} tb_rule_mentions;

tb_rule_mentions tb_find_mentions(const tb_rules *rules, tb_arena *arena);

bool tb_is_action_named(const tb_rule_mentions *found, int action); // by a policy or a strike()

// The formula may be NULL.
tb_deeds tb_deeds_of(tb_rule_mentions *found, const tb_formula *formula);

// idle.c: refuses scripts, revivals and priorities that can have no effect.
void tb_refuse_idle_rules(tb_rule_mentions *mentions, tb_error *error);

// For an encounter's own scripts, which the review of its game does not judge: refuses `alarm = 1` for `fight.alarm`.
void tb_refuse_idle_variables(const tb_rules *rules, tb_error *error);

#endif

// An action's tags and values, and the names by which formulas ask after them.
#ifndef TB_GAMES_BATTLE_READ_LABELS_H
#define TB_GAMES_BATTLE_READ_LABELS_H

#include "games/battle/read/fields.h"

extern const tb_rule_type tb_tags_type, tb_values_type;

// The action may be NULL.
bool tb_has_tag(const tb_action *action, const char *tag);
const tb_action_value *tb_find_action_value(const tb_action *action, const char *name);

// The names that mean something for at least one action, or that `rules.ignore` excuses.
typedef struct tb_labels {
    tb_texts tags;
    tb_texts parts;      // what may follow `action.`
    tb_texts asked;      // what does follow it, in any formula
    bool asks_after_any; // as in action[params.name], or by passing `action` on
} tb_labels;

tb_labels *tb_find_labels(const tb_rules *rules, tb_arena *arena);
bool tb_is_asked_after(const tb_labels *labels, const char *variable);

#endif

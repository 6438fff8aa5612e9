// The part of a whole game that one encounter uses.
#ifndef TB_GAMES_BATTLE_READ_CLOSURE_H
#define TB_GAMES_BATTLE_READ_CLOSURE_H

#include "formula/library.h"

typedef enum tb_entry_kind { TB_ACTIONS, TB_STATUSES, TB_FORMULAS, TB_TABLES, TB_ENTRY_KINDS } tb_entry_kind;

// Where each entry of a game is. It is only read once it is made, so threads may share it.
typedef struct tb_entry_index tb_entry_index;
const tb_entry_index *tb_index_entries(tb_field game);

// The actions and statuses that formulas turned out to name as they were written, as apply(b, a.inflicts) does.
typedef struct tb_demands {
    tb_texts names[TB_STATUSES + 1];
    int count;
} tb_demands;

void tb_demand(tb_demands *demands, tb_entry_kind kind, const char *name);

typedef struct tb_closure {
    const tb_value *fight;
    bool computes_names; // so that it may lack entries which have yet to be demanded
} tb_closure;

// The fight with only the entries that its sides, its rules and the demands lead to. Whatever is malformed or past a
// limit is kept, for tb_read_rules to refuse.
tb_closure tb_closure_of(const tb_entry_index *index, const tb_value *fight, const tb_demands *demands,
                         tb_arena *arena);

// The name in `x.name` or `x['name']`; NULL for any other syntax.
const char *tb_name_of_part(const tb_syntax *part);

// The argument by which a call names an action or a status, or NULL.
const tb_syntax *tb_naming_argument(const tb_syntax *call, tb_entry_kind *kind);

#endif

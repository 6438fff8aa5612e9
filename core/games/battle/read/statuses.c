// Statuses: the table of their fields, and the order in which they apply.
#include "games/battle/read/fields.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

enum { MOST_STACKS = 1000000000 };

int *tb_read_status_names(const tb_rules *rules, tb_field names, int *count)
{
    bool is_one = tb_field_is(names, TB_TEXT);
    int given = is_one ? 1 : tb_read_count(names, TB_LIST, TB_MOST_NAMED), *found = NULL;
    for (int i = 0; i < given; i++) {
        tb_field name = is_one ? names : tb_item(names, i);
        int status = tb_find_status(rules, name);
        if (status >= 0)
            *TB_PUSH(names.arena, found, *count) = status;
    }
    return found;
}

static void read_modifier(const tb_rules *rules, tb_status *status, tb_field field, const char *key)
{
    tb_modifier modifier = {tb_find_stat(rules, key), tb_read_cached_formula(rules->library.parse_cache, field)};
    if (modifier.stat < 0 && rules->extent == TB_ENCOUNTER)
        return;
    if (modifier.stat < 0)
        tb_fail_unknown(field.error, field.path, TB_PHRASE("unit has the stat"), key, rules->stat_names,
                        rules->stat_count);
    else if (modifier.stat <= TB_STAT_MAX_HP)
        tb_fail(field.error, "invalid_value", field.path,
                "`modify` cannot change %s; assign to it in a script, such as on_gain and on_lose", key);
    for (int i = 0; i < status->modifier_count; i++)
        if (status->modifiers[i].stat == modifier.stat)
            tb_fail(field.error, "invalid_value", field.path,
                    "'%.100s' is modified twice, since letter case is ignored; keep one", key);
    if (modifier.formula)
        *TB_PUSH(field.arena, status->modifiers, status->modifier_count) = modifier;
}

static void read_modifiers(const tb_rule_reading *at)
{
    int count = tb_read_named(at->field, TB_MOST_NAMED);
    const int *order = count ? tb_sorted_members(at->field) : NULL;
    for (int i = 0; i < count; i++)
        read_modifier(at->rules, at->record, tb_item(at->field, order[i]), at->field.value->keys[order[i]]);
}

static void walk_modifiers(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    const tb_status *status = record;
    for (int i = 0; i < status->modifier_count; i++)
        tb_visit_site(visitor, (tb_formula_site){row, status->modifiers[i].formula, .modifier = &status->modifiers[i]});
}

static void read_clock(const tb_rule_reading *at)
{
    enum { TURN, ROUND, SCRIPT };
    int clock = tb_read_choice(at->field, (const char *const[]){"turn", "round", "script", NULL}, TURN);
    tb_status *status = at->record;
    status->on_round_clock = clock == ROUND;
    status->on_script_clock = clock == SCRIPT;
}

static void read_handlers(const tb_rule_reading *at)
{
    tb_status *status = at->record;
    int count = tb_read_named(at->field, TB_MOST_NAMED);
    const int *order = count ? tb_sorted_members(at->field) : NULL;
    at->rules->signals.arena = at->field.arena;
    for (int i = 0; i < count; i++) {
        tb_handler handler = {at->field.value->keys[order[i]],
                              tb_read_cached_formula(at->rules->library.parse_cache, tb_item(at->field, order[i]))};
        tb_text_number(&at->rules->signals, handler.signal);
        if (handler.script)
            *TB_PUSH(at->field.arena, status->handlers, status->handler_count) = handler;
    }
}

static void walk_handlers(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    const tb_status *status = record;
    tb_rule_field as_script = *row;
    as_script.type = &tb_script_type;
    for (int i = 0; i < status->handler_count; i++)
        tb_visit_site(visitor, (tb_formula_site){&as_script, .formula = status->handlers[i].script});
}

static void read_force(const tb_rule_reading *at)
{
    tb_status *status = at->record;
    status->forced = tb_find_action(at->rules, at->field, tb_read_text(at->field, NULL));
    status->forces = status->forced >= 0;
    at->rules->has_forcing |= status->forces;
}

static const tb_rule_type force_type = {.read = read_force};
static const tb_rule_type modifiers_type = {read_modifiers, .walk = walk_modifiers};
static const tb_rule_type handlers_type = {read_handlers, .walk = walk_handlers};
static const tb_rule_type clock_type = {.read = read_clock};

// None is race-safe, and none need be: the rows that bring a status into play bar the race themselves.
// clang-format off
static const tb_rule_field status_fields[] = {
    {"modify",        &modifiers_type,  TB_AT(tb_status, modifiers),                 .phase = TB_PHASE_HELD},
    {"skip",          &tb_formula_type, TB_AT(tb_status, skip),                      TB_PHASE_HELD,
     .roles = TB_AS_TEST},
    {"force",         &force_type,      TB_AT(tb_status, forces),                    .phase = TB_PHASE_HELD},
    {"priority",      &tb_number_type,  TB_AT(tb_status, priority),                  TB_PHASE_SETUP,
     .low = -DBL_MAX, .high = DBL_MAX},
    {"max_stacks",    &tb_whole_type,   TB_AT(tb_status, max_stacks),                TB_PHASE_HELD,
     .low = 1, .high = MOST_STACKS, .fallback = 1},
    {"clock",         &clock_type,      TB_AT(tb_status, on_round_clock),            .phase = TB_PHASE_HELD},
    {"undying",       &tb_flag_type,    TB_AT(tb_status, is_undying),                .phase = TB_PHASE_HELD},
    {"title",         &tb_title_type,   TB_AT(tb_status, title),                     .phase = TB_PHASE_SETUP},
    {"description",   &tb_note_type,    TB_NO_MEMBER,                                .phase = TB_PHASE_SETUP},
    {"on_turn_start", &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_TURN_START]), .phase = TB_PHASE_HELD},
    {"on_turn_end",   &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_TURN_END]),   .phase = TB_PHASE_HELD},
    {"on_round_end",  &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_ROUND_END]),  .phase = TB_PHASE_HELD},
    {"on_expire",     &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_EXPIRE]),     .phase = TB_PHASE_HELD},
    {"on_targeted",   &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_TARGETED]),   TB_PHASE_HELD,
     .traits = TB_READS_OTHER},
    {"intercept",     &tb_script_type,  TB_AT(tb_status, scripts[TB_INTERCEPT]),     TB_PHASE_HELD,
     .traits = TB_READS_OTHER},
    {"on_enter",      &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_ENTER]),      .phase = TB_PHASE_HELD},
    {"on_gain",       &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_GAIN]),       .phase = TB_PHASE_HELD},
    {"on_lose",       &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_LOSE]),       .phase = TB_PHASE_HELD},
    {"on_down",       &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_DOWN]),       TB_PHASE_HELD,
     .traits = TB_READS_OTHER},
    {"on_kill",       &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_KILL]),       TB_PHASE_HELD,
     .traits = TB_READS_OTHER},
    {"on",            &handlers_type,   TB_AT(tb_status, handlers),                  .phase = TB_PHASE_HELD},
    {"on_damage",     &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_DAMAGE]),     TB_PHASE_HELD,
     .traits = TB_READS_OTHER | TB_READS_AMOUNT},
    {"on_attacked",   &tb_script_type,  TB_AT(tb_status, scripts[TB_ON_ATTACKED]),   TB_PHASE_HELD,
     .traits = TB_READS_OTHER},
};
// clang-format on
const tb_rule_table tb_status_table = {status_fields, .count = TB_COUNT(status_fields)};

static int by_precedence(const void *left, const void *right)
{
    const tb_status *x = left, *y = right;
    if (x->priority != y->priority)
        return x->priority < y->priority ? -1 : 1;
    return strcmp(x->name, y->name);
}

// The fields of the setup name no stat or status, so they can be read now, to sort by.
void tb_name_statuses(tb_rules *rules, tb_field statuses)
{
    int count = tb_read_named(statuses, tb_most_entries(rules));
    const int *order = count ? tb_sorted_members(statuses) : NULL;
    for (int i = 0; i < count; i++) {
        tb_field field = tb_item(statuses, order[i]);
        if (!tb_check_rule_keys(&tb_status_table, field))
            continue;
        tb_status *status = TB_PUSH(field.arena, rules->statuses, rules->status_count);
        *status = (tb_status){statuses.value->keys[order[i]], .field = field};
        for (const tb_rule_field *row = status_fields; row < status_fields + TB_COUNT(status_fields); row++)
            if (row->phase == TB_PHASE_SETUP)
                tb_read_rule_field(rules, row, status, tb_rule_member(&tb_status_table, field, row->key));
    }
    if (rules->status_count)
        qsort(rules->statuses, (size_t)rules->status_count, sizeof *rules->statuses, by_precedence);
    rules->status_names = TB_ARRAY(statuses.arena, const char *, rules->status_count);
    for (int i = 0; i < rules->status_count; i++)
        rules->status_names[i] = rules->statuses[i].name;
}

void tb_read_statuses(tb_rules *rules)
{
    for (tb_status *status = rules->statuses; status < TB_END(rules->statuses, rules->status_count); status++) {
        tb_read_rule_fields(rules, &tb_status_table, status, status->field);
        rules->has_undying |= status->is_undying;
        rules->has_reactions |= status->handler_count > 0;
        for (tb_trigger trigger = 0; trigger < TB_TRIGGERS; trigger++)
            rules->triggers |= (uint32_t)(status->scripts[trigger] != NULL) << trigger;
    }
    for (tb_trigger trigger = TB_ON_ENTER; trigger <= TB_ON_KILL; trigger++)
        rules->has_reactions |= tb_uses_trigger(rules, trigger);
}

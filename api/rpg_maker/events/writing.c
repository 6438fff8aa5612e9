// Putting the events' scenario text together, within the limits of a formula.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/events/state.h"

enum { LONGEST_RUN = 1200, LONGEST_INLINE = 160, DEEPEST_TEXT = 36 };
enum { MOST_OWN_FORMULAS = 1200 }; // of the 2,000 that a game may have
enum { MOST_VALUES = 20000, VALUE_SLOTS = 32768 };

// A helper comes after those that call it.
static const struct {
    const char *signature, *body;
} helpers[] = {
    {"js_bits(x, y, one, both)",
     "x = js_uint32(x); y = js_uint32(y); bits = 0; place = 1; repeat (32) { ones = x % 2 + y % 2; "
     "bits += place * (ones == 1 ? one : ones == 2 ? both : 0); x = floor(x / 2); y = floor(y / 2); place *= 2 }; "
     "js_int32(bits)"},
    {"js_shift(x, y, direction, unsigned)",
     "scale = round(pow(2, js_uint32(y) % 32)); x = unsigned ? js_uint32(x) : js_int32(x); "
     "direction > 0 ? js_int32(x * scale) : js_floor(x / scale)"},
    {"js_int32(x)", "bits = js_uint32(x); bits >= 2147483648 ? bits - 4294967296 : bits"},
    {"js_uint32(x)",
     "bits = (x < 0 ? 0 - js_floor(-x) : js_floor(x)) % 4294967296; bits < 0 ? bits + 4294967296 : bits"},
    {"battle_goes_on()", "count(player) > 0 && count(enemy) > 0 && !fight.is_over"},
};

const char *tb_rpg_with_helpers(tb_rpg_translation *t, const char *text)
{
    for (int i = 0; i < TB_COUNT(helpers); i++) {
        char call[32] = "";
        memcpy(call, helpers[i].signature, strcspn(helpers[i].signature, "(") + 1);
        if (!(t->events->defined_helpers >> i & 1) && strstr(text, call)) {
            t->events->defined_helpers |= 1U << i;
            tb_rpg_define(t, helpers[i].signature, tb_rpg_with_helpers(t, helpers[i].body));
        }
    }
    return text;
}

// Brackets nest in the parser, and so does each sign and each `?`.
bool tb_rpg_fits_a_formula(const char *text)
{
    int depth = 0, deepest = 0;
    for (const char *at = text; *at; at++) {
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest <= DEEPEST_TEXT / 2 && strlen(text) <= TB_RPG_LONGEST_BODY;
}

bool tb_rpg_spend(const tb_rpg_translation *t, long effort)
{
    return (t->events->effort_left -= effort) >= 0;
}

bool tb_rpg_does_nothing(const char *statement)
{
    return !*statement || tb_same_text(statement, "0");
}

void tb_rpg_add(const tb_rpg_translation *t, tb_rpg_block *block, const char *statement)
{
    tb_rpg_spend(t, (long)strlen(statement));
    if (!tb_rpg_does_nothing(statement))
        *TB_PUSH(t->arena, block->statements, block->count) = statement;
}

static const char *joined(const tb_rpg_translation *t, const char *const *statements, int count, size_t length)
{
    char *text = TB_ARRAY(t->arena, char, length + 1), *end = text;
    for (int i = 0; i < count; i++)
        end = stpcpy(i ? stpcpy(end, "; ") : end, statements[i]);
    return text;
}

static const char *moved_out(tb_rpg_translation *t, const char *script)
{
    return tb_rpg_own_formula(t, tb_rpg_code(t, "event_part%d", ++t->events->part_count), script);
}

const char *tb_rpg_block_text(tb_rpg_translation *t, tb_rpg_block block)
{
    if (!block.count)
        return "";
    tb_rpg_block runs = {0};
    size_t length = 0;
    int first = 0;
    for (int i = 0; i < block.count; i++) {
        size_t added = strlen(block.statements[i]) + 2;
        if (length + added > LONGEST_RUN && i > first) {
            tb_rpg_add(t, &runs, moved_out(t, joined(t, block.statements + first, i - first, length)));
            first = i;
            length = 0;
        }
        length += added;
    }
    const char *last = joined(t, block.statements + first, block.count - first, length);
    if (!runs.count)
        return length <= LONGEST_RUN && tb_rpg_fits_a_formula(last) ? last : moved_out(t, last);
    tb_rpg_add(t, &runs, moved_out(t, last));
    return tb_rpg_block_text(t, runs);
}

const char *tb_rpg_when(const tb_rpg_translation *t, const char *test, const char *script)
{
    return tb_rpg_branch(t, test, script, "");
}

const char *tb_rpg_branch(const tb_rpg_translation *t, const char *test, const char *script, const char *otherwise)
{
    if (tb_same_text(script, "0"))
        script = "";
    if (!test || !*test || tb_same_text(test, "true"))
        return script;
    if (tb_same_text(test, "false") || (!*script && !*otherwise))
        return otherwise;
    if (!*script)
        return tb_rpg_code(t, "if (!(%s)) { %s }", test, otherwise);
    return *otherwise ? tb_rpg_code(t, "if (%s) { %s } else { %s }", test, script, otherwise)
                      : tb_rpg_code(t, "if (%s) { %s }", test, script);
}

const char *tb_rpg_own_formula(tb_rpg_translation *t, const char *name, const char *body)
{
    tb_rpg_events *events = t->events;
    const char *call = strchr(name, '(') ? name : tb_rpg_code(t, "%s()", name);
    uint64_t hash = tb_hash_text(strlen(strchr(call, '(')), body);
    tb_rpg_spend(t, events->own_formula_count / 8);
    for (int i = 0; i < events->own_formula_count; i++)
        if (events->own_formulas[i].hash == hash && tb_same_text(events->own_formulas[i].body, body))
            return events->own_formulas[i].call;
    if (events->own_formula_count == MOST_OWN_FORMULAS || strlen(body) > TB_RPG_LONGEST_BODY)
        return tb_rpg_too_large(t, (tb_rpg_site){"events", tb_rpg_table_name(TB_RPG_TROOPS)});
    tb_rpg_define(t, call, body);
    *TB_PUSH(t->arena, events->own_formulas, events->own_formula_count) = (tb_rpg_own_formula_record){hash, body, call};
    return call;
}

const char *tb_rpg_named_script(tb_rpg_translation *t, const char *name, const char *script)
{
    return strlen(script) <= LONGEST_INLINE ? script : tb_rpg_own_formula(t, name, script);
}

const char *tb_rpg_name_of(const tb_rpg_translation *t, tb_rpg_site site)
{
    char *name = tb_copy_text(t->arena, site.id, strlen(site.id));
    for (char *dot = strchr(name, '.'); dot; dot = strchr(dot, '.'))
        *dot = '_';
    return name;
}

static const char *declared(tb_rpg_translation *t, const char *name, const tb_value *start)
{
    if (!t->events->value_slots)
        t->events->value_slots = TB_ARRAY(t->arena, int, VALUE_SLOTS);
    int *slots = t->events->value_slots;
    uint64_t at = tb_hash_text(0, name) % VALUE_SLOTS;
    while (slots[at] && !tb_same_text(t->fight->keys[slots[at] - 1], name))
        at = (at + 1) % VALUE_SLOTS;
    if (!slots[at] && t->fight->count >= MOST_VALUES) {
        tb_fail(t->error, "limit_exceeded", "", "this project's battles use more than %d switches and variables",
                MOST_VALUES);
    } else if (!slots[at]) {
        tb_put(t->arena, t->fight, name, start);
        slots[at] = t->fight->count;
    }
    return tb_rpg_code(t, "fight.%s", name);
}

const char *tb_rpg_fight_value(tb_rpg_translation *t, const char *name)
{
    return declared(t, name, tb_number(t->arena, 0));
}

const char *tb_rpg_fight_unit(tb_rpg_translation *t, const char *name)
{
    return declared(t, name, tb_text(t->arena, "nobody"));
}

const char *tb_rpg_battle_goes_on(tb_rpg_translation *t)
{
    tb_rpg_fight_value(t, "is_over");
    return tb_rpg_with_helpers(t, "battle_goes_on()");
}

const char *tb_rpg_member(const tb_rpg_translation *t, int index)
{
    return tb_rpg_code(t, "unit('member%d')", index + 1);
}

const char *tb_rpg_actor(const tb_rpg_translation *t, int id)
{
    for (int i = 0; i < t->party_count; i++)
        if (t->party[i] == id)
            return tb_rpg_code(t, "unit('actor%d')", id);
    return NULL;
}

const char *tb_rpg_hurt_in_absence(tb_rpg_translation *t, int actor)
{
    return tb_rpg_fight_value(t, actor ? tb_rpg_code(t, "absent_actor%d_is_hurt", actor) : "an_absent_actor_is_hurt");
}

// The engine ignores a change to one that the editor does not list.
static bool is_listed(const tb_rpg_translation *t, const char *kind, int id)
{
    return id > 0 && id < TB_RPG_MOST_VALUES && id < tb_rpg_list(t->project->system, kind)->count;
}

static const tb_rpg_setting *setting_of(tb_rpg_settings settings, int id)
{
    for (int i = 0; i < settings.count; i++)
        if (settings.items[i].id == id)
            return &settings.items[i];
    return NULL;
}

const char *tb_rpg_switch(tb_rpg_translation *t, int id)
{
    const tb_rpg_setting *given = setting_of(t->options->switches, id);
    return is_listed(t, "switches", id)
               ? declared(t, tb_rpg_code(t, "switch%d", id), tb_boolean(given && given->value != 0))
               : "false";
}

const char *tb_rpg_variable(tb_rpg_translation *t, int id)
{
    const tb_rpg_setting *given = setting_of(t->options->variables, id);
    return is_listed(t, "variables", id)
               ? declared(t, tb_rpg_code(t, "variable%d", id), tb_number(t->arena, given ? given->value : 0))
               : "0";
}

static const char *is_set(tb_rpg_translation *t, int id)
{
    return declared(t, tb_rpg_code(t, "variable%d_is_set", id),
                    tb_boolean(setting_of(t->options->variables, id) != NULL));
}

// One that is not 0 has been set, if only by a request.
const char *tb_rpg_unset_variable(tb_rpg_translation *t, int id)
{
    return is_listed(t, "variables", id) ? tb_rpg_code(t, "!%s && %s == 0", is_set(t, id), tb_rpg_variable(t, id))
                                         : "true";
}

const char *tb_rpg_turn_count(tb_rpg_translation *t)
{
    return tb_rpg_has_time_progress(t) ? "turn"
                                       : tb_rpg_code(t, "(%s ? 0 : turn)", tb_rpg_fight_value(t, "is_starting"));
}

const char *tb_rpg_set_switch(tb_rpg_translation *t, int id, const char *value)
{
    bool matters = is_listed(t, "switches", id) && t->events->usage.switches[id];
    return matters ? tb_rpg_code(t, "%s = %s", tb_rpg_switch(t, id), value) : "";
}

bool tb_rpg_variable_matters(const tb_rpg_translation *t, int id)
{
    return is_listed(t, "variables", id) && t->events->usage.variables[id];
}

// NaN reads as an unset variable does.
const char *tb_rpg_set_variable(tb_rpg_translation *t, int id, const char *value, const char *invalid)
{
    if (!tb_rpg_variable_matters(t, id))
        return "";
    const char *set = tb_rpg_code(t, "%s = %s", tb_rpg_variable(t, id), value);
    const char *unset = tb_rpg_code(t, "fight.variable%d = 0", id);
    if (t->events->usage.bare_variables[id]) {
        set = tb_rpg_code(t, "%s; %s = true", set, is_set(t, id));
        unset = tb_rpg_code(t, "%s; %s = false", unset, is_set(t, id));
    }
    return invalid ? tb_rpg_branch(t, invalid, unset, set) : set;
}

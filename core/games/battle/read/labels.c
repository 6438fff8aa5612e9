#include "games/battle/read/labels.h"

#include <float.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/battle/read/closure.h"

static void read_tags(const tb_rule_reading *at)
{
    tb_action *action = at->record;
    bool is_one = tb_field_is(at->field, TB_TEXT);
    int count = is_one ? 1 : tb_read_count(at->field, TB_LIST, TB_MOST_NAMED);
    for (int i = 0; i < count; i++) {
        tb_field field = is_one ? at->field : tb_item(at->field, i);
        const char *tag = tb_require(field, TB_PHRASE("text")) ? tb_read_text(field, NULL) : NULL;
        if (tag)
            *TB_PUSH(field.arena, action->tags, action->tag_count) = tag;
    }
}

static tb_action_value read_value(tb_field field, const char *name)
{
    tb_action_value value = {name, .path = field.path};
    if (tb_field_is(field, TB_BOOLEAN))
        value.number = field.value->number;
    else if (tb_field_is(field, TB_TEXT) && !tb_spells_number(field.value->text, &value.number))
        value.text = field.value->text;
    else if (tb_require(field, TB_PHRASE("a number")))
        value.number = tb_read_number(field, -DBL_MAX, DBL_MAX, 0);
    if (value.text && value.text[0] == '=')
        tb_field_fail(field, TB_PHRASE("a number or text; work a formula out in `before`"));
    return value;
}

static void read_values(const tb_rule_reading *at)
{
    tb_action *action = at->record;
    int count = tb_read_named(at->field, TB_MOST_NAMED);
    for (int i = 0; i < count; i++)
        *TB_PUSH(at->field.arena, action->values, action->value_count) =
            read_value(tb_item(at->field, i), at->field.value->keys[i]);
}

const tb_rule_type tb_tags_type = {.read = read_tags};
const tb_rule_type tb_values_type = {.read = read_values};

bool tb_has_tag(const tb_action *action, const char *tag)
{
    for (int i = 0; action && i < action->tag_count; i++)
        if (tb_same_text(action->tags[i], tag))
            return true;
    return false;
}

const tb_action_value *tb_find_action_value(const tb_action *action, const char *name)
{
    for (int i = 0; action && i < action->value_count; i++)
        if (tb_same_text(action->values[i].name, name))
            return &action->values[i];
    return NULL;
}

static void note_variables(tb_labels *labels, const tb_syntax *syntax)
{
    if (syntax->kind == TB_SYNTAX_ASSIGN && syntax->parts[0]->kind == TB_SYNTAX_NAME)
        tb_text_number(&labels->parts, syntax->parts[0]->text);
    for (int i = 0; i < syntax->count; i++)
        note_variables(labels, syntax->parts[i]);
}

static void note_action(tb_labels *labels, const tb_action *action)
{
    for (int i = 0; i < action->tag_count; i++)
        tb_text_number(&labels->tags, action->tags[i]);
    for (int i = 0; i < action->value_count; i++)
        tb_text_number(&labels->parts, action->values[i].name);
    const tb_formula *const binding[] = {action->before, action->hit, action->on_hit, action->damage};
    for (int i = 0; i < TB_COUNT(binding); i++)
        if (binding[i])
            note_variables(labels, binding[i]->root);
}

static bool is_the_action(const tb_syntax *syntax)
{
    return syntax->kind == TB_SYNTAX_NAME && tb_same_text(syntax->text, "action");
}

static void note_questions(tb_labels *labels, const tb_syntax *syntax)
{
    if (tb_name_of_part(syntax) && is_the_action(syntax->parts[0])) {
        tb_text_number(&labels->asked, tb_name_of_part(syntax));
        return;
    }
    labels->asks_after_any |= is_the_action(syntax);
    for (int i = 0; i < syntax->count; i++)
        note_questions(labels, syntax->parts[i]);
}

static void note_site(void *labels, const tb_formula_site *site)
{
    note_questions(labels, site->formula->root);
}

tb_labels *tb_find_labels(const tb_rules *rules, tb_arena *arena)
{
    static const char *const of_every_strike[] = {"nth", "hit", "dealt"};
    tb_labels *labels = TB_NEW(arena, tb_labels);
    *labels = (tb_labels){.tags.arena = arena, .parts.arena = arena, .asked.arena = arena};
    for (int i = 0; i < TB_COUNT(of_every_strike); i++)
        tb_text_number(&labels->parts, of_every_strike[i]);
    for (int i = 0; i < rules->ignored_count; i++) {
        tb_text_number(&labels->tags, rules->ignored[i]);
        tb_text_number(&labels->parts, rules->ignored[i]);
    }
    for (int i = 0; i < rules->action_count; i++)
        note_action(labels, &rules->actions[i]);
    tb_walk_battle_formulas(rules, (tb_formula_visitor){note_site, labels});
    for (int i = 0; i < rules->library.function_count; i++)
        note_questions(labels, rules->library.functions[i].body->root);
    return labels;
}

bool tb_is_asked_after(const tb_labels *labels, const char *variable)
{
    return labels->asks_after_any || tb_find_text(&labels->asked, variable) >= 0;
}

// `tagged()` and `action.NAME`. Each action's strikes are written out with the triggers that they set off, so which
// action is at hand is always known while compiling, and its tags and values are constants.
#include "games/battle/emit/strike.h"

#include "base/text.h"
#include "games/battle/read/labels.h"

static const tb_labels *labels_of(tb_fight *fight)
{
    if (!fight->labels)
        fight->labels = tb_find_labels(fight->rules, fight->builder->arena);
    return fight->labels;
}

bool tb_is_asked_of_action(tb_fight *fight, const char *variable)
{
    return tb_is_asked_after(labels_of(fight), variable);
}

// A modified stat is the same whoever reads it. The action is NULL if there is none.
static tb_at_hand find_at_hand(tb_scope *scope)
{
    const tb_frame *frame = scope->context;
    const tb_at_hand *under_way = frame->fight->at_hand;
    if (frame->modifier)
        tb_complain(scope, "invalid_formula",
                    "`modify` has no action to ask after; do that in the action's `damage`, or in on_damage");
    if (under_way && (!frame->action || frame->action == under_way->action))
        return *under_way;
    return (tb_at_hand){.action = frame->action};
}

// In a whole game the name may be that of another encounter's action, and the database has been checked instead.
static void check_label(tb_scope *scope, const char *what, const char *name, const tb_texts *known)
{
    const tb_frame *frame = scope->context;
    if (frame->fight->rules->extent != TB_ENCOUNTER && tb_find_text(known, name) < 0)
        tb_complain_unknown(scope, what, name, known->texts, known->count);
}

tb_term tb_call_tagged(const tb_call *made)
{
    const char *tag = tb_name_given(made);
    if (!tag)
        return tb_number_term(TB_FALSE);
    check_label(made->scope, TB_PHRASE("action has the tag"), tag, &labels_of(made->fight)->tags);
    return tb_number_term(tb_has_tag(find_at_hand(made->scope).action, tag));
}

static tb_term value_of(tb_scope *scope, const tb_action *action, const char *name)
{
    const tb_action_value *value = tb_find_action_value(action, name);
    if (!value)
        return tb_number_term(TB_FALSE);
    if (value->text)
        return tb_text_term(scope, value->text);
    return tb_given(scope, tb_number_term(tb_constant(scope->builder, value->number)), value->name, value->path,
                    tb_point(value->number));
}

// Of a unit and a number, the number stands for nobody.
static tb_term either(tb_scope *scope, tb_ref condition, tb_term yes, tb_term no)
{
    if (condition == TB_TRUE || condition == TB_FALSE)
        return condition == TB_TRUE ? yes : no;
    if (!tb_is_unit_term(yes) && !tb_is_unit_term(no))
        return tb_select_term(scope->builder, condition, yes, no);
    tb_term nobody = tb_unit_term(scope, (tb_unit){0});
    return tb_either_unit(scope, condition, tb_is_unit_term(yes) ? yes : nobody, tb_is_unit_term(no) ? no : nobody);
}

static tb_term variable_or(tb_scope *scope, const tb_local *locals, const char *name, tb_term otherwise)
{
    const tb_local *local = tb_find_local(locals, name);
    if (!local)
        return otherwise;
    tb_term term = local->term;
    if (term.kind != TB_TERM_VALUE && !tb_is_unit_term(term))
        return tb_complain(scope, "invalid_formula", "action.%.100s must be a number, a text or a unit", name);
    term.absent = TB_FALSE;
    return either(scope, local->term.absent, otherwise, term);
}

tb_term tb_read_action_part(tb_scope *scope, const char *name)
{
    const tb_frame *frame = scope->context;
    check_label(scope, TB_PHRASE("action has the value or variable"), name, &labels_of(frame->fight)->parts);
    tb_at_hand it = find_at_hand(scope);
    bool is_outcome = it.on_a_miss && tb_same_text(name, "hit") && !tb_find_action_value(it.action, name);
    tb_term value = is_outcome ? tb_number_term(it.hit) : value_of(scope, it.action, name);
    tb_term latest = variable_or(scope, it.locals, name, value);
    if (!it.on_a_miss || it.on_a_miss == it.locals)
        return latest;
    return either(scope, it.hit, latest, variable_or(scope, it.on_a_miss, name, value));
}

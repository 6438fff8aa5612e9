// A walk over the syntax of every formula in a battle. Writing the program shows only what the units at hand use, but
// a slip must not depend on them: in a round robin, two mages may never use the sword skill that reads `def`. A
// reusable formula counts only if something calls it, and is summarised the first time, so the walk is linear.
// A database is not written into a program first, so calls are followed only as deep as a program's could go.
#include "games/battle/read/mentions.h"

#include "base/memory.h"
#include "base/text.h"
#include "games/battle/read/fields.h"

typedef struct walk {
    tb_rule_mentions *found;
    const tb_formula *formula;
    tb_deeds *deeds;
    bool is_on_entry;
    int own_stat; // whose next value is being worked out, or -1
    int depth;
} walk;

enum { NO_STAT = -1, SOME_STAT = -2, DEEPEST_WALK = 2048 };

static void visit(walk at, const tb_syntax *syntax);

static bool is_name(const tb_syntax *syntax, const char *name)
{
    return syntax->kind == TB_SYNTAX_NAME && tb_same_text(syntax->text, name);
}

static bool is_part(const tb_syntax *syntax)
{
    return syntax->kind == TB_SYNTAX_MEMBER || syntax->kind == TB_SYNTAX_INDEX;
}

// `fight.last.hp` is a stat, and `fight.last` is not.
static bool is_the_fight(const tb_rules *rules, const tb_syntax *syntax)
{
    return is_name(syntax, "fight") && rules->fight_names.count;
}

static int stat_of(const tb_rules *rules, const tb_syntax *part)
{
    const tb_syntax *whole = part->parts[0];
    bool may_be_unit = is_part(whole) && (is_name(whole->parts[0], "status") || is_the_fight(rules, whole->parts[0]));
    if ((is_part(whole) && !may_be_unit) || is_the_fight(rules, whole) || is_name(whole, "tables") ||
        is_name(whole, "params") || (is_name(whole, "team") && rules->team_count) || is_name(whole, "status"))
        return NO_STAT;
    if (part->kind == TB_SYNTAX_MEMBER)
        return tb_find_stat(rules, part->text);
    return part->parts[1]->kind == TB_SYNTAX_TEXT ? tb_find_stat(rules, part->parts[1]->text) : SOME_STAT;
}

static void visit_parts(walk at, const tb_syntax *syntax)
{
    for (int i = 0; i < syntax->count; i++)
        visit(at, syntax->parts[i]);
}

static void note_reading(walk at, int stat)
{
    at.found->computes_stat_names |= stat == SOME_STAT;
    if (stat < 0 || stat == at.own_stat)
        return;
    tb_stat_mentions *mentions = &at.found->stats[stat];
    *(at.is_on_entry ? &mentions->read_on_entry : &mentions->read_in_play) = at.formula;
}

static bool only_raises(const tb_syntax *assignment)
{
    const tb_syntax *amount = assignment->parts[1];
    return assignment->op == TB_OP_ADD &&
           (amount->kind == TB_SYNTAX_DICE || (amount->kind == TB_SYNTAX_NUMBER && amount->number >= 0));
}

static void visit_assignment(walk at, const tb_syntax *assignment)
{
    const tb_syntax *target = assignment->parts[0];
    if (is_part(target)) {
        int stat = stat_of(at.found->rules, target);
        bool may_be_hp = stat == SOME_STAT || stat == TB_STAT_HP || stat == TB_STAT_MAX_HP;
        at.deeds->changes = true;
        at.deeds->hurts |= may_be_hp && !only_raises(assignment);
        at.deeds->sets_hp_of_b |= stat == TB_STAT_HP && is_name(target->parts[0], "b");
        if (stat >= 0)
            at.found->stats[stat].changed = at.formula;
        visit_parts(at, target);
        at.own_stat = stat;
    } else {
        at.deeds->binds = true;
    }
    visit(at, assignment->parts[1]);
}

static void note_strike(walk at, const tb_syntax *name)
{
    const tb_rules *rules = at.found->rules;
    at.deeds->hurts = true;
    at.found->computes_action_names |= name->kind != TB_SYNTAX_TEXT;
    for (int i = 0; name->kind == TB_SYNTAX_TEXT && i < rules->action_count; i++)
        at.found->is_struck[i] |= tb_same_text(rules->action_names[i], name->text);
}

static void note_call(walk at, const tb_syntax *call)
{
    static const char *const changing[] = {"apply",  "cure",    "strike",    "revive",   "summon",         "settle",
                                           "end",    "advance", "interrupt", "rechoose", "not_translated", "use",
                                           "signal", "leave",   "transform", "cancel",   "redirect"};
    for (int i = 0; i < TB_COUNT(changing); i++)
        at.deeds->changes |= tb_same_text(call->text, changing[i]);
    at.deeds->hurts |= tb_same_text(call->text, "signal");
    if (tb_same_text(call->text, "strike") && call->count == 3)
        note_strike(at, call->parts[2]);
    if (tb_same_text(call->text, "use") && call->count >= 2 && !tb_find_function(&at.found->rules->library, "use"))
        note_strike(at, call->parts[1]);
    if (tb_same_text(call->text, "revive") && call->count == 2) {
        at.deeds->revives = true;
        at.deeds->revives_a |= is_name(call->parts[0], "a");
        at.deeds->revives_b |= is_name(call->parts[0], "b");
        at.deeds->revives_with_nothing |= call->parts[1]->kind == TB_SYNTAX_NUMBER && call->parts[1]->number < 0.5;
    }
}

static bool has_parameter(const tb_function *function, const char *name)
{
    for (int i = 0; i < function->parameter_count; i++)
        if (tb_same_text(function->parameters[i], name))
            return true;
    return false;
}

// A formula that is just 0 has been left empty on purpose, as a script may be.
static bool is_empty_hook(const tb_syntax *body)
{
    if (body->kind == TB_SYNTAX_BLOCK && body->count == 1)
        return is_empty_hook(body->parts[0]);
    return body->kind == TB_SYNTAX_NUMBER && body->number == 0;
}

static void visit_function(walk at, const char *name)
{
    const tb_library *library = &at.found->rules->library;
    const tb_function *function = tb_find_function(library, name);
    if (!function || !function->body || at.depth > DEEPEST_WALK)
        return;
    struct tb_summary *summary = &at.found->summaries[at.is_on_entry][function - library->functions];
    if (!summary->is_made) {
        summary->is_made = true;
        summary->deeds.changes = is_empty_hook(function->body->root);
        visit((walk){at.found, function->body, &summary->deeds, at.is_on_entry, NO_STAT, at.depth},
              function->body->root);
    }
    at.deeds->changes |= summary->deeds.changes;
    at.deeds->hurts |= summary->deeds.hurts;
    at.deeds->revives |= summary->deeds.revives;
    at.deeds->revives_with_nothing |= summary->deeds.revives_with_nothing;
    at.deeds->revives_a |= summary->deeds.revives_a && !has_parameter(function, "a");
    at.deeds->revives_b |= summary->deeds.revives_b && !has_parameter(function, "b");
}

static void visit(walk at, const tb_syntax *syntax)
{
    at.depth++;
    if (syntax->kind == TB_SYNTAX_ASSIGN) {
        visit_assignment(at, syntax);
        return;
    }
    if (is_part(syntax))
        note_reading(at, stat_of(at.found->rules, syntax));
    if (syntax->kind == TB_SYNTAX_CALL)
        note_call(at, syntax);
    if (syntax->kind == TB_SYNTAX_CALL || syntax->kind == TB_SYNTAX_NAME)
        visit_function(at, syntax->text);
    visit_parts(at, syntax);
}

static tb_deeds note_formula(tb_rule_mentions *found, const tb_formula *formula, bool is_on_entry, int own_stat)
{
    tb_deeds deeds = {0};
    if (formula)
        visit((walk){found, formula, &deeds, is_on_entry, own_stat, 0}, formula->root);
    return deeds;
}

tb_deeds tb_deeds_of(tb_rule_mentions *found, const tb_formula *formula)
{
    return note_formula(found, formula, false, NO_STAT);
}

static void note_stats(tb_rule_mentions *found, const tb_stat_list *stats)
{
    for (int i = 0; i < stats->count; i++)
        note_formula(found, stats->entries[i].formula, true, NO_STAT);
}

static void note_block(tb_rule_mentions *found, const tb_stat_block *block)
{
    note_stats(found, &block->stats);
    for (int i = 0; i < block->policy.named.option_count; i++)
        found->is_chosen[block->policy.named.options[i].action] = true;
}

static void note_site(void *context, const tb_formula_site *site)
{
    tb_rule_mentions *found = context;
    int paid = site->cost && site->cost->stat ? tb_find_stat(found->rules, site->cost->stat) : NO_STAT;
    if (paid >= 0)
        found->stats[paid].read_in_play = site->formula;
    if (site->modifier)
        found->stats[site->modifier->stat].changed = site->formula;
    note_formula(found, site->formula, false, site->modifier ? site->modifier->stat : NO_STAT);
}

bool tb_is_action_named(const tb_rule_mentions *found, int action)
{
    return found->is_chosen[action] || found->is_struck[action] || found->computes_action_names;
}

tb_rule_mentions tb_find_mentions(const tb_rules *rules, tb_arena *arena)
{
    tb_rule_mentions found = {.rules = rules,
                              .stats = TB_ARRAY(arena, tb_stat_mentions, rules->stat_count),
                              .is_chosen = TB_ARRAY(arena, bool, rules->action_count),
                              .is_struck = TB_ARRAY(arena, bool, rules->action_count)};
    for (int i = 0; i < TB_COUNT(found.summaries); i++)
        found.summaries[i] = TB_ARRAY(arena, struct tb_summary, rules->library.function_count);
    note_stats(&found, &rules->defaults);
    for (int i = 0; i < rules->status_count; i++)
        if (rules->statuses[i].forces)
            found.is_chosen[rules->statuses[i].forced] = true;
    for (int i = 0; i < rules->roster_count; i++)
        for (int j = 0; j < rules->rosters[i].block_count; j++)
            note_block(&found, &rules->rosters[i].blocks[j]);
    tb_walk_battle_formulas(rules, (tb_formula_visitor){note_site, &found});
    return found;
}

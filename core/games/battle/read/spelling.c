// The names in a whole game's formulas, checked from their syntax alone. Writing each into a program would find more,
// but at the cost of compiling the whole game for every request; the rest is found by the encounters that use it.
#include "games/battle/read/database.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formula/builtin.h"
#include "games/battle/read/closure.h"
#include "games/battle/read/labels.h"

enum { MOST_SPELLINGS_COMPARED = 100000 };

static const char *const given_names[] = {
    "a",        "b",       "turn",      "allies",   "foes",   "team",      "status",         "params",   "tables",
    "nth",      "dealt",   "amount",    "has",      "apply",  "cure",      "strike",         "revive",   "summon",
    "end",      "advance", "interrupt", "rechoose", "gauge",  "rounds_of", "not_translated", "action",   "tagged",
    "target",   "cancel",  "redirect",  "use",      "unit",   "it",        "nobody",         "player",   "enemy",
    "everyone", "fight",   "settle",    "standing", "fallen", "present",   "count",          "sum",      "lowest",
    "highest",  "first",   "pick",      "each",     "wave",   "turns_of",  "stacks_of",      "power_of", "source_of",
    "signal",   "leave",   "transform", "speed",    "moves",  "acting",    "moves_left"};

typedef struct proof {
    tb_database *database;
    tb_rules *rules;
    tb_arena *arena;
    tb_error *error;
    void (*look_at)(struct proof *it, const tb_syntax *syntax);
    const tb_formula *formula;
    const tb_function *function; // whose body that is, if any
    tb_texts words;              // whatever a bare name or a call may be, somewhere in the game
    tb_texts params, quoted, units;
    const tb_labels *labels;
    int spellings_compared;
    int given_texts; // the first of those held, which come from no formula
} proof;

static bool is_name(const tb_syntax *syntax, const char *name)
{
    return syntax->kind == TB_SYNTAX_NAME && tb_same_text(syntax->text, name);
}

static bool is_comparison(const tb_syntax *syntax)
{
    return syntax->kind == TB_SYNTAX_OPERATOR && (syntax->op == TB_OP_EQUAL || syntax->op == TB_OP_UNEQUAL);
}

static void collect(proof *it, const tb_syntax *syntax)
{
    if (syntax->kind == TB_SYNTAX_ASSIGN && syntax->parts[0]->kind == TB_SYNTAX_NAME)
        tb_text_number(&it->words, syntax->parts[0]->text);
    for (int i = 0; i < syntax->count; i++) {
        if (syntax->parts[i]->kind == TB_SYNTAX_TEXT)
            tb_text_number(is_comparison(syntax) ? &it->quoted : &it->database->held, syntax->parts[i]->text);
        collect(it, syntax->parts[i]);
    }
}

// A change may add what the scenario itself lacks.
static void refuse(const proof *it, const char *what, const char *name, const char *const *known, int count)
{
    if (tb_find_text(&it->database->path_steps, name) < 0)
        tb_fail_unknown(it->error, it->formula->path, what, name, known, count);
}

static void check_among(const proof *it, const char *what, const char *name, const tb_texts *known)
{
    if (tb_find_text(known, name) < 0)
        refuse(it, what, name, known->texts, known->count);
}

static void check_stat(const proof *it, const char *name)
{
    if (tb_find_stat(it->rules, name) < 0)
        refuse(it, TB_PHRASE("unit has the stat"), name, it->rules->stat_names, it->rules->stat_count);
}

// A parameter may be given anything that has parts.
static bool is_unit(const proof *it, const tb_syntax *syntax)
{
    for (int i = 0; it->function && i < it->function->parameter_count; i++)
        if (is_name(syntax, it->function->parameters[i]))
            return false;
    return is_name(syntax, "a") || is_name(syntax, "b");
}

// The designer's own variables and formulas come before some of the battle's names.
static bool is_own_word(const proof *it, const char *name)
{
    for (int i = 0; it->function && i < it->function->parameter_count; i++)
        if (tb_same_text(it->function->parameters[i], name))
            return true;
    return tb_find_function(&it->rules->library, name) || tb_assigns(it->formula, name) ||
           tb_find_text(&it->labels->parts, name) >= 0;
}

static void check_part(proof *it, const tb_syntax *whole, const char *name)
{
    tb_rules *rules = it->rules;
    const tb_value *tables = rules->library.tables;
    if (is_unit(it, whole)) {
        check_stat(it, name);
    } else if (is_name(whole, "action") && !is_own_word(it, "action")) {
        check_among(it, TB_PHRASE("action has the value or variable"), name, &it->labels->parts);
    } else if (is_name(whole, "params")) {
        check_among(it, TB_PHRASE("param"), name, &it->params);
        int param = tb_find_text(&it->params, name);
        if (param >= 0)
            rules->library.params[param].read = true;
    } else if (is_name(whole, "tables") && !tb_get(tables, name)) {
        refuse(it, TB_PHRASE("table"), name, tables ? tables->keys : NULL, tables ? tables->count : 0);
    } else if (is_name(whole, "fight") && rules->fight_names.count) {
        check_among(it, TB_PHRASE("fight value"), name, &rules->fight_names);
    } else if (is_name(whole, "team") && rules->team_count) {
        for (int i = 0; i < rules->team_count; i++)
            if (tb_same_text(rules->team_names[i], name))
                return;
        refuse(it, TB_PHRASE("team value"), name, rules->team_names, rules->team_count);
    }
}

// A change may name a unit with any text that it brings.
static bool may_name_a_unit(const proof *it, const char *name)
{
    if (tb_find_text(&it->units, name) >= 0)
        return true;
    int held = tb_find_text(&it->database->held, name);
    return (held >= 0 && held < it->given_texts) || tb_is_ignored(it->rules, name);
}

// An encounter may make a reserve of any unit.
static void check_unit_names(proof *it, const tb_syntax *syntax)
{
    for (int i = 0; i < syntax->count; i++)
        check_unit_names(it, syntax->parts[i]);
    if (syntax->kind != TB_SYNTAX_CALL || syntax->count != 1 || syntax->parts[0]->kind != TB_SYNTAX_TEXT)
        return;
    bool summons = tb_same_text(syntax->text, "summon");
    if (!(summons || tb_same_text(syntax->text, "unit")) || tb_find_function(&it->rules->library, syntax->text))
        return;
    const char *name = syntax->parts[0]->text, *stem = name;
    if (!summons)
        tb_number_of_copy(it->arena, name, &stem);
    if (!tb_failed(it->error) && !may_name_a_unit(it, name) && !may_name_a_unit(it, stem))
        check_among(it, summons ? TB_PHRASE("unit with \"reserve\": true is called") : TB_PHRASE("unit"), name,
                    &it->units);
}

static void check_call(const proof *it, const tb_syntax *call)
{
    tb_entry_kind kind = TB_ACTIONS;
    const tb_syntax *argument = tb_naming_argument(call, &kind);
    const char *named = argument && argument->kind == TB_SYNTAX_TEXT ? argument->text : NULL;
    if (!tb_find_builtin(call->text))
        check_among(it, TB_PHRASE("function"), call->text, &it->words);
    if (tb_find_function(&it->rules->library, call->text))
        return;
    if (tb_same_text(call->text, "tagged") && call->count == 1 && call->parts[0]->kind == TB_SYNTAX_TEXT)
        check_among(it, TB_PHRASE("action has the tag"), call->parts[0]->text, &it->labels->tags);
    if (named && kind == TB_ACTIONS)
        check_among(it, TB_PHRASE("action"), named, &it->rules->action_index);
    else if (named)
        check_among(it, TB_PHRASE("status"), named, &it->rules->status_index);
}

static void check_bare_name(const proof *it, const char *name)
{
    if (tb_find_text(&it->words, name) >= 0)
        return;
    const char *owner = tb_find_text(&it->params, name) >= 0 ? "params"
                        : tb_find_stat(it->rules, name) >= 0 ? "a"
                                                             : NULL;
    if (owner)
        tb_fail(it->error, "unknown_name", it->formula->path, "no %s '%.100s'; did you mean '%s.%.100s'?",
                TB_PHRASE("name"), name, owner, name);
    check_among(it, TB_PHRASE("name"), name, &it->words);
}

// A text that is itself asked after somewhere is a thing of its own, however like the other it is.
static void check_quotation(proof *it, const tb_syntax *part, const tb_syntax *quoted)
{
    if (quoted->kind != TB_SYNTAX_TEXT || !tb_name_of_part(part) || !is_unit(it, part->parts[0]) ||
        tb_find_text(&it->database->held, quoted->text) >= 0)
        return;
    const tb_roster *roster = it->rules->rosters;
    int stat = tb_find_stat(it->rules, tb_name_of_part(part));
    for (int i = 0; i < roster->block_count && it->spellings_compared++ < MOST_SPELLINGS_COMPARED; i++) {
        const tb_stat_entry *entry = tb_entry_of(it->rules, &roster->blocks[i], stat);
        if (entry && entry->text && tb_find_text(&it->quoted, entry->text) < 0 &&
            tb_is_misspelling(it->arena, quoted->text, entry->text))
            tb_fail(it->error, "invalid_formula", it->formula->path,
                    "nothing is ever '%.100s', so this comparison never changes; did you mean '%.100s'?", quoted->text,
                    entry->text);
    }
}

static void check(proof *it, const tb_syntax *syntax)
{
    if (tb_name_of_part(syntax)) {
        check_part(it, syntax->parts[0], tb_name_of_part(syntax));
        if (is_name(syntax->parts[0], "params"))
            return;
    }
    for (int i = 0; is_name(syntax, "params") && i < it->rules->library.param_count; i++)
        it->rules->library.params[i].read = true;
    if (syntax->kind == TB_SYNTAX_NAME)
        check_bare_name(it, syntax->text);
    if (syntax->kind == TB_SYNTAX_CALL)
        check_call(it, syntax);
    for (int i = 0; i < syntax->count; i++) {
        if (is_comparison(syntax))
            check_quotation(it, syntax->parts[i], syntax->parts[1 - i]);
        check(it, syntax->parts[i]);
    }
}

static void look_at_formula(proof *it, const tb_formula *formula)
{
    it->formula = formula;
    if (formula)
        it->look_at(it, formula->root);
}

static void look_at_site(void *context, const tb_formula_site *site)
{
    proof *it = context;
    look_at_formula(it, site->formula);
    if (site->cost && site->cost->stat && it->look_at == check)
        check_stat(it, site->cost->stat);
}

static void look_at_stats(proof *it, const tb_stat_list *stats)
{
    for (int i = 0; i < stats->count; i++)
        look_at_formula(it, stats->entries[i].formula);
}

static void look_at_blocks(proof *it, int first, int end)
{
    for (int i = first; i < end; i++) {
        look_at_stats(it, &it->rules->rosters->blocks[i].stats);
        tb_walk_formulas(&tb_block_table, &it->rules->rosters->blocks[i], (tb_formula_visitor){look_at_site, it});
    }
}

static void look_at_the_shared(proof *it)
{
    tb_rules without_sides = *it->rules;
    without_sides.roster_count = 0;
    look_at_stats(it, &it->rules->defaults);
    look_at_blocks(it, 0, it->database->shared_blocks);
    tb_walk_battle_formulas(&without_sides, (tb_formula_visitor){look_at_site, it});
    for (int i = 0; i < it->rules->library.function_count; i++) {
        it->function = &it->rules->library.functions[i];
        look_at_formula(it, it->function->body);
    }
    it->function = NULL;
}

static void look_at_the_rest(proof *it)
{
    look_at_blocks(it, it->database->shared_blocks, it->rules->rosters->block_count);
    for (int i = 0; i < it->database->loose_count; i++)
        look_at_formula(it, it->database->loose_formulas[i]);
}

static void collect_the_declared(proof *it)
{
    const tb_library *library = &it->rules->library;
    for (int i = 0; i < TB_COUNT(given_names); i++)
        tb_text_number(&it->words, given_names[i]);
    for (int i = 0; tb_builtin_name(i); i++)
        tb_text_number(&it->words, tb_builtin_name(i));
    for (int i = 0; i < library->function_count; i++) {
        tb_text_number(&it->words, library->functions[i].name);
        for (int j = 0; j < library->functions[i].parameter_count; j++)
            tb_text_number(&it->words, library->functions[i].parameters[j]);
    }
    for (int i = 0; i < library->param_count; i++)
        tb_text_number(&it->params, library->params[i].name);
}

static void collect_unit_names(proof *it)
{
    const tb_roster *roster = it->rules->rosters;
    it->units.arena = it->arena;
    for (const tb_stat_block *block = roster->blocks; block < TB_END(roster->blocks, roster->block_count); block++) {
        if (block->id)
            tb_text_number(&it->units, block->id);
        if (block->name)
            tb_text_number(&it->units, block->name);
    }
    it->given_texts = it->database->held.count;
}

void tb_check_spelling(tb_database *database, tb_arena *arena, tb_error *error)
{
    proof it = {database,
                &database->rules,
                arena,
                error,
                collect,
                .words.arena = arena,
                .params.arena = arena,
                .quoted.arena = arena};
    it.labels = tb_find_labels(it.rules, arena);
    collect_the_declared(&it);
    collect_unit_names(&it);
    look_at_the_shared(&it);
    look_at_the_rest(&it);
    // An encounter takes a unit that it lacks for nobody, so only here can that be told from a slip.
    it.look_at = check_unit_names;
    look_at_the_shared(&it);
    look_at_the_rest(&it);
    it.look_at = check;
    look_at_the_shared(&it);
    // The rest is looked at only for the params that it reads.
    it.error = &(tb_error){.code = "unknown_name"};
    look_at_the_rest(&it);
}

// A piece of JavaScript as a damage formula, or as an event's command, test or number.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/script/script.h"

enum { MOST_PASSES = 8, LONGEST_INLINE = 600 };

static const tb_js *parse(tb_rpg_translation *t, tb_arena *arena, const char *source, bool *is_invalid)
{
    return tb_rpg_spend(t, 16 * (long)strnlen(source, TB_JS_LONGEST)) ? tb_js_parse(arena, source, is_invalid) : NULL;
}

static const char *damage_of(tb_js_script *script, const tb_js *root)
{
    tb_js_term value = tb_js_numeric(script, tb_js_complete(script, root));
    if (value.least < 0) {
        value.text = tb_format(script->arena, "max(0, %s)", value.text);
        value.level = TB_JS_ATOM;
    }
    value.invalid = tb_js_either(script->arena, script->may_throw ? "threw" : NULL, value.invalid);
    value = tb_js_or_zero(script->arena, value);
    return script->block->count ? value.text : tb_js_at(script->arena, value, TB_JS_ATOM);
}

static const char *nothing_of(tb_js_script *script, const tb_js *root)
{
    tb_js_run(script, root);
    return "";
}

static const char *test_of(tb_js_script *script, const tb_js *root)
{
    bool is_expression = root->count == 1 && tb_js_is_logic(root->parts[0]);
    tb_js_term test = is_expression ? tb_js_evaluate_test(script, root->parts[0])
                                    : tb_js_truth_of(script, tb_js_complete(script, root));
    return tb_js_at(script->arena, test, TB_JS_ATOM);
}

// A boolean in a variable would not be strictly equal to 1.
static const char *number_of(tb_js_script *script, const tb_js *root)
{
    tb_js_term value = tb_js_complete(script, root);
    if (value.type != TB_JS_TYPE_NUMBER)
        return tb_js_give_up(script, "").text;
    return tb_js_at(script->arena, tb_js_valid(script, value), TB_JS_ATOM);
}

static void begin_pass(tb_js_script *script, tb_rpg_block *block)
{
    *block = (tb_rpg_block){0};
    script->block = block;
    script->assigned = script->scoped = 0;
    script->temporary_count = 0;
    script->loop_passes = 1;
    script->has_learnt = false;
    if (script->may_throw)
        tb_js_say(script, "threw = 0");
    for (int i = 0; i < script->variable_count; i++) {
        const char *name = tb_js_name_of(script, &script->variables[i]);
        if (script->variables[i].starts_undefined)
            tb_js_say(script, tb_format(script->arena, "%s = 0; nan_%s = true", name, name));
    }
}

// Text in the translation's arena: the expression alone, or a call of a formula that runs the statements first.
static const char *translate(tb_js_script *script, const tb_js *root,
                             const char *(*result_of)(tb_js_script *, const tb_js *), const char *name)
{
    tb_rpg_block block;
    const char *result;
    int passes = 0;
    do {
        begin_pass(script, &block);
        result = result_of(script, root);
    } while (script->has_learnt && !script->obstacle && ++passes < MOST_PASSES);
    bool is_inline = strlen(result) <= LONGEST_INLINE &&
                     (!block.count || (!*result && !script->variable_count && !script->temporary_count));
    if (*result)
        *TB_PUSH(script->arena, block.statements, block.count) = result;
    const char *body = tb_js_text_of(script, block);
    script->block = NULL;
    if (script->obstacle || script->has_learnt || !tb_rpg_fits_a_formula(body))
        return NULL;
    body = tb_rpg_with_helpers(script->t, tb_rpg_code(script->t, "%s", body));
    if (is_inline)
        return *result ? body : tb_rpg_named_script(script->t, name, body);
    return tb_rpg_own_formula(script->t, name, body);
}

tb_rpg_formula tb_rpg_damage_formula(tb_rpg_translation *t, const char *source, const char *id, const char *where)
{
    const char *own_id = tb_rpg_code(t, "%s.formula", id);
    tb_js_script script = {.t = t, .arena = tb_arena_new(), .site = {own_id, where}, .is_formula = true, .members = 1};
    bool is_invalid = false;
    const tb_js *root = parse(t, script.arena, source, &is_invalid);
    const char *value = root         ? translate(&script, root, damage_of, tb_rpg_code(t, "%s_formula(a, b)", id))
                        : is_invalid ? "0"
                                     : NULL;
    tb_rpg_formula formula = {value, value && script.changes_game};
    t->events->formula_count++;
    t->events->translated_formula_count += value != NULL;
    if (!value) {
        const char *what = script.obstacle && *script.obstacle
                               ? tb_message(t->arena, "`%.60s` in a damage formula", script.obstacle)
                               : TB_PHRASE("a damage formula");
        formula.value = tb_rpg_not_translated(t, own_id, what, where, "formulas");
    }
    tb_arena_free(script.arena);
    return formula;
}

const char *tb_rpg_event_script(tb_rpg_translation *t, const char *source, tb_rpg_script_use use, int members,
                                tb_rpg_site site)
{
    static const char *(*const results[])(tb_js_script *, const tb_js *) = {
        [TB_RPG_AS_COMMAND] = nothing_of, [TB_RPG_AS_TEST] = test_of, [TB_RPG_AS_NUMBER] = number_of};
    tb_js_script script = {.t = t, .arena = tb_arena_new(), .site = site, .members = members};
    bool is_invalid = false;
    const tb_js *root = parse(t, script.arena, source, &is_invalid);
    const char *text =
        root ? translate(&script, root, results[use], tb_rpg_code(t, "%s_script", tb_rpg_name_of(t, site))) : NULL;
    tb_arena_free(script.arena);
    return use != TB_RPG_AS_COMMAND && script.changes_game ? NULL : text;
}

bool tb_rpg_script_only_reads(tb_rpg_translation *t, const char *source)
{
    tb_arena *arena = tb_arena_new();
    bool is_invalid = false;
    const tb_js *root = parse(t, arena, source, &is_invalid);
    bool only_reads = root && tb_js_only_reads(root);
    tb_arena_free(arena);
    return only_reads;
}

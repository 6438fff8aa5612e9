// `==` and `!=`. Texts are compared exactly, so a comparison that a reader would take for true and is not, as with
// 'fire' and "Fire" or "yes" and true, is an error wherever play makes it.

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formula/write.h"

enum { MOST_LOOKALIKES = 64, MOST_SPELLINGS_COMPARED = 20000 };

// Two texts with one plain form, or a text that reads as a truth.
typedef struct lookalike {
    int text, other; // `other` is -1 for a truth
} lookalike;

// A comparison of something with a text in quotes.
typedef struct quotation {
    int text;
    tb_range among;
    const tb_formula *formula;
    const tb_syntax *at;
} quotation;

struct tb_comparisons {
    tb_texts plain_forms;
    int *first_texts, form_count; // by the number of a plain form
    int texts_seen;
    lookalike lookalikes[MOST_LOOKALIKES];
    int lookalike_count;
    quotation *quotations;
    int quotation_count, quotations_checked, spellings_compared;
};

static bool reads_as_truth(const char *plain)
{
    static const char *const words[] = {"true", "false", "yes", "no", "はい", "いいえ"};
    for (int i = 0; i < TB_COUNT(words); i++)
        if (strcmp(plain, words[i]) == 0)
            return true;
    return false;
}

static void add_lookalike(tb_comparisons *all, int text, int other)
{
    if (all->lookalike_count < MOST_LOOKALIKES)
        all->lookalikes[all->lookalike_count++] = (lookalike){text, other};
}

static tb_comparisons *find_lookalikes(tb_scope *scope)
{
    const tb_texts *texts = &scope->library->texts;
    if (!scope->library->comparisons) {
        scope->library->comparisons = TB_NEW(texts->arena, tb_comparisons);
        scope->library->comparisons->plain_forms.arena = texts->arena;
    }
    tb_comparisons *all = scope->library->comparisons;
    for (; all->texts_seen < texts->count; all->texts_seen++) {
        const char *plain = tb_plain_form(texts->arena, tb_spend_on_text(scope, texts->texts[all->texts_seen]));
        int form = tb_text_number(&all->plain_forms, plain);
        if (form == all->form_count)
            *TB_PUSH(texts->arena, all->first_texts, all->form_count) = all->texts_seen;
        else
            add_lookalike(all, all->texts_seen, all->first_texts[form]);
        if (reads_as_truth(plain))
            add_lookalike(all, all->texts_seen, -1);
    }
    return all;
}

static tb_ref is_the_text(tb_builder *builder, tb_term term, int text)
{
    return tb_and(builder, term.is_text, tb_is(builder, term.value, text));
}

static bool quotes(const tb_syntax *syntax, const char *text)
{
    for (int i = 0; i < syntax->count; i++)
        if (quotes(syntax->parts[i], text))
            return true;
    return syntax->kind == TB_SYNTAX_TEXT && strcmp(syntax->text, text) == 0;
}

static void check_against_truth(tb_scope *scope, tb_term left, tb_term right, int text)
{
    tb_builder *builder = scope->builder;
    tb_ref wrong = tb_and_not(builder, is_the_text(builder, left, text), right.is_text);
    wrong = tb_and(builder, wrong, tb_or(builder, tb_is(builder, right.value, 0), tb_is(builder, right.value, 1)));
    if (tb_may_happen(builder, wrong))
        tb_refuse_if(
            scope, wrong,
            tb_message(builder->arena,
                       "the text '%.100s' equals neither true nor false; write true or false without quotes on "
                       "both sides",
                       scope->library->texts.texts[text]));
}

// A formula that quotes both spellings knows of the difference.
static void check_against_twin(tb_scope *scope, tb_term left, tb_term right, lookalike pair)
{
    tb_builder *builder = scope->builder;
    const char *one = scope->library->texts.texts[pair.text], *other = scope->library->texts.texts[pair.other];
    tb_ref wrong = tb_and(builder, is_the_text(builder, left, pair.text), is_the_text(builder, right, pair.other));
    if (tb_may_happen(builder, wrong) && !(quotes(scope->formula->root, one) && quotes(scope->formula->root, other)))
        tb_refuse_if(
            scope, wrong,
            tb_message(builder->arena,
                       "'%.100s' does not equal '%.100s', since texts are compared exactly; spell them alike, or "
                       "rename one if they are different things",
                       one, other));
}

// Called both ways round.
static void check_texts(tb_scope *scope, tb_term left, tb_term right, const tb_syntax *right_syntax)
{
    if (left.is_text == TB_FALSE || !tb_is_live(scope->builder))
        return;
    tb_comparisons *all = find_lookalikes(scope);
    for (const lookalike *pair = all->lookalikes; pair < TB_END(all->lookalikes, all->lookalike_count); pair++) {
        if (pair->other < 0)
            check_against_truth(scope, left, right, pair->text);
        else
            check_against_twin(scope, left, right, *pair);
    }
    if (right_syntax->is_truth && right_syntax->number != 0)
        tb_refuse_if(scope, left.is_text,
                     TB_PHRASE("text never equals true; compare it with a text in quotes, or give true itself"));
    if (right_syntax->kind != TB_SYNTAX_TEXT || right.is_text != TB_TRUE || tb_failed(scope->builder->error))
        return;
    quotation quoted = {(int)tb_constant_at(scope->builder, right.value), tb_range_at(scope->builder, left.value),
                        scope->formula, scope->at};
    if (!(scope->library->texts.uses[quoted.text] & TB_TEXT_HELD) && all->quotation_count < MOST_SPELLINGS_COMPARED)
        *TB_PUSH(scope->library->texts.arena, all->quotations, all->quotation_count) = quoted;
}

// A text that is itself asked after somewhere is a thing of its own, however like the other it is.
static const char *misspelt_by(tb_library *library, const quotation *quoted, tb_arena *arena)
{
    const tb_texts *texts = &library->texts;
    int last = (int)fmin(quoted->among.high, texts->count - 1);
    for (int text = (int)fmin(fmax(0, quoted->among.low), texts->count); text <= last; text++) {
        if (library->comparisons->spellings_compared == MOST_SPELLINGS_COMPARED)
            break;
        library->comparisons->spellings_compared++;
        if (texts->uses[text] == TB_TEXT_HELD &&
            tb_is_misspelling(arena, texts->texts[quoted->text], texts->texts[text]))
            return texts->texts[text];
    }
    return NULL;
}

void tb_check_quotations(tb_scope scope)
{
    tb_comparisons *all = scope.library->comparisons;
    const tb_texts *texts = &scope.library->texts;
    while (all && !scope.library->is_partial && all->quotations_checked < all->quotation_count) {
        const quotation *quoted = &all->quotations[all->quotations_checked++];
        const char *meant =
            texts->uses[quoted->text] & TB_TEXT_HELD ? NULL : misspelt_by(scope.library, quoted, scope.builder->arena);
        scope.formula = quoted->formula;
        scope.at = quoted->at;
        if (meant)
            tb_complain(&scope, "invalid_formula",
                        "nothing is ever '%.100s', so this comparison never changes; did you mean '%.100s'?",
                        texts->texts[quoted->text], meant);
    }
}

// A stat that spells a number is that number, so a text in a formula that spells one must be so too.
static tb_term compared(tb_scope *scope, const tb_syntax *syntax)
{
    double number = 0;
    if (syntax->kind != TB_SYNTAX_TEXT) {
        tb_term term = tb_write(scope, syntax);
        return term.kind == TB_TERM_THING && scope->host->same ? term : tb_as_value(scope, term);
    }
    if (tb_spells_number(syntax->text, &number))
        return tb_spelt_term(scope, number, syntax->text);
    int text = tb_use_text(&scope->library->texts, tb_spend_on_text(scope, syntax->text), TB_TEXT_QUOTED);
    return (tb_term){.value = tb_constant(scope->builder, text), .is_text = TB_TRUE};
}

tb_term tb_write_equality(tb_scope *scope, const tb_syntax *syntax)
{
    tb_builder *builder = scope->builder;
    tb_term left = compared(scope, syntax->parts[0]), right = compared(scope, syntax->parts[1]);
    if (left.kind == TB_TERM_THING && right.kind == TB_TERM_THING)
        return tb_number_term(tb_compute(builder, syntax->op, scope->host->same(scope, left, right), TB_TRUE));
    if (!scope->library->only_checking) {
        left = tb_as_value(scope, left);
        right = tb_as_value(scope, right);
    }
    check_texts(scope, left, right, syntax->parts[1]);
    check_texts(scope, right, left, syntax->parts[0]);
    tb_ref comparable = tb_equal(builder, left.is_text, right.is_text);
    if (left.spelling != TB_FALSE && right.spelling != TB_FALSE) {
        tb_ref both = tb_and(builder, tb_truth(builder, left.spelling), tb_truth(builder, right.spelling));
        tb_ref differ = tb_and_not(builder, both, tb_equal(builder, left.spelling, right.spelling));
        comparable = tb_and_not(builder, comparable, differ);
    }
    tb_ref holds = tb_compute(builder, syntax->op, left.value, right.value);
    return tb_number_term(tb_select(builder, comparable, holds, syntax->op == TB_OP_UNEQUAL));
}

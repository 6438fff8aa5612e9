// Expands symbols depth first, choosing among the productions that fit as they go by.
#include "grammar.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "formula.h"

enum { DEEPEST = 5 };

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
static const char bar[] = " | ";

int tb_grower_pick(tb_grower *grower, int count)
{
    return (int)grower->dice.rng.pick(&grower->dice.rng, count);
}

static const tb_production *choose_production(tb_grower *self, const char *symbol, int depth)
{
    bool must_end = depth > DEEPEST && !symbol[1] && strchr(self->recurring, symbol[0]), is_known = false;
    const tb_production *chosen = NULL;
    for (int i = 0, seen = 0; i < self->production_count && !(must_end && chosen); i++) {
        const tb_production *candidate = &self->productions[i];
        if (strcmp(candidate->symbol, symbol) != 0)
            continue;
        is_known = true;
        if (candidate->needs & ~self->allowed || candidate->shuns & self->allowed ||
            self->paths * candidate->paths > self->most_paths)
            continue;
        int weight = candidate->needs ? self->favour : 1;
        seen += weight;
        if (tb_grower_pick(self, seen) < weight)
            chosen = candidate;
    }
    if (!is_known)
        tb_slow_unsupported("this symbol", symbol);
    return chosen;
}

static const char *choose_alternative(tb_grower *self, const char *text)
{
    const char *chosen = text;
    int seen = 1;
    for (const char *at = strstr(text, bar); at; at = strstr(at + 1, bar))
        if (tb_grower_pick(self, ++seen) == 0)
            chosen = at + strlen(bar);
    const char *end = strstr(chosen, bar);
    return end ? tb_copy_text(self->arena, chosen, (size_t)(end - chosen)) : chosen;
}

static void put(tb_grower *self, char character)
{
    if (character == '}' || character == ']') {
        int end = self->length;
        while (self->text[end - 1] == ' ')
            end--;
        if (self->text[end - 1] == ',')
            self->text[end - 1] = ' ';
    }
    *TB_PUSH(self->arena, self->text, self->length) = character;
}

static void expand(tb_grower *self, const char *symbol, int depth)
{
    const tb_production *chosen = choose_production(self, symbol, depth);
    if (!chosen)
        return;
    self->used |= chosen->needs;
    self->paths *= chosen->paths;
    for (const char *at = choose_alternative(self, chosen->text); *at; at++) {
        if (*at == '$') {
            size_t length = strspn(at + 1, letters);
            expand(self, tb_copy_text(self->arena, at + 1, length), depth + 1);
            at += length;
        } else if (*at == '@') {
            self->allowed |= TB_GRAMMAR_BOUND;
        } else if (*at == '`') {
            self->allowed &= ~(uint64_t)TB_GRAMMAR_BOUND;
            put(self, '"');
        } else {
            put(self, *at);
        }
    }
}

const char *tb_grow(tb_grower *grower, const char *symbol)
{
    grower->paths = 1;
    expand(grower, symbol, 0);
    put(grower, 0);
    return grower->text;
}

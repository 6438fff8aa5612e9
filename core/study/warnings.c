// An answer's warnings. Those of one code and path are merged into the first, which lists the places where they arose.
//
// A job joins the warnings of its pieces by the same steps, and must come to the same list as a single run. A piece
// cannot know which of its warnings earlier pieces gave too, so it keeps more than a whole answer has room for. Once a
// list overflows, places may have been lost with the warnings that were left out; so each then keeps only its first.
#include <string.h>

#include "base/fail.h"
#include "base/text.h"
#include "base/value.h"
#include "study/study.h"

enum {
    MOST_WARNINGS = 100,
    MOST_WARNINGS_OF_A_PIECE = 3 * MOST_WARNINGS,
    MOST_OTHER_PLACES = 9,
    MOST_VALUES_OF_A_LABEL = 16,
};

static const char *text_at(const tb_value *warning, const char *key)
{
    const tb_value *text = tb_get(warning, key);
    return text && text->type == TB_TEXT ? text->text : "";
}

// A NULL path stands for any.
static tb_value *find_warning(const tb_value *known, const char *code, const char *path)
{
    for (int i = 0; i < known->count; i++)
        if (strcmp(text_at(known->items[i], "code"), code) == 0 &&
            (!path || strcmp(text_at(known->items[i], "path"), path) == 0))
            return (tb_value *)known->items[i];
    return NULL;
}

static bool is_short(const char *text)
{
    return strlen(text) <= TB_MOST_NAME_BYTES;
}

static bool is_small(const tb_value *label, int *room)
{
    bool fits = --*room >= 0 && (label->type != TB_TEXT || is_short(label->text));
    for (int i = 0; fits && i < label->count; i++)
        fits = (label->type != TB_OBJECT || is_short(label->keys[i])) && is_small(label->items[i], room);
    return fits;
}

// A point of an axis may be a whole stat block, or far more. Its name then stands for it, or else null.
static const tb_value *brief_label(const tb_value *label)
{
    const tb_value *choices[] = {label, tb_get(label, "id"), tb_get(label, "name")};
    for (int i = 0; i < 3; i++)
        if (choices[i] && is_small(choices[i], &(int){MOST_VALUES_OF_A_LABEL}))
            return choices[i];
    return tb_null();
}

static void add_labels(tb_arena *arena, tb_value *place, const tb_value *labels)
{
    for (int i = 0; labels && i < labels->count; i++)
        tb_set(arena, place, labels->keys[i], brief_label(labels->items[i]));
}

static bool has_place(const tb_value *warning, const tb_value *place)
{
    const tb_value *others = tb_get(warning, "also_at");
    for (int i = 0; others && i < others->count; i++)
        if (tb_same_value(others->items[i], place))
            return true;
    return tb_same_value(tb_get(warning, "at"), place);
}

// `within` is the place that the warning had already, such as a case within a row.
static const tb_value *place_of(const tb_study *study, const tb_value *within, tb_arena *arena)
{
    tb_value *place = tb_object(arena);
    add_labels(arena, place, study->place);
    add_labels(arena, place, within);
    return place;
}

static void add_other_place(tb_study *study, tb_value *warning, const tb_value *within)
{
    if (!tb_get(warning, "at") || tb_get(warning, "more_places") || (!study->place && !within))
        return;
    tb_arena *scratch = tb_arena_new();
    const tb_value *place = place_of(study, within, scratch);
    if (!has_place(warning, place)) {
        if (!tb_get(warning, "also_at"))
            tb_put(study->arena, warning, "also_at", tb_list(study->arena));
        tb_value *others = (tb_value *)tb_get(warning, "also_at");
        if (others->count < MOST_OTHER_PLACES)
            tb_append(study->arena, others, tb_copy_deep(study->arena, place));
        else
            tb_put(study->arena, warning, "more_places", tb_boolean(true));
    }
    tb_arena_free(scratch);
}

static bool has_overflowed(const tb_study *study)
{
    return find_warning(study->warnings, "more_warnings", NULL) != NULL;
}

static tb_value *add_warning(tb_study *study, const char *code, const char *path, const char *message,
                             const tb_value *within)
{
    tb_value *warning = find_warning(study->warnings, code, path);
    if (warning) {
        if (!has_overflowed(study))
            add_other_place(study, warning, within);
        return warning;
    }
    tb_warn(study->arena, study->warnings, code, path, message);
    warning = (tb_value *)study->warnings->items[study->warnings->count - 1];
    if (study->place || within)
        tb_put(study->arena, warning, "at", tb_copy_deep(study->arena, place_of(study, within, study->arena)));
    return warning;
}

static void overflow(tb_study *study)
{
    if (has_overflowed(study))
        return;
    for (int i = 0; i < study->warnings->count; i++) {
        const tb_value *warning = study->warnings->items[i];
        tb_value *kept = tb_object(study->arena);
        for (int k = 0; k < warning->count; k++)
            if (strcmp(warning->keys[k], "also_at") != 0 && strcmp(warning->keys[k], "more_places") != 0)
                tb_put(study->arena, kept, warning->keys[k], warning->items[k]);
        tb_replace(study->arena, study->warnings, i, kept);
    }
    tb_warn(study->arena, study->warnings, "more_warnings", "",
            TB_PHRASE("only the first 100 warnings are listed, and one of each code"));
}

void tb_study_warn(tb_study *study, const char *code, const char *path, const char *message)
{
    add_warning(study, code, path, message, NULL);
}

static void copy_warning(tb_study *study, const tb_value *given)
{
    tb_value *warning = add_warning(study, text_at(given, "code"), text_at(given, "path"),
                                    tb_message_of(tb_get(given, "message")), tb_get(given, "at"));
    const tb_value *others = tb_get(given, "also_at");
    if (!others || has_overflowed(study))
        return;
    for (int i = 0; i < others->count; i++)
        add_other_place(study, warning, others->items[i]);
    if (tb_get(given, "more_places") && tb_get(warning, "at"))
        tb_set(study->arena, warning, "more_places", tb_boolean(true));
}

// The first of each code is kept even past the limit, so that a flood of one kind cannot hide another.
void tb_study_add_warnings(tb_study *study, const tb_value *warnings)
{
    int most = study->rows ? MOST_WARNINGS_OF_A_PIECE : MOST_WARNINGS;
    for (int i = 0; warnings && i < warnings->count; i++) {
        const tb_value *warning = warnings->items[i];
        const char *code = text_at(warning, "code");
        bool has_room = study->warnings->count < most || !find_warning(study->warnings, code, NULL) ||
                        find_warning(study->warnings, code, text_at(warning, "path"));
        if (has_room && strcmp(code, "more_warnings") != 0)
            copy_warning(study, warning);
        else
            overflow(study);
    }
}

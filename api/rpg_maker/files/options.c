#include "rpg_maker/files/options.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/files/spans.h"
#include "sheet/options.h"

enum { MOST_ENTRIES = 256, MOST_MEMBERS = 4 };

// An entry is ID, or ID:VALUE.
typedef struct option {
    const char *name, *form;
    size_t offset;
    double usual, least, most; // of the value. With no usual one it must be given
    int most_entries;
    tb_rpg_table table; // that has the id, unless System.json lists it under the option's name
} option;

static const option kinds[] = {
    {"party", TB_PHRASE("actors' ids, such as 1,2,4"), offsetof(tb_rpg_options, party), 1, 1, 0, MOST_MEMBERS,
     TB_RPG_ACTORS},
    {"items", TB_PHRASE("items' ids with counts from 0 to 99, such as 7:3,8:1"), offsetof(tb_rpg_options, items), 1, 0,
     99, MOST_ENTRIES, TB_RPG_ITEMS},
    {"switches", TB_PHRASE("the ids of the switches that are on, such as 3,12"), offsetof(tb_rpg_options, switches), 1,
     0, 1, MOST_ENTRIES, TB_RPG_TABLE_COUNT},
    {"variables", TB_PHRASE("variables' ids with whole numbers, such as 5:10,6:-1"),
     offsetof(tb_rpg_options, variables), NAN, -99999999, 99999999, MOST_ENTRIES, TB_RPG_TABLE_COUNT},
};

static tb_rpg_settings *settings_of(const tb_rpg_options *options, const option *kind)
{
    return (tb_rpg_settings *)((const char *)options + kind->offset);
}

static const option *kind_named(const char *name)
{
    for (int i = 0; i < TB_COUNT(kinds); i++)
        if (strcmp(name, kinds[i].name) == 0)
            return &kinds[i];
    return NULL;
}

bool tb_is_rpg_option(const char *name)
{
    return strcmp(name, "waive") == 0 || kind_named(name);
}

static char *trimmed(tb_arena *arena, const char *text, size_t length)
{
    for (; length > 0 && *text == ' '; length--)
        text++;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return tb_copy_text(arena, text, length);
}

static bool read_entry(const option *kind, const char *entry, tb_rpg_setting *setting, tb_arena *arena)
{
    size_t length = strcspn(entry, ":=");
    const char *id = trimmed(arena, entry, length);
    *setting = (tb_rpg_setting){tb_span_whole((tb_span){id, id + strlen(id)}), kind->usual};
    if (!entry[length])
        return setting->id > 0 && !isnan(kind->usual);
    return setting->id > 0 && !strchr(entry, '%') && tb_spells_number(entry + length + 1, &setting->value) &&
           setting->value == trunc(setting->value) && setting->value >= kind->least && setting->value <= kind->most;
}

static bool add_entry(tb_rpg_settings *settings, const option *kind, const char *entry, tb_arena *arena,
                      tb_error *error)
{
    tb_rpg_setting setting;
    if (!read_entry(kind, entry, &setting, arena))
        return tb_fail(error, "invalid_value", kind->name, "expected %s, not '%.80s'", kind->form, entry);
    for (int i = 0; i < settings->count; i++)
        if (settings->items[i].id == setting.id)
            return tb_fail(error, "invalid_value", kind->name, "the id %d is given twice; keep one", setting.id);
    if (settings->count == kind->most_entries)
        return tb_fail(error, "limit_exceeded", kind->name, "give at most %d ids", kind->most_entries);
    *TB_PUSH(arena, settings->items, settings->count) = setting;
    return true;
}

static bool add_waiver(tb_rpg_options *options, const char *entry, tb_arena *arena, tb_error *error)
{
    if (!*entry)
        return tb_fail(error, "invalid_value", "waive", "name a group or an id from `coverage`, such as plugins");
    for (int i = 0; i < options->waived_count; i++)
        if (strcmp(options->waived[i], entry) == 0)
            return true;
    if (options->waived_count == MOST_ENTRIES)
        return tb_fail(error, "limit_exceeded", "waive", "give at most %d ids", MOST_ENTRIES);
    *TB_PUSH(arena, options->waived, options->waived_count) = entry;
    return true;
}

bool tb_set_rpg_option(tb_rpg_options *options, const char *name, const char *value, tb_arena *arena, tb_error *error)
{
    const option *kind = kind_named(name);
    if (!tb_check_option_text(name, value, error))
        return false;
    for (const char *rest = value;; rest++) {
        size_t length = strcspn(rest, ",");
        const char *entry = trimmed(arena, rest, length);
        if (!(kind ? add_entry(settings_of(options, kind), kind, entry, arena, error)
                   : add_waiver(options, entry, arena, error)))
            return false;
        rest += length;
        if (!*rest)
            return true;
    }
}

const char *tb_rpg_given_option(const tb_rpg_options *options)
{
    for (int i = 0; i < TB_COUNT(kinds); i++)
        if (settings_of(options, &kinds[i])->count)
            return kinds[i].name;
    return options->waived_count ? "waive" : NULL;
}

bool tb_refuse_rpg_option(const char *name, tb_error *error)
{
    return tb_fail(error, "invalid_value", name,
                   "this option is for an RPG Maker project, and the file is not one; give the project's folder, or a "
                   "zip of its data and js folders");
}

static bool has_id(const tb_rpg_project *project, const option *kind, int id)
{
    if (kind->table != TB_RPG_TABLE_COUNT)
        return tb_rpg_row(project, kind->table, id) != NULL;
    const tb_value *names = tb_get(project->system, kind->name);
    return names && id < names->count;
}

bool tb_check_rpg_options(const tb_rpg_options *options, const tb_rpg_project *project, tb_error *error)
{
    for (const option *kind = kinds; kind < kinds + TB_COUNT(kinds); kind++) {
        const tb_rpg_settings *settings = settings_of(options, kind);
        for (int i = 0; i < settings->count; i++)
            if (!has_id(project, kind, settings->items[i].id))
                return tb_fail(error, "unknown_name", kind->name,
                               "the project has none with the id %d; use the numbers that the editor shows",
                               settings->items[i].id);
    }
    return true;
}

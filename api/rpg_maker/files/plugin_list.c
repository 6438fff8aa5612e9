// js/plugins.js is a script that assigns one list. The editor writes that list as JSON, but a code formatter or a hand
// leaves it with comments, bare keys, single quotes and final commas. So it is first rewritten as JSON, line for line.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "problem.h"
#include "rpg_maker/files/data_file.h"
#include "rpg_maker/files/reading.h"

enum { MOST_PLUGINS = 1000 };

// Past white space and comments, whose line breaks go to `out`.
static const char *past_blanks(const char *at, tb_buffer *out)
{
    for (;;) {
        const char *end = at + strspn(at, " \t\r\n");
        if (strncmp(end, "//", 2) == 0) {
            end += strcspn(end, "\r\n");
        } else if (strncmp(end, "/*", 2) == 0) {
            for (end += 2; *end && strncmp(end, "*/", 2) != 0;)
                end++;
            end += *end ? 2 : 0;
        }
        if (end == at)
            return at;
        for (; at < end; at++)
            if (*at == '\n')
                tb_buffer_print(out, "\n");
    }
}

static const char *rewrite_string(const char *at, tb_buffer *out)
{
    char quote = *at++;
    tb_buffer_print(out, "\"");
    while (*at && *at != quote) {
        size_t length = strcspn(at, "\\\"'");
        if (length == 0 && at[0] == '\\' && at[1] == '\'')
            at++;
        else if (length == 0 && at[0] == '"')
            tb_buffer_print(out, "\\");
        length = length ? length : at[0] == '\\' && at[1] ? 2 : 1;
        tb_buffer_write(out, at, length);
        at += length;
    }
    tb_buffer_print(out, *at ? "\"" : "");
    return at + (*at != '\0');
}

static const char *rewrite_word(const char *at, tb_buffer *out)
{
    size_t length = 1 + strcspn(at + 1, " \t\r\n,:[]{}\"'/");
    const char *quote = at[length + strspn(at + length, " \t")] == ':' ? "\"" : "";
    tb_buffer_print(out, quote);
    tb_buffer_write(out, at, length);
    tb_buffer_print(out, quote);
    return at + length;
}

// Gives what follows the list.
static const char *rewrite_list(const char *at, tb_buffer *out)
{
    int depth = 0;
    do {
        char letter = *at;
        if (letter == '"' || letter == '\'') {
            at = rewrite_string(at, out);
        } else if (letter == ',') {
            at = past_blanks(at + 1, out);
            tb_buffer_print(out, *at == ']' || *at == '}' ? "" : ",");
        } else if (strchr("[]{}:", letter)) {
            depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
            tb_buffer_write(out, at++, 1);
        } else {
            at = rewrite_word(at, out);
        }
        at = past_blanks(at, out);
    } while (*at && depth > 0);
    return at;
}

// A script that does anything else could turn on plugins that the list does not show.
static bool rewrite_script(const char *at, tb_buffer *out)
{
    // not a message
    static const char *const optional[] = {"\"use strict\"", "'use strict'", ";", "var", "let", "const", "window."};
    static const char name[] = "$plugins";
    at = past_blanks(at, out);
    for (int i = 0; i < TB_COUNT(optional); i++)
        if (strncmp(at, optional[i], strlen(optional[i])) == 0)
            at = past_blanks(at + strlen(optional[i]), out);
    if (strncmp(at, name, strlen(name)) != 0 || *(at = past_blanks(at + strlen(name), out)) != '=' ||
        *(at = past_blanks(at + 1, out)) != '[')
        return false;
    at = rewrite_list(at, out);
    return !*past_blanks(at + (*at == ';'), out);
}

static const tb_value *parse_list(tb_rpg_reading *reading, const char *script, const char *name)
{
    tb_buffer json = {0};
    tb_rpg_text text = {0};
    const tb_value *list = NULL;
    if (!rewrite_script(script, &json))
        tb_fail(reading->error, "invalid_project", name,
                "this is not just a list of plugins; save the project again in the editor");
    else if (json.state != TB_BUFFER_SOUND)
        tb_fail_no_memory(reading->error, TB_PHRASE("this project"));
    else if (tb_rpg_open_text(&text, name, &json, reading->arena, reading->error))
        list = tb_rpg_parse_table(&text);
    tb_rpg_close_text(&text);
    tb_buffer_release(&json);
    return list;
}

// As JavaScript judges it, to which the text "false" is true.
static bool is_truthy(const tb_value *value)
{
    if (!value || value->type == TB_NULL)
        return false;
    return value->type == TB_TEXT ? *value->text != '\0' : value->type >= TB_LIST || value->number != 0;
}

static bool is_listed(const tb_rpg_plugin *plugins, int count, const char *name)
{
    for (int i = 0; plugins && i < count; i++)
        if (strcmp(plugins[i].name, name) == 0)
            return true;
    return false;
}

bool tb_rpg_read_plugins(tb_rpg_reading *reading)
{
    tb_arena *arena = reading->arena;
    tb_rpg_project *project = &reading->project;
    const char *path = tb_format(arena, "%splugins.js", reading->scripts);
    const char *script = tb_rpg_read_script(reading, "plugins.js");
    const tb_value *list = script ? parse_list(reading, script, path) : NULL;
    tb_rpg_plugin *plugins = NULL;
    project->has_plugin_list = script != NULL;
    for (int i = 0; list && i < list->count && !tb_failed(reading->error); i++) {
        const tb_value *name = tb_get(list->items[i], "name"), *parameters = tb_get(list->items[i], "parameters");
        if (!is_truthy(tb_get(list->items[i], "status")))
            continue;
        if (!name || name->type != TB_TEXT)
            return tb_fail(reading->error, "invalid_project", path,
                           "this is not just a list of plugins; save the project again in the editor");
        const char *shown = tb_shortened(arena, name->text);
        if (is_listed(plugins, project->plugin_count, shown))
            continue;
        if (project->plugin_count == MOST_PLUGINS)
            return tb_fail(reading->error, "too_large", path, "more than 1,000 plugins are on; turn some off");
        const char *source = tb_rpg_read_script(reading, tb_format(arena, "plugins/%s.js", shown));
        *TB_PUSH(arena, plugins, project->plugin_count) =
            (tb_rpg_plugin){shown, parameters && parameters->type == TB_OBJECT ? parameters : tb_object(arena), source};
        project->plugins = plugins;
    }
    return !tb_failed(reading->error);
}

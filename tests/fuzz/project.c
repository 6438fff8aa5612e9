// The example project is imported with one file changed, and its troops are played. An input's first line names the
// file, and the rest replaces it. Changed bytes would seldom stay JSON, so three names stand for a text inside a file:
// `formula` for a skill's, `script` for a troop page's command and `plugin` for an enabled plugin's source.
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "export.h"
#include "rpg_maker/files/import.h"
#include "json/json.h"

typedef struct changed_project {
    tb_rpg_files files; // first, so that `read` can find the rest
    tb_rpg_files example;
    const char *name, *bytes;
    size_t length;
} changed_project;

static const struct {
    const char *name, *file, *old, *before, *after;
} texts[] = {
    {"formula", "data/Skills.json", "\"formula\":\"a.atk * 4 - b.def * 2\"", "\"formula\":", ""},
    {"script", "data/Troops.json", "\"code\":335,\"indent\":0,\"parameters\":[1]",
     "\"code\":355,\"indent\":0,\"parameters\":[", "]"},
};

static bool read_changed(const tb_rpg_files *files, const tb_rpg_file *file, tb_buffer *out, tb_error *error)
{
    const changed_project *project = (const changed_project *)files;
    bool is_plugin = strcmp(project->name, "plugin") == 0;
    if (strcmp(file->name, project->name) == 0 || !file->path) {
        tb_buffer_write(out, project->bytes, project->length);
        return true;
    }
    if (is_plugin && strcmp(file->name, "js/plugins.js") == 0) {
        tb_buffer_print(out, "var $plugins = [{\"name\": \"Rules\", \"status\": true, \"parameters\": {}}];");
        return true;
    }
    for (int i = 0; i < TB_COUNT(texts); i++) {
        if (strcmp(project->name, texts[i].name) != 0 || strcmp(file->name, texts[i].file) != 0)
            continue;
        tb_buffer whole = {0};
        project->example.read(files, file, &whole, error);
        const char *start = tb_buffer_text(&whole), *old = strstr(start, texts[i].old);
        if (!old)
            abort();
        tb_buffer_write(out, start, (size_t)(old - start));
        tb_buffer_print(out, texts[i].before);
        tb_json_write(out, tb_text(files->arena, tb_copy_text(files->arena, project->bytes, project->length)));
        tb_buffer_print(out, texts[i].after);
        tb_buffer_print(out, old + strlen(texts[i].old));
        tb_buffer_release(&whole);
        return true;
    }
    return project->example.read(files, file, out, error);
}

static void play(const tb_value *scenario)
{
    tb_buffer body = {0};
    tb_buffer_print(&body, "{\"mode\": \"attack_only\", \"method\": \"sampled\", \"trials\": 8, \"scenario\": ");
    tb_json_write(&body, scenario);
    tb_buffer_print(&body, "}");
    tb_fuzz_ask("survey", &tb_text_format, &body);
    tb_buffer_release(&body);
}

static void export_into(const changed_project *project, tb_arena *arena)
{
    tb_value *values = tb_object(arena);
    tb_put(arena, values, "units.enemy1.hp", tb_number(arena, 1234));
    tb_sheet_export job = {.values = values, .skips_unmatched = true};
    tb_buffer file = {0}, out = {0};
    tb_error error = {0};
    tb_buffer_write(&file, project->bytes, project->length);
    if (tb_export_file(&file, &(tb_sheet_options){0}, &job, &out, &error) ? !out.length : !error.detail[0])
        abort();
    tb_buffer_release(&file);
    tb_buffer_release(&out);
}

void tb_fuzz_project(const char *bytes, size_t length)
{
    const char *line_end = length ? memchr(bytes, '\n', length) : NULL;
    if (!line_end)
        return;
    tb_arena *arena = tb_arena_new();
    tb_error error = {0};
    size_t name_length = (size_t)(line_end - bytes);
    changed_project project = {
        .name = tb_copy_text(arena, bytes, name_length), .bytes = line_end + 1, .length = length - name_length - 1};
    if (!tb_rpg_open_folder(&project.example, EXAMPLE_PROJECT, arena, &error))
        abort();
    project.files = project.example;
    project.files.read = read_changed;
    tb_rpg_add_file(&project.files, "js/plugins/Rules.js");
    tb_rpg_sort_files(&project.files);
    const tb_value *answer = tb_import_project(&project.files, &(tb_rpg_options){0});
    if (answer)
        play(tb_get(answer, "scenario"));
    else if (!error.detail[0])
        abort();
    if (strcmp(project.name, "data/Enemies.json") == 0)
        export_into(&project, arena);
    tb_rpg_close_files(&project.files);
    tb_arena_free(arena);
}

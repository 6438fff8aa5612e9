// A project in a folder. Given `data` itself, it also takes the `js` beside it, so that plugins are not overlooked.
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/files/files.h"

enum { MOST_DEPTH = 8, CHUNK = 32 * 1024 };

typedef struct listing {
    const char **names;
    int count;
} listing;

typedef struct search {
    tb_rpg_files *files;
    int names_seen;
} search;

static bool refuse_path(const char *path, tb_arena *arena, tb_error *error)
{
    const char *reason = strerror(errno);
    return tb_fail(error, "cannot_read", "", "cannot read %.400s: %s",
                   tb_without_marks(tb_copy_text(arena, path, strlen(path))), reason);
}

static bool read_from_disk(const tb_rpg_files *files, const tb_rpg_file *file, tb_buffer *out, tb_error *error)
{
    FILE *stream = fopen(file->path, "rb");
    char chunk[CHUNK];
    while (stream && !feof(stream) && !ferror(stream) && out->state == TB_BUFFER_SOUND)
        tb_buffer_write(out, chunk, fread(chunk, 1, sizeof chunk, stream));
    bool is_read = (stream && !ferror(stream)) || refuse_path(file->path, files->arena, error);
    if (stream)
        (void)fclose(stream);
    return is_read;
}

static listing list_folder(search *run, const char *path, bool is_needed)
{
    tb_arena *arena = run->files->arena;
    listing found = {0};
    DIR *folder = opendir(path);
    if (!folder) {
        if (is_needed)
            refuse_path(path, arena, run->files->error);
        return found;
    }
    for (const struct dirent *entry; run->names_seen <= TB_RPG_MOST_FILES && (entry = readdir(folder));) {
        run->names_seen++;
        if (entry->d_name[0] != '.')
            *TB_PUSH(arena, found.names, found.count) = tb_copy_text(arena, entry->d_name, strlen(entry->d_name));
    }
    closedir(folder);
    if (run->names_seen > TB_RPG_MOST_FILES)
        tb_fail(run->files->error, "too_large", "", "the folder has more than 50,000 files; name the project's own");
    return found;
}

static const char *name_in(listing folder, const char *name)
{
    for (int i = 0; i < folder.count; i++)
        if (tb_same_name(folder.names[i], name))
            return folder.names[i];
    return NULL;
}

static bool leads_to_battles(const char *name)
{
    return tb_same_name(name, "data") || tb_same_name(name, "js") || tb_same_name(name, "www");
}

// `prefix` is what the names of this folder's files start with.
static void add_folder(search *run, const char *path, listing folder, const char *prefix, int depth, bool is_inside)
{
    tb_rpg_files *files = run->files;
    bool is_project = !is_inside && (name_in(folder, "data") || name_in(folder, "www"));
    for (int i = 0; i < folder.count && !tb_failed(files->error); i++) {
        if (is_project && !leads_to_battles(folder.names[i]))
            continue;
        const char *inner = tb_format(files->arena, "%s/%s", path, folder.names[i]);
        const char *name = tb_format(files->arena, "%s%s", prefix, folder.names[i]);
        struct stat facts;
        if (stat(inner, &facts) != 0)
            continue;
        tb_rpg_file *file = S_ISREG(facts.st_mode) ? tb_rpg_add_file(files, name) : NULL;
        if (file)
            file->path = inner;
        if (S_ISDIR(facts.st_mode) && depth < MOST_DEPTH)
            add_folder(run, inner, list_folder(run, inner, is_project), tb_format(files->arena, "%s/", name), depth + 1,
                       is_inside || (is_project && !tb_same_name(folder.names[i], "www")));
    }
}

bool tb_rpg_open_folder(tb_rpg_files *files, const char *path, tb_arena *arena, tb_error *error)
{
    *files = (tb_rpg_files){arena, error, .read = read_from_disk};
    search run = {.files = files};
    listing folder = list_folder(&run, path, true);
    bool is_data = !name_in(folder, "data") && (name_in(folder, "System.json") || name_in(folder, "Enemies.json"));
    add_folder(&run, path, folder, is_data ? "data/" : "", 0, is_data);
    const char *scripts = is_data ? name_in(list_folder(&run, tb_format(arena, "%s/..", path), false), "js") : NULL;
    if (scripts) {
        const char *beside = tb_format(arena, "%s/../%s", path, scripts);
        add_folder(&run, beside, list_folder(&run, beside, true), "js/", 0, true);
    }
    tb_rpg_sort_files(files);
    return !tb_failed(error);
}

#include "rpg_maker/files/files.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "problem.h"
#include "sheet/encoding.h"

enum { LONGEST_NAME = 1024 };

// Those of earlier RPG Makers are kept only so that the refusal can name them.
static bool is_of_interest(const char *name)
{
    static const char *const endings[] = {".json", ".js", ".rvdata2", ".rvdata", ".rxdata", ".ldb"};
    const char *ending = strrchr(name, '.');
    for (int i = 0; ending && i < TB_COUNT(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return false;
}

// Windows names a zip's entries in the system's code page, and does not say which. A plugin whose name is in one that
// is not tried here is reported as missing.
static char *as_utf8(const char *name, tb_arena *arena)
{
    static const char *const encodings[] = {"utf-8", "shift_jis"};
    size_t length = strlen(name);
    for (int i = 0; i < TB_COUNT(encodings); i++) {
        tb_decoded decoded = {0};
        bool fits =
            tb_decode_text(name, length, &(tb_sheet_options){.encoding = encodings[i]}, &decoded, &(tb_error){0});
        char *text = fits ? tb_copy_text(arena, decoded.text, decoded.length) : NULL;
        tb_buffer_release(&decoded.room);
        if (text)
            return text;
    }
    char *text = tb_copy_text(arena, name, length);
    for (char *letter = text; *letter; letter++)
        if ((unsigned char)*letter > '~')
            *letter = '?';
    return text;
}

// A game runs on systems that ignore letter case, and macOS stores プ as フ and a mark.
static const char *key_of(const char *name, tb_arena *arena)
{
    utf8proc_uint8_t *folded = NULL;
    utf8proc_ssize_t length = utf8proc_map((const utf8proc_uint8_t *)name, 0, &folded,
                                           UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
    const char *key = length < 0 ? name : tb_copy_text(arena, (const char *)folded, (size_t)length);
    free(folded);
    return key;
}

tb_rpg_file *tb_rpg_add_file(tb_rpg_files *files, const char *name)
{
    if (!is_of_interest(name) || strlen(name) > LONGEST_NAME)
        return NULL;
    char *text = as_utf8(name, files->arena); // first, since a Shift_JIS character may end in the byte of a backslash
    for (char *mark = text; (mark = strchr(mark, '\\'));)
        *mark = '/';
    while (text[0] == '/' || strncmp(text, "./", 2) == 0)
        text++;
    if (strstr(text, "__MACOSX/") || text[0] == '.' || strstr(text, "/."))
        return NULL;
    tb_rpg_file *file = TB_PUSH(files->arena, files->items, files->count);
    *file = (tb_rpg_file){.name = text, .key = key_of(text, files->arena)};
    return file;
}

static int by_key(const void *left, const void *right)
{
    const tb_rpg_file *one = left, *other = right;
    int order = strcmp(one->key, other->key);
    return order ? order : strcmp(one->name, other->name);
}

void tb_rpg_sort_files(tb_rpg_files *files)
{
    if (files->count)
        qsort(files->items, (size_t)files->count, sizeof *files->items, by_key);
}

static int first_with_key(const tb_rpg_files *files, const char *key)
{
    int low = 0;
    for (int high = files->count; low < high;) {
        int middle = (low + high) / 2;
        if (strcmp(files->items[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const tb_rpg_file *tb_rpg_find_file(const tb_rpg_files *files, const char *folder, const char *name)
{
    const char *wanted = tb_format(files->arena, "%s%s", folder, name), *key = key_of(wanted, files->arena);
    const tb_rpg_file *exact = NULL, *alike = NULL;
    int exact_count = 0, alike_count = 0;
    for (int i = first_with_key(files, key); i < files->count && strcmp(files->items[i].key, key) == 0; i++) {
        alike = &files->items[i];
        alike_count++;
        if (strcmp(alike->name, wanted) == 0) {
            exact = alike;
            exact_count++;
        }
    }
    if (exact_count == 1)
        return exact;
    if (alike_count <= 1)
        return alike;
    tb_fail(files->error, "invalid_project", wanted,
            "there are two files of this name; keep the one that the game uses");
    return NULL;
}

bool tb_rpg_read_file(const tb_rpg_files *files, const tb_rpg_file *file, size_t *budget, tb_buffer *out,
                      tb_error *error)
{
    bool is_last = *budget < TB_RPG_MOST_FILE_BYTES;
    out->most = is_last ? *budget + 1 : TB_RPG_MOST_FILE_BYTES;
    bool is_read = files->read(files, file, out, error);
    bool is_over = out->state == TB_BUFFER_TOO_LONG || out->length > *budget;
    *budget -= is_over ? (is_last ? *budget : TB_RPG_MOST_FILE_BYTES) : out->length;
    if (out->state == TB_BUFFER_NO_MEMORY)
        return tb_fail_no_memory(error, TB_PHRASE("this project"));
    if (is_over && is_last)
        return tb_fail(error, "too_large", file->name,
                       "the project's database and enabled plugins are larger than 64 MiB; import a copy with fewer");
    if (is_over)
        return tb_fail(error, "too_large", file->name, "the file is larger than 32 MiB; import a copy with less in it");
    return is_read;
}

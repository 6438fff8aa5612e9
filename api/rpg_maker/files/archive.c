// A project in a zip. Only the entries that are asked for are unzipped, so pictures and sound cost nothing.
#include <string.h>
#include <zip.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/files/files.h"

enum { MOST_DIRECTORIES = 256, CHUNK = 32 * 1024 };
enum { NAME_LENGTH_AT = 26, NAME_AT = 30 }; // in the header before each entry

static bool ends_with_any(const char *name, size_t length, const char *const *endings)
{
    for (; *endings; endings++) {
        char tail[32] = "";
        size_t size = strlen(*endings);
        if (size <= length && tb_same_name(memcpy(tail, name + length - size, size), *endings))
            return true;
    }
    return false;
}

// It goes by the headers before the entries, since a zip that was cut short has lost its directory. A project may have
// a workbook in it, whose own headers then show too.
bool tb_is_rpg_archive(const tb_buffer *bytes)
{
    static const char *const sure[] = {"System.json", "Enemies.json", NULL};
    static const char *const workbook[] = {"[Content_Types].xml", ".rels", "workbook.xml", "mimetype", NULL};
    static const char *const likely[] = {".json",   ".js",     ".ogg", ".m4a",     ".png",    ".ogg_",   ".png_",
                                         ".rpgmvo", ".rpgmvp", ".ldb", ".rvdata2", ".rvdata", ".rxdata", NULL};
    const char *start = tb_buffer_text(bytes), *end = start + bytes->length;
    bool is_workbook = false, is_likely = false;
    if (strncmp(start, "PK", 2) != 0)
        return false;
    for (const char *at = start; (at = memchr(at, 'P', (size_t)(end - at))) && end - at > NAME_AT; at++) {
        size_t length = (unsigned char)at[NAME_LENGTH_AT] | (size_t)(unsigned char)at[NAME_LENGTH_AT + 1] << 8;
        if (memcmp(at, "PK\3\4", 4) != 0 || length > (size_t)(end - at - NAME_AT))
            continue;
        if (ends_with_any(at + NAME_AT, length, sure))
            return true;
        is_workbook = is_workbook || ends_with_any(at + NAME_AT, length, workbook);
        is_likely = is_likely || ends_with_any(at + NAME_AT, length, likely);
    }
    return is_likely && !is_workbook;
}

// libzip loads every entry of every directory that it finds before it can be asked how many there are. It looks for
// directories only in the zip's last 64 KiB.
static bool has_few_entries(const tb_buffer *bytes)
{
    enum { TAIL = 65536 + 64 };
    const char *start = tb_buffer_text(bytes), *end = start + bytes->length;
    size_t entries = 0, directories = 0;
    for (const char *at = start; (at = memchr(at, 'P', (size_t)(end - at))) && end - at >= 4; at++) {
        entries += memcmp(at, "PK\1\2", 4) == 0;
        directories += end - at <= TAIL && memcmp(at, "PK\5\6", 4) == 0;
    }
    return entries <= TB_RPG_MOST_FILES && directories <= MOST_DIRECTORIES &&
           entries * directories <= (size_t)4 * TB_RPG_MOST_FILES;
}

static bool read_entry(const tb_rpg_files *files, const tb_rpg_file *file, tb_buffer *out, tb_error *error)
{
    zip_stat_t facts;
    bool is_known = zip_stat_index(files->archive, file->index, 0, &facts) == 0;
    if (is_known && facts.encryption_method != ZIP_EM_NONE)
        return tb_fail(error, "invalid_project", file->name, "the zip has a password; zip the project without one");
    if (is_known && facts.comp_method != ZIP_CM_STORE && facts.comp_method != ZIP_CM_DEFLATE)
        return tb_fail(error, "invalid_project", file->name,
                       "the zip is compressed by a method other than Deflate; zip the data and js folders again, with "
                       "the usual settings");
    zip_file_t *entry = is_known ? zip_fopen_index(files->archive, file->index, 0) : NULL;
    zip_int64_t length = entry ? 1 : -1;
    char chunk[CHUNK];
    while (length > 0 && out->state == TB_BUFFER_SOUND) // the size that the zip declares may be false
        if ((length = zip_fread(entry, chunk, sizeof chunk)) > 0)
            tb_buffer_write(out, chunk, (size_t)length);
    if (entry)
        zip_fclose(entry);
    return length >= 0 ||
           tb_fail(error, "invalid_project", file->name, "this file is damaged in the zip; zip the project again");
}

bool tb_rpg_open_archive(tb_rpg_files *files, const tb_buffer *bytes, tb_arena *arena, tb_error *error)
{
    *files = (tb_rpg_files){arena, error, .read = read_entry};
    if (bytes->length > TB_RPG_MOST_FILE_BYTES || !has_few_entries(bytes))
        return tb_fail(error, "too_large", "",
                       "the zip is larger than 32 MiB or 50,000 files; zip only the project's data and js folders");
    zip_source_t *source = zip_source_buffer_create(tb_buffer_text(bytes), bytes->length, 0, NULL);
    files->archive = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!files->archive) {
        zip_source_free(source);
        return tb_fail(error, "invalid_project", "",
                       "the zip is damaged or cut short; zip the project again, and send it with curl's --data-binary, "
                       "not -d");
    }
    zip_int64_t count = zip_get_num_entries(files->archive, 0);
    for (size_t i = 0; (zip_int64_t)i < count; i++) {
        const char *name = zip_get_name(files->archive, i, ZIP_FL_ENC_RAW);
        tb_rpg_file *file = name ? tb_rpg_add_file(files, name) : NULL;
        if (file)
            file->index = i;
    }
    tb_rpg_sort_files(files);
    return true;
}

void tb_rpg_close_files(tb_rpg_files *files)
{
    if (files->archive)
        zip_discard(files->archive);
    files->archive = NULL;
}

// The files of a project, whether in a folder or a zip, found by name and read within a budget.
#ifndef TB_RPG_MAKER_FILES_FILES_H
#define TB_RPG_MAKER_FILES_FILES_H

#include "buffer.h"
#include "tenbin/arena.h"
#include "tenbin/error.h"

enum { TB_RPG_MOST_FILE_BYTES = 32 * 1024 * 1024, TB_RPG_MOST_FILES = 50000 };

typedef struct tb_rpg_file {
    const char *name; // in UTF-8, with a / after each folder
    const char *key;  // the name without regard to letter case or to how accents are composed
    const char *path; // in a folder, the one to open
    size_t index;     // in a zip
} tb_rpg_file;

typedef struct tb_rpg_files {
    tb_arena *arena;
    tb_error *error;
    tb_rpg_file *items; // only those that could be a project's data or scripts, in order of key
    int count;
    struct zip *archive; // NULL for a folder
    // Appends the file, stopping at the buffer's limit.
    bool (*read)(const struct tb_rpg_files *files, const tb_rpg_file *file, tb_buffer *out, tb_error *error);
} tb_rpg_files;

// Whether the bytes are a zip that was meant as a project, however damaged, and not as a workbook.
bool tb_is_rpg_archive(const tb_buffer *bytes);

// Close the files even after a failure. A zip's bytes must outlive them.
bool tb_rpg_open_archive(tb_rpg_files *files, const tb_buffer *bytes, tb_arena *arena, tb_error *error);
bool tb_rpg_open_folder(tb_rpg_files *files, const char *path, tb_arena *arena, tb_error *error);
void tb_rpg_close_files(tb_rpg_files *files);

// For the two above. The name is in whatever encoding it came in. Gives NULL for a file of no interest.
tb_rpg_file *tb_rpg_add_file(tb_rpg_files *files, const char *name);
void tb_rpg_sort_files(tb_rpg_files *files);

// The file of that name, or failing that, of that key. NULL if there is none, or after failing because there are two.
const tb_rpg_file *tb_rpg_find_file(const tb_rpg_files *files, const char *folder, const char *name);

// Fills the empty buffer, and takes its length from `*budget`. Fails as too_large if that is not enough.
bool tb_rpg_read_file(const tb_rpg_files *files, const tb_rpg_file *file, size_t *budget, tb_buffer *out,
                      tb_error *error);

#endif

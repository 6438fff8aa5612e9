#include "sheet/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "sheet/encoding.h"

enum { MOST_REPEATS = 1024, LONGEST_OPTION = 400, MOST_ROW_DIGITS = 7 };

const char *tb_delimiter_name(char delimiter)
{
    return delimiter == '\t' ? "tab" : delimiter == ';' ? "semicolon" : "comma";
}

static bool set_delimiter(tb_sheet_options *options, const char *value, tb_error *error)
{
    for (const char *each = ",;\t"; *each; each++) {
        if (strcmp(value, tb_delimiter_name(*each)) == 0) {
            options->delimiter = *each;
            return true;
        }
    }
    return tb_fail(error, "invalid_value", "delimiter", "expected comma, semicolon or tab, not '%.40s'", value);
}

static bool set_decimal(tb_sheet_options *options, const char *value, tb_error *error)
{
    options->decimal = strcmp(value, "comma") == 0 ? ',' : '.';
    return options->decimal == ',' || strcmp(value, "point") == 0 ||
           tb_fail(error, "invalid_value", "decimal", "expected point or comma, not '%.40s'", value);
}

static bool set_header(tb_sheet_options *options, const char *value, tb_error *error)
{
    size_t digits = strspn(value, "0123456789");
    options->header = digits <= MOST_ROW_DIGITS && !value[digits] ? (int)strtol(value, NULL, 10) : 0;
    return options->header > 0 ||
           tb_fail(error, "invalid_value", "header", "expected the number of a row, from 1, not '%.40s'", value);
}

static bool add_word(tb_sheet_words *words, const char *name, const char *value, tb_arena *arena, tb_error *error)
{
    *TB_PUSH(arena, words->items, words->count) = value;
    return words->count <= MOST_REPEATS ||
           tb_fail(error, "limit_exceeded", name, "give '%s' at most %d times", name, MOST_REPEATS);
}

bool tb_check_option_text(const char *name, const char *value, tb_error *error)
{
    size_t length = strlen(value);
    return (length <= LONGEST_OPTION && tb_utf8_prefix(value, length) == length) ||
           tb_fail(error, "invalid_value", name, "expected UTF-8 text of at most %d bytes", LONGEST_OPTION);
}

bool tb_set_sheet_option(tb_sheet_options *options, const char *name, const char *value, tb_arena *arena,
                         tb_error *error)
{
    if (!tb_check_option_text(name, value, error))
        return false;
    if (strcmp(name, "encoding") == 0) {
        options->encoding = tb_encoding_named(value, error);
        return options->encoding != NULL;
    }
    if (strcmp(name, "sheet") == 0) {
        options->tab = value;
        return true;
    }
    if (strcmp(name, "delimiter") == 0)
        return set_delimiter(options, value, error);
    if (strcmp(name, "decimal") == 0)
        return set_decimal(options, value, error);
    if (strcmp(name, "header") == 0)
        return set_header(options, value, error);
    if (strcmp(name, "percent") == 0)
        return add_word(&options->percents, name, value, arena, error);
    if (strcmp(name, "plain") == 0)
        return add_word(&options->plains, name, value, arena, error);
    if (strcmp(name, "map") != 0) {
        static const char *const known[] = {TB_SHEET_OPTION_NAMES};
        return tb_fail_unknown(error, "", TB_PHRASE("option"), name, known, TB_COUNT(known));
    }
    if (!strchr(value, ':'))
        return tb_fail(error, "invalid_value", name,
                       "expected COLUMN:STAT, such as Life:hp, or COLUMN: to leave it out, not '%.80s'", value);
    return add_word(&options->maps, name, value, arena, error);
}

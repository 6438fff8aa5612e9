// What a designer can say to override each guess about a sheet. Query parameters and flags share the names.
#ifndef TB_SHEET_OPTIONS_H
#define TB_SHEET_OPTIONS_H

#include "tenbin/error.h"
#include "tenbin/value.h"

typedef struct tb_sheet_words {
    const char **items;
    int count;
} tb_sheet_words;

// Start one as {0}, which guesses everything.
typedef struct tb_sheet_options {
    const char *encoding, *tab;
    const char *charset; // as the sender labelled the bytes; `encoding` and a byte order mark outrank it
    char delimiter, decimal;
    int header;
    tb_sheet_words maps, percents, plains;
} tb_sheet_options;

#define TB_SHEET_OPTION_NAMES "encoding", "sheet", "delimiter", "header", "decimal", "map", "percent", "plain"

// The value must outlive the options.
bool tb_set_sheet_option(tb_sheet_options *options, const char *name, const char *value, tb_arena *arena,
                         tb_error *error);

// Fails unless the value is short and UTF-8.
bool tb_check_option_text(const char *name, const char *value, tb_error *error);

const char *tb_delimiter_name(char delimiter);

#endif

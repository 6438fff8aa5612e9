// What the formulas of any kind of scenario can use: its params, tables and reusable formulas.
#ifndef TB_FORMULA_LIBRARY_H
#define TB_FORMULA_LIBRARY_H

#include "formula/parse_cache.h"
#include "formula/texts.h"

// The fields that every kind of scenario has, to start a list for tb_read_object.
#define TB_SCENARIO_FIELDS "kind", "version", "name", "description", "params", "tables", "formulas"

typedef struct tb_param {
    const char *name, *path;
    const char *text;     // NULL for a number
    const char *spelling; // of a number that was written as text
    double number;
    bool is_number; // and not a truth, so a designer may turn it
    bool read;
} tb_param;

typedef struct tb_function {
    const char *name;
    const char **parameters;
    int parameter_count;
    const tb_formula *body;
    bool in_use; // it is being written out, so calling it now would be recursion
    bool checked;
} tb_function;

typedef struct tb_comparisons tb_comparisons;

typedef struct tb_library {
    tb_param *params;
    tb_function *functions;
    int param_count, function_count;
    uint64_t initials; // of the functions' names, a bit for each
    const tb_value *tables;
    tb_parse_cache *parse_cache; // may be NULL
    tb_texts texts;
    tb_comparisons *comparisons; // what equality.c keeps, once a formula has compared texts
    tb_value *warnings;          // about formulas that are legal but probably not what was meant

    // Set while writing what play never uses, only to check its names. Nothing then counts as read, and a parameter,
    // which stands for anything, may have parts.
    bool only_checking;

    bool is_partial; // it serves one fight of a whole game, so a name that nothing here has may be another fight's
} tb_library;

// Reads the common fields.
void tb_read_library(tb_library *library, tb_field scenario, tb_parse_cache *parse_cache);

// As that, with room for the reusable formulas of a whole game.
void tb_read_whole_library(tb_library *library, tb_field scenario, int most_functions);

tb_function *tb_find_function(const tb_library *library, const char *name);

// Whether the formula, which may be NULL, has this bare name in it or in a reusable formula that it leads to.
bool tb_leads_to_name(const tb_library *library, const tb_formula *formula, const char *name, tb_arena *arena);

#endif

// Syntax trees by their source. The variants of a scenario have nearly all of their formulas in common, so whoever
// compiles one after another parses each formula once.
#ifndef TB_FORMULA_PARSE_CACHE_H
#define TB_FORMULA_PARSE_CACHE_H

#include "formula/syntax.h"

// It belongs to one thread at a time, and must outlive the formulas that are read through it.
typedef struct tb_parse_cache tb_parse_cache;

tb_parse_cache *tb_parse_cache_new(void);
void tb_parse_cache_free(tb_parse_cache *cache); // accepts NULL

// As tb_read_formula. The cache may be NULL.
const tb_formula *tb_read_cached_formula(tb_parse_cache *cache, tb_field field);

#endif

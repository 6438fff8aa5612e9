// How a figure reads to a person: rates as percentages, changes of a rate in points, long fractions cut short.
#ifndef TB_RENDER_WORDING_H
#define TB_RENDER_WORDING_H

#include "render/flatten.h"

bool tb_names_a_rate(const char *name);

// `metric` is the one that the answer is about, which gives fields such as `swing` and `change` their unit.
const char *tb_word_figure(const tb_line_figure *figure, const char *metric, tb_arena *arena);

// A target, or an end of one, is the designer's own round number, and needs no more digits than it has.
const char *tb_word_target(const tb_value *level, const char *metric, tb_arena *arena);

// "low to high", or nothing if the figure has no interval.
const char *tb_word_interval(const tb_line_figure *figure, const char *metric, tb_arena *arena);

#endif

// The parts of the text format that know a shape of answer by name. Any other shape is laid out by text.c.
#ifndef TB_RENDER_TEXT_H
#define TB_RENDER_TEXT_H

#include "render/format.h"
#include "tenbin/value.h"

// A blank line unless nothing has been written, and the title unless it is empty.
void tb_start_paragraph(tb_buffer *out, const char *title);

// Remembers a row that was not tuned or did not pass.
void tb_note_miss(tb_printout *report, const tb_value *row);

// The last step: puts those rows and the warnings at the head of all that has been written, and wraps long lines. The
// text of an answer that failed starts with a paragraph that says why, and that stays first.
void tb_lead_with_faults(tb_printout *report, const tb_value *answer, tb_arena *arena);

// For each member of `distributions`, its percentiles on a line and its histogram as bars.
void tb_write_distributions(tb_buffer *out, const tb_value *distributions, bool exact, tb_arena *arena);

// An adventure's `jobs`, with abilities as stars.
void tb_write_adventure_jobs(tb_buffer *out, const tb_value *jobs, tb_arena *arena);

// A replay's sentences, under a heading for each turn.
void tb_write_log(tb_buffer *out, const tb_value *log, tb_arena *arena);

// For each unit of `strategy`, its sentences and its table.
void tb_write_strategy(tb_buffer *out, const tb_value *units, tb_arena *arena);

// Writes a comparison, one of its rows, or the verdict on all rows. False, with nothing written, for any other answer.
bool tb_write_comparison(tb_printout *report, const tb_value *answer);

// Writes an answer of survey. False, with nothing written, for any other answer.
bool tb_write_survey(tb_buffer *out, const tb_value *answer);

// Each writes an answer of that analysis. False, with nothing written, for any other answer.
bool tb_write_impact(tb_printout *report, const tb_value *answer);
bool tb_write_worth(tb_printout *report, const tb_value *answer);

// A worth with each action's mean, and then its figure in each encounter, as `rows`. Any other answer as it is.
const tb_value *tb_worth_as_rows(const tb_value *answer, tb_arena *arena);

// Writes a balance. False, with nothing written, for any other answer.
bool tb_write_balance(tb_printout *report, const tb_value *answer);

// Writes an answer of matchups. False, with nothing written, for any other answer.
bool tb_write_matchups(tb_buffer *out, const tb_value *answer);

// Matchups with each cell, standing and cycle as one of `rows`, to make a sheet of. Any other answer as it is.
const tb_value *tb_matchups_as_rows(const tb_value *answer, tb_arena *arena);

// A line that gives a result's method and trials.
const char *tb_word_method(const tb_value *result, tb_arena *arena);

// Writes the member `key` of a result, under `title`, if it lists characters or seats. False for anything else.
bool tb_write_standings(tb_buffer *out, const tb_value *owner, const char *key, const char *title, tb_arena *arena);

#endif

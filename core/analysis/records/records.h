// The statistics of a contest, for matches played elsewhere. Records are added one by one, from a request or a sheet.
#ifndef TB_ANALYSIS_RECORDS_RECORDS_H
#define TB_ANALYSIS_RECORDS_RECORDS_H

#include "model/standing.h"

typedef struct tb_record {
    const char *match, *name, *group; // NULL or empty where there is none
    double rank, score;               // NaN where there is none
    int place;                        // its row in a sheet, or its position in the list
} tb_record;

// Whether rows with one match id and different groups are one match or several. The first two are in the order of
// tb_match_id_names.
typedef enum tb_match_ids { TB_IDS_GLOBAL, TB_IDS_PER_GROUP, TB_IDS_UNSTATED } tb_match_ids;

// Whether "Rose" and "rose" are two names or one. The first two are in the order of tb_spelling_names.
typedef enum tb_spelling { TB_SPELLING_EXACT, TB_SPELLING_LOOSE, TB_SPELLING_UNSTATED } tb_spelling;

extern const char *const tb_match_id_names[], *const tb_spelling_names[]; // for tb_read_choice

typedef struct tb_record_book tb_record_book;

// Errors name a record by its row if it is from a sheet, and otherwise by its path.
tb_record_book *tb_open_record_book(bool is_sheet, tb_arena *arena, tb_error *error);
void tb_set_record_spelling(tb_record_book *book, tb_spelling spelling); // before any record
bool tb_add_record(tb_record_book *book, tb_record record);

// Adds the members of the answer, and appends to the warnings. Both are in the book's arena.
bool tb_sum_up_records(tb_record_book *book, tb_standing_part ties, tb_match_ids ids, tb_value *answer,
                       tb_value *warnings);

#endif

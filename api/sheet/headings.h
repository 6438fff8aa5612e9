// The usual headers, in English and Japanese, and the stats that they stand for.
#ifndef TB_SHEET_HEADINGS_H
#define TB_SHEET_HEADINGS_H

#include <stdbool.h>

typedef enum tb_usual_stat {
    TB_USUAL_NAME,
    TB_USUAL_ID,
    TB_USUAL_HP,
    TB_USUAL_ATK,
    TB_USUAL_DEF,
    TB_USUAL_ACC,
    TB_USUAL_CRIT,
    TB_USUAL_STATS,
    TB_OTHER_STAT = TB_USUAL_STATS,
} tb_usual_stat;

typedef struct tb_heading {
    tb_usual_stat stat;
    int rank; // where two columns could be one stat, the lower wins
    bool says_percent, says_maximum;
} tb_heading;

tb_heading tb_read_heading(const char *header);

const char *tb_usual_stat_name(tb_usual_stat stat);
bool tb_is_chance_stat(tb_usual_stat stat);

#endif

// The usual headers, in seven languages, and the stats that they stand for.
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
    bool says_rate; // "Crit Rate" is a chance, where "Crit" might be a multiplier and "Hit" a bonus
} tb_heading;

tb_heading tb_read_heading(const char *header);

// Whether a caption such as "Starting hit points" has one of the stat's headers in it.
bool tb_mentions_stat(const char *caption, tb_usual_stat stat);

// Whether it heads the low end of a range of HP, as hp_min does.
bool tb_heads_least_hp(const char *header);

// Whether it heads an armour class, which marks a game of d20 rolls.
bool tb_heads_armour_class(const char *header);

// Whether the text is a program's name for a type of number, such as int32 or float.
bool tb_names_number_type(const char *text);

const char *tb_usual_stat_name(tb_usual_stat stat);
bool tb_is_chance_stat(tb_usual_stat stat);

#endif

// The languages of messages, and the choice of one. The catalogues are in locale/.
#ifndef TB_API_LANGUAGE_H
#define TB_API_LANGUAGE_H

#include <stdbool.h>

#include "tenbin/arena.h"

typedef enum tb_language {
    TB_ENGLISH,
    TB_JAPANESE,
    TB_UNDECIDED, // for JSON that is stored or sent to a worker: messages stay messages, for tb_json_read_back
} tb_language;

// "en" or "ja".
const char *tb_language_tag(tb_language language);

// Reads a tag or a locale's name, such as "ja", "ja-JP" or "ja_JP.UTF-8". False if there is no catalogue for it.
bool tb_language_named(const char *name, tb_language *language);

// The one that an Accept-Language header likes best; English if it likes none, or is NULL.
tb_language tb_language_accepted(const char *header);

// The text with each message in it spelt out in that language.
const char *tb_translate(tb_arena *arena, const char *text, tb_language language);

#endif

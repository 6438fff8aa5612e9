#include "language.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

static const char *const tags[] = {[TB_ENGLISH] = "en", [TB_JAPANESE] = "ja"};

// An MO file, as msgfmt wrote it. The C library's gettext would need it on disk, and a Japanese locale installed.
static const unsigned char japanese[] = {
#include "ja.inc"
};

enum { COUNT_AT = 8, IDS_AT = 12, TRANSLATIONS_AT = 16, ENTRY_BYTES = 8 };

static size_t word_at(size_t offset)
{
    const unsigned char *at = japanese + offset;
    return at[0] | (size_t)at[1] << 8 | (size_t)at[2] << 16 | (size_t)at[3] << 24;
}

// An entry is a length and an offset.
static const char *string_at(size_t table, size_t index)
{
    return (const char *)japanese + word_at(word_at(table) + index * ENTRY_BYTES + 4);
}

// The ids are in order. The empty one is the catalogue's header.
static const char *in_japanese(const char *id)
{
    for (size_t low = 0, high = *id ? word_at(COUNT_AT) : 0; low < high;) {
        size_t middle = (low + high) / 2;
        int order = strcmp(id, string_at(IDS_AT, middle));
        if (order == 0)
            return string_at(TRANSLATIONS_AT, middle);
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

const char *tb_translate(tb_arena *arena, const char *text, tb_language language)
{
    return tb_spell_out(arena, text, language == TB_JAPANESE ? in_japanese : NULL);
}

const char *tb_language_tag(tb_language language)
{
    return tags[language == TB_UNDECIDED ? TB_ENGLISH : language];
}

bool tb_language_named(const char *name, tb_language *language)
{
    size_t length = strcspn(name, "-_.@:,; \t");
    for (int i = 0; i < TB_COUNT(tags); i++) {
        if (length == strlen(tags[i]) && strncasecmp(name, tags[i], length) == 0) {
            *language = (tb_language)i;
            return true;
        }
    }
    return false;
}

static double quality_of(const char *range)
{
    double quality = 1;
    const char *at = range + strcspn(range, ",;");
    if (*at == ';') {
        at += 1 + strspn(at + 1, " \t");
        if (strncasecmp(at, "q=", 2) == 0)
            tb_scan_number(at + 2, &quality);
    }
    return quality;
}

// RFC 9110, section 12.5.4. The earlier range wins a tie, and * stands for the languages that are not named.
tb_language tb_language_accepted(const char *header)
{
    tb_language best = TB_ENGLISH, language = TB_ENGLISH;
    double most = 0, others = 0;
    bool is_named[TB_COUNT(tags)] = {false};
    for (const char *at = header ? header : ""; *at; at += strcspn(at, ",")) {
        at += strspn(at, ", \t");
        double quality = quality_of(at);
        others = *at == '*' ? quality : others;
        if (!tb_language_named(at, &language))
            continue;
        is_named[language] = true;
        if (quality > most) {
            best = language;
            most = quality;
        }
    }
    for (int i = 0; i < TB_COUNT(tags); i++)
        if (!is_named[i] && others > most)
            return (tb_language)i;
    return best;
}

#include "sheet/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "problem.h"
#include "sheet/row.h"

enum { CHUNK = 64 * 1024, MOST_DECODED_BYTES = 64 * 1024 * 1024, SAMPLE = 4096, LONGEST_WESTERN_RUN = 3 };

// Our name, iconv's, and others in use. None has a shift state, so a cell can be replaced by itself. As in browsers, a
// label stands for the superset that Windows writes under it.
static const char *const encodings[][7] = {
    {"utf-8", "UTF-8", "utf-8-sig", "cp65001"},
    {"utf-16le", "UTF-16LE"},
    {"utf-16be", "UTF-16BE"},
    {"shift_jis", "CP932", "sjis", "windows-31j", "ms932", "x-sjis", "ms_kanji"},
    {"windows-1252", "CP1252", "latin1", "iso-8859-1"},
    {"windows-1250", "CP1250"},
    {"windows-1251", "CP1251"},
    {"euc-jp", "EUC-JP"},
    {"gb18030", "GB18030", "gbk", "gb2312", "cp936", "x-gbk"},
    {"big5", "BIG5", "cp950"},
    {"euc-kr", "CP949", "uhc", "ks_c_5601-1987", "windows-949"},
    {"windows-1253", "CP1253"},
    {"windows-1254", "CP1254", "iso-8859-9"},
    {"windows-1256", "CP1256"},
    {"windows-1257", "CP1257"},
    {"iso-8859-2", "ISO-8859-2", "latin2"},
    {"iso-8859-15", "ISO-8859-15", "latin9"},
    {"koi8-r", "KOI8-R"},
    {"macintosh", "MACINTOSH", "macroman"},
};

static const char *const *find_encoding(const char *name)
{
    for (int i = 0; i < TB_COUNT(encodings); i++)
        for (int spelling = 0; spelling < TB_COUNT(encodings[i]) && encodings[i][spelling]; spelling++)
            if (tb_same_name(name, encodings[i][spelling]))
                return encodings[i];
    return NULL;
}

const char *tb_encoding_named(const char *name, tb_error *error)
{
    const char *known[TB_COUNT(encodings)];
    tb_folded wanted = tb_fold_heading(name);
    for (int i = 0; i < TB_COUNT(encodings); i++) {
        known[i] = encodings[i][0];
        for (int spelling = 0; spelling < TB_COUNT(encodings[i]) && encodings[i][spelling]; spelling++)
            if (strcmp(wanted.text, tb_fold_heading(encodings[i][spelling]).text) == 0)
                return known[i];
    }
    tb_fail_unknown(error, "encoding", TB_PHRASE("encoding"), name, known, TB_COUNT(known));
    return NULL;
}

size_t tb_utf8_prefix(const char *bytes, size_t length)
{
    size_t at = 0;
    while (at < length && bytes[at]) {
        utf8proc_int32_t point = (unsigned char)bytes[at];
        utf8proc_ssize_t size =
            point < 0x80 ? 1 : utf8proc_iterate((const utf8proc_uint8_t *)bytes + at, (long)(length - at), &point);
        if (size <= 0)
            break;
        at += (size_t)size;
    }
    return at;
}

// Converts until `most` bytes have come out or something cannot be converted. Returns the bytes used. `out` may be
// NULL.
static size_t transcode(const char *to, const char *from, const char *bytes, size_t length, size_t most, tb_buffer *out)
{
    iconv_t converter = iconv_open(find_encoding(to)[1], find_encoding(from)[1]);
    if ((intptr_t)converter == -1)
        return 0;
    char chunk[CHUNK], *next = (char *)bytes;
    for (size_t made = 1; made > 0; most -= made) {
        // iconv decodes ahead as far as it is allowed, so it is given little more than can fit.
        size_t room = most < CHUNK ? most : CHUNK, left = length - (size_t)(next - bytes);
        size_t offered = left < 2 * room + 4 ? left : 2 * room + 4;
        char *end = chunk;
        (void)iconv(converter, &next, &offered, &end, &room);
        made = (size_t)(end - chunk);
        if (out)
            tb_buffer_write(out, chunk, made);
    }
    iconv_close(converter);
    return (size_t)(next - bytes);
}

size_t tb_encoded_length(const char *encoding, const char *bytes, size_t length, size_t decoded_length)
{
    return strcmp(encoding, "utf-8") == 0 ? decoded_length
                                          : transcode("utf-8", encoding, bytes, length, decoded_length, NULL);
}

bool tb_encode_text(const char *encoding, const char *text, tb_buffer *out)
{
    return transcode(encoding, "utf-8", text, strlen(text), SIZE_MAX, out) == strlen(text);
}

static const char *marked_form(const unsigned char *bytes, size_t length)
{
    if (length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0)
        return "utf-8";
    if (length >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0))
        return bytes[0] == 0xFF ? "utf-16le" : "utf-16be";
    return NULL;
}

// Digits and delimiters in UTF-16 have a zero byte, and which half it is in gives the order.
static const char *unicode_form(const unsigned char *bytes, size_t length)
{
    size_t zeros[2] = {0}, seen = 0;
    for (; seen < length && seen < SAMPLE; seen++)
        zeros[seen % 2] += !bytes[seen];
    if (zeros[0] + zeros[1] > seen / 16)
        return zeros[1] > zeros[0] ? "utf-16le" : "utf-16be";
    size_t valid = tb_utf8_prefix((const char *)bytes, length);
    return valid == length || !bytes[valid] ? "utf-8" : NULL;
}

static bool is_latin_letter(unsigned char letter)
{
    return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z';
}

// Western text often decodes as Shift_JIS, but to rare kanji or to ones in the middle of Latin words. Kana and everyday
// kanji lead with 0x81 to 0x9F.
static bool has_japanese_word(const unsigned char *bytes, size_t length)
{
    bool follows_letter = false;
    for (size_t at = 0; at + 1 < length; at++) {
        bool is_common = bytes[at] >= 0x81 && bytes[at] <= 0x9F;
        if (is_common && !follows_letter && (at + 2 == length || !is_latin_letter(bytes[at + 2])))
            return true;
        follows_letter = is_latin_letter(bytes[at]);
        at += is_common || bytes[at] >= 0xE0;
    }
    return false;
}

// Accents come one or two at a time. A longer run is another script.
static bool looks_western(const unsigned char *bytes, size_t length)
{
    int run = 0;
    for (size_t at = 0; at < length && run <= LONGEST_WESTERN_RUN; at++)
        run = bytes[at] >= 0xA1 ? run + 1 : 0;
    return run <= LONGEST_WESTERN_RUN;
}

static bool decodes_as(const char *encoding, const char *bytes, size_t length, tb_decoded *decoded)
{
    tb_buffer_release(&decoded->room);
    decoded->encoding = encoding;
    bool is_utf8 = strcmp(encoding, "utf-8") == 0;
    size_t used = is_utf8 ? tb_utf8_prefix(bytes, length)
                          : transcode("utf-8", encoding, bytes, length, MOST_DECODED_BYTES, &decoded->room);
    decoded->text = is_utf8 ? bytes : tb_buffer_text(&decoded->room);
    decoded->length = is_utf8 ? used : strlen(decoded->text);
    return used == length && (is_utf8 || decoded->length == decoded->room.length) &&
           decoded->room.state == TB_BUFFER_SOUND;
}

static bool has_nul(const tb_decoded *decoded, const char *bytes)
{
    return decoded->text == bytes ? !bytes[decoded->length] : decoded->length < decoded->room.length;
}

static bool refuse_bytes(const tb_decoded *decoded, bool is_at_nul, tb_error *error)
{
    if (decoded->room.state != TB_BUFFER_SOUND)
        return tb_fail_no_memory(error, TB_PHRASE("this sheet"));
    if (decoded->length > MOST_DECODED_BYTES - 4)
        return tb_fail(error, "too_large", "", "the sheet is larger than 64 MiB as UTF-8; split it");
    int line = 1;
    for (size_t at = 0; at < decoded->length; at++)
        line += decoded->text[at] == '\n';
    if (is_at_nul)
        return tb_fail(error, "invalid_sheet", "",
                       "line %d has a NUL character, so the file is damaged or not text; save it as CSV or .xlsx",
                       line);
    return tb_fail(error, "invalid_sheet", "encoding",
                   "line %d is not %s text; save the sheet as CSV UTF-8 or .xlsx, or name its encoding, such as "
                   "encoding=shift_jis",
                   line, decoded->encoding);
}

// Clients put the first two on any text unasked, and the others leave the encoding or the byte order open.
static bool names_an_encoding(const char *charset)
{
    static const char *const vague[] = {"utf-8", "us-ascii", "utf-16", "binary", "unknown-8bit", ""};
    for (int i = 0; charset && i < TB_COUNT(vague); i++)
        if (tb_same_name(charset, vague[i]))
            return false;
    return charset != NULL;
}

bool tb_decode_text(const char *bytes, size_t length, const tb_sheet_options *options, tb_decoded *decoded,
                    tb_error *error)
{
    const unsigned char *raw = (const unsigned char *)bytes;
    const char *encoding = options->encoding ? options->encoding : marked_form(raw, length);
    if (!encoding && names_an_encoding(options->charset) && !(encoding = tb_encoding_named(options->charset, error)))
        return false;
    encoding = encoding ? encoding : unicode_form(raw, length);
    if (encoding)
        return decodes_as(encoding, bytes, length, decoded) || refuse_bytes(decoded, has_nul(decoded, bytes), error);
    decoded->is_guess = true;
    if (has_japanese_word(raw, length) && decodes_as("shift_jis", bytes, length, decoded))
        return true;
    if (!looks_western(raw, length))
        return tb_fail(error, "invalid_sheet", "encoding",
                       "the text does not look like UTF-8, Shift_JIS or Windows-1252; save the sheet as CSV UTF-8, or "
                       "name its encoding, such as encoding=gb18030, euc-jp, euc-kr, big5 or windows-1251");
    return decodes_as("windows-1252", bytes, length, decoded) || refuse_bytes(decoded, has_nul(decoded, bytes), error);
}

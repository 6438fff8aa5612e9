#include "sheet/workbook.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "problem.h"

enum { MOST_SHEETS = 256, FORMAT_IDS = 65536, LONGEST_NAME = 200, ESCAPE_LENGTH = 7 };

typedef struct opening {
    tb_workbook *book;
    const char *main_part, *strings_part, *styles_part;
    int folder_length;      // of the main part
    unsigned char *formats; // a tb_shown_as for each id
    bool is_in_formats, is_in_cell_styles;
    tb_rich_text string;
    size_t decoded_length; // of the strings
} opening;

static const char *kept(const opening *state, const char **attributes, const char *name)
{
    const char *value = tb_xml_attribute(attributes, name);
    return strlen(value) <= LONGEST_NAME ? tb_copy_text(state->book->arena, value, strlen(value)) : "";
}

static bool is_relation(const char **attributes, const char *type)
{
    const char *last_step = strrchr(tb_xml_attribute(attributes, "Type"), '/');
    return last_step && strcmp(last_step + 1, type) == 0;
}

// A target is a URI reference from the main part's folder, so it may hold "./" and "../". Some writers use backslashes.
static const char *target_of(const opening *state, const char **attributes)
{
    const char *target = kept(state, attributes, "Target");
    int folder_length = *target == '/' || *target == '\\' ? 0 : state->folder_length;
    char *path = tb_format(state->book->arena, "%.*s%s", folder_length, state->main_part, target), *end = path;
    for (const char *step = path; *step;) {
        size_t length = strcspn(step, "/\\");
        const char *next = step + length + (step[length] != '\0');
        if (length == 2 && strncmp(step, "..", 2) == 0) {
            while (end > path && *--end != '/')
                continue;
        } else if (length > 1 || (length && *step != '.')) {
            if (end > path)
                *end++ = '/';
            end = (char *)memmove(end, step, length) + length;
        }
        step = next;
    }
    *end = '\0';
    return path;
}

static void open_in_root(void *context, const char *name, const char **attributes)
{
    (void)name;
    opening *state = context;
    if (!*state->main_part && is_relation(attributes, "officeDocument"))
        state->main_part = target_of(state, attributes);
}

static bool is_set(const char **attributes, const char *name)
{
    const char *value = tb_xml_attribute(attributes, name);
    return *value == '1' || *value == 't';
}

static void open_in_main(void *context, const char *name, const char **attributes)
{
    opening *state = context;
    tb_workbook *book = state->book;
    book->counts_from_1904 |= is_set(attributes, "date1904");
    book->awaits_calculation |= is_set(attributes, "fullCalcOnLoad");
    if (strcmp(name, "sheet") != 0)
        return;
    if (book->sheet_count == MOST_SHEETS)
        tb_fail(book->package.error, "limit_exceeded", "", "the workbook has more than %d sheets; save the one as CSV",
                MOST_SHEETS);
    *TB_PUSH(book->arena, book->sheets, book->sheet_count) =
        (tb_worksheet){kept(state, attributes, "name"), kept(state, attributes, "id"),
                       .is_hidden = strstr(tb_xml_attribute(attributes, "state"), "idden") != NULL};
}

static void open_in_relations(void *context, const char *name, const char **attributes)
{
    opening *state = context;
    tb_workbook *book = state->book;
    if (strcmp(name, "Relationship") != 0 || !*tb_xml_attribute(attributes, "Type"))
        return;
    book->package.elements_read += (size_t)book->sheet_count; // for the search below
    if (!state->strings_part && is_relation(attributes, "sharedStrings"))
        state->strings_part = target_of(state, attributes);
    if (!state->styles_part && is_relation(attributes, "styles"))
        state->styles_part = target_of(state, attributes);
    const char *id = tb_xml_attribute(attributes, "Id");
    for (int i = 0; i < book->sheet_count; i++)
        if (!book->sheets[i].part && strcmp(book->sheets[i].relation, id) == 0)
            book->sheets[i].part = target_of(state, attributes);
}

// Quoted and escaped letters are only shown, and do not scale the number.
static tb_shown_as kind_of_format(const char *code)
{
    bool has_sign = strstr(code, "％") != NULL;
    for (const char *at = code; *at; at++) {
        const char *end = *at == '"' || *at == '[' ? strchr(at + 1, *at == '[' ? ']' : '"') : NULL;
        has_sign |= (*at == '"' && end && memchr(at, '%', (size_t)(end - at))) || (*at == '\\' && at[1] == '%');
        if (end)
            at = end;
        else if (*at == '"' || *at == '[')
            break;
        else if (strchr("\\_*", *at) && at[1])
            at++;
        else if (*at == '%')
            return TB_SHOWN_PERCENT;
        else if (strchr("ymdhsYMDHS", *at))
            return TB_SHOWN_DATE;
    }
    return has_sign ? TB_SHOWN_WITH_PERCENT_SIGN : TB_SHOWN_PLAIN;
}

// The formats that ECMA-376 numbers without spelling out, East Asian dates included.
static tb_shown_as kind_of_built_in(int id)
{
    if (id == 9 || id == 10)
        return TB_SHOWN_PERCENT;
    bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
    return is_date ? TB_SHOWN_DATE : TB_SHOWN_PLAIN;
}

static void open_in_styles(void *context, const char *name, const char **attributes)
{
    opening *state = context;
    unsigned long id = strtoul(tb_xml_attribute(attributes, "numFmtId"), NULL, 10);
    id = id < FORMAT_IDS ? id : 0;
    state->is_in_formats |= strcmp(name, "numFmts") == 0;
    state->is_in_cell_styles |= strcmp(name, "cellXfs") == 0;
    if (state->is_in_formats && strcmp(name, "numFmt") == 0)
        state->formats[id] = (unsigned char)kind_of_format(tb_xml_attribute(attributes, "formatCode"));
    if (state->is_in_cell_styles && strcmp(name, "xf") == 0)
        tb_buffer_write(&state->book->styles, &state->formats[id], 1);
}

static void close_in_styles(void *context, const char *name)
{
    opening *state = context;
    state->is_in_formats &= strcmp(name, "numFmts") != 0;
    state->is_in_cell_styles &= strcmp(name, "cellXfs") != 0;
}

static bool read_styles(opening *state)
{
    state->formats = TB_ARRAY(state->book->arena, unsigned char, FORMAT_IDS);
    for (int id = 0; id < FORMAT_IDS; id++)
        state->formats[id] = (unsigned char)kind_of_built_in(id);
    return tb_package_read(&state->book->package, state->styles_part,
                           (tb_xml_handlers){state, open_in_styles, .close = close_in_styles});
}

void tb_rich_text_follow(tb_rich_text *text, const char *element, bool opens)
{
    if (strcmp(element, "rPh") == 0)
        text->is_in_reading = opens;
    text->is_in_run = opens && !text->is_in_reading && strcmp(element, "t") == 0;
}

// The UTF-16 unit that an escape at that byte stands for, or 0.
static int32_t escape_at(const tb_buffer *text, size_t at)
{
    const char *start = text->bytes + at;
    if (text->length - at < ESCAPE_LENGTH || start[0] != '_' || start[1] != 'x' || start[ESCAPE_LENGTH - 1] != '_')
        return 0;
    for (int i = 2; i < ESCAPE_LENGTH - 1; i++)
        if (!isxdigit((unsigned char)start[i]))
            return 0;
    return (int32_t)strtol(start + 2, NULL, 16);
}

// Writes the character that the one or two escapes at that byte stand for, and returns how many it took.
static size_t decode_escape(tb_workbook *book, const tb_buffer *text, size_t at, char **out)
{
    int32_t first = escape_at(text, at), second = first ? escape_at(text, at + ESCAPE_LENGTH) : 0;
    if (first && !book->from_utf16)
        book->from_utf16 = iconv_open("UTF-8", "UTF-16BE");
    if (!first || (intptr_t)book->from_utf16 == -1)
        return 0;
    unsigned char units[] = {first >> 8 & 0xFF, first & 0xFF, second >> 8 & 0xFF, second & 0xFF};
    char *next = (char *)units;
    size_t left = second ? 4 : 2, room = ESCAPE_LENGTH;
    (void)iconv(book->from_utf16, &next, &left, out, &room);
    return (size_t)(next - (char *)units) / 2;
}

// A NUL and half a surrogate pair are no text, and stay as they are written.
void tb_decode_workbook_escapes(tb_workbook *book, tb_buffer *text, size_t from)
{
    size_t length = from;
    for (size_t at = from; at < text->length;) {
        char *end = text->bytes + length;
        size_t taken = decode_escape(book, text, at, &end);
        if (taken) {
            length = (size_t)(end - text->bytes);
            at += taken * ESCAPE_LENGTH;
        } else {
            text->bytes[length++] = text->bytes[at++];
        }
    }
    if (length < text->length)
        text->bytes[length] = '\0';
    text->length = length;
}

static void open_in_strings(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    opening *state = context;
    tb_rich_text_follow(&state->string, name, true);
    if (strcmp(name, "si") != 0)
        return;
    tb_buffer_write(&state->book->strings, "", 1);
    state->decoded_length = state->book->strings.length;
    tb_buffer_write(&state->book->string_starts, &(uint32_t){(uint32_t)state->book->strings.length}, sizeof(uint32_t));
}

static void close_in_strings(void *context, const char *name)
{
    opening *state = context;
    tb_rich_text_follow(&state->string, name, false);
    tb_decode_workbook_escapes(state->book, &state->book->strings, state->decoded_length);
    state->decoded_length = state->book->strings.length;
}

static void text_in_strings(void *context, const char *text, size_t length)
{
    opening *state = context;
    if (state->string.is_in_run)
        tb_buffer_write(&state->book->strings, text, length);
}

static bool find_parts(opening *state)
{
    tb_package *package = &state->book->package;
    if (!tb_package_read(package, "_rels/.rels", (tb_xml_handlers){state, .open = open_in_root}))
        return false;
    const char *main_part = state->main_part, *slash = strrchr(main_part, '/');
    if (!strstr(main_part, "workbook") || !strstr(main_part, ".xml"))
        return tb_fail(package->error, "invalid_sheet", "", "this is not an .xlsx workbook; save it as .xlsx or CSV");
    state->folder_length = slash ? (int)(slash + 1 - main_part) : 0;
    const char *relations = tb_format(state->book->arena, "%.*s_rels/%s.rels", state->folder_length, main_part,
                                      main_part + state->folder_length);
    return tb_package_read(package, main_part, (tb_xml_handlers){state, .open = open_in_main}) &&
           tb_package_read(package, relations, (tb_xml_handlers){state, .open = open_in_relations});
}

bool tb_workbook_open(tb_workbook *book, const char *bytes, size_t length, tb_arena *arena, tb_error *error)
{
    *book = (tb_workbook){.arena = arena};
    opening state = {book, .main_part = ""};
    tb_xml_handlers strings = {&state, open_in_strings, close_in_strings, .text = text_in_strings};
    if (!tb_package_open(&book->package, bytes, length, error) || !find_parts(&state) ||
        (state.styles_part && !read_styles(&state)) ||
        (state.strings_part && !tb_package_read(&book->package, state.strings_part, strings)))
        return false;
    if (book->strings.state || book->string_starts.state || book->styles.state)
        return tb_fail_no_memory(error, TB_PHRASE("this sheet"));
    return book->sheet_count > 0 || tb_fail(error, "invalid_sheet", "", "the workbook has no sheet; save it again");
}

void tb_workbook_close(tb_workbook *book)
{
    tb_package_close(&book->package);
    tb_buffer_release(&book->strings);
    tb_buffer_release(&book->string_starts);
    tb_buffer_release(&book->styles);
    tb_buffer_release(&book->merges);
    if (book->from_utf16 && (intptr_t)book->from_utf16 != -1)
        iconv_close(book->from_utf16);
    book->from_utf16 = NULL;
}

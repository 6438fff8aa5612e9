#include "sheet/row.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "problem.h"

enum { LETTERS = 26 };

// The length of the space that the text starts or ends with, or 0.
static size_t space_at(const char *text, size_t length, bool at_end)
{
    static const char *const wide[] = {"\u00A0", "\u3000", "\u200B", "\u202F", "\u2009", "\uFEFF"};
    unsigned char edge = length ? (unsigned char)text[at_end ? length - 1 : 0] : 'x';
    if (edge < 0x80)
        return edge <= ' ';
    for (int i = 0; i < TB_COUNT(wide); i++) {
        size_t size = strlen(wide[i]);
        if (size <= length && memcmp(text + (at_end ? length - size : 0), wide[i], size) == 0)
            return size;
    }
    return 0;
}

void tb_row_refuse_long_cell(tb_row_maker *maker)
{
    maker->has_stopped = true;
    tb_fail(maker->error, "limit_exceeded", "", "row %d has a cell of more than 128 KiB; shorten it", maker->number);
}

void tb_row_add_cell(tb_row_maker *maker, int column, const char *text, size_t length, tb_sheet_cell_kind kind)
{
    for (size_t size; (size = space_at(text, length, false)); length -= size)
        text += size;
    for (size_t size; (size = space_at(text, length, true));)
        length -= size;
    if (length && column >= TB_SHEET_MOST_COLUMNS)
        maker->has_stopped =
            !tb_fail(maker->error, "limit_exceeded", "", "row %d has more than %d columns; remove some", maker->number,
                     TB_SHEET_MOST_COLUMNS);
    if (length > TB_SHEET_LONGEST_CELL)
        tb_row_refuse_long_cell(maker);
    if (maker->has_stopped || column >= TB_SHEET_MOST_COLUMNS)
        return;
    for (; maker->count <= column; maker->count++) {
        maker->starts[maker->count] = SIZE_MAX;
        maker->cells[maker->count] = (tb_sheet_cell){"", TB_CELL_TYPED};
    }
    if (!length)
        return;
    maker->starts[column] = maker->text.length;
    maker->cells[column].kind = kind;
    tb_buffer_write(&maker->text, text, length);
    tb_buffer_write(&maker->text, "", 1);
}

void tb_row_finish(tb_row_maker *maker)
{
    if (maker->text.state != TB_BUFFER_SOUND)
        maker->has_stopped = !tb_fail_no_memory(maker->error, TB_PHRASE("this sheet"));
    if (!maker->has_stopped && maker->text.length) {
        for (int i = 0; i < maker->count; i++)
            if (maker->starts[i] != SIZE_MAX)
                maker->cells[i].text = maker->text.bytes + maker->starts[i];
        maker->has_stopped = !maker->visit(maker->context, &(tb_sheet_row){maker->number, maker->cells, maker->count});
    }
    maker->text.length = 0;
    maker->count = 0;
}

const char *tb_column_letters(tb_arena *arena, int column)
{
    return tb_format(arena, "%s%c", column < LETTERS ? "" : tb_column_letters(arena, column / LETTERS - 1),
                     'A' + column % LETTERS);
}

const char *tb_cell_address(tb_arena *arena, int column, int row)
{
    return tb_format(arena, "%s%d", tb_column_letters(arena, column), row);
}

tb_folded tb_fold_heading(const char *heading)
{
    tb_folded folded = {""};
    if (strnlen(heading, TB_LONGEST_HEADING + 1) > TB_LONGEST_HEADING)
        return folded;
    utf8proc_uint8_t *plain = utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)heading);
    size_t length = 0;
    for (const utf8proc_uint8_t *at = plain; at && *at && length < TB_LONGEST_HEADING; at++)
        if (*at >= 0x80 || isalnum(*at) || strchr("%+/", *at))
            folded.text[length++] = (char)*at;
    free(plain);
    return folded;
}

// Numbers as people write them: 1,234.5 and 1.234,5, 1 234, 85%, １４０, 45 (6d10 + 12).
#ifndef TB_SHEET_NUMERAL_H
#define TB_SHEET_NUMERAL_H

#include <stdint.h>

#include "sheet/row.h"

// The cell's value if the mark before a fraction is a point, and if it is a comma. NaN where it is then no number.
typedef struct tb_numeral {
    double with_point, with_comma;
    bool is_percent; // the values are already divided by 100
} tb_numeral;

tb_numeral tb_read_numeral(tb_sheet_cell cell);

// The same, but words in brackets may follow the number: 12 (natural armor).
tb_numeral tb_read_remarked_numeral(tb_sheet_cell cell);

// 1 for TRUE and 0 for FALSE, also as German, French and Spanish spreadsheets write them. Otherwise NaN.
double tb_read_truth(const char *text);

bool tb_is_numeral(tb_numeral numeral);

// Whether it is one number with a decimal point and another with a decimal comma, as 1,234 is.
bool tb_numeral_is_ambiguous(tb_numeral numeral);

// A hundredth of the number as its digits spell it, so that 8.2 gives the same double as 0.082.
double tb_hundredth_of(double number);

typedef struct tb_numeral_style {
    char decimal;
    int32_t grouping; // the character between thousands, or 0
    int least_places;
    bool is_wide, is_in_hundredths;
} tb_numeral_style;

// The style of a numeral that has that decimal mark.
tb_numeral_style tb_style_of_numeral(const char *text, char decimal);

// Narrows a cell's raw text to its sign, digits and marks, which leaves out quotes, padding, a percent sign and
// whatever follows in brackets.
void tb_find_digits(const char *text, size_t *start, size_t *end);

// Appends the number with every digit that it needs, and no percent sign.
void tb_write_numeral(tb_buffer *out, double number, tb_numeral_style style);

#endif

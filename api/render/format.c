#include "render/format.h"

#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "json/json.h"

static void add_json_row(tb_printout *report, const tb_value *row)
{
    tb_buffer_print(report->out, report->rows ? "," : "{\"rows\":[");
    tb_json_write(report->out, row);
}

static void finish_json(tb_printout *report, const tb_value *answer)
{
    tb_buffer_print(report->out, report->rows ? "]" : "{");
    for (int i = 0; i < answer->count; i++) {
        if (report->rows && strcmp(answer->keys[i], "rows") == 0)
            continue;
        tb_buffer_print(report->out, report->rows || i > 0 ? "," : "");
        tb_json_write_member(report->out, answer->keys[i], answer->items[i]);
    }
    tb_buffer_print(report->out, "}\n");
}

const tb_answer_format tb_json_format = {"json", "application/json", add_json_row, finish_json};

static const tb_answer_format *const formats[] = {&tb_json_format, &tb_csv_format, &tb_text_format};
enum { FORMAT_COUNT = sizeof formats / sizeof(const tb_answer_format *) };

const tb_answer_format *tb_format_named(const char *name, tb_error *error)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (tb_same_name(name, formats[i]->name))
            return formats[i];
    tb_fail(error, "invalid_value", "format", "no format '%.40s'; use json, csv or text", name);
    return NULL;
}

typedef enum coverage { UNCOVERED, BY_ANY_TYPE, BY_ANY_SUBTYPE, BY_NAME } coverage;

typedef struct liking {
    double quality;
    coverage by;
} liking;

static coverage coverage_of(const char *range, const char *content_type)
{
    size_t length = strcspn(range, ",; \t"), slash = strcspn(content_type, "/");
    if (length == strcspn(content_type, ";") && strncasecmp(range, content_type, length) == 0)
        return BY_NAME;
    if (length == slash + 2 && strncasecmp(range, content_type, slash + 1) == 0 && range[slash + 1] == '*')
        return BY_ANY_SUBTYPE;
    return length == 3 && strncmp(range, "*/*", 3) == 0 ? BY_ANY_TYPE : UNCOVERED;
}

// The next comma or semicolon outside a quoted string, or the end.
static const char *next_separator(const char *at)
{
    for (bool quoted = false; *at && (quoted || (*at != ',' && *at != ';')); at++) {
        if (quoted && at[0] == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
    }
    return at;
}

// RFC 9110, section 12.5.1: the most specific range that covers the format gives its q.
static liking liking_for(const char *accept, const tb_answer_format *format)
{
    liking found = {0, UNCOVERED};
    for (const char *at = accept; *at;) {
        at += strspn(at, ", \t");
        liking range = {1, coverage_of(at, format->content_type)};
        for (at = next_separator(at); *at == ';'; at = next_separator(at)) {
            at += 1 + strspn(at + 1, " \t");
            if (strncasecmp(at, "q=", 2) == 0)
                tb_scan_number(at + 2, &range.quality);
        }
        if (range.by > found.by)
            found = range;
    }
    return found;
}

const tb_answer_format *tb_format_accepted(const char *accept)
{
    const tb_answer_format *best = NULL;
    liking most = {0, BY_NAME};
    for (int i = 0; accept && i < FORMAT_COUNT; i++) {
        liking given = liking_for(accept, formats[i]);
        if (given.quality > most.quality || (given.quality == most.quality && given.by > most.by)) {
            best = formats[i];
            most = given;
        }
    }
    return best || (accept && liking_for(accept, &tb_json_format).by != UNCOVERED) ? best : &tb_json_format;
}

static const char *metric_of(const tb_value *request)
{
    const tb_value *metric = tb_get(request, "metric"), *target = tb_get(request, "target");
    if (metric && metric->type == TB_TEXT)
        return metric->text;
    const char *first = NULL; // by name, as a tune takes them
    for (int i = 0; target && target->type == TB_OBJECT && i < target->count; i++)
        if (!first || strcmp(target->keys[i], first) < 0)
            first = target->keys[i];
    return first && !tb_get(target, "win_rate") ? first : "win_rate";
}

tb_printout tb_printout_start(const tb_answer_format *format, const tb_value *request, tb_buffer *out)
{
    return (tb_printout){.format = format, .out = out, .metric = metric_of(request), .grid = tb_grid_start(out)};
}

bool tb_printout_row(tb_printout *report, const tb_value *row)
{
    report->format->add_row(report, row);
    report->rows++;
    return report->out->state == TB_BUFFER_SOUND && report->grid.cells.state == TB_BUFFER_SOUND;
}

void tb_printout_end(tb_printout *report, const tb_value *answer)
{
    if (answer)
        report->format->finish(report, answer);
    tb_grid_end(&report->grid, report->out);
    tb_buffer_release(&report->misses);
}

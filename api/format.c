#include "format.h"

#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "json.h"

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

// The q that an Accept header gives the format's media type by name, or 0.
static double quality(const char *accept, const tb_answer_format *format)
{
    size_t length = strcspn(format->content_type, ";");
    for (const char *at = accept; *at; at += strcspn(at, ",")) {
        at += strspn(at, ", \t");
        if (strcspn(at, ",; \t") != length || strncasecmp(at, format->content_type, length) != 0)
            continue;
        const char *mark = strstr(at, "q=");
        double given = 1;
        if (mark && mark < at + strcspn(at, ","))
            tb_scan_number(mark + 2, &given);
        return given;
    }
    return 0;
}

const tb_answer_format *tb_format_accepted(const char *accept)
{
    const tb_answer_format *best = formats[0];
    for (int i = 1; accept && i < FORMAT_COUNT; i++)
        if (quality(accept, formats[i]) > quality(accept, best))
            best = formats[i];
    return best;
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
}

#include "routes/upload.h"

#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "problem.h"

enum { FORM_BUFFER = 16 * 1024, LONGEST_FIELD = 1024 };

static const char *const records_parameters[] = {"format", "encoding", "sheet", "delimiter", "decimal", NULL};

typedef struct receiving {
    tb_upload *upload;
    tb_exchange *exchange;
    const char *const *known;
    const char *file_key; // NULL until a file has begun
    const char *option;   // the field being gathered, or NULL
    tb_buffer value;
    tb_buffer *file; // the one being gathered
} receiving;

static bool is_option(const receiving *run, const char *name)
{
    for (const char *const *each = run->known; *each; each++)
        if (strcmp(name, *each) == 0)
            return true;
    return false;
}

static bool set_option(const receiving *run, const char *name, const char *value)
{
    tb_exchange *exchange = run->exchange;
    tb_upload *upload = run->upload;
    value = tb_without_marks(tb_copy_text(exchange->arena, value, strlen(value)));
    if (tb_is_rpg_option(name))
        return tb_set_rpg_option(&upload->project, name, value, exchange->arena, &exchange->error);
    upload->sheet_option = name;
    return tb_set_import_option(&upload->options, &upload->game, name, value, exchange->arena, &exchange->error);
}

static enum MHD_Result take_parameter(void *context, enum MHD_ValueKind kind, const char *name, const char *value)
{
    (void)kind;
    if (strcmp(name, "values") == 0) // the name of a set, which is the route's to read
        return MHD_YES;
    return !is_option(context, name) || set_option(context, name, value ? value : "") ? MHD_YES : MHD_NO;
}

// NULL if the media type, which may itself be NULL, states none.
static const char *charset_of(const char *type, tb_arena *arena)
{
    const char *found = type ? strcasestr(type, "charset=") : NULL;
    if (!found)
        return NULL;
    found += strlen("charset=");
    found += *found == '"';
    return tb_copy_text(arena, found, strcspn(found, "\"; \t"));
}

static bool finish_field(receiving *run)
{
    if (run->option && run->value.state != TB_BUFFER_SOUND)
        tb_fail(&run->exchange->error, "invalid_value", run->option,
                "this field is too long for an option; send a file as curl -F file=@enemies.csv does");
    else if (run->option)
        set_option(run, run->option, tb_buffer_text(&run->value));
    run->option = NULL;
    tb_buffer_release(&run->value);
    return !tb_failed(&run->exchange->error);
}

static bool begin_part(receiving *run, const char *key, bool is_file, const char *type)
{
    tb_arena *arena = run->exchange->arena;
    if (!finish_field(run))
        return false;
    key = tb_without_marks(tb_copy_text(arena, key, strlen(key)));
    if (strcmp(key, "values") == 0 && is_option(run, key)) {
        run->file = &run->upload->values;
        return !run->file->length || tb_fail(&run->exchange->error, "invalid_value", key, "give '%s' once", key);
    }
    if (!is_file && is_option(run, key)) {
        run->option = key;
        return true;
    }
    tb_game_options *game = &run->upload->game;
    if (strcmp(key, "encounters") == 0 && is_option(run, "player") && !game->file) {
        if (!is_file)
            return tb_fail(&run->exchange->error, "invalid_sheet", key,
                           "send the encounters as a file, as curl -F encounters=@encounters.csv does");
        game->file = run->file = &run->upload->encounters;
        game->is_wanted = true;
        run->upload->sheet_option = key;
        game->encounter_sheet.charset = charset_of(type, arena);
        return true;
    }
    if (run->file_key)
        return tb_fail(&run->exchange->error, "invalid_sheet", "",
                       "the form has both '%.60s' and '%.60s', and neither is a reading option; send one file, and put "
                       "other parameters in the query",
                       run->file_key, key);
    run->file_key = key;
    run->file = &run->upload->room;
    run->upload->options.charset = charset_of(type, arena);
    return true;
}

static enum MHD_Result take_part(void *context, enum MHD_ValueKind kind, const char *key, const char *filename,
                                 const char *type, const char *transfer, const char *bytes, uint64_t offset,
                                 size_t size)
{
    (void)kind, (void)transfer;
    receiving *run = context;
    if (!size)
        return MHD_YES;
    if (offset == 0 && !begin_part(run, key ? key : "", filename != NULL, type))
        return MHD_NO;
    tb_buffer_write(run->option ? &run->value : run->file, bytes, size);
    return MHD_YES;
}

static void read_form(receiving *run)
{
    tb_exchange *exchange = run->exchange;
    struct MHD_PostProcessor *form = MHD_create_post_processor(exchange->connection, FORM_BUFFER, take_part, run);
    bool is_whole = form && MHD_post_process(form, tb_buffer_text(&exchange->body), exchange->body.length) == MHD_YES;
    if (form && MHD_destroy_post_processor(form) != MHD_YES)
        is_whole = false;
    finish_field(run);
    if (run->upload->room.state != TB_BUFFER_SOUND || run->upload->encounters.state != TB_BUFFER_SOUND ||
        run->upload->values.state != TB_BUFFER_SOUND)
        tb_fail_no_memory(&exchange->error, TB_PHRASE("this sheet"));
    if (!is_whole)
        tb_fail(&exchange->error, "invalid_sheet", "",
                "the form is damaged or cut short; send it as curl -F file=@enemies.csv does, or send the file alone");
    run->upload->file = &run->upload->room;
}

bool tb_upload_open(tb_upload *upload, tb_exchange *exchange, const char *const *known)
{
    static const char form_type[] = MHD_HTTP_POST_ENCODING_MULTIPART_FORMDATA;
    *upload = (tb_upload){&exchange->body, .room.allowance = exchange->body.allowance};
    upload->encounters.allowance = upload->values.allowance = exchange->body.allowance;
    receiving run = {upload, exchange, known, .value.most = LONGEST_FIELD};
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, take_parameter, &run);
    const char *type = tb_exchange_header(exchange, "Content-Type");
    if (type && strncasecmp(type, form_type, strlen(form_type)) == 0)
        read_form(&run);
    else
        upload->options.charset = charset_of(type, exchange->arena);
    return !tb_failed(&exchange->error);
}

void tb_upload_close(tb_upload *upload)
{
    tb_buffer_release(&upload->room);
    tb_buffer_release(&upload->encounters);
    tb_buffer_release(&upload->values);
}

const char *const *tb_analysis_parameters(const char *analysis)
{
    static const char *const usual[] = {"format", NULL};
    return tb_takes_sheets(analysis) ? records_parameters : usual;
}

void tb_answer_upload(tb_exchange *exchange, tb_question question, const tb_runtime *runtime)
{
    tb_upload upload = {.file = question.body};
    if (!tb_takes_sheets(question.analysis) || tb_upload_open(&upload, exchange, records_parameters + 1)) {
        question.body = upload.file;
        question.sheet_options = upload.options;
        tb_answer(&question, runtime, &exchange->reply, &exchange->error);
    }
    tb_upload_close(&upload);
}

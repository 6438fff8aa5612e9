#include "sheet/package.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/fail.h"
#include "problem.h"

enum {
    MOST_UNZIPPED_BYTES = 64 * 1024 * 1024,
    MOST_ELEMENTS = 4000000,
    MOST_PARTS = 10000,
    MOST_DIRECTORIES = 16,
    MOST_PARSER_BYTES = 4 * 1024 * 1024,
    CHUNK = 128 * 1024,
};

// libzip loads every entry of every directory that it finds before it can be asked how many there are.
static bool has_few_parts(const char *bytes, size_t length)
{
    int parts = 0, directories = 0;
    for (size_t at = 0; at + 4 <= length; at++) {
        if (bytes[at] == 'P') {
            parts += memcmp(bytes + at, "PK\1\2", 4) == 0;
            directories += memcmp(bytes + at, "PK\5\6", 4) == 0;
        }
    }
    return parts <= MOST_PARTS && directories <= MOST_DIRECTORIES;
}

bool tb_package_open(tb_package *package, const char *bytes, size_t length, tb_error *error)
{
    *package = (tb_package){.error = error};
    if (!has_few_parts(bytes, length))
        return tb_fail(error, "too_large", "", "the workbook has too many parts; save the one sheet as CSV");
    zip_source_t *source = zip_source_buffer_create(bytes, length, 0, NULL);
    package->archive = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (package->archive)
        return true;
    zip_source_free(source);
    return tb_fail(
        error, "invalid_sheet", "",
        "the workbook is damaged or cut short; save it again, and send it with curl's --data-binary, not -d");
}

void tb_package_close(tb_package *package)
{
    if (package->archive)
        zip_discard(package->archive);
    package->archive = NULL;
}

static const char *local_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *tb_xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(local_name(attributes[0]), name) == 0)
            return attributes[1];
    return "";
}

// One bound on all that expat asks for covers deep nesting, endless tags and floods of names. Its allocator takes no
// context, hence the thread's own variable.
static _Thread_local size_t parser_bytes;

static void *resize_within_bound(void *memory, size_t size)
{
    parser_bytes += size;
    return parser_bytes <= MOST_PARSER_BYTES ? realloc(memory, size) : NULL;
}

static void *allocate_within_bound(size_t size)
{
    return resize_within_bound(NULL, size);
}

typedef struct parsing {
    tb_package *package;
    tb_xml_handlers handlers;
    XML_Parser parser;
} parsing;

static bool goes_on(const parsing *run)
{
    return !tb_failed(run->package->error) && !(run->handlers.has_stopped && *run->handlers.has_stopped);
}

static void refuse_size(tb_error *error)
{
    tb_fail(error, "too_large", "",
            "the workbook unzips to more than 64 MiB or 4,000,000 XML elements; save the sheet as CSV, or split it");
}

static void on_open(void *context, const char *name, const char **attributes)
{
    parsing *run = context;
    if (++run->package->elements_read > MOST_ELEMENTS)
        refuse_size(run->package->error);
    if (goes_on(run))
        run->handlers.open(run->handlers.context, local_name(name), attributes);
}

static void on_close(void *context, const char *name)
{
    parsing *run = context;
    if (run->handlers.close && goes_on(run))
        run->handlers.close(run->handlers.context, local_name(name));
}

static void on_text(void *context, const char *text, int length)
{
    parsing *run = context;
    if (run->handlers.text && goes_on(run))
        run->handlers.text(run->handlers.context, text, (size_t)length);
}

// Entities can be declared only in a document type, which no spreadsheet program writes.
static void on_doctype(void *context, const char *name, const char *system, const char *public, int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    parsing *run = context;
    tb_fail(run->package->error, "invalid_sheet", "",
            "the workbook's XML has a DOCTYPE, which .xlsx does not allow; save it again from a spreadsheet program");
    XML_StopParser(run->parser, XML_FALSE);
}

static void parse_part(parsing *run, zip_file_t *file, const char *part)
{
    tb_package *package = run->package;
    XML_SetUserData(run->parser, run);
    XML_SetElementHandler(run->parser, on_open, on_close);
    XML_SetCharacterDataHandler(run->parser, on_text);
    XML_SetStartDoctypeDeclHandler(run->parser, on_doctype);
    for (zip_int64_t length = 1; length > 0 && goes_on(run);) {
        void *room = XML_GetBuffer(run->parser, CHUNK);
        length = room ? zip_fread(file, room, CHUNK) : -1;
        package->bytes_read += length > 0 ? (size_t)length : 0;
        if (package->bytes_read > MOST_UNZIPPED_BYTES) // the size that the zip declares may be false
            refuse_size(package->error);
        else if (length < 0 || XML_ParseBuffer(run->parser, (int)length, length == 0) != XML_STATUS_OK)
            tb_fail(package->error, "invalid_sheet", "", "the workbook's part %.100s is damaged; save it again", part);
    }
}

bool tb_package_read(tb_package *package, const char *part, tb_xml_handlers handlers)
{
    static const XML_Memory_Handling_Suite memory = {allocate_within_bound, resize_within_bound, free};
    zip_stat_t facts;
    bool is_there = zip_stat(package->archive, part, ZIP_FL_NOCASE, &facts) == 0 &&
                    (facts.comp_method == ZIP_CM_STORE || facts.comp_method == ZIP_CM_DEFLATE);
    zip_file_t *file = is_there ? zip_fopen_index(package->archive, facts.index, 0) : NULL;
    if (!file)
        return tb_fail(package->error, "invalid_sheet", "",
                       "this zip file is not an .xlsx workbook: it has no readable %.100s; save it as .xlsx or CSV",
                       part);
    parser_bytes = 0;
    parsing run = {package, handlers, XML_ParserCreate_MM(NULL, &memory, NULL)};
    if (facts.size > MOST_UNZIPPED_BYTES)
        refuse_size(package->error);
    else if (!run.parser)
        tb_fail_no_memory(package->error, TB_PHRASE("this sheet"));
    else
        parse_part(&run, file, part);
    XML_ParserFree(run.parser);
    zip_fclose(file);
    return !tb_failed(package->error);
}

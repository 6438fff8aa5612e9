// A zip of XML parts, as .xlsx is, read within fixed bounds on time and memory.
#ifndef TB_SHEET_PACKAGE_H
#define TB_SHEET_PACKAGE_H

#include <stddef.h>

#include "tenbin/error.h"

typedef struct tb_package {
    struct zip *archive;
    tb_error *error;
    size_t bytes_read, elements_read; // over all parts
} tb_package;

// Names come without their prefix. A handler stops the reading by failing, or by setting `*has_stopped`.
typedef struct tb_xml_handlers {
    void *context;
    void (*open)(void *context, const char *name, const char **attributes);
    void (*close)(void *context, const char *name);               // may be NULL
    void (*text)(void *context, const char *text, size_t length); // may be NULL
    const bool *has_stopped;                                      // may be NULL
} tb_xml_handlers;

bool tb_package_open(tb_package *package, const char *bytes, size_t length, tb_error *error);
void tb_package_close(tb_package *package);
bool tb_package_read(tb_package *package, const char *part, tb_xml_handlers handlers);

// The attribute of that name under any prefix, or "".
const char *tb_xml_attribute(const char **attributes, const char *name);

#endif

// Files that the build puts inside the binary, so that it needs none beside it.
#ifndef TB_SERVER_EMBEDDED_H
#define TB_SERVER_EMBEDDED_H

#include <stddef.h>

typedef struct tb_embedded_file {
    const char *name; // NULL after the last file
    const char *bytes;
    size_t length;
    const char *etag;
} tb_embedded_file;

extern const tb_embedded_file tb_embedded_files[];  // named from the project's root
extern const tb_embedded_file tb_dashboard_files[]; // none, if it was built without the dashboard

#endif

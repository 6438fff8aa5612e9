// Tuned keys that look like a unit's stat, and by their evidence are not.
#ifndef TB_DOCUMENTS_MISLEADING_H
#define TB_DOCUMENTS_MISLEADING_H

#include "sheet/export.h"
#include "store/documents.h"

// One for each key of `values`, which is the document's content. Not for an HTTP thread. Check the error afterwards.
const tb_key_caution *tb_find_misleading_keys(tb_database *database, const tb_document *document,
                                              const tb_value *values, tb_arena *arena, tb_error *error);

#endif

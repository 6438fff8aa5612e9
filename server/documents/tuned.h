// Publishing what a tune found.
#ifndef TB_DOCUMENTS_TUNED_H
#define TB_DOCUMENTS_TUNED_H

#include "documents/value_set.h"

// Reads `job`, `accept` and `keys` from the body of a PUT, and copies the job's answer into the store as the evidence
// `id`. The tune's warnings are appended to `warnings`. Check the field's error afterwards.
tb_value_set tb_take_tuned_values(tb_transaction *transaction, tb_field body, const char *id, tb_value *warnings);

#endif

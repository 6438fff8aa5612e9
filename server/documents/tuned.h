// Publishing what a tune or a balance found.
#ifndef TB_DOCUMENTS_TUNED_H
#define TB_DOCUMENTS_TUNED_H

#include "documents/value_set.h"

typedef struct tb_tuned {
    tb_value_set set;
    const char *evidence; // as JSON, for the store
    const tb_value *warnings;
} tb_tuned;

// Reads `job`, `accept` and `keys` from the body of a PUT. The sources name the evidence `id`, and each number takes
// the type of its key in `present`, the values that the set has now. Check the field's error afterwards.
tb_tuned tb_take_tuned_values(tb_transaction *transaction, tb_field body, const char *id, const tb_value *present);

// The same for the job that `evidence` names, but the values are those `given`. One that the job chose, whatever its
// status, has the job as its source. `evidence` in the result is NULL if none does.
tb_tuned tb_cite_tuned_values(tb_transaction *transaction, tb_field evidence, const char *id, tb_value_set given);

#endif

// An import's answer in each format. Text and CSV give what was not translated, and leave out the scenario.
#ifndef TB_RPG_MAKER_FILES_REPORT_H
#define TB_RPG_MAKER_FILES_REPORT_H

#include "render/format.h"

void tb_write_project_import(tb_buffer *out, const tb_value *answer, const tb_answer_format *format);

// For standard error, while the answer goes to a file: its warnings, and whether anything is left to waive.
void tb_write_project_notes(tb_buffer *notes, const tb_value *answer);

#endif

#include "render/lines.h"

#include "render/terminal.h"
#include "json/json.h"

static void write_level(tb_buffer *out, const tb_value *value, int level, int depth)
{
    bool is_list = value->type == TB_LIST;
    if (level == depth || value->count == 0 || (!is_list && value->type != TB_OBJECT)) {
        tb_json_write(out, value);
        return;
    }
    tb_buffer_print(out, is_list ? "[" : "{");
    for (int i = 0; i < value->count; i++) {
        tb_buffer_print(out, i ? ",\n" : "\n");
        tb_buffer_repeat(out, "  ", level + 1);
        if (!is_list) {
            tb_json_write(out, &(tb_value){TB_TEXT, .text = value->keys[i]});
            tb_buffer_print(out, ": ");
        }
        write_level(out, value->items[i], level + 1, depth);
    }
    tb_buffer_print(out, "\n");
    tb_buffer_repeat(out, "  ", level);
    tb_buffer_print(out, is_list ? "]" : "}");
}

void tb_write_lines(tb_buffer *out, const tb_value *value, int depth)
{
    write_level(out, value, 0, depth);
    tb_buffer_print(out, "\n");
}

void tb_write_note(tb_buffer *notes, const char *path, const char *message)
{
    tb_buffer_print(notes, "tenbin: ");
    tb_terminal_print(notes, path);
    tb_buffer_print(notes, *path ? ": " : "");
    tb_terminal_print(notes, message);
    tb_buffer_print(notes, "\n");
}

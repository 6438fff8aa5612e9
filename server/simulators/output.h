// What a simulator writes: its replies, and the chatter around them, of which only the end is kept.
#ifndef TB_SIMULATORS_OUTPUT_H
#define TB_SIMULATORS_OUTPUT_H

#include "buffer.h"
#include "tenbin/value.h"

enum { TB_KEPT_CHATTER = 8192 };

// Starts as all zeros.
typedef struct tb_output {
    tb_buffer line;  // of standard output so far, if it may be a reply
    bool is_chatter; // that line is not
    char chatter[TB_KEPT_CHATTER];
    size_t chatter_length;
} tb_output;

void tb_add_chatter(tb_output *output, const char *bytes, size_t length);

// Takes standard output as far as the end of a line, and gives the number of bytes used. A whole line that may be a
// reply sets `is_whole`, and must then be taken.
size_t tb_add_output(tb_output *output, const char *bytes, size_t length, bool *is_whole);

// The line as a reply. Otherwise NULL, with `fault` set to a message if it is not just chatter.
const tb_value *tb_take_reply(tb_output *output, tb_arena *arena, const char **fault);

// The end of the chatter as one short line of UTF-8, which may be empty.
const char *tb_quote_chatter(const tb_output *output, tb_arena *arena);

#endif

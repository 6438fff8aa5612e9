// Messages: sentences that are put into the reader's language only as they leave the program.
//
// A message is a string, so it can be passed, joined with tb_format and given to another message's %s like any other.
// Within it, an id (the English format, as in gettext) and its printed arguments stand between marks:
//
//     OPEN id NEXT argument NEXT argument CLOSE
//
// An argument may hold messages itself. Each mark starts with a byte that UTF-8 never has, so no valid text is taken
// for one. tb_fail and tb_text keep the English apart from the marks. Do not cut, measure or compare a message.
#ifndef TB_BASE_MESSAGE_H
#define TB_BASE_MESSAGE_H

#include <stdarg.h>

#include "tenbin/value.h"

#define TB_MARK "\xF8"
#define TB_MARK_OPEN TB_MARK "\x01"
#define TB_MARK_NEXT TB_MARK "\x02"
#define TB_MARK_CLOSE TB_MARK "\x03"

// A message without arguments, as a string literal.
#define TB_PHRASE(id) TB_MARK_OPEN id TB_MARK_CLOSE

// The format is a literal with at most 16 conversions, none of them positional.
const char *tb_message(tb_arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *tb_vmessage(tb_arena *arena, const char *format, va_list arguments);

bool tb_has_message(const char *text);

// Text cut to a number of bytes may hold part of a character, and half a character is not valid in any reply.
void tb_drop_broken_characters(char *text);

// For bytes from outside that need not be UTF-8: changes any mark's first byte to another that is no character.
char *tb_without_marks(char *text);

// What a text value was made from: its message if it has one, and otherwise its text.
const char *tb_message_of(const tb_value *text);

// The format that stands for the id, or NULL to keep the English.
typedef const char *tb_translator(const char *id);

// The text with each message in it spelt out. A NULL translator gives English.
const char *tb_spell_out(tb_arena *arena, const char *text, tb_translator *translate);

#endif

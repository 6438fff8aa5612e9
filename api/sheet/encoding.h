// From the bytes of a text file to UTF-8, and back to places in those bytes.
#ifndef TB_SHEET_ENCODING_H
#define TB_SHEET_ENCODING_H

#include "buffer.h"
#include "sheet/options.h"

typedef struct tb_decoded {
    const char *encoding;
    bool is_guess;    // other encodings would have decoded it too
    const char *text; // with any byte order mark still in it, and no NUL
    size_t length;
    tb_buffer room; // holds the text unless the bytes were UTF-8 already; the caller releases it
} tb_decoded;

// The usual name of an encoding, or NULL after failing.
const char *tb_encoding_named(const char *name, tb_error *error);

// How many bytes at the start are UTF-8 with no NUL.
size_t tb_utf8_prefix(const char *bytes, size_t length);

// By `encoding`, a byte order mark or the charset, in that order. Without any, the encoding is guessed.
bool tb_decode_text(const char *bytes, size_t length, const tb_sheet_options *options, tb_decoded *decoded,
                    tb_error *error);

// How many of the bytes decode to the first `decoded_length` bytes of UTF-8.
size_t tb_encoded_length(const char *encoding, const char *bytes, size_t length, size_t decoded_length);

// Appends UTF-8 text in that encoding. False if it has no way to write some character.
bool tb_encode_text(const char *encoding, const char *text, tb_buffer *out);

#endif

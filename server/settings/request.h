// Flags that stand for fields of a request, such as `--mode hard` or `--set enemy.hp=120`. They are only gathered with
// the settings: command/request.h gives them their meaning, once the file has been read.
#ifndef TB_SETTINGS_REQUEST_H
#define TB_SETTINGS_REQUEST_H

typedef enum tb_flag_kind {
    TB_FLAG_TEXT,
    TB_FLAG_NUMBER,
    TB_FLAG_SWITCH,   // takes no value
    TB_FLAG_LIST,     // a,b
    TB_FLAG_NUMBERS,  // 1,2
    TB_FLAG_CHANGES,  // path=value, or a file of changes
    TB_FLAG_LABEL,    // name=text
    TB_FLAG_AXIS,     // path, path=1,2, path=1..9, or modes
    TB_FLAG_MODES,    // short for --vary modes=..., but an impact's own field
    TB_FLAG_STEP,     // of the axes before it
    TB_FLAG_TARGET,   // 0.7, 0.6..0.8, or metric=either
    TB_FLAG_FAIR,     // a path, to which --target then belongs
    TB_FLAG_CASE,     // name:path=value
    TB_FLAG_SCENARIO, // a file, or the name of a stored one
    TB_FLAG_ROSTER,   // a file, or the names of units
} tb_flag_kind;

typedef struct tb_request_flag {
    const char *flag, *field;
    tb_flag_kind kind;
} tb_request_flag;

typedef struct tb_given_flag {
    const tb_request_flag *flag;
    const char *text;
} tb_given_flag;

enum { TB_REQUEST_FLAG_COUNT = 38 };
extern const tb_request_flag tb_request_flags[TB_REQUEST_FLAG_COUNT];

// NULL if there is none of that name.
const tb_request_flag *tb_request_flag_named(const char *flag);

#endif

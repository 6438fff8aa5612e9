#include "settings/keys.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { SHORTEST_KEY = 16, LONGEST_KEY = 255, MOST_KEYS = 1000 };

// Padded with zeros, so that comparing takes the same time whatever the lengths.
typedef struct key {
    char letters[LONGEST_KEY + 1];
    tb_role role;
} key;

struct tb_keys {
    key *keys;
    int count;
};

const char *tb_role_name(tb_role role)
{
    static const char *const names[] = {"none", "read", "design", "publish"};
    return names[role];
}

static tb_role role_of_letters(const tb_keys *keys, const char *letters)
{
    unsigned role = TB_ROLE_NONE;
    for (int i = 0; i < keys->count; i++) {
        volatile unsigned difference = 0; // so that the compiler cannot stop at the first
        for (size_t at = 0; at < sizeof keys->keys[i].letters; at += sizeof(unsigned)) {
            unsigned ours = 0, theirs = 0;
            memcpy(&ours, keys->keys[i].letters + at, sizeof ours);
            memcpy(&theirs, letters + at, sizeof theirs);
            difference |= ours ^ theirs;
        }
        role |= keys->keys[i].role & -(unsigned)(difference == 0);
    }
    return (tb_role)role;
}

static bool is_plain(const char *text)
{
    while (*text > ' ' && *text <= '~')
        text++;
    return !*text;
}

// Gives what is wrong with the line, or NULL.
static const char *add_key(tb_keys *keys, char *line, tb_arena *arena)
{
    static const char spaces[] = " \t\r\n";
    char *rest = NULL;
    const char *role = strtok_r(line, spaces, &rest), *letters = strtok_r(NULL, spaces, &rest);
    const char *more = strtok_r(NULL, spaces, &rest);
    if (!role || role[0] == '#')
        return NULL;
    key added = {.role = TB_ROLE_PUBLISH};
    while (added.role > TB_ROLE_NONE && !tb_same_name(role, tb_role_name(added.role)))
        added.role--;
    if (added.role == TB_ROLE_NONE || !letters || (more && more[0] != '#'))
        return TB_PHRASE("expected ROLE KEY, where the role is read, design or publish");
    if (strlen(letters) < SHORTEST_KEY || strlen(letters) > LONGEST_KEY || !is_plain(letters))
        return TB_PHRASE("a key is 16 to 255 ASCII characters; `openssl rand -hex 24` makes one");
    memcpy(added.letters, letters, strlen(letters));
    if (role_of_letters(keys, added.letters) != TB_ROLE_NONE)
        return TB_PHRASE("this key is on an earlier line too; give each key one role");
    *TB_PUSH(arena, keys->keys, keys->count) = added;
    return keys->count > MOST_KEYS ? TB_PHRASE("there may be at most 1000 keys") : NULL;
}

const tb_keys *tb_read_keys(const char *file, const char *source, tb_arena *arena, tb_error *error)
{
    FILE *stream = fopen(file, "re");
    if (!stream)
        return tb_fail(error, "usage", source, "cannot read the keys file: %s", strerror(errno)), NULL;
    tb_keys *keys = TB_NEW(arena, tb_keys);
    char line[4096];
    for (int number = 1; !tb_failed(error) && fgets(line, sizeof line, stream); number++) {
        const char *fault = add_key(keys, line + (strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0), arena);
        if (fault)
            tb_fail(error, "usage", source, "line %d: %s", number, fault);
    }
    (void)fclose(stream);
    if (!keys->count)
        tb_fail(error, "usage", source, "the file holds no key; give it a line such as `publish KEY`");
    return tb_failed(error) ? NULL : keys;
}

tb_role tb_role_of(const tb_keys *keys, const char *authorization)
{
    static const char scheme[] = "Bearer ";
    if (!keys)
        return TB_ROLE_PUBLISH;
    if (!authorization || strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return TB_ROLE_NONE;
    const char *given = authorization + strlen(scheme);
    given += strspn(given, " ");
    size_t length = strlen(given);
    while (length && given[length - 1] == ' ')
        length--;
    char letters[LONGEST_KEY + 1] = "";
    if (length <= LONGEST_KEY)
        memcpy(letters, given, length);
    return role_of_letters(keys, letters);
}

bool tb_require_role(tb_role held, tb_role needed, tb_error *error)
{
    if (held >= needed)
        return true;
    if (held == TB_ROLE_NONE)
        return tb_fail(error, "unauthorized", "",
                       "this needs a known key; send the header `Authorization: Bearer KEY`");
    return tb_fail(error, "forbidden_role", "", "this needs a key with the role '%s', and this one has '%s'",
                   tb_role_name(needed), tb_role_name(held));
}

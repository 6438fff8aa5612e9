#include "settings/remote.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/text.h"

enum { KEY_ROOM = 1024 };

bool tb_read_server_url(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == '/')
        length--;
    const char *url = settings->server = tb_copy_text(settings->arena, text, length);
    bool is_web = strncmp(url, "http://", strlen("http://")) == 0 || strncmp(url, "https://", strlen("https://")) == 0;
    return (is_web && !strpbrk(url, "?# ")) ||
           tb_fail(error, "usage", source, "expected a URL such as http://127.0.0.1:8080");
}

// The key goes into a header, and is never quoted in an error.
static bool take_key(tb_configuration *settings, const char *text, size_t size, const char *source, tb_error *error)
{
    static const char blanks[] = " \t\r\n";
    const char *start = text + strspn(text, blanks), *end = start;
    while ((unsigned char)*end > ' ')
        end++;
    if (end == start || end + strspn(end, blanks) != text + size || size >= KEY_ROOM)
        return tb_fail(error, "usage", source, "expected one key and nothing else, without its role");
    settings->key = tb_copy_text(settings->arena, start, (size_t)(end - start));
    return true;
}

// The name is not quoted either, since it may be the key itself.
bool tb_read_key_file(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    char key[KEY_ROOM + 1] = "";
    FILE *file = fopen(text, "rb");
    size_t size = file ? fread(key, 1, KEY_ROOM, file) : 0;
    if (!file || ferror(file))
        tb_fail(error, "usage", source, "cannot read the key file: %s", strerror(errno));
    if (file)
        (void)fclose(file);
    return !tb_failed(error) && take_key(settings, key, size, source, error);
}

bool tb_read_key_variable(tb_configuration *settings, tb_error *error)
{
    const char *key = getenv("TENBIN_KEY");
    return !settings->server || settings->key || !key || !*key ||
           take_key(settings, key, strlen(key), "TENBIN_KEY", error);
}

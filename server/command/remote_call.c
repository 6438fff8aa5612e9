#include "command/remote_call.h"

#include <curl/curl.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "system/clock.h"
#include "system/console.h"
#include "json/json.h"

enum { CONNECT_SECONDS = 10, SILENT_SECONDS = 30, PATIENT_SECONDS = 120, FIRST_PAUSE_MS = 50, LONGEST_PAUSE_MS = 2000 };
enum { MOST_REPLY_BYTES = 64 * 1024 * 1024 };

struct tb_remote {
    const tb_configuration *settings;
    const atomic_bool *interrupted;
    CURL *curl;
    struct curl_slist *headers;
    bool reached; // until then, no connection means a wrong address and not a restart
};

typedef struct call {
    tb_remote *remote;
    const char *path, *body;
    FILE *file; // takes a reply that is no refusal, unless NULL
    tb_buffer reply;
    CURLcode outcome;
    long status;
} call;

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    call *made = context;
    curl_easy_getinfo(made->remote->curl, CURLINFO_RESPONSE_CODE, &made->status);
    if (made->file && made->status == 200)
        return fwrite(bytes, size, count, made->file);
    tb_buffer_write(&made->reply, bytes, size * count);
    return made->reply.state == TB_BUFFER_SOUND ? size * count : 0;
}

// A POST is seen through, since only its reply says which job there is to cancel.
static int should_abort(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send, (void)sent;
    const call *made = context;
    return !made->body && *made->remote->interrupted;
}

static bool add_header(tb_remote *remote, const char *line)
{
    struct curl_slist *longer = curl_slist_append(remote->headers, line);
    remote->headers = longer ? longer : remote->headers;
    return longer != NULL;
}

static bool add_headers(tb_remote *remote)
{
    const tb_configuration *settings = remote->settings;
    uint64_t nonce[2];
    return uv_random(NULL, NULL, nonce, sizeof nonce, 0, NULL) == 0 &&
           add_header(remote,
                      tb_format(settings->arena, "Idempotency-Key: %016" PRIx64 "%016" PRIx64, nonce[0], nonce[1])) &&
           add_header(remote, "Content-Type: application/json") &&
           add_header(remote,
                      tb_format(settings->arena, "Accept-Language: %s", tb_language_tag(tb_console_language()))) &&
           (!settings->key ||
            add_header(remote, tb_format(settings->arena, "Authorization: Bearer %s", settings->key)));
}

static bool names_loopback(const char *server)
{
    CURLU *url = curl_url();
    char *host = NULL;
    tb_address address;
    bool is_loopback = url && curl_url_set(url, CURLUPART_URL, server, 0) == CURLUE_OK &&
                       curl_url_get(url, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
                       tb_read_address(host, strlen(host), 0, &address) && tb_is_loopback(&address);
    curl_free(host);
    curl_url_cleanup(url);
    return is_loopback;
}

// The key goes only to the server that was named: no redirect is followed, and no proxy is used for this machine.
tb_remote *tb_remote_open(const tb_configuration *settings, const atomic_bool *interrupted, tb_error *error)
{
    tb_remote *remote = TB_NEW(settings->arena, tb_remote);
    *remote = (tb_remote){settings, interrupted, .curl = curl_easy_init()};
    if (!remote->curl || !add_headers(remote)) {
        tb_fail(error, "unreachable", "--server", "cannot set up an HTTP client");
        tb_remote_close(remote);
        return NULL;
    }
    if (names_loopback(settings->server))
        curl_easy_setopt(remote->curl, CURLOPT_PROXY, "");
    curl_easy_setopt(remote->curl, CURLOPT_HTTPHEADER, remote->headers);
    curl_easy_setopt(remote->curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(remote->curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(remote->curl, CURLOPT_LOW_SPEED_TIME, (long)SILENT_SECONDS);
    curl_easy_setopt(remote->curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(remote->curl, CURLOPT_XFERINFOFUNCTION, should_abort);
    curl_easy_setopt(remote->curl, CURLOPT_NOPROGRESS, 0L);
    return remote;
}

void tb_remote_close(tb_remote *remote)
{
    if (!remote)
        return;
    curl_easy_cleanup(remote->curl);
    curl_slist_free_all(remote->headers);
    curl_global_cleanup();
}

static void try_once(call *made)
{
    CURL *curl = made->remote->curl;
    tb_buffer_release(&made->reply);
    if (made->file && (fseek(made->file, 0, SEEK_SET) != 0 || ftruncate(fileno(made->file), 0) != 0)) {
        made->outcome = CURLE_WRITE_ERROR;
        return;
    }
    tb_arena *arena = tb_arena_new();
    curl_easy_setopt(curl, CURLOPT_URL, tb_format(arena, "%s%s", made->remote->settings->server, made->path));
    tb_arena_free(arena);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, made->body);
    curl_easy_setopt(curl, CURLOPT_HTTPGET, (long)!made->body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, made);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, made);
    made->outcome = curl_easy_perform(curl);
    long sent = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &made->status);
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &sent);
    made->remote->reached |= sent > 0;
}

static bool may_pass(const call *made)
{
    if (made->outcome == CURLE_OK)
        return made->status == 429 || (made->status >= 502 && made->status <= 504);
    return made->remote->reached && made->outcome != CURLE_WRITE_ERROR && made->outcome != CURLE_UNSUPPORTED_PROTOCOL;
}

static const char *text_at(const tb_value *object, const char *key, const char *fallback)
{
    const tb_value *value = tb_get(object, key);
    return value && value->type == TB_TEXT && *value->text ? value->text : fallback;
}

// The user wrote the request alone, without the job around it.
void tb_take_problem(const tb_value *problem, tb_error *error)
{
    const char *path = text_at(problem, "path", "");
    if (strncmp(path, "request.", strlen("request.")) == 0)
        path += strlen("request.");
    tb_fail(error, text_at(problem, "code", "unreachable"), strcmp(path, "request") == 0 ? "" : path, "%s",
            text_at(problem, "detail", TB_PHRASE("the server gave no reason")));
}

static const tb_value *read_reply(const call *made, tb_arena *arena)
{
    return tb_json_read_back(tb_buffer_text(&made->reply), made->reply.length, arena, &(tb_error){0});
}

static bool fail_as_a_stranger(const call *made, tb_error *error)
{
    return tb_fail(error, "unreachable", "--server",
                   "the reply, with status %ld, is not one of Tenbin's; check the URL", made->status);
}

static bool judge(const call *made, tb_error *error)
{
    if (made->outcome == CURLE_WRITE_ERROR)
        return tb_fail(error, "cannot_write", "", "there is no room for the server's reply");
    if (made->outcome != CURLE_OK)
        return tb_fail(error, "unreachable", "--server", "no answer from the server: %s",
                       curl_easy_strerror(made->outcome));
    if (made->status == 200 || (made->status == 202 && !made->file))
        return true;
    tb_arena *arena = tb_arena_new();
    const tb_value *problem = read_reply(made, arena);
    if (made->status == 401 && !made->remote->settings->key)
        tb_fail(error, "unauthorized", "--server", "the server wants a key; give --key-file FILE, or set TENBIN_KEY");
    else if (made->status / 100 == 3)
        tb_fail(
            error, "unreachable", "--server",
            "the reply is a redirect, which is not followed; give the server's own URL, with https:// if it has TLS");
    else if (tb_get(problem, "code"))
        tb_take_problem(problem, error);
    else
        fail_as_a_stranger(made, error);
    tb_arena_free(arena);
    return false;
}

static bool persist(call *made, tb_error *error)
{
    const atomic_bool *interrupted = made->remote->interrupted;
    made->reply.most = MOST_REPLY_BYTES;
    try_once(made);
    double deadline = tb_now() + PATIENT_SECONDS;
    for (int pause = FIRST_PAUSE_MS; may_pass(made) && !*interrupted && tb_now() < deadline;) {
        usleep((useconds_t)pause * 1000); // Ctrl-C cuts it short
        pause = 2 * pause < LONGEST_PAUSE_MS ? 2 * pause : LONGEST_PAUSE_MS;
        try_once(made);
    }
    return judge(made, error);
}

const tb_value *tb_remote_ask(tb_remote *remote, const char *path, const char *body, tb_arena *arena, tb_error *error)
{
    call made = {.remote = remote, .path = path, .body = body};
    const tb_value *reply = persist(&made, error) ? read_reply(&made, arena) : NULL;
    if (!reply)
        fail_as_a_stranger(&made, error);
    tb_buffer_release(&made.reply);
    return reply;
}

FILE *tb_remote_download(tb_remote *remote, const char *path, tb_error *error)
{
    call made = {.remote = remote, .path = path, .file = tmpfile()};
    bool kept = made.file && persist(&made, error) && fseek(made.file, 0, SEEK_SET) == 0;
    if (!kept)
        tb_fail(error, "cannot_write", "", "cannot write to a temporary file: %s", strerror(errno));
    tb_buffer_release(&made.reply);
    if (!kept && made.file)
        (void)fclose(made.file);
    return kept ? made.file : NULL;
}

#include "analysis/lib/live/client.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "analysis/lib/base/document.h"
#include "analysis/lib/base/fields.h"
#include "runtime/common/protocol.h"
#include "runtime/common/text.h"

enum {
    /* A process that has only just been started gets this long to open its socket. */
    START_TRIES = 10,
    START_PAUSE_US = 50000,
    LINE_BYTES = 64,
};

struct call {
    struct client *client;
    int socket;
    struct error *error;
};

static bool fail(const struct call *call, const char *problem)
{
    const struct process *process = &call->client->process;
    return error_set(call->error, "process %d (%s): %s", process->id, process->name, problem);
}

/* After a transfer that came to nothing; errno is 0 at the end of the stream. */
static bool fail_transfer(const struct call *call)
{
    struct process *process = &call->client->process;
    bool is_late = errno == EAGAIN;

    if (!process_is_alive(process))
        return process_explain_silence(process, call->error);
    if (!is_late)
        return fail(call, "the connection was closed before the answer was whole");
    if (strchr("Tt", process->state))
        return error_set(call->error,
                         "process %d (%s) is stopped, so it cannot answer; resume it with `kill "
                         "-CONT %d`, or in its debugger",
                         process->id, process->name, process->id);
    return error_set(call->error, "process %d (%s) gave no answer in %g seconds; see --timeout",
                     process->id, process->name, call->client->patience_seconds);
}

/* The names that claim to be the process's, with the newest first: a child that was made without
 * fork can keep alive the socket from before an exec. */
static int compare_newest_first(const void *left, const void *right, void *unused)
{
    (void)unused;
    return strverscmp(*(char *const *)right, *(char *const *)left);
}

static struct strings socket_names(pid_t id)
{
    char *prefix = xformat(" @" PROTOCOL_SOCKET_PREFIX, (long)id);
    FILE *sockets = fopen("/proc/net/unix", "re");
    struct strings names = {0};
    char *line = NULL;
    size_t capacity = 0;

    while (sockets && getline(&line, &capacity, sockets) > 0) {
        const char *name = strstr(line, prefix);
        if (name)
            strings_add_owned(&names, xstrndup(name + 2, strcspn(name + 2, "\n")));
    }
    array_sort(names.items, names.count, sizeof *names.items, compare_newest_first, NULL);
    if (sockets)
        fclose(sockets);
    free(line);
    free(prefix);
    return names;
}

/* Anyone can take any name, so only the kernel's word on who listens counts. A daemon may have been
 * root when it began to. */
static bool is_process(int socket, pid_t id)
{
    struct ucred peer;
    socklen_t size = sizeof peer;

    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid == id &&
           (peer.uid == geteuid() || peer.uid == 0);
}

/* It does not wait, since a full queue may be an impostor's. Returns the socket, or -1 and errno.
 */
static int connect_to(const char *name, pid_t id)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strnlen(name, sizeof address.sun_path - 1);
    socklen_t bytes = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    memcpy(address.sun_path + 1, name, length);
    bool is_connected = connect(descriptor, (struct sockaddr *)&address, bytes) == 0;
    int error_number = is_connected ? EPERM : errno;
    if (is_connected && is_process(descriptor, id))
        return descriptor;
    close(descriptor);
    errno = error_number;
    return -1;
}

/* Returns whether some socket's queue was full. */
static bool try_names(struct call *call)
{
    struct strings names = socket_names(call->client->process.id);
    bool is_full = false;

    for (size_t i = 0; i < names.count && call->socket < 0; i++) {
        call->socket = connect_to(names.items[i], call->client->process.id);
        is_full |= call->socket < 0 && errno == EAGAIN;
    }
    strings_free(&names);
    return is_full;
}

static void limit_waits(const struct call *call)
{
    double seconds = fmin(fmax(call->client->patience_seconds, 1e-3), 1e9);
    struct timeval limit = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)};

    fcntl(call->socket, F_SETFL, 0);
    setsockopt(call->socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(call->socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

static bool dial(struct call *call)
{
    struct process *process = &call->client->process;
    bool is_full = false;

    for (int i = 0; i < START_TRIES && process_is_alive(process); i++) {
        if (process->owner != geteuid())
            return process_explain_owner(process, call->error);
        is_full = try_names(call);
        if (call->socket >= 0) {
            limit_waits(call);
            return true;
        }
        usleep(START_PAUSE_US);
    }
    errno = EAGAIN;
    return is_full ? fail_transfer(call) : process_explain_silence(process, call->error);
}

static bool receive(const struct call *call, char *bytes, size_t length)
{
    while (length) {
        errno = 0;
        ssize_t got = recv(call->socket, bytes, length, 0);
        if (got <= 0 && errno != EINTR)
            return fail_transfer(call);
        bytes += got > 0 ? got : 0;
        length -= got > 0 ? (size_t)got : 0;
    }
    return true;
}

static bool send_text(const struct call *call, const char *text)
{
    while (*text) {
        ssize_t sent = send(call->socket, text, strlen(text), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return fail_transfer(call);
        text += sent > 0 ? sent : 0;
    }
    return true;
}

static bool receive_body(const struct call *call, uint64_t length, struct text *body)
{
    char piece[1 << 16];

    text_append(body, "");
    while (body->length < length) {
        size_t size = length - body->length < sizeof piece ? length - body->length : sizeof piece;
        if (!receive(call, piece, size))
            return false;
        text_append_bytes(body, piece, size);
    }
    return true;
}

static bool has_number(const char *line, const char *start, uint64_t *number)
{
    return starts_with(line, start) && span_to_number(span_of(line + strlen(start)), 10, number);
}

/* Reads a line of `start` and a number, or else the error that the process sent in its place. */
static bool receive_number(const struct call *call, const char *start, uint64_t *number)
{
    char line[LINE_BYTES] = "";
    struct text sentence = {0};

    for (size_t i = 0; i + 1 < sizeof line && !strchr(line, '\n'); i++)
        if (!receive(call, &line[i], 1))
            return false;
    line[strcspn(line, "\n")] = '\0';
    if (has_number(line, start, number))
        return true;
    if (!has_number(line, "error ", number) || *number > sizeof call->error->message)
        return fail(call, "its answer is not in QoSProf's protocol");
    if (receive_body(call, *number, &sentence))
        fail(call, sentence.data);
    free(sentence.data);
    return false;
}

static bool converse(const struct call *call, const char *request, struct text *body)
{
    uint64_t number = 0;

    if (!receive_number(call, PROTOCOL_GREETING, &number))
        return false;
    if (number != PROTOCOL_VERSION)
        return fail(call, "its runtime is of another version of QoSProf; use the qosprof that came "
                          "with that");
    if (!send_text(call, request) || !send_text(call, "\n") ||
        !receive_number(call, "ok ", &number))
        return false;
    return number <= DOCUMENT_LIMIT_BYTES ? receive_body(call, number, body)
                                          : fail(call, "its answer passes the limit of 512 MiB");
}

bool client_ask(struct client *client, const char *request, struct text *body, struct error *error)
{
    struct call call = {client, -1, error};

    if (strlen(request) >= PROTOCOL_REQUEST_BYTES)
        return error_set(error, "the request is longer than the limit of 1 MiB");
    if (!dial(&call))
        return false;
    bool answered = converse(&call, request, body);
    close(call.socket);
    return answered;
}

static bool read_status(json_t *document, struct live_status *status, struct error *error)
{
    struct fields fields = {.error = error};

    *status = (struct live_status){
        .document = document,
        .is_profiling = strcmp(field_string(&fields, document, "profiling"), "on") == 0,
        .is_light = strcmp(field_string(&fields, document, "control"), "light") == 0,
        .clock = field_string(&fields, document, "clock"),
        .perforate = field_string(&fields, document, "perforate"),
        .since_ns = field_count(&fields, document, "since_ns"),
        .loop_count = field_number(&fields, document, "loops", 0, UINT32_MAX)};
    if (fields.failed)
        json_decref(document);
    return !fields.failed;
}

bool client_get_status(struct client *client, const char *request, struct live_status *status,
                       struct error *error)
{
    struct text body = {0};
    bool done = client_ask(client, request, &body, error);

    if (done && !read_status(json_loadb(body.data, body.length, 0, NULL), status, error))
        done = error_prefix(error, "the status of process %d", client->process.id);
    free(body.data);
    return done;
}

/* The one reader of profiles takes a path, so the text goes through a file in memory. */
static bool load_profile(const struct text *body, struct profile *profile, struct error *error)
{
    FILE *file = fdopen(memfd_create("snapshot", MFD_CLOEXEC), "w");
    if (!file)
        return error_set_errno(error, "cannot hold it in memory");

    char *path = xformat("/proc/self/fd/%d", fileno(file));
    bool is_held = fwrite(body->data, 1, body->length, file) == body->length && fflush(file) == 0;
    bool loaded = is_held ? profile_load(path, profile, error)
                          : error_set_errno(error, "cannot hold it in memory");
    free(path);
    fclose(file);
    return loaded;
}

bool client_get_profile(struct client *client, struct profile *profile, struct error *error)
{
    struct text body = {0};

    *profile = (struct profile){0};
    bool done = client_ask(client, "snapshot", &body, error);
    if (done && !load_profile(&body, profile, error))
        done = error_prefix(error, "the snapshot of process %d", client->process.id);
    free(body.data);
    return done;
}

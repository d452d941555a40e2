#include "runtime/server.h"

#include "runtime/common/protocol.h"
#include "runtime/common/time-ns.h"
#include "runtime/guest.h"
#include "runtime/requests.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    BACKLOG = 64,
    BIND_TRIES = 100,
    /* A client has this long for its request, and again for each piece of the reply. */
    CLIENT_PATIENCE_MS = 2000,
    PIECE_BYTES = PROTOCOL_REQUEST_BYTES,
    SENTENCE_BYTES = 2048,
};

struct client {
    int socket;
    uint64_t deadline_ms;
    char *buffer; /* of PIECE_BYTES */
};

static int listener;

static int bind_new_name(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length =
        snprintf(address.sun_path + 1, sizeof address.sun_path - 1,
                 PROTOCOL_SOCKET_PREFIX "%" PRIu64, (long)getpid(), read_time_ns(CLOCK_MONOTONIC));
    size_t bytes = offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length;

    return bind(listener, (struct sockaddr *)&address, (socklen_t)bytes) == 0 ? 0 : errno;
}

int server_open(void)
{
    listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return errno;

    int error_number = EADDRINUSE;
    for (int i = 0; i < BIND_TRIES && error_number == EADDRINUSE; i++)
        error_number = bind_new_name();
    return error_number ? error_number : listen(listener, BACKLOG) == 0 ? 0 : errno;
}

static void renew_deadline(struct client *client)
{
    client->deadline_ms = monotonic_ms() + CLIENT_PATIENCE_MS;
}

/* After a transfer that failed: whether to try it again. */
static bool wait_for(const struct client *client, short event)
{
    struct pollfd watch = {.fd = client->socket, .events = event};
    bool is_passing = errno == EAGAIN || errno == EINTR;
    uint64_t now_ms = monotonic_ms();

    return is_passing && now_ms < client->deadline_ms &&
           poll(&watch, 1, (int)(client->deadline_ms - now_ms)) != 0;
}

static bool send_bytes(struct client *client, const char *bytes, size_t length)
{
    renew_deadline(client);
    while (length) {
        ssize_t sent = send(client->socket, bytes, length, MSG_NOSIGNAL);
        if (sent >= 0) {
            bytes += sent;
            length -= (size_t)sent;
        } else if (!wait_for(client, POLLOUT)) {
            return false;
        }
    }
    return true;
}

static bool send_line(struct client *client, const char *start, uint64_t number)
{
    char line[64];
    int length = snprintf(line, sizeof line, "%s%" PRIu64 "\n", start, number);
    return send_bytes(client, line, (size_t)length);
}

static void send_error(struct client *client, const char *sentence)
{
    if (send_line(client, "error ", strlen(sentence)))
        send_bytes(client, sentence, strlen(sentence));
}

static void send_file(struct client *client, int file)
{
    off_t size = lseek(file, 0, SEEK_END);
    bool is_going = size >= 0 && send_line(client, "ok ", (uint64_t)size);

    for (off_t offset = 0; is_going && offset < size; offset += PIECE_BYTES) {
        ssize_t length = pread(file, client->buffer, PIECE_BYTES, offset);
        is_going = length > 0 && send_bytes(client, client->buffer, (size_t)length);
    }
}

/* Leaves the request in the buffer, as a string. Returns NULL, or what was wrong. */
static const char *receive_request(struct client *client)
{
    renew_deadline(client);
    for (size_t length = 0; length < PROTOCOL_REQUEST_BYTES;) {
        char *piece = client->buffer + length;
        ssize_t got = recv(client->socket, piece, PROTOCOL_REQUEST_BYTES - length, 0);
        if (got == 0 || (got < 0 && !wait_for(client, POLLIN)))
            return "found no line end within 2 seconds, expected a request of one line";
        if (got < 0)
            continue;

        char *end = memchr(piece, '\n', (size_t)got);
        length += (size_t)got;
        if (!end)
            continue;
        *end = '\0';
        return strchr(client->buffer, '\0') == end ? NULL : "found a NUL, expected text";
    }
    return "the request is longer than the limit of 1 MiB";
}

/* The answer is made in memory under the process's lock, and sent without it. */
static void answer(struct client *client)
{
    char sentence[SENTENCE_BYTES];
    int file = (int)syscall(SYS_memfd_create, "qosprof", 0U);

    if (file < 0) {
        snprintf(sentence, sizeof sentence, "cannot make room for the answer: %s",
                 guest_error_text(errno));
        send_error(client, sentence);
        return;
    }
    if (requests_answer(client->buffer, file, sentence, sizeof sentence))
        send_file(client, file);
    else
        send_error(client, sentence);
    close(file);
}

/* A process with more privilege than its real user is not that user's to steer. The users of
 * another container, whose processes have no id here, may all look like one of ours. */
static bool is_owner(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;

    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid != 0 &&
           peer.uid == getuid() && (peer.uid == 0 || peer.uid == geteuid());
}

static void converse(struct client *client)
{
    if (!is_owner(client->socket)) {
        send_error(client, "only the user who owns it may connect");
    } else if (!(client->buffer = guest_map(PIECE_BYTES))) {
        send_error(client, "there is no memory for the request");
    } else if (send_line(client, PROTOCOL_GREETING, PROTOCOL_VERSION)) {
        const char *problem = receive_request(client);
        if (problem)
            send_error(client, problem);
        else
            answer(client);
    }
}

void server_serve(int patience_ms)
{
    struct pollfd watch = {.fd = listener, .events = POLLIN};
    if (poll(&watch, 1, patience_ms) == 0)
        return;

    struct client client = {.socket = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)};
    if (client.socket < 0) {
        poll(NULL, 0, patience_ms); /* out of descriptors, say: that must not become a spin */
        return;
    }
    converse(&client);
    if (client.buffer)
        guest_unmap(client.buffer, PIECE_BYTES);
    close(client.socket);
}

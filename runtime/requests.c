#include "runtime/requests.h"

#include "runtime/common/protocol.h"
#include "runtime/guest.h"
#include "runtime/json-writer.h"
#include "runtime/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void put_status(struct json_writer *out, const struct steering *steering,
                       const char *entries)
{
    const struct settings *settings = steering->modules->perforation->settings;

    json_open(out, NULL, '{');
    json_put_string(out, "format", PROTOCOL_STATUS_FORMAT);
    json_put_number(out, "version", PROTOCOL_STATUS_VERSION);
    json_put_number(out, "pid", (uint64_t)getpid());
    json_put_string(out, "control", settings->control == FULL_CONTROL ? "full" : "light");
    json_put_string(out, "profiling", steering->is_profiling ? "on" : "off");
    json_put_string(out, "clock", settings->clock.name);
    json_put_number(out, "since_ns", steering->since_ns);
    json_put_number(out, "loops", steering->modules->catalog->count);
    json_put_string(out, "perforate", entries);
    json_close(out, '}');
}

static const char *write_status(struct steering *steering, int descriptor)
{
    const char *entries = steering_describe(steering);
    struct json_writer *out = entries ? guest_map(sizeof *out) : NULL;
    if (!out)
        return guest_error_text(ENOMEM);

    out->descriptor = descriptor;
    put_status(out, steering, entries);
    int error_number = json_finish(out);
    guest_unmap(out, sizeof *out);
    return error_number ? guest_error_text(error_number) : NULL;
}

/* Each function returns NULL, or what went wrong. */
static const struct verb {
    const char *name;
    const char *(*change)(struct steering *steering);
    const char *(*change_to)(struct steering *steering, const char *argument);
    const char *(*write)(struct steering *steering, int descriptor);
} verbs[] = {
    {"status", NULL, NULL, write_status},
    {"snapshot", NULL, NULL, steering_write},
    {"perforate", NULL, steering_perforate, write_status},
    {"start", steering_start, NULL, write_status},
    {"stop", steering_stop, NULL, write_status},
    {"reset", steering_reset, NULL, write_status},
};

static const struct verb *find_verb(const char *request)
{
    size_t length = strcspn(request, " ");

    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++)
        if (strlen(verbs[i].name) == length && memcmp(request, verbs[i].name, length) == 0)
            return verbs[i].change_to || !request[length] ? &verbs[i] : NULL;
    return NULL;
}

bool requests_answer(const char *request, int descriptor, char *problem, size_t problem_bytes)
{
    const struct verb *verb = find_verb(request);
    if (!verb) {
        snprintf(problem, problem_bytes, "'%.60s' is not a request that its runtime knows",
                 request);
        return false;
    }

    struct steering *held = process_lock();
    const char *cause = verb->change      ? verb->change(held)
                        : verb->change_to ? verb->change_to(held, request + strlen(verb->name))
                                          : NULL;
    if (cause)
        snprintf(problem, problem_bytes, "%s; nothing was changed", cause);
    else if ((cause = verb->write(held, descriptor)))
        snprintf(problem, problem_bytes, "cannot write the answer: %s", cause);
    process_unlock();
    return !cause;
}

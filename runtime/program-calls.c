/* The runtime's side of the calls in qosprof.h. */
#include "runtime/detect.h"
#include "runtime/guest.h"
#include "runtime/hold/beats.h"
#include "runtime/hold/frame-function.h"
#include "runtime/hold/hold.h"
#include "runtime/include/qosprof.h"
#include "runtime/process.h"

#include <string.h>

static const char reentered[] = "the call came from a function that the runtime itself had called";

/* NULL if the runtime is what called, through a libc function that the program has replaced. */
static struct steering *take_lock(void)
{
    return guest_is_visiting() ? NULL : process_lock();
}

static size_t copy_text(char *buffer, size_t size, const char *text)
{
    size_t length = strlen(text);

    if (size) {
        size_t kept = length < size ? length : size - 1;
        memcpy(buffer, text, kept);
        buffer[kept] = '\0';
    }
    return length;
}

/* Releases the lock, if take_lock gave it. */
static int conclude(const struct steering *held, const char *cause, struct qosprof_problem *problem)
{
    if (problem)
        copy_text(problem->text, sizeof problem->text, cause ? cause : "");
    if (held)
        process_unlock();
    return cause ? -1 : 0;
}

static int steer(const char *(*change)(struct steering *), struct qosprof_problem *problem)
{
    struct steering *held = take_lock();
    return conclude(held, held ? change(held) : reentered, problem);
}

EXPORTED int __qosprof_perforate(const char *entries, struct qosprof_problem *problem)
{
    struct steering *held = take_lock();
    return conclude(held, held ? steering_perforate(held, entries ? entries : "") : reentered,
                    problem);
}

EXPORTED int __qosprof_detect(const char *path, struct qosprof_problem *problem)
{
    struct steering *held = take_lock();
    return conclude(held, held ? steering_detect(held, path ? path : "") : reentered, problem);
}

EXPORTED int __qosprof_on_match(qosprof_handler *handler, void *data)
{
    struct steering *held = take_lock();
    bool is_kept = held && detection_listen(handler, data, held->modules->catalog->arena);

    conclude(held, NULL, NULL);
    return is_kept ? 0 : -1;
}

EXPORTED int __qosprof_hold(const char *plan, double rate, double max_loss,
                            struct qosprof_problem *problem)
{
    struct steering *held = take_lock();
    return conclude(held, held ? hold_from_call(held, plan ? plan : "", rate, max_loss) : reentered,
                    problem);
}

EXPORTED int __qosprof_hold_focus(const char *function)
{
    struct steering *held = hold_has_begun() ? take_lock() : NULL;
    size_t count = held ? hold_focus(function ? function : "") : 0;

    conclude(held, NULL, NULL);
    return (int)count;
}

EXPORTED enum qosprof_hold_event __qosprof_hold_report(double load, struct qosprof_holding *state)
{
    return beats_report(load, state);
}

EXPORTED int __qosprof_holding(struct qosprof_holding *state)
{
    struct steering *held = state && hold_has_begun() ? take_lock() : NULL;

    if (held)
        *state = hold_state();
    conclude(held, NULL, NULL);
    return held ? 0 : -1;
}

EXPORTED enum qosprof_hold_event __qosprof_beat(void)
{
    return frame_function_is_named() ? QOSPROF_HOLD_NOTHING : beats_add();
}

EXPORTED int __qosprof_start(struct qosprof_problem *problem)
{
    return steer(steering_start, problem);
}

EXPORTED int __qosprof_stop(struct qosprof_problem *problem)
{
    return steer(steering_stop, problem);
}

EXPORTED int __qosprof_reset(struct qosprof_problem *problem)
{
    return steer(steering_reset, problem);
}

EXPORTED int __qosprof_save(const char *path, struct qosprof_problem *problem)
{
    if (!path || !*path)
        return conclude(NULL, "found no path, expected that of the profile to write", problem);

    struct steering *held = take_lock();
    return conclude(held, held ? steering_save(held, path) : reentered, problem);
}

EXPORTED size_t __qosprof_perforation(char *text, size_t size)
{
    struct steering *held = take_lock();
    const char *entries = held ? steering_describe(held) : NULL;
    size_t length = copy_text(text, size, entries ? entries : "");

    conclude(held, NULL, NULL);
    return length;
}

EXPORTED unsigned __qosprof_loop_count(void)
{
    struct steering *held = take_lock();
    unsigned count = held ? (unsigned)held->modules->catalog->count : 0;

    conclude(held, NULL, NULL);
    return count;
}

static struct qosprof_loop describe_loop(const struct modules *modules, unsigned id)
{
    const struct catalog_loop *loop = modules->catalog->loops[id - 1];
    const struct choice *choice = perforation_find(modules->perforation, loop->key);

    return (struct qosprof_loop){.name = loop->name,
                                 .function = loop->function,
                                 .file = loop->file,
                                 .reason = loop->reason,
                                 .id = id,
                                 .parent = loop->parent ? loop->parent->id : 0,
                                 .line = loop->line,
                                 .strategies = loop->strategies,
                                 .rate = choice ? rate_to_double(choice->rate) : 0};
}

EXPORTED int __qosprof_get_loop(unsigned id, struct qosprof_loop *loop)
{
    struct steering *held = take_lock();
    bool exists = held && loop && id > 0 && id <= held->modules->catalog->count;

    if (exists)
        *loop = describe_loop(held->modules, id);
    conclude(held, NULL, NULL);
    return exists ? 0 : -1;
}

/* The runtime's life in a process: waking, libraries, forks and the ways to end. */
#include "runtime/process.h"

#include "runtime/detect.h"
#include "runtime/endings.h"
#include "runtime/hold/hold.h"
#include "runtime/message.h"
#include "runtime/meter/calls.h"
#include "runtime/meter/meter.h"
#include "runtime/modules.h"
#include "runtime/peek.h"
#include "runtime/probes.h"
#include "runtime/profile.h"
#include "runtime/recording.h"
#include "runtime/server.h"
#include "runtime/side-stack.h"
#include "runtime/ticker.h"
#include "runtime/trace.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    STATUS_WORK_LIMIT = 124,
    STATUS_STRICT = 125,
    PATIENCE_MS = 2000,
};

/* qosprof.h defines these in a program that has calls to steer itself. */
extern const char __qosprof_wants_switches __attribute__((weak, visibility("default")));
extern const char __qosprof_wants_probes __attribute__((weak, visibility("default")));
extern const char __qosprof_wants_plan __attribute__((weak, visibility("default")));

static _Atomic enum state {
    UNSTARTED,
    ASLEEP,
    AWAKE,
} state;

/* The lock guards all that follows. It is held only in a visit, so no signal handler can want it
 * from a thread that has it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct guest_visit holder_visit;
static struct arena arena = GUEST_ARENA;
static struct settings settings = SETTINGS_DEFAULTS;
static struct catalog catalog = {.arena = &arena};
static struct perforation perforation = {.settings = &settings, .catalog = &catalog};
static struct modules modules = {.catalog = &catalog, .perforation = &perforation};
static struct steering steering = {.modules = &modules};
static pid_t first_process;
static pid_t own_process; /* a child of vfork has another id, and must leave this memory alone */
static bool has_finished;
static _Atomic bool is_saving;

static void take_lock(void)
{
    struct guest_visit visit;
    guest_begin(&visit);
    thread_mute();
    pthread_mutex_lock(&lock);
    holder_visit = visit;
}

/* For a signal handler, whose thread may have a lock of the C library's that the holder waits for,
 * in fork or in a scan of the libraries. One that is saving a profile needs none. */
static bool take_lock_unless_stuck(void)
{
    struct guest_visit visit;

    guest_begin(&visit);
    for (int waited_ms = 0; pthread_mutex_trylock(&lock) != 0; waited_ms += !is_saving) {
        if (waited_ms == PATIENCE_MS) {
            message("QOSPROF_PROFILE: another thread is stuck in fork or dlopen, so no profile is "
                    "written");
            guest_end(&visit);
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    thread_mute();
    holder_visit = visit;
    return true;
}

static void release_lock(void)
{
    struct guest_visit visit = holder_visit;
    pthread_mutex_unlock(&lock);
    thread_unmute();
    guest_end(&visit);
}

struct saving {
    const char *ended;
    enum outlook outlook;
};

static void save_here(void *data)
{
    const struct saving *saving = data;

    tracing_save(saving->ended, saving->outlook);
    meter_save(saving->outlook);
    if (settings.profile)
        profile_save(&perforation, saving->ended, saving->outlook == MAY_GO_ON);
}

static void save(const char *ended, enum outlook outlook)
{
    is_saving = true;
    side_stack_call(save_here, &(struct saving){ended, outlook});
    is_saving = false;
}

struct writing {
    int descriptor;
    int error_number;
};

static void write_here(void *data)
{
    struct writing *writing = data;
    writing->error_number = profile_write(&perforation, "snapshot", writing->descriptor);
}

static int write_profile(int descriptor)
{
    struct writing writing = {.descriptor = descriptor};

    is_saving = true;
    side_stack_call(write_here, &writing);
    is_saving = false;
    return writing.error_number;
}

static bool leaves_files(void)
{
    return settings.profile || settings.trace.path || settings.meter.folder;
}

static void save_last(const char *ended)
{
    if (!leaves_files())
        return;

    uint64_t dropped = probes_take_dropped_calls();
    if (dropped && settings.profile)
        message("QOSPROF_PROFILE: memory ran out, or fibres passed QOSPROF_MEMORY_MIB, so the "
                "profile lacks %" PRIu64 " calls",
                dropped);
    has_finished = true;
    save(ended, WILL_END);
}

/* A failure is told at the end, if it lasts. */
static void save_snapshot(void)
{
    take_lock();
    if (!has_finished && !endings_are_under_way())
        save("snapshot", MAY_GO_ON);
    release_lock();
}

/* The lock is kept, so that another thread's exit cannot change how the process ends. */
static void save_before_end(const char *ended, enum outlook outlook)
{
    bool certain = outlook == WILL_END;

    if (guest_is_visiting() || guest_process_id() != own_process || !take_lock_unless_stuck())
        return;
    if (certain)
        guest_forget_blocked_terminators();
    if (!has_finished && certain)
        save_last(ended);
    else if (!has_finished)
        save(ended, outlook);
    if (!certain)
        release_lock();
}

/* Returns false if control was asked for and cannot be had. */
static bool start_ticker(void)
{
    struct ticker snapshots = {settings.snapshot_ms, save_snapshot, NULL, NULL};
    struct ticker both = {settings.snapshot_ms, save_snapshot, server_open, server_serve};

    int control_error = settings.control ? ticker_start(both) : 0;
    if (control_error)
        message("QOSPROF_CONTROL: cannot start a thread with a socket of its own: %s; the process "
                "cannot be steered",
                guest_error_text(control_error));
    else if (settings.control)
        return true;

    int error_number = settings.snapshot_ms ? ticker_start(snapshots) : 0;
    if (error_number)
        message("QOSPROF_SNAPSHOT_MS: cannot start a thread: %s; there are no snapshots",
                guest_error_text(error_number));
    return !control_error;
}

static THREAD_LOCAL enum {
    NOT_FORKING,
    FORKING,
    OWES_TICKER,
} fork_state;

void process_begin_fork(void)
{
    fork_state = FORKING;
}

void process_end_fork(void)
{
    bool owes_ticker = fork_state == OWES_TICKER;

    fork_state = NOT_FORKING;
    if (owes_ticker) {
        take_lock();
        start_ticker();
        release_lock();
    }
}

static void before_fork(void)
{
    take_lock();
    tracing_before_fork();
}

static void resume_parent(void)
{
    tracing_after_fork(false);
    release_lock();
}

static void start_child(void)
{
    tracing_after_fork(true);
    own_process = guest_process_id();
    endings_note_fork();
    recording_note_fork();
    steering_restart(&steering);
    meter_note_fork();
    hold_note_fork();
    if (meter_takes_detours())
        modules_switch(&modules);
    probes_take_dropped_calls();
    if (fork_state == FORKING)
        fork_state = OWES_TICKER;
    else
        start_ticker();
    release_lock();
}

/* Returns false if the clock cannot be had. */
static bool set_up_recording(void)
{
    const char *problem = recording_set_up(&settings, &arena);
    if (problem) {
        message("QOSPROF_CLOCK=" USER_TEXT ": %s; no profile is written", settings.clock.name,
                problem);
        settings.profile = NULL;
        settings.snapshot_ms = 0;
    }
    return !problem;
}

/* Returns false if its file cannot be had. */
static bool start_trace(void)
{
    if (!tracing_start(&settings.trace))
        settings.trace.path = NULL;
    return settings.trace.path != NULL;
}

/* A call cannot leave its body, and main's lasts. So what may be wanted later is open from now. */
static uint8_t standing_bits(void)
{
    bool probes = settings.control == FULL_CONTROL || &__qosprof_wants_probes ||
                  settings.work_limit != UINT64_MAX;
    bool switches = settings.control || &__qosprof_wants_switches;

    return (probes ? QOSPROF_GATE_PROFILE : 0) | (switches ? QOSPROF_GATE_PERFORATE : 0);
}

static bool expects_changes(void)
{
    return standing_bits() || &__qosprof_wants_plan;
}

/* Returns false if a setting cannot be had. */
static bool wake(void)
{
    bool has_clock = set_up_recording();
    bool lacks_trace = settings.trace.path && !start_trace();

    if (settings.meter.folder)
        meter_start(&settings.meter, &arena);
    first_process = own_process = guest_process_id();
    steering.write_profile = write_profile;
    steering.standing_bits = standing_bits();
    steering.awaits_plan = &__qosprof_wants_plan;
    steering_begin(&steering, settings.profile != NULL);
    pthread_atfork(before_fork, resume_parent, start_child);
    if (leaves_files())
        endings_watch(save_before_end, settings.profile);
    state = AWAKE;
    return start_ticker() && has_clock && !lacks_trace;
}

/* Returns false if they cannot be had. */
static bool load_signatures(void)
{
    const char *problem = detection_load(settings.signatures, false, &arena);
    if (problem)
        message("QOSPROF_SIGNATURES=" USER_TEXT ": %s; nothing is detected", settings.signatures,
                problem);
    return !problem;
}

/* Returns false if the program must not run. */
static bool start(void)
{
    settings_read(&settings, &arena);

    bool is_sound = !settings.malformed;
    if ((is_sound || !settings.strict) &&
        (leaves_files() || settings.entries.count || settings.signatures || settings.hold.plan ||
         expects_changes()))
        is_sound &= wake();
    if (state == AWAKE && settings.signatures)
        is_sound &= load_signatures();
    if (state == AWAKE && settings.hold.plan)
        is_sound &= hold_from_settings(&steering);
    bool may_run = is_sound || !settings.strict;
    if (!may_run || state == UNSTARTED)
        state = ASLEEP;
    if (!may_run)
        tracing_save("exit", WILL_END);
    has_finished = !may_run;
    return may_run;
}

EXPORTED void __qosprof_attach(void)
{
    enum state unstarted = UNSTARTED;

    if (state == UNSTARTED && !settings_are_present() && !expects_changes())
        atomic_compare_exchange_strong(&state, &unstarted, ASLEEP);
    if (state == ASLEEP)
        return;

    take_lock();
    bool may_run = state != UNSTARTED || start();
    if (state == AWAKE) {
        modules_scan(&modules);
        tracing_note_perforation(&perforation);
    }
    release_lock();
    if (!may_run)
        exit(STATUS_STRICT);
}

struct steering *process_lock(void)
{
    if (state == UNSTARTED)
        __qosprof_attach();
    take_lock();
    peek_begin_unseen();
    if (!own_process) {
        wake();
        modules_scan(&modules);
    }
    return &steering;
}

void process_unlock(void)
{
    peek_end_unseen();
    release_lock();
}

/* The program's exit handlers are not run: its state is that of the middle of a loop. */
EXPORTED void __qosprof_overrun(struct qosprof_frame *frame, uint64_t now)
{
    __qosprof_resume(frame);
    frame->now = now;
    take_lock();
    message("QOSPROF_WORK_LIMIT=%" PRIu64 ": a thread passed the limit, so the program is stopped",
            settings.work_limit);
    save_last("work-limit");
    _exit(STATUS_WORK_LIMIT);
}

/* A forked child leaves the entries to its parent. glibc lets a handler call exit: that changes the
 * status, and still runs the remaining handlers and flushes the program's streams. */
static void finish(int status, void *unused)
{
    (void)status;
    (void)unused;
    if (endings_is_stray_copy())
        return;
    calls_end_all();
    take_lock();
    save_last("exit");
    bool is_first = guest_process_id() == first_process;
    bool all_accepted = !is_first || perforation_report(&perforation);
    all_accepted &= !is_first || detection_report();
    all_accepted &= hold_finish(&steering, is_first);
    all_accepted &=
        !is_first || !settings.trace.path || trace_choice_report(&settings.trace.functions);
    release_lock();
    if (settings.strict && !all_accepted)
        exit(STATUS_STRICT);
}

/* Destructors run from an exit handler, so one that is registered now runs after the last of them,
 * whatever the order of the libraries. */
__attribute__((destructor)) static void finish_last(void)
{
    if (state == AWAKE && on_exit(finish, NULL) != 0)
        finish(0, NULL);
}

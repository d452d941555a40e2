#include "analysis/lib/trial/warden.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "analysis/lib/base/folder.h"
#include "analysis/lib/base/now.h"
#include "analysis/lib/trial/family.h"
#include "analysis/lib/trial/folder.h"
#include "analysis/lib/trial/launch.h"

enum {
    SHORTEST_REST_NS = 10 * 1000 * 1000,
    REST_PER_LOOK = 20, /* on a machine with many processes, looking takes a twentieth of a core */
};

struct warden {
    const struct resources *limits;
    const struct memcheck *known_errors; /* or NULL */
    char *log_folder;                    /* NULL unless Valgrind runs */
    bool has_seen_enough;
    int socket;
    int children; /* readable when one has ended */
    pid_t leader;
    uint64_t start_ns;
    uint64_t next_look_ns;
    struct warden_report report;
};

static uint64_t timeval_ns(struct timeval time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

static bool logs_settle_it(const struct warden *warden)
{
    struct memcheck found = memcheck_read(warden->log_folder);
    bool is_settled = found.is_unfit ||
                      (warden->known_errors && memcheck_first_new(warden->known_errors, &found));
    memcheck_free(&found);
    return is_settled;
}

static void look(struct warden *warden)
{
    struct resources *peak = &warden->report.used;
    uint64_t before_ns = clock_now_ns(CLOCK_PROCESS_CPUTIME_ID);
    struct resources now = family_measure();
    warden->has_seen_enough = warden->log_folder && logs_settle_it(warden);
    uint64_t cost_ns = clock_now_ns(CLOCK_PROCESS_CPUTIME_ID) - before_ns;

    peak->memory_bytes = MAX(peak->memory_bytes, now.memory_bytes);
    peak->written_bytes = MAX(peak->written_bytes, now.written_bytes);
    peak->processes = MAX(peak->processes, now.processes);
    warden->next_look_ns = monotonic_ns() + MAX(SHORTEST_REST_NS, cost_ns * REST_PER_LOOK);
}

static bool reaches(uint64_t used, uint64_t limit)
{
    return limit > 0 && used >= limit;
}

/* Also asked after the command has ended, so that the answer does not depend on when we looked. */
static bool is_over_a_limit(struct warden *warden)
{
    struct warden_report *report = &warden->report;
    if (reaches(report->used.processes, warden->limits->processes))
        report->end = TRIAL_OVER_PROCESSES;
    else if (reaches(report->used.written_bytes, warden->limits->written_bytes))
        report->end = TRIAL_OVER_DISK;
    else if (reaches(report->used.memory_bytes, warden->limits->memory_bytes))
        report->end = TRIAL_OVER_MEMORY;
    else if (reaches(report->used.wall_ns, warden->limits->wall_ns))
        report->end = TRIAL_OVER_TIME;
    else if (warden->has_seen_enough)
        report->end = TRIAL_CUT_SHORT;
    else
        return false;
    return true;
}

/* Reaps orphans. The leader is left as a zombie, which keeps its group's number from being reused
 * before the group is killed. */
static bool leader_has_ended(struct warden *warden)
{
    family_drain_notices(warden->children);
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == 0)
            return false;
        if (child.si_pid == warden->leader) {
            warden->report.end = child.si_code == CLD_EXITED ? TRIAL_EXITED : TRIAL_SIGNALLED;
            warden->report.code = child.si_status;
            return true;
        }
        waitpid(child.si_pid, NULL, 0);
        if (monotonic_ns() >= warden->next_look_ns)
            look(warden);
        if (is_over_a_limit(warden))
            return true;
    }
}

static void watch(struct warden *warden)
{
    struct pollfd events[] = {{warden->socket, POLLIN, 0}, {warden->children, POLLIN, 0}};
    warden->next_look_ns = warden->start_ns + SHORTEST_REST_NS;
    do {
        uint64_t now_ns = monotonic_ns();
        if (now_ns >= warden->next_look_ns)
            look(warden);
        else
            poll(events, COUNT_OF(events), (int)((warden->next_look_ns - now_ns) / 1000000 + 1));
        warden->report.used.wall_ns = monotonic_ns() - warden->start_ns;
    } while (!events[0].revents && !is_over_a_limit(warden) && !leader_has_ended(warden));
}

static void settle_accounts(struct warden *warden)
{
    struct resources *used = &warden->report.used;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    used->cpu_ns = timeval_ns(usage.ru_utime) + timeval_ns(usage.ru_stime);
    used->memory_bytes = MAX(used->memory_bytes, (uint64_t)usage.ru_maxrss * 1024);
    look(warden);
    if (warden->report.end == TRIAL_SIGNALLED && warden->report.code == SIGXFSZ)
        warden->report.end = TRIAL_OVER_DISK;
    is_over_a_limit(warden);
}

/* Memcheck runs 10 to 50 times slower, and takes a second and 100 MB to start each process. The
 * usual time limit is already more than 10 times the usual run. */
static struct resources widen_for_valgrind(struct resources limits)
{
    if (limits.wall_ns)
        limits.wall_ns = limits.wall_ns * 10 + UINT64_C(30000000000);
    if (limits.memory_bytes)
        limits.memory_bytes = limits.memory_bytes * 2 + (UINT64_C(1) << 30);
    if (limits.written_bytes)
        limits.written_bytes += UINT64_C(64) << 20;
    return limits;
}

_Noreturn void warden_main(const struct runner *runner, const struct trial *trial,
                           const char *folder, int socket)
{
    struct trial held = *trial;
    struct warden warden = {.limits = &held.limits, .socket = socket, .children = family_adopt()};
    char dismissal = 0;

    if (trial->kind == TRIAL_MEMCHECK) {
        held.limits = widen_for_valgrind(trial->limits);
        warden.known_errors = trial->known_errors;
        warden.log_folder = xformat("%s/" FOLDER_LOGS, folder);
    }
    warden.start_ns = monotonic_ns();
    warden.leader = warden.children < 0 ? -1 : launch(runner, &held, folder);
    if (warden.leader < 0) {
        warden.report.end = TRIAL_NOT_STARTED;
        warden.report.code = errno;
    } else {
        watch(&warden);
        kill(-warden.leader, SIGKILL);
    }
    family_kill();
    settle_accounts(&warden);
    if (send(socket, &warden.report, sizeof warden.report, MSG_NOSIGNAL) > 0)
        recv(socket, &dismissal, 1, 0);
    remove_tree(folder);
    _exit(0);
}

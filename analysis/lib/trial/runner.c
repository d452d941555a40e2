/* The pool of wardens. */
#include "analysis/lib/trial/trial.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/lib/base/folder.h"
#include "analysis/lib/trial/feed.h"
#include "analysis/lib/trial/fixed.h"
#include "analysis/lib/trial/folder.h"
#include "analysis/lib/trial/remote.h"
#include "analysis/lib/trial/warden.h"

struct post {
    size_t index;
    pid_t warden;
    int socket;
    char *folder;
    struct trial trial; /* with its command */
    struct timespec *fixed_times;
};

struct pool {
    struct runner *runner;
    trial_handler *handler;
    void *data;
    struct post *posts;
    size_t busy;
    struct pollfd *events; /* one for each busy post, then the signals */
};

bool runner_open(struct runner *runner, char *const *command, struct error *error)
{
    struct sigaction hangup;
    sigset_t signals;

    *runner = (struct runner){.command = command, .signal_fd = -1};
    if (access("/proc/self/stat", R_OK) != 0)
        return error_set_errno(error, "cannot watch over trials without /proc");
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, &runner->earlier_mask);
    if (feed_open(&runner->feed, error)) {
        runner->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC);
        if (runner->signal_fd >= 0)
            return true;
        error_set_errno(error, "cannot watch for signals");
    }
    runner_close(runner);
    return false;
}

void runner_close(struct runner *runner)
{
    feed_close(&runner->feed);
    remote_free(runner->remote);
    runner->remote = NULL;
    if (runner->signal_fd >= 0)
        close(runner->signal_fd);
    runner->signal_fd = -1;
    sigprocmask(SIG_SETMASK, &runner->earlier_mask, NULL);
}

void runner_take_signal(struct runner *runner)
{
    struct signalfd_siginfo notice;
    if (read(runner->signal_fd, &notice, sizeof notice) > 0)
        runner->interrupted_by = (int)notice.ssi_signo;
}

static bool start_warden(const struct pool *pool, struct post *post)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    post->warden = fork();
    if (post->warden == 0) {
        /* A warden that held another's socket open would keep it from being dismissed. */
        for (size_t i = 0; i < pool->busy; i++)
            close(pool->posts[i].socket);
        close(ends[0]);
        warden_main(pool->runner, &post->trial, post->folder, ends[1]);
    }
    post->socket = ends[0];
    close(ends[1]);
    if (post->warden < 0)
        close(ends[0]);
    return post->warden > 0;
}

static bool start(struct pool *pool, const struct trial *trial, size_t index, struct error *error)
{
    struct post post = {.index = index, .trial = *trial};
    if (!trial->command)
        post.trial.command = pool->runner->command;
    post.folder = folder_create(&post.trial, error);
    if (!post.folder)
        return false;
    post.fixed_times = fixed_files_note(trial);
    if (!start_warden(pool, &post)) {
        error_set_errno(error, "cannot start a trial");
        remove_tree(post.folder);
        free(post.folder);
        free(post.fixed_times);
        return false;
    }
    if (!trial->is_tool)
        pool->runner->feed.is_recording = false;
    pool->posts[pool->busy++] = post;
    return true;
}

static void dismiss(struct pool *pool, size_t place)
{
    struct post *post = &pool->posts[place];
    close(post->socket);
    while (waitpid(post->warden, NULL, 0) < 0 && errno == EINTR)
        continue;
    remove_tree(post->folder); /* in case the warden was killed */
    free(post->folder);
    free(post->fixed_times);
    *post = pool->posts[--pool->busy];
}

static bool finish(struct pool *pool, size_t place, struct error *error)
{
    const struct post *post = &pool->posts[place];
    struct warden_report report;
    if (recv(post->socket, &report, sizeof report, 0) != sizeof report)
        return error_set(error, "the process that watched over a trial was killed");

    struct trial_result result = {.end = report.end, .code = report.code, .used = report.used};
    size_t index = post->index;
    folder_collect(post->folder, &post->trial, &result);
    if (trial_succeeded(&result))
        fixed_files_collect(&post->trial, post->fixed_times, &result);
    dismiss(pool, place);
    pool->handler(index, &result, pool->data);
    trial_result_free(&result);
    /* A run inside the handler may have taken the signal. */
    return !pool->runner->interrupted_by || error_set(error, "interrupted");
}

static bool finish_one(struct pool *pool, struct error *error)
{
    struct runner *runner = pool->runner;

    for (size_t i = 0; i < pool->busy; i++)
        pool->events[i] = (struct pollfd){.fd = pool->posts[i].socket, .events = POLLIN};
    pool->events[pool->busy] = (struct pollfd){.fd = runner->signal_fd, .events = POLLIN};
    if (poll(pool->events, pool->busy + 1, -1) < 0)
        return errno == EINTR || error_set_errno(error, "cannot wait for the trials");
    if (pool->events[pool->busy].revents) {
        runner_take_signal(runner);
        return error_set(error, "interrupted");
    }
    for (size_t i = 0; i < pool->busy; i++)
        if (pool->events[i].revents)
            return finish(pool, i, error);
    return true;
}

static bool run_here(struct pool *pool, const struct trial *trials, size_t count, size_t jobs,
                     const bool *is_done, struct error *error)
{
    bool ok = true;

    pool->posts = xcalloc(jobs, sizeof *pool->posts);
    pool->events = xcalloc(jobs + 1, sizeof *pool->events);
    for (size_t next = 0; ok && (next < count || pool->busy > 0);) {
        if (next < count && pool->busy < jobs) {
            ok = is_done[next] || start(pool, &trials[next], next, error);
            next++;
        } else {
            ok = finish_one(pool, error);
        }
    }
    while (pool->busy > 0)
        dismiss(pool, 0);
    free(pool->posts);
    free(pool->events);
    return ok;
}

bool runner_run(struct runner *runner, const struct trial *trials, size_t count, size_t jobs,
                trial_handler *handler, void *data, struct error *error)
{
    if (runner->interrupted_by)
        return error_set(error, "interrupted");
    for (size_t i = 0; i < count; i++)
        if (trial_has_fixed_files(&trials[i]))
            jobs = 1;

    struct pool pool = {.runner = runner, .handler = handler, .data = data};
    bool *is_done = xcalloc(count, sizeof *is_done);
    bool travels =
        runner->remote && !runner->stays_local && !runner->feed.is_recording && count > 1;
    bool ok = (!travels || remote_run(runner, trials, count, is_done, handler, data, error)) &&
              run_here(&pool, trials, count, jobs, is_done, error);
    free(is_done);
    return ok;
}

static void keep_result(size_t index, struct trial_result *result, void *kept)
{
    (void)index;
    *(struct trial_result *)kept = *result;
    *result = (struct trial_result){0};
}

bool runner_run_one(struct runner *runner, const struct trial *trial, struct trial_result *result,
                    struct error *error)
{
    *result = (struct trial_result){0};
    return runner_run(runner, trial, 1, 1, keep_result, result, error);
}

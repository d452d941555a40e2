#include "analysis/lib/trial/dispatcher.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/lib/base/folder.h"
#include "analysis/lib/trial/family.h"

enum {
    TICK_MS = 10,
    PATIENCE_TICKS = 1000, /* for cancelled jobs to clean up */
};

/* The command has no terminal, so ssh fails rather than asks for a password. */
static pid_t spawn(char *const *words, const char *folder)
{
    pid_t pid = fork();
    if (pid != 0)
        return pid;

    char *path = xformat("%s/" ROUND_LOG, folder);
    int log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    sigset_t none;
    sigemptyset(&none);
    signal(SIGTERM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    execvp(words[0], words);
    dprintf(log, "%s: %s\n", words[0], strerror(errno));
    _exit(127);
}

/* Returns whether the command ended before the socket had anything to say. */
static bool await_either(pid_t command, int socket, int children)
{
    struct pollfd events[] = {{socket, POLLIN, 0}, {children, POLLIN, 0}};
    while (command > 0 && waitpid(command, NULL, WNOHANG) == 0) {
        poll(events, COUNT_OF(events), -1);
        family_drain_notices(children);
        if (events[0].revents)
            return false;
    }
    return true;
}

/* With -1, waits for all descendants. */
static void await_briefly(pid_t pid)
{
    pid_t ended = 0;
    for (int ticks = 0; ticks < PATIENCE_TICKS && (ended = waitpid(pid, NULL, WNOHANG)) >= 0;)
        if (ended == 0)
            ticks += 1 + poll(NULL, 0, TICK_MS);
}

static _Noreturn void dispatch(char *const *submit, char *const *cancel, const char *folder,
                               int socket)
{
    int children = family_adopt();
    pid_t command = children < 0 ? -1 : spawn(submit, folder);
    bool has_ended = await_either(command, socket, children);
    bool all_delivered = false;

    if (has_ended)
        send(socket, "", 1, MSG_NOSIGNAL);
    recv(socket, &all_delivered, sizeof all_delivered, 0);
    if (!has_ended) {
        kill(command, SIGTERM);
        await_briefly(command);
    }
    if (!all_delivered) {
        if (cancel)
            spawn(cancel, folder);
        await_briefly(-1);
    }
    family_kill();
    remove_tree(folder);
    _exit(0);
}

static bool fork_dispatcher(struct dispatcher *dispatcher, char *const *submit, char *const *cancel,
                            const char *folder)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    *dispatcher = (struct dispatcher){fork(), ends[0]};
    if (dispatcher->pid == 0) {
        close(ends[0]);
        dispatch(submit, cancel, folder, ends[1]);
    }
    close(ends[1]);
    if (dispatcher->pid < 0)
        close(ends[0]);
    return dispatcher->pid > 0;
}

bool dispatcher_start(struct dispatcher *dispatcher, const struct scheduler *scheduler,
                      const struct round *round, struct error *error)
{
    struct strings submit = {0};
    struct strings cancel = {0};

    if (scheduler->cancel)
        scheduler->cancel(round, &cancel);
    bool ok = scheduler->submit(round, &submit, error) &&
              (fork_dispatcher(dispatcher, submit.items, cancel.items, round->folder) ||
               error_set_errno(error, "cannot start %s", scheduler->program));
    strings_free(&submit);
    strings_free(&cancel);
    return ok;
}

void dispatcher_dismiss(struct dispatcher *dispatcher, bool all_delivered)
{
    send(dispatcher->socket, &all_delivered, sizeof all_delivered, MSG_NOSIGNAL);
    while (waitpid(dispatcher->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(dispatcher->socket);
}

#include "analysis/lib/record/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"

enum {
    STATUS_NOT_RUNNABLE = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL_BASE = 128,
};

void relay_open(struct relay *relay)
{
    static const int signals[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

    sigemptyset(&relay->held);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&relay->held, signals[i]);
    sigprocmask(SIG_BLOCK, &relay->held, &relay->earlier_mask);
    /* Were SIGCHLD ignored, the kernel would discard the child's status. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &relay->earlier_child_action);
}

static void restore_signals(const struct relay *relay)
{
    sigaction(SIGCHLD, &relay->earlier_child_action, NULL);
    sigprocmask(SIG_SETMASK, &relay->earlier_mask, NULL);
}

void relay_close(const struct relay *relay)
{
    while (sigtimedwait(&relay->held, NULL, &(struct timespec){0}) > 0)
        continue;
    restore_signals(relay);
}

/* A terminal signals the whole process group, so the child has its own copy of a Ctrl-C. A hang-up
 * goes to the session's leader alone. */
static bool needs_relay(const siginfo_t *signal, pid_t child)
{
    if (signal->si_signo == SIGCHLD)
        return false;
    if (signal->si_code != SI_KERNEL)
        return signal->si_pid != child;
    if (signal->si_signo == SIGHUP)
        return getsid(0) == getpid();
    return signal->si_signo == SIGALRM;
}

static struct child await(const struct relay *relay, pid_t pid)
{
    int status = 0;

    while (waitpid(pid, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(&relay->held, &signal) > 0 && needs_relay(&signal, pid))
            kill(pid, signal.si_signo);
    }
    return WIFSIGNALED(status) ? (struct child){CHILD_SIGNALLED, WTERMSIG(status)}
                               : (struct child){CHILD_EXITED, WEXITSTATUS(status)};
}

static _Noreturn void become(const struct relay *relay, char *const *command, int failure_fd)
{
    restore_signals(relay);
    execvp(command[0], command);

    int cause = errno;
    bool told = write(failure_fd, &cause, sizeof cause) == sizeof cause;
    _exit(told ? STATUS_NOT_FOUND : STATUS_NOT_RUNNABLE);
}

bool child_run(const struct relay *relay, char *const *command, struct child *child,
               struct error *error)
{
    int failure[2];
    if (pipe2(failure, O_CLOEXEC | O_NONBLOCK) != 0)
        return error_set_errno(error, "cannot start %s", command[0]);

    pid_t pid = fork();
    if (pid == 0)
        become(relay, command, failure[1]);
    if (pid < 0) {
        error_set_errno(error, "cannot start %s", command[0]);
    } else {
        int cause;
        *child = await(relay, pid);
        if (read(failure[0], &cause, sizeof cause) == sizeof cause)
            *child = (struct child){CHILD_NOT_STARTED, cause};
    }
    close(failure[0]);
    close(failure[1]);
    return pid > 0;
}

int child_status(const struct child *child)
{
    if (child->end == CHILD_NOT_STARTED)
        return child->code == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUNNABLE;
    return child->end == CHILD_SIGNALLED ? STATUS_SIGNAL_BASE + child->code : child->code;
}

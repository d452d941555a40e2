#include "analysis/lib/base/helper.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn(const struct helper *helper, pid_t *pid)
{
    const int sources[] = {helper->input_fd, helper->output_fd, helper->error_fd};
    posix_spawn_file_actions_t actions;

    posix_spawn_file_actions_init(&actions);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (sources[fd] >= 0)
            posix_spawn_file_actions_adddup2(&actions, sources[fd], fd);
    int cause = posix_spawnp(pid, helper->command[0], &actions, NULL, helper->command,
                             helper->environment ? helper->environment : environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* If we were started with SIGCHLD ignored, the kernel would discard the status. */
int helper_run(const struct helper *helper, bool *has_succeeded)
{
    struct sigaction earlier;
    pid_t pid;
    int status = 0;

    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &earlier);
    int cause = spawn(helper, &pid);
    while (cause == 0 && waitpid(pid, &status, 0) < 0)
        cause = errno == EINTR ? 0 : errno;
    sigaction(SIGCHLD, &earlier, NULL);
    *has_succeeded = cause == 0 && status == 0;
    return cause;
}

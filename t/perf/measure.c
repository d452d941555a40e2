/* measure FIGURES [VARIABLE=VALUE]... COMMAND...
 *
 * Runs the command, and appends a line to FIGURES: the CPU time of it and its descendants in
 * microseconds, and their peak resident memory in KiB. Fails if the command does. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static long microseconds(struct timeval time)
{
    return time.tv_sec * 1000000L + time.tv_usec;
}

static struct rusage run(char **command)
{
    pid_t child = fork();
    if (child < 0)
        err(2, "fork");
    if (child == 0) {
        execvp(command[0], command);
        err(127, "%s", command[0]);
    }
    int status = 0;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0)
        err(2, "wait4");
    if (WIFSIGNALED(status))
        errx(2, "%s: %s", command[0], strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        errx(2, "%s ended with status %d", command[0], WEXITSTATUS(status));
    return usage;
}

int main(int argc, char **argv)
{
    int first = 2;
    for (; first < argc && strchr(argv[first], '='); first++)
        putenv(argv[first]);
    if (first >= argc)
        errx(2, "usage: measure FIGURES [VARIABLE=VALUE]... COMMAND...");

    struct rusage usage = run(argv + first);
    FILE *figures = fopen(argv[1], "a");
    if (!figures)
        err(2, "%s", argv[1]);
    fprintf(figures, "%ld %ld\n", microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
            usage.ru_maxrss);
    if (fclose(figures) != 0)
        err(2, "%s", argv[1]);
    return 0;
}

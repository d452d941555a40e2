#include "analysis/lib/trial/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/lib/base/text.h"
#include "analysis/lib/trial/feed.h"
#include "analysis/lib/trial/folder.h"
#include "analysis/lib/trial/pinning.h"
#include "analysis/lib/trial/words.h"

enum {
    PINNING = -1 /* no errno */
};

static bool is_inherited(const char *setting)
{
    static const char *const harmless[] = {
        "QOSPROF_SEED=", "QOSPROF_CC=", "QOSPROF_CXX=", "QOSPROF_FC="};
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        if (starts_with(setting, harmless[i]))
            return true;
    return !starts_with(setting, "QOSPROF_") && !starts_with(setting, "TMPDIR=") &&
           !starts_with(setting, "MALLOC_PERTURB_=");
}

static bool is_overridden(const char *setting, const struct trial *trial)
{
    size_t length = strcspn(setting, "=") + 1;
    for (char *const *own = trial->settings; own && *own; own++)
        if (strncmp(*own, setting, length) == 0)
            return true;
    return false;
}

static void add_perturbation(struct strings *settings)
{
    strings_add(settings, PERTURB_SETTING);
    for (size_t i = 0; i < settings->count; i++) {
        char *earlier = settings->items[i];
        if (starts_with(earlier, "GLIBC_TUNABLES=")) {
            settings->items[i] = xformat("%s:" PERTURB_TUNABLE, earlier);
            free(earlier);
            return;
        }
    }
    strings_add(settings, "GLIBC_TUNABLES=" PERTURB_TUNABLE);
}

/* With %p, the programs that a script starts do not overwrite each other's profiles. */
static char *make_profile_setting(const char *folder)
{
    char *pattern = profile_pattern(folder, FOLDER_PROFILE ".%p");
    char *setting = xformat("QOSPROF_PROFILE=%s", pattern);
    free(pattern);
    return setting;
}

static struct strings make_environment(const struct trial *trial, const char *folder)
{
    struct strings settings = {0};
    for (char **setting = environ; *setting; setting++)
        if (is_inherited(*setting) && !is_overridden(*setting, trial))
            strings_add(&settings, *setting);
    for (char *const *setting = trial->settings; setting && *setting; setting++)
        strings_add(&settings, *setting);
    strings_add_owned(&settings, xformat("TMPDIR=%s/" FOLDER_TMP, folder));
    if (trial->perforate)
        strings_add_owned(&settings, xformat("QOSPROF_PERFORATE=%s", trial->perforate));
    if (trial->kind == TRIAL_TIMED || trial->kind == TRIAL_MEMCHECK)
        return settings;
    strings_add_owned(&settings, make_profile_setting(folder));
    strings_add(&settings, "QOSPROF_OBSERVE=0"); /* a search reads only totals */
    if (trial->limits.work)
        strings_add_owned(&settings, xformat("QOSPROF_WORK_LIMIT=%" PRIu64, trial->limits.work));
    if (trial->kind == TRIAL_PERTURBED)
        add_perturbation(&settings);
    return settings;
}

static bool capture(int target, const char *folder, const char *name)
{
    char *path = xformat("%s/%s", folder, name);
    int fd = open(path, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    free(path);
    return fd == target || (fd >= 0 && dup2(fd, target) >= 0 && close(fd) == 0);
}

static void lower_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value < limit.rlim_cur) {
        limit.rlim_cur = value;
        setrlimit(resource, &limit);
    }
}

/* If the machine runs out of memory before the warden looks, the trial is the one to go. */
static void volunteer_for_the_oom_killer(void)
{
    FILE *file = fopen("/proc/self/oom_score_adj", "we");
    if (file) {
        fputs("1000", file);
        fclose(file);
    }
}

/* Memory has no limit here: those on address space break threads and sanitizers, which reserve far
 * more than they use. The warden watches what is resident instead. */
static void confine(const struct trial *trial)
{
    sigset_t none;
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    volunteer_for_the_oom_killer();
    lower_limit(RLIMIT_CORE, 0);
    if (trial->limits.written_bytes)
        lower_limit(RLIMIT_FSIZE, trial->limits.written_bytes);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Returns only on failure, with errno set. */
static void become_command(const struct trial *trial, const char *folder, int input, int news)
{
    struct strings words = expand_command(trial, folder);
    struct strings environment = make_environment(trial, folder);
    if (dup2(input, STDIN_FILENO) < 0 || !capture(STDOUT_FILENO, folder, FOLDER_STDOUT) ||
        !capture(STDERR_FILENO, folder, FOLDER_STDERR))
        return;
    confine(trial);
    if (trial->kind != TRIAL_TIMED && pinning_begin() &&
        write(news, &(int){PINNING}, sizeof(int)) < 0)
        return;
    execvpe(words.items[0], words.items, environment.items);
}

/* Returns errno if the exec failed, and otherwise 0. */
static int await_exec(pid_t child, int news)
{
    bool is_pinning = false;
    for (int word = 0; read(news, &word, sizeof word) == sizeof word; is_pinning = true)
        if (word != PINNING)
            return word;
    if (is_pinning)
        pinning_finish(child);
    return 0;
}

pid_t launch(const struct runner *runner, const struct trial *trial, const char *folder)
{
    int input = feed_connect(trial->is_tool ? &(struct feed){.fd = -1} : &runner->feed);
    int news[2]; /* carries PINNING, then errno; a successful exec closes it */
    if (input < 0 || pipe2(news, O_CLOEXEC) != 0)
        return -1;

    pid_t pid = fork();
    if (pid == 0) {
        become_command(trial, folder, input, news[1]);
        _exit(write(news[1], &errno, sizeof errno) > 0 ? 127 : 126);
    }
    int problem = pid < 0 ? errno : 0;
    close(input);
    close(news[1]);
    if (pid > 0)
        problem = await_exec(pid, news[0]);
    close(news[0]);
    errno = problem;
    return problem ? -1 : pid;
}

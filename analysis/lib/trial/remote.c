#include "analysis/lib/trial/remote.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/folder.h"
#include "analysis/lib/base/map.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/trial/dispatcher.h"
#include "analysis/lib/trial/feed.h"
#include "analysis/lib/trial/job.h"
#include "analysis/lib/trial/mapped.h"
#include "analysis/lib/trial/parcel.h"

enum {
    MOST_ATTEMPTS = 3,
    MOST_JOBS = 1000, /* in a round: Slurm's MaxArraySize is 1001 unless it is raised */
    LOOK_EVERY_MS = 100,
};

struct remote {
    const struct scheduler *scheduler;
    struct strings options;
    char *shared_folder;
    char *qosprof;
    void (*remark)(const char *sentence);
    /* Each is taken once, so that a rebuild in the middle of a search shows too. */
    struct fingerprints programs;
    struct fingerprints *inputs;
    size_t input_count;
    struct map input_places;
};

/* Some of a call's trials on their way. */
struct shipment {
    struct runner *runner;
    const struct trial *trials;
    bool *is_done;
    trial_handler *handler;
    void *data;
    size_t *indexes; /* of each job's trial; NO_INDEX once it has delivered */
    size_t job_count;
    size_t awaited;
    char *folder;
    struct error loss; /* why jobs were lost */
};

static char *create_round_folder(const struct remote *remote, struct error *error)
{
    char *folder = xformat("%s/.qosprof-XXXXXX", remote->shared_folder);
    if (mkdtemp(folder))
        return folder;
    error_set_errno(error, "%s: cannot write in the shared folder", remote->shared_folder);
    free(folder);
    return NULL;
}

static bool locate(struct remote *remote, const struct remote_setup *setup, struct error *error)
{
    char *program = shell_find(setup->scheduler->program);
    if (!program)
        return error_set(error, "found no %s in PATH, which the %s runner needs",
                         setup->scheduler->program, setup->scheduler->name);
    free(program);
    remote->qosprof = setup->qosprof ? xstrdup(setup->qosprof) : realpath("/proc/self/exe", NULL);
    if (!remote->qosprof)
        return error_set_errno(error, "cannot tell where qosprof is");
    remote->shared_folder = realpath(setup->shared_folder, NULL);
    if (!remote->shared_folder)
        return error_set_errno(error, "%s: cannot find the shared folder", setup->shared_folder);

    char *probe = create_round_folder(remote, error);
    if (!probe)
        return false;
    rmdir(probe);
    free(probe);
    return true;
}

bool runner_use_remote(struct runner *runner, const struct remote_setup *setup, struct error *error)
{
    struct remote *remote = xcalloc(1, sizeof *remote);
    if (!locate(remote, setup, error)) {
        remote_free(remote);
        return false;
    }
    remote->scheduler = setup->scheduler;
    remote->remark = setup->remark;
    for (size_t i = 0; i < setup->options->count; i++)
        strings_add(&remote->options, setup->options->items[i]);
    fingerprints_add_programs(&remote->programs, runner->command);
    runner->remote = remote;
    return true;
}

void remote_free(struct remote *remote)
{
    if (!remote)
        return;
    strings_free(&remote->options);
    free(remote->shared_folder);
    free(remote->qosprof);
    fingerprints_free(&remote->programs);
    for (size_t i = 0; i < remote->input_count; i++)
        fingerprints_free(&remote->inputs[i]);
    free(remote->inputs);
    map_free(&remote->input_places);
    free(remote);
}

static const struct fingerprints *fingerprints_of(struct remote *remote, const char *input)
{
    size_t *place = map_at(&remote->input_places, input, strlen(input) + 1);
    if (*place == NO_INDEX) {
        *place = remote->input_count;
        fingerprints_add_input(APPEND(remote->inputs, remote->input_count), input);
    }
    return &remote->inputs[*place];
}

static bool write_jobs(const struct shipment *shipment, struct error *error)
{
    struct runner *runner = shipment->runner;
    char *input = runner->feed.fd < 0 ? NULL : xformat("%s/stdin", shipment->folder);
    struct job_setting setting = {runner->command, input, .programs = &runner->remote->programs};
    bool ok = !input || feed_save(&runner->feed, input, error);

    for (size_t i = 0; ok && i < shipment->job_count; i++) {
        const struct trial *trial = &shipment->trials[shipment->indexes[i]];
        char *path = xformat("%s/%zu", shipment->folder, i);
        setting.inputs = fingerprints_of(runner->remote, trial->input ? trial->input : "");
        ok = job_save(path, trial, &setting, error);
        free(path);
    }
    free(input);
    return ok;
}

static bool is_sent_from_outside(int signal_number)
{
    return signal_number == SIGKILL || signal_number == SIGTERM || signal_number == SIGHUP ||
           signal_number == SIGINT || signal_number == SIGXCPU;
}

/* An end that the other machine may be to blame for: a scheduler's kill, a missing program or
 * library, an older processor, a slow or suspended node. A shell turns a signal into 128 + N. */
static bool is_doubtful(const struct trial_result *result)
{
    int code = result->code;
    if (result->end == TRIAL_EXITED && (code == 126 || code == 127))
        return true;
    if (result->end == TRIAL_EXITED || result->end == TRIAL_SIGNALLED) {
        int signal_number = result->end == TRIAL_EXITED ? code - 128 : code;
        return is_sent_from_outside(signal_number) || signal_number == SIGILL;
    }
    return result->end == TRIAL_NOT_STARTED || result->end == TRIAL_OVER_TIME;
}

/* A parcel that cannot be read stays, since a network may yet deliver the rest of it. */
static void pick_up(struct shipment *shipment, size_t job)
{
    char *path = xformat("%s/%zu" JOB_RESULT_SUFFIX, shipment->folder, job);
    size_t index = shipment->indexes[job];
    struct trial_result result;

    if (parcel_load(path, &result, &shipment->loss)) {
        remove_tree(path);
        shipment->indexes[job] = NO_INDEX;
        shipment->awaited--;
        shipment->is_done[index] = !is_doubtful(&result);
        if (shipment->is_done[index])
            shipment->handler(index, &result, shipment->data);
        trial_result_free(&result);
    }
    free(path);
}

static bool is_parcel(const char *name)
{
    const char *suffix = name + strspn(name, "0123456789");
    return suffix > name && strcmp(suffix, JOB_RESULT_SUFFIX) == 0;
}

/* Lists the folder, because NFS would remember for a while that a name was not there. */
static void pick_up_all(struct shipment *shipment)
{
    struct strings names = {0};

    folder_list(shipment->folder, is_parcel, &names);
    for (size_t i = 0; i < names.count; i++) {
        size_t job = strtoul(names.items[i], NULL, 10);
        if (job < shipment->job_count && shipment->indexes[job] != NO_INDEX &&
            !shipment->runner->interrupted_by)
            pick_up(shipment, job);
    }
    strings_free(&names);
}

static bool await_results(struct shipment *shipment, int dispatcher, struct error *error)
{
    struct runner *runner = shipment->runner;
    struct pollfd events[] = {{dispatcher, POLLIN, 0}, {runner->signal_fd, POLLIN, 0}};

    while (shipment->awaited > 0 && !events[0].revents && !runner->interrupted_by) {
        if (poll(events, COUNT_OF(events), LOOK_EVERY_MS) < 0 && errno != EINTR)
            return error_set_errno(error, "cannot wait for the trials");
        if (events[1].revents)
            runner_take_signal(runner);
        pick_up_all(shipment);
    }
    return !runner->interrupted_by || error_set(error, "interrupted");
}

/* A scheduler's complaint, or else a job's, is the log's first line. */
static void explain_loss(struct shipment *shipment)
{
    struct span log;
    if (!shipment->loss.message[0] && content_map(shipment->folder, ROUND_LOG, &log) == 0) {
        const char *end = log.length ? memchr(log.text, '\n', log.length) : NULL;
        if (end)
            error_set(&shipment->loss, "%.*s", (int)(end - log.text), log.text);
        content_release(log);
    }
    if (!shipment->loss.message[0])
        error_set(&shipment->loss,
                  "it ended without a word, as when it is killed or its node fails");
}

static bool run_round(struct shipment *shipment, struct error *error)
{
    const struct remote *remote = shipment->runner->remote;
    struct dispatcher dispatcher;

    shipment->folder = create_round_folder(remote, error);
    if (!shipment->folder)
        return false;
    shipment->awaited = shipment->job_count;
    shipment->loss.message[0] = '\0';

    struct round round = {shipment->folder, shipment->job_count, remote->qosprof, &remote->options};
    bool ok = write_jobs(shipment, error) &&
              dispatcher_start(&dispatcher, remote->scheduler, &round, error);
    if (ok) {
        ok = await_results(shipment, dispatcher.socket, error);
        explain_loss(shipment);
        dispatcher_dismiss(&dispatcher, shipment->awaited == 0);
    }
    remove_tree(shipment->folder);
    free(shipment->folder);
    return ok;
}

static void keep_the_lost(struct shipment *shipment)
{
    size_t kept = 0;
    for (size_t i = 0; i < shipment->job_count; i++)
        if (shipment->indexes[i] != NO_INDEX)
            shipment->indexes[kept++] = shipment->indexes[i];
    shipment->job_count = kept;
}

static bool ship(struct shipment *shipment, struct error *error)
{
    const struct remote *remote = shipment->runner->remote;
    for (int attempt = 1; run_round(shipment, error); attempt++) {
        keep_the_lost(shipment);
        size_t lost = shipment->job_count;
        if (lost == 0)
            return true;
        if (attempt == MOST_ATTEMPTS)
            return error_set(error, "%s lost %zu job%s %d times: %s", remote->scheduler->name, lost,
                             plural(lost), MOST_ATTEMPTS, shipment->loss.message);
        char *sentence = xformat("%s lost %zu job%s, to be sent again: %s", remote->scheduler->name,
                                 lost, plural(lost), shipment->loss.message);
        if (remote->remark)
            remote->remark(sentence);
        free(sentence);
    }
    return false;
}

static bool can_travel(const struct trial *trial)
{
    return trial->kind != TRIAL_TIMED && !trial->command && !trial_has_fixed_files(trial);
}

bool remote_run(struct runner *runner, const struct trial *trials, size_t count, bool *is_done,
                trial_handler *handler, void *data, struct error *error)
{
    size_t indexes[MOST_JOBS];
    struct shipment shipment = {runner, trials, .handler = handler, .data = data,
                                .indexes = indexes};
    shipment.is_done = is_done;

    for (size_t i = 0; i < count; i++) {
        if (can_travel(&trials[i]))
            indexes[shipment.job_count++] = i;
        bool is_ready = shipment.job_count == MOST_JOBS || (i + 1 == count && shipment.job_count);
        if (is_ready && !ship(&shipment, error))
            return false;
    }
    return true;
}

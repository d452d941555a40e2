#include "analysis/lib/measure/dumps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/folder.h"
#include "analysis/lib/measure/stretch.h"

#define TRIGGER "desc: Trigger: Client Request: "
#define EVENTS "events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw"

static const double doubt_share = 0.05; /* past it, a call counts as probed */

struct begun_call {
    uint64_t ticket;
    size_t twin; /* the routine that runs it, or NO_INDEX */
    struct cost cost;
    struct cost run_cost;
    double doubt;
};

struct dumped_thread {
    struct begun_call *calls;
    size_t depth;
    size_t room;
    size_t waiting_twin; /* it had asked for a detour at the last dump; or NO_INDEX */
};

/* What the calls of one twin that were dumped say of those that were not. */
struct sample {
    size_t twin;
    uint64_t function;
    double calls;
    bool has_ended_calls;
    bool is_probed;
    struct cost run_cost;
    struct cost weighted_cost;
    struct cost weighted_run_cost; /* less what each run costs whatever it does */
};

struct reader {
    void (*hear)(const struct simulated_call *call, void *data);
    void *data;
    struct stretch stretch;
    struct map thread_indexes;
    struct dumped_thread *threads;
    size_t thread_count;
    struct map sample_indexes;
    struct sample *samples;
    size_t sample_count;
    uint64_t thread_number; /* these two are of the present dump */
    char *label;
};

void dumps_add_options(struct strings *arguments, const char *folder)
{
    static const char *const options[] = {
        "--tool=callgrind",       "--quiet",
        "--cache-sim=yes",        "--trace-children=yes",
        "--combine-dumps=yes",    "--compress-strings=no",
        "--separate-threads=yes", "--separate-recs=2",
        "--demangle=no",          "--vgdb=no",
    };
    struct text file = {0};

    for (size_t i = 0; i < COUNT_OF(options); i++)
        strings_add(arguments, options[i]);
    text_append(&file, "--callgrind-out-file=");
    for (; *folder; folder++)
        text_append_bytes(&file, *folder == '%' ? "%%" : folder, *folder == '%' ? 2 : 1);
    text_append(&file, "/" METER_DUMPS_PREFIX "%p");
    strings_add_owned(arguments, text_take(&file));
}

/* ---- Calls ---- */

static struct dumped_thread *present_thread(struct reader *reader)
{
    size_t *index =
        map_at(&reader->thread_indexes, &reader->thread_number, sizeof reader->thread_number);

    if (*index == NO_INDEX) {
        *index = reader->thread_count;
        APPEND(reader->threads, reader->thread_count)->waiting_twin = NO_INDEX;
    }
    return &reader->threads[*index];
}

/* The one that has asked for a detour, and has yet to run it. */
static size_t find_waiting_twin(const struct stretch *stretch, size_t waited_before)
{
    for (size_t i = 0; i < stretch->touched_count; i++) {
        size_t index = stretch->touched[i];
        const struct routine *twin = &stretch->routines[index];
        if (twin->traits & SYMBOL_IS_PROFILED_TWIN && !twin->has_probes &&
            twin->requests + (index == waited_before) > twin->runs)
            return index;
    }
    return NO_INDEX;
}

/* NULL for a call whose runs cannot be told from the rest of the program. */
static struct sample *count_in_sample(struct reader *reader, const struct begun_call *begun)
{
    if (begun->twin == NO_INDEX || reader->stretch.routines[begun->twin].has_probes)
        return NULL;

    size_t *index = map_at(&reader->sample_indexes, &begun->twin, sizeof begun->twin);
    if (*index == NO_INDEX) {
        *index = reader->sample_count;
        APPEND(reader->samples, reader->sample_count)->twin = begun->twin;
    }

    struct sample *sample = &reader->samples[*index];
    sample->calls++;
    cost_add(&sample->run_cost, &begun->run_cost, 1);
    return sample;
}

static void lose_calls(struct reader *reader, struct dumped_thread *thread, uint64_t first_ticket)
{
    while (thread->depth && thread->calls[thread->depth - 1].ticket >= first_ticket)
        count_in_sample(reader, &thread->calls[--thread->depth]);
}

/* A thread's number is used again, and its tickets then start afresh. */
static void begin_call(struct reader *reader, struct dumped_thread *thread, uint64_t ticket)
{
    lose_calls(reader, thread, ticket);
    if (thread->depth == thread->room)
        APPEND(thread->calls, thread->room);
    thread->calls[thread->depth++] =
        (struct begun_call){.ticket = ticket, .twin = thread->waiting_twin};
}

static uint64_t take_word(char **text)
{
    return strtoull(*text, text, 16);
}

/* The name takes the place of its digits. */
static void take_parameter(char **text, struct simulated_parameter *parameter)
{
    uint64_t bits = take_word(text);
    char *name = *text;

    memcpy(&parameter->value, &bits, sizeof bits);
    *text += strspn(*text, " ");
    parameter->name = name;
    for (; strspn(*text, "0123456789abcdef") >= 2; *text += 2)
        *name++ = (char)strtoul((char[]){(*text)[0], (*text)[1], '\0'}, NULL, 16);
    *name = '\0';
}

static void set_events(struct simulated_call *call, const struct cost *cost)
{
    for (size_t i = 0; i < SIMULATED_EVENT_COUNT; i++)
        call->events[i] = cost->events[i] > 0 ? cost->events[i] : 0;
}

/* Returns whether the calls without dumps will be told of. */
static bool add_to_sample(struct reader *reader, const struct begun_call *begun,
                          const struct simulated_call *call)
{
    struct sample *sample = count_in_sample(reader, begun);
    if (!sample)
        return false;

    struct cost overhead = stretch_run_overhead(&reader->stretch.routines[begun->twin]);
    sample->function = call->function;
    sample->has_ended_calls = true;
    sample->is_probed |= call->is_probed;
    cost_add(&sample->weighted_cost, &begun->cost, call->weight);
    cost_add(&sample->weighted_run_cost, &begun->run_cost, call->weight);
    cost_add(&sample->weighted_run_cost, &overhead, -call->weight);
    return true;
}

static void tell_of_call(struct reader *reader, const struct begun_call *begun, char *words)
{
    struct simulated_call call = {.function = take_word(&words)};

    call.weight = (double)take_word(&words);
    call.is_probed = take_word(&words);
    while (*words == ' ' && call.parameter_count < METER_PARAMETER_LIMIT)
        take_parameter(&words, &call.parameters[call.parameter_count++]);
    set_events(&call, &begun->cost);
    call.is_probed |= begun->doubt > doubt_share * call.events[SIMULATED_IR];
    if (add_to_sample(reader, begun, &call))
        call.weight = 1;
    reader->hear(&call, reader->data);
}

static void end_call(struct reader *reader, struct dumped_thread *thread, char *words)
{
    uint64_t ticket = take_word(&words);

    lose_calls(reader, thread, ticket + 1);
    if (thread->depth && thread->calls[thread->depth - 1].ticket == ticket)
        tell_of_call(reader, &thread->calls[--thread->depth], words);
}

static void end_dump(struct reader *reader)
{
    struct stretch *stretch = &reader->stretch;
    struct dumped_thread *thread = present_thread(reader);
    bool begins = reader->label && starts_with(reader->label, METER_BEGIN_LABEL);

    stretch_settle(stretch);
    for (size_t i = 0; i < thread->depth; i++) {
        struct begun_call *call = &thread->calls[i];
        cost_add(&call->cost, &stretch->total, 1);
        call->doubt += stretch->doubt;
        if (call->twin != NO_INDEX)
            cost_add(&call->run_cost, &stretch->routines[call->twin].run_cost, 1);
    }
    thread->waiting_twin = begins ? find_waiting_twin(stretch, thread->waiting_twin) : NO_INDEX;
    if (begins)
        begin_call(reader, thread, strtoull(reader->label + strlen(METER_BEGIN_LABEL), NULL, 16));
    else if (reader->label && starts_with(reader->label, METER_END_LABEL))
        end_call(reader, thread, reader->label + strlen(METER_END_LABEL));
    stretch_clear(stretch);
    free(reader->label);
    reader->label = NULL;
}

/* Callgrind has counted the runs without dumps too, but only with QoSProf's cost in their callees.
 * That is taken to be the same share as in the sample. */
static void tell_of_the_rest(const struct reader *reader, const struct sample *sample)
{
    const struct routine *twin = &reader->stretch.routines[sample->twin];
    struct simulated_call call = {.function = sample->function,
                                  .weight = twin->all_runs - sample->calls,
                                  .is_probed = sample->is_probed};
    struct cost overhead = stretch_run_overhead(twin);
    struct cost mean = {{0}};

    if (call.weight <= 0 || !sample->has_ended_calls)
        return;
    cost_add(&mean, &twin->all_run_cost, 1 / call.weight);
    cost_add(&mean, &sample->run_cost, -1 / call.weight);
    cost_add(&mean, &overhead, -1);
    for (size_t i = 0; i < SIMULATED_EVENT_COUNT; i++)
        if (sample->weighted_run_cost.events[i] > 0)
            mean.events[i] *= sample->weighted_cost.events[i] / sample->weighted_run_cost.events[i];
    set_events(&call, &mean);
    reader->hear(&call, reader->data);
}

/* ---- Files ---- */

static bool read_line(struct reader *reader, char *line, struct error *error)
{
    line[strcspn(line, "\n")] = '\0';
    if (starts_with(line, "events:") && !starts_with(line, EVENTS))
        return error_set(error, "found '%.100s', expected '%s'", line, EVENTS);
    if (starts_with(line, "thread:")) {
        reader->thread_number = strtoull(line + strlen("thread:"), NULL, 10);
    } else if (starts_with(line, TRIGGER)) {
        free(reader->label);
        reader->label = xstrdup(line + strlen(TRIGGER));
    } else if (starts_with(line, "totals:")) {
        end_dump(reader);
    } else {
        stretch_read_line(&reader->stretch, line);
    }
    return true;
}

static void free_reader(struct reader *reader)
{
    for (size_t i = 0; i < reader->thread_count; i++)
        free(reader->threads[i].calls);
    free(reader->threads);
    free(reader->samples);
    free(reader->label);
    map_free(&reader->thread_indexes);
    map_free(&reader->sample_indexes);
    stretch_free(&reader->stretch);
}

static bool read_file(struct reader reader, const char *path, struct error *error)
{
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t room = 0;
    bool ok = true;

    if (!file)
        return error_set_errno(error, "%s", path);
    for (size_t number = 1; ok && getline(&line, &room, file) >= 0; number++)
        ok = read_line(&reader, line, error) || error_prefix(error, "%s:%zu", path, number);
    ok = ok && (!ferror(file) || error_set_errno(error, "%s", path));
    for (size_t i = 0; i < reader.thread_count; i++)
        lose_calls(&reader, &reader.threads[i], 0);
    for (size_t i = 0; ok && i < reader.sample_count; i++)
        tell_of_the_rest(&reader, &reader.samples[i]);
    free_reader(&reader);
    free(line);
    fclose(file);
    return ok;
}

static bool is_dump(const char *name)
{
    return starts_with(name, METER_DUMPS_PREFIX);
}

bool dumps_read(const char *folder, void (*hear)(const struct simulated_call *call, void *data),
                void *data, struct error *error)
{
    struct gates gates = {0};
    struct strings names = {0};
    bool ok = folder_list(folder, is_dump, &names) || error_set_errno(error, "%s", folder);

    for (size_t i = 0; ok && i < names.count; i++) {
        char *path = xformat("%s/%s", folder, names.items[i]);
        ok = read_file((struct reader){.hear = hear, .data = data, .stretch.gates = &gates}, path,
                       error);
        free(path);
    }
    strings_free(&names);
    gates_free(&gates);
    return ok;
}

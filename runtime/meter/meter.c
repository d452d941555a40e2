#include "runtime/meter/meter.h"

#include "runtime/common/meter.h"
#include "runtime/message.h"
#include "runtime/meter/calls.h"
#include "runtime/meter/choice.h"
#include "runtime/meter/directory.h"
#include "runtime/meter/gauges.h"
#include "runtime/meter/simulation.h"
#include "runtime/output-file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum meter_mode meter_mode;

static const char *const mode_names[METER_MODE_COUNT] = {
    [METER_LIST] = "list", [METER_WORK] = "work", [METER_USAGE] = "usage",
    [METER_TIME] = "time", [METER_PAPI] = "papi", [METER_SIMULATE] = "simulate",
};

static const char *folder;
static const char *problem;
static struct arena *lasting;
static unsigned file_number; /* 0 until the process has a file */

static enum meter_mode mode_named(const char *name)
{
    for (enum meter_mode mode = METER_LIST; name && mode < METER_MODE_COUNT; mode++)
        if (strcmp(name, mode_names[mode]) == 0)
            return mode;
    return METER_OFF;
}

static const char *prepare(const struct meter_settings *settings)
{
    if (meter_mode == METER_OFF)
        return METER_MODE_VARIABLE ": expected list, work, usage, time, papi or simulate";
    if (meter_mode == METER_LIST)
        return NULL;

    const char *why = choice_load(settings->choice, lasting);
    if (!why && meter_mode == METER_SIMULATE)
        why = simulation_start();
    if (!why)
        why = gauges_start(settings, lasting);
    return why ? why : calls_start();
}

void meter_start(const struct meter_settings *settings, struct arena *arena)
{
    folder = settings->folder;
    lasting = arena;
    meter_mode = mode_named(settings->mode);
    problem = prepare(settings);
    if (problem)
        meter_mode = METER_OFF;
}

void meter_begin_module(const char *path)
{
    if (meter_mode == METER_LIST && !directory_begin_module(path, lasting))
        problem = METER_NO_MEMORY;
}

void meter_take_note(struct note note)
{
    if (meter_mode == METER_LIST && !directory_keep(note, lasting))
        problem = METER_NO_MEMORY;
    if (meter_is_on() && !choice_learn_names(note, lasting))
        problem = METER_NO_MEMORY;
}

uint8_t meter_gate_bits(const struct roster_view *roster)
{
    if (!meter_takes_detours())
        return meter_is_on() ? QOSPROF_GATE_PROFILE : 0;
    return roster ? choice_gate_bits(roster) : 0;
}

static int write_readings(int descriptor, struct arena *scratch)
{
    struct json_writer *writer = arena_allocate(scratch, 1, sizeof *writer);
    const char *why = problem ? problem : gauges_failure();

    if (!writer)
        return ENOMEM;
    why = why ? why : calls_failure();
    writer->descriptor = descriptor;
    json_open(writer, NULL, '{');
    if (why)
        json_put_string(writer, "problem", why);
    if (meter_mode == METER_LIST)
        directory_write(writer);
    gauges_write(writer);
    choice_write(writer);
    json_close(writer, '}');
    return json_finish(writer);
}

/* After an exec, and when ids come round again, a file may have this process's id already. */
static const char *own_path(struct arena *scratch)
{
    for (bool is_new = !file_number;;) {
        file_number += is_new;
        const char *path =
            arena_format(scratch, "%s/%d-%u.json", folder, (int)guest_process_id(), file_number);
        if (!path || !is_new || access(path, F_OK) != 0)
            return path;
    }
}

void meter_save(enum outlook outlook)
{
    struct arena scratch = GUEST_ARENA;
    struct output_file file;

    if (!folder)
        return;
    const char *path = own_path(&scratch);
    int error_number = path ? output_file_open(&file, path, &scratch) : ENOMEM;
    if (!error_number)
        error_number = output_file_close(&file, write_readings(file.descriptor, &scratch));
    if (error_number && outlook != MAY_GO_ON)
        message(METER_FOLDER_VARIABLE "=" USER_TEXT ": cannot write the readings: %s", folder,
                guest_error_text(error_number));
    if (meter_mode == METER_SIMULATE && outlook == SHOULD_END)
        simulation_set_aside(folder, &scratch);
    arena_release(&scratch);
}

void meter_note_fork(void)
{
    file_number = 0;
    if (!meter_is_on())
        return;
    choice_forget_calls();
    gauges_note_fork();
    calls_note_fork();
    if (meter_mode == METER_SIMULATE)
        simulation_forget();
}

#include "runtime/steering.h"

#include "runtime/common/time-ns.h"
#include "runtime/detect.h"
#include "runtime/guest.h"
#include "runtime/hold/hold.h"
#include "runtime/message.h"
#include "runtime/output-file.h"
#include "runtime/recording.h"
#include "runtime/trace.h"

/* The first block is kept, so that a change in every frame asks the kernel for no memory. */
static _Alignas(16) char kept_block[16 << 10];
static bool is_block_lent;

static void *lend_block(size_t bytes)
{
    if (is_block_lent || bytes > sizeof kept_block)
        return guest_map(bytes);
    is_block_lent = true;
    return kept_block;
}

static void take_block_back(void *block, size_t bytes)
{
    if (block == kept_block)
        is_block_lent = false;
    else
        guest_unmap(block, bytes);
}

static struct arena *fresh_scratch(void)
{
    static struct arena scratch = {.acquire = lend_block, .release = take_block_back};
    arena_release(&scratch);
    return &scratch;
}

static uint8_t open_bits(const struct steering *steering)
{
    return steering->standing_bits | (steering->is_profiling ? QOSPROF_GATE_PROFILE : 0) |
           (steering->awaits_plan ? QOSPROF_GATE_PERFORATE : 0);
}

void steering_switch(struct steering *steering)
{
    steering->modules->open_bits = open_bits(steering);
    modules_switch(steering->modules);
}

static void set_profiling(struct steering *steering, bool is_profiling)
{
    steering->is_profiling = is_profiling;
    steering_switch(steering);
}

void steering_begin(struct steering *steering, bool is_profiling)
{
    steering->is_profiling = is_profiling;
    steering->modules->open_bits = open_bits(steering);
    if (!is_profiling)
        recording_stop(steering->modules->catalog);
    steering_restart(steering);
}

void steering_restart(struct steering *steering)
{
    steering->since_ns = read_time_ns(CLOCK_MONOTONIC);
}

const char *steering_adjust(struct steering *steering, const char *entries)
{
    const char *problem =
        perforation_replace(steering->modules->perforation, entries, fresh_scratch());
    if (problem)
        return problem;
    modules_switch(steering->modules);
    tracing_note_perforation(steering->modules->perforation);
    return NULL;
}

const char *steering_perforate(struct steering *steering, const char *entries)
{
    const char *problem = steering_adjust(steering, entries);
    if (!problem)
        hold_yield(steering);
    return problem;
}

const char *steering_detect(struct steering *steering, const char *path)
{
    struct arena *scratch = fresh_scratch();
    const char *cause = detection_load(path, true, scratch);

    if (!cause) {
        modules_switch(steering->modules);
        return NULL;
    }
    const char *problem = arena_format(scratch, "cannot use '" USER_TEXT "': %s", path, cause);
    return problem ? problem : cause;
}

const char *steering_start(struct steering *steering)
{
    if (clock_failure())
        return clock_failure();
    if (!steering->is_profiling) {
        recording_start();
        set_profiling(steering, true);
    }
    return NULL;
}

const char *steering_stop(struct steering *steering)
{
    if (!steering->is_profiling)
        return NULL;
    if (!recording_stop(steering->modules->catalog))
        return "there is no memory to keep the counts in, so profiling goes on";
    set_profiling(steering, false);
    return NULL;
}

const char *steering_reset(struct steering *steering)
{
    recording_reset();
    steering_restart(steering);
    return NULL;
}

static const char *writing_problem(int error_number)
{
    return clock_failure() ? clock_failure() : guest_error_text(error_number);
}

const char *steering_write(struct steering *steering, int descriptor)
{
    int error_number = steering->write_profile(descriptor);
    return error_number ? writing_problem(error_number) : NULL;
}

const char *steering_save(struct steering *steering, const char *path)
{
    struct arena *scratch = fresh_scratch();
    struct output_file file;

    int error_number = output_file_open(&file, path, scratch);
    if (!error_number)
        error_number = output_file_close(&file, steering->write_profile(file.descriptor));
    if (!error_number)
        return NULL;

    const char *cause = writing_problem(error_number);
    const char *problem = arena_format(scratch, "cannot write '" USER_TEXT "': %s", path, cause);
    return problem ? problem : cause;
}

const char *steering_describe(struct steering *steering)
{
    return perforation_describe(steering->modules->perforation, fresh_scratch());
}

#include "runtime/hold/log.h"

#include "runtime/common/time-ns.h"
#include "runtime/guest.h"
#include "runtime/json-writer.h"
#include "runtime/message.h"
#include "runtime/output-file.h"
#include "runtime/profile-path.h"
#include "runtime/side-stack.h"

#include <errno.h>

static struct decision {
    struct qosprof_holding state;
    uint64_t time_ns;
} decisions[HOLD_LOG_LIMIT];
static size_t decision_count;

void hold_log_restart(void)
{
    decision_count = 0;
}

void hold_log_add(const struct qosprof_holding *decision)
{
    decisions[decision_count++ % HOLD_LOG_LIMIT] =
        (struct decision){*decision, read_time_ns(CLOCK_MONOTONIC)};
}

static void write_level(struct json_writer *writer, const struct ladder *ladder, size_t level)
{
    const struct rung *rung = &ladder->rungs[level];
    double cost = ladder->levels[level].measured_cost;

    json_open(writer, NULL, '{');
    json_put_string(writer, "perforate", rung->perforate);
    json_put_real(writer, "loss", rung->loss);
    json_put_real(writer, "planned_speedup", rung->speedup);
    if (cost)
        json_put_real(writer, "measured_speedup", 1 / cost);
    else
        json_put_string(writer, "measured_speedup", NULL);
    json_close(writer, '}');
}

static void write_decision(struct json_writer *writer, const struct decision *decision)
{
    json_open(writer, NULL, '{');
    json_put_number(writer, "frame", decision->state.frames);
    json_put_number(writer, "time_ns", decision->time_ns);
    json_put_string(writer, "event", decision->state.event_name);
    json_put_number(writer, "level", decision->state.level);
    json_put_real(writer, "load", decision->state.load);
    json_close(writer, '}');
}

static int write_log(int descriptor, const struct hold_summary *summary, struct arena *arena)
{
    struct json_writer *writer = arena_allocate(arena, 1, sizeof *writer);
    size_t dropped = decision_count > HOLD_LOG_LIMIT ? decision_count - HOLD_LOG_LIMIT : 0;

    if (!writer)
        return ENOMEM;
    writer->descriptor = descriptor;
    json_open(writer, NULL, '{');
    json_put_string(writer, "format", "qosprof-hold");
    json_put_number(writer, "version", 1);
    json_put_real(writer, "rate", summary->rate);
    json_put_real(writer, "max_loss", summary->ladder->max_loss);
    json_put_number(writer, "frames", summary->frames);
    json_put_number(writer, "level", summary->governor->level);
    json_open(writer, "levels", '[');
    for (size_t i = 0; i < summary->ladder->count; i++)
        write_level(writer, summary->ladder, i);
    json_close(writer, ']');
    json_put_number(writer, "dropped", dropped);
    json_open(writer, "decisions", '[');
    for (size_t i = dropped; i < decision_count; i++)
        write_decision(writer, &decisions[i % HOLD_LOG_LIMIT]);
    json_close(writer, ']');
    json_close(writer, '}');
    return json_finish(writer);
}

struct saving {
    const char *pattern;
    const struct hold_summary *summary;
    bool is_last;
};

static void save_here(void *data)
{
    const struct saving *saving = data;
    struct arena arena = GUEST_ARENA;
    const char *path = profile_path_expand(saving->pattern, guest_process_id(), &arena);
    struct output_file file;

    if (path && (saving->is_last || !output_file_is_stream(path))) {
        int error_number = output_file_open(&file, path, &arena);
        if (!error_number)
            error_number =
                output_file_close(&file, write_log(file.descriptor, saving->summary, &arena));
        if (error_number && saving->is_last)
            message("QOSPROF_HOLD_LOG: cannot write '" USER_TEXT "': %s", path,
                    guest_error_text(error_number));
    }
    arena_release(&arena);
}

void hold_log_save(const char *pattern, const struct hold_summary *summary, bool is_last)
{
    side_stack_call(save_here, &(struct saving){pattern, summary, is_last});
}

#include "runtime/trace.h"

#include "runtime/message.h"
#include "runtime/trace-buffers.h"
#include "runtime/trace-file.h"
#include "runtime/trace-probes.h"
#include "runtime/trace-thread.h"

#include <string.h>

static uint64_t entries_hash; /* 0 for none */

bool tracing_start(const struct trace_settings *settings)
{
    trace_clock_start();
    if (!trace_threads_start(settings)) {
        message("QOSPROF_TRACE: there is no memory; no trace is written");
        return false;
    }
    trace_lock();
    bool has_file = trace_file_create(settings, false);
    trace_unlock();
    if (!has_file)
        return false;
    traced_functions = &settings->functions;
    trace_thread_join();
    return true;
}

uint8_t tracing_gate_bits(const struct roster_view *roster)
{
    return tracing_is_on() ? trace_choice_gate_bits(traced_functions, roster) : 0;
}

/* Past the limit, the last entries give way to three dots. */
static struct span shorten(char *entries)
{
    static const char dots[] = ",...";
    size_t length = strlen(entries);

    if (length > TRACE_ENTRIES_BYTES) {
        length = TRACE_ENTRIES_BYTES - strlen(dots);
        while (length && entries[length] != ',')
            length--;
        memcpy(entries + length, dots, sizeof dots);
        length += strlen(dots);
    }
    return (struct span){entries, length};
}

static void note_entries(char *text)
{
    uint64_t hash = *text ? hash_text(text) : 0;
    if (hash == entries_hash)
        return;

    struct span entries = shorten(text);
    entries_hash = hash;
    trace_thread_note_perforation(entries);
}

void tracing_note_perforation(const struct perforation *perforation)
{
    struct arena arena = GUEST_ARENA;

    if (!tracing_is_on())
        return;
    char *entries = perforation_describe(perforation, &arena);
    if (entries)
        note_entries(entries);
    else
        trace_thread_add(&(struct trace_event){.record = TRACE_LOST, .number = 1}, NULL);
    arena_release(&arena);
}

static enum trace_ending ending_for(const char *ended)
{
    if (strcmp(ended, "exit") == 0)
        return TRACE_EXITED;
    if (strcmp(ended, "signal") == 0)
        return TRACE_SIGNALLED;
    return strcmp(ended, "snapshot") == 0 ? TRACE_UNFINISHED : TRACE_STOPPED;
}

void tracing_save(const char *ended, enum outlook outlook)
{
    enum trace_ending ending = ending_for(ended);

    if (!tracing_is_on())
        return;
    if (outlook == WILL_END)
        trace_thread_finish();
    trace_lock();
    if (outlook == WILL_END)
        trace_file_stop_turning();
    if (ending != TRACE_UNFINISHED)
        trace_threads_hand_in(outlook != MAY_GO_ON);
    trace_file_end(ending);
    if (outlook != MAY_GO_ON) {
        trace_buffers_remove();
        trace_file_report();
    }
    if (outlook == WILL_END)
        trace_threads_detach();
    trace_unlock();
}

void tracing_before_fork(void)
{
    if (tracing_is_on())
        trace_lock();
}

void tracing_after_fork(bool is_child)
{
    if (!tracing_is_on())
        return;
    if (is_child) {
        trace_file_forget();
        trace_buffers_forget();
        trace_threads_note_fork();
    }
    trace_unlock();
}

#include "runtime/meter/choice.h"

#include "runtime/common/json-file.h"
#include "runtime/common/table.h"
#include "runtime/guest.h"
#include "runtime/include/qosprof-abi.h"
#include "runtime/message.h"
#include "runtime/meter/directory.h"
#include "runtime/meter/mode.h"

#include <sched.h>
#include <string.h>

enum {
    LOCK_ATTEMPTS = 1 << 20
};

static struct chosen *functions;
static size_t function_count;
static struct table by_key;
static struct table by_name; /* by a roster's hash */
static struct table inlined_by_name;
static THREAD_LOCAL char this_thread; /* for its address */

static const char *add_line(struct span line, struct arena *arena)
{
    struct chosen *function = &functions[function_count];

    line = span_trim(line);
    if (!line.length)
        return NULL;
    function->wants_inlined_calls = line.text[line.length - 1] == '+';
    line.length -= function->wants_inlined_calls;
    if (!span_to_number(span_trim(line), 16, &function->key))
        return METER_CHOICE_VARIABLE ": expected a function's id on each line of the file";
    function_count++;
    return table_put(&by_key, function->key, function, arena) ? NULL : METER_NO_MEMORY;
}

static const char *add_lines(struct span text, struct arena *arena)
{
    const char *problem = NULL;
    size_t most = 1;

    for (size_t i = 0; i < text.length; i++)
        most += text.text[i] == '\n';
    if (!(functions = arena_allocate(arena, most, sizeof *functions)))
        return METER_NO_MEMORY;
    for (size_t start = 0, end = 0; start < text.length && !problem; start = ++end) {
        while (end < text.length && text.text[end] != '\n')
            end++;
        problem = add_line((struct span){text.text + start, end - start}, arena);
    }
    return problem;
}

const char *choice_load(const char *path, struct arena *arena)
{
    struct arena scratch = GUEST_ARENA;

    if (!path)
        return METER_CHOICE_VARIABLE " is not set";

    struct json_file file = json_file_read(path, arena, &scratch, guest_error_text);
    const char *problem = file.problem ? NULL : add_lines(file.text, arena);
    arena_release(&scratch);
    if (!file.problem)
        return problem;
    problem = arena_format(arena, METER_CHOICE_VARIABLE "=" USER_TEXT ": %s", path, file.problem);
    return problem ? problem : METER_NO_MEMORY;
}

size_t choice_count(void)
{
    return function_count;
}

struct chosen *choice_find(uint64_t key)
{
    return table_get(&by_key, key);
}

bool choice_learn_names(struct note note, struct arena *arena)
{
    for (struct directory_reader reader = directory_open(note); directory_next(&reader);) {
        struct chosen *function = choice_find(reader.function.key);
        uint64_t hash = reader.function.name_hash;
        if (function && !table_put(&by_name, hash, function, arena))
            return false;
        if (function && function->wants_inlined_calls &&
            !table_put(&inlined_by_name, hash, function, arena))
            return false;
    }
    return true;
}

/* Only probes tell of a switch of fibres. */
uint8_t choice_gate_bits(const struct roster_view *roster)
{
    if (roster->traits & QOSPROF_TRAIT_SWITCHES)
        return QOSPROF_GATE_WATCH | QOSPROF_GATE_PROBES;
    for (uint32_t i = 1; i < roster->name_count; i++)
        if (roster->names[i] != roster->names[0] && table_get(&inlined_by_name, roster->names[i]))
            return QOSPROF_GATE_WATCH | QOSPROF_GATE_PROBES;
    return roster->name_count && table_get(&by_name, roster->names[0]) ? QOSPROF_GATE_WATCH : 0;
}

/* A handler that ends the process may find that its own thread has the lock. It gives up on others,
 * which may never come back. */
static bool lock(struct chosen *function)
{
    if (function->holder == &this_thread)
        return true;
    for (int i = 0; i < LOCK_ATTEMPTS; i++) {
        const void *nobody = NULL;
        if (atomic_compare_exchange_strong(&function->holder, &nobody, &this_thread))
            return true;
        sched_yield();
    }
    return false;
}

static void unlock(struct chosen *function)
{
    atomic_store_explicit(&function->holder, NULL, memory_order_release);
}

void choice_let_go(void)
{
    for (size_t i = 0; i < function_count; i++)
        if (functions[i].holder == &this_thread)
            unlock(&functions[i]);
}

static COLD struct intervals *new_intervals(void)
{
    struct guest_visit visit;

    guest_begin(&visit);
    struct intervals *intervals = guest_map(sizeof *intervals);
    guest_end(&visit);
    return intervals;
}

/* If the thread has the lock already, that is for a fibre that cannot be waited for. */
void choice_add_call(struct chosen *function, const struct measured_call *call)
{
    if (function->holder == &this_thread || !lock(function))
        return;
    tally_add(&function->tally, call->values);
    function->probed_calls += call->is_probed;
    function->accompanied_calls += call->is_accompanied;
    if (call->height > function->height)
        function->height = call->height;
    for (int i = 0; i < METER_PARAMETER_LIMIT; i++) {
        if (call->parameters.is_set[i] && !function->intervals[i])
            function->intervals[i] = new_intervals();
        if (call->parameters.is_set[i] && function->intervals[i])
            intervals_add(function->intervals[i], call->parameters.values[i], call->values);
    }
    unlock(function);
}

static void write_function(const struct chosen *function, struct json_writer *writer)
{
    json_open(writer, NULL, '{');
    json_put_key(writer, "id", function->key);
    tally_write(&function->tally, writer);
    json_put_number(writer, "probed_calls", function->probed_calls);
    json_put_number(writer, "lost_calls", function->begun_calls - function->tally.calls);
    json_put_number(writer, "accompanied_calls", function->accompanied_calls);
    json_put_number(writer, "height", function->height);
    json_open(writer, "parameters", '[');
    for (int i = 0; i < METER_PARAMETER_LIMIT; i++) {
        if (!function->intervals[i] || !function->intervals[i]->count)
            continue;
        json_open(writer, NULL, '{');
        json_put_string(writer, "name", parameter_name(i));
        intervals_write(function->intervals[i], writer);
        json_close(writer, '}');
    }
    json_close(writer, ']');
    json_close(writer, '}');
}

void choice_write(struct json_writer *writer)
{
    json_open(writer, "functions", '[');
    for (struct chosen *function = functions; function && function < functions + function_count;
         function++) {
        if (function->begun_calls && lock(function)) {
            write_function(function, writer);
            unlock(function);
        }
    }
    json_close(writer, ']');
}

void choice_forget_calls(void)
{
    for (size_t i = 0; i < function_count; i++) {
        struct chosen *function = &functions[i];
        if (!function->begun_calls)
            continue;
        for (int p = 0; p < METER_PARAMETER_LIMIT; p++)
            if (function->intervals[p])
                guest_unmap(function->intervals[p], sizeof(struct intervals));
        *function = (struct chosen){.key = function->key,
                                    .wants_inlined_calls = function->wants_inlined_calls};
    }
}

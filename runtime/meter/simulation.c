#include "runtime/meter/simulation.h"

#include "runtime/common/table.h"
#include "runtime/guest.h"
#include "runtime/output-file.h"

#include <string.h>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#define HAS_REQUESTS true
#else
#define HAS_REQUESTS false
#define RUNNING_ON_VALGRIND false
#define CALLGRIND_DUMP_STATS_AT(label) ((void)(label))
#define CALLGRIND_TOGGLE_COLLECT ((void)0)
#define CALLGRIND_ZERO_STATS ((void)0)
#endif

enum {
    SHARED_QUOTA = 8192,
    LEAST_QUOTA = 64,
    MOST_QUOTA = 512,
    NUMBER_BYTES = 17,
    LABEL_BYTES =
        32 + 4 * NUMBER_BYTES + METER_PARAMETER_LIMIT * (2 * PARAMETER_NAME_BYTES + NUMBER_BYTES),
};

static uint64_t quota; /* a power of two: so many first calls of each function are all dumped */

const char *simulation_start(void)
{
    if (!HAS_REQUESTS)
        return "the runtime was built without valgrind/callgrind.h; install Valgrind, and build "
               "QoSProf again after make clean";
    if (!RUNNING_ON_VALGRIND)
        return "the process did not run under Valgrind";
    for (quota = MOST_QUOTA; quota > LEAST_QUOTA && quota * choice_count() > SHARED_QUOTA;)
        quota /= 2;
    return NULL;
}

/* Each doubling of the calls is cut into quota / 2 runs. Which call of a run is dumped is random,
 * so that it cannot keep step with a pattern in the program. */
uint64_t simulation_weight(uint64_t key, uint64_t number)
{
    uint64_t run = 1;

    while (number / run >= quota)
        run *= 2;
    uint64_t first = number - number % run;
    return number - first == hash_mix(key + first) % run ? run : 0;
}

void simulation_toggle(void)
{
    CALLGRIND_TOGGLE_COLLECT;
}

void simulation_forget(void)
{
    CALLGRIND_ZERO_STATS;
}

static char *put_hex(char *at, uint64_t number, int digits)
{
    while (digits-- > 0)
        *at++ = "0123456789abcdef"[number >> 4 * digits & 15];
    *at = '\0';
    return at;
}

static char *put_number(char *at, uint64_t number)
{
    *at++ = ' ';
    return put_hex(at, number, 16);
}

static char *put_parameter(char *at, const char *name, double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    at = put_number(at, bits);
    *at++ = ' ';
    for (; *name; name++)
        at = put_hex(at, (unsigned char)*name, 2);
    return at;
}

void simulation_begin(uint64_t ticket)
{
    char label[sizeof METER_BEGIN_LABEL + NUMBER_BYTES] = METER_BEGIN_LABEL;

    put_number(label + sizeof METER_BEGIN_LABEL - 1, ticket);
    CALLGRIND_DUMP_STATS_AT(label);
}

void simulation_end(uint64_t ticket, uint64_t key, uint64_t weight,
                    const struct measured_call *call)
{
    const uint64_t numbers[] = {ticket, key, weight, call->is_probed};
    char label[LABEL_BYTES];
    char *at = mempcpy(label, METER_END_LABEL, sizeof METER_END_LABEL - 1);

    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        at = put_number(at, numbers[i]);
    for (int i = 0; i < METER_PARAMETER_LIMIT; i++)
        if (call->parameters.is_set[i])
            at = put_parameter(at, parameter_name(i), call->parameters.values[i]);
    CALLGRIND_DUMP_STATS_AT(label);
}

void simulation_give_up(uint64_t ticket, struct chosen *function)
{
    if (atomic_exchange(&function->is_unfit_to_simulate, true))
        return;
    simulation_begin(ticket);
    simulation_end(ticket, function->key, 1, &(struct measured_call){.is_probed = true});
}

void simulation_set_aside(const char *folder, struct arena *scratch)
{
    const char *path =
        arena_format(scratch, "%s/" METER_DUMPS_PREFIX "%d", folder, (int)guest_process_id());
    if (path)
        output_file_set_aside(path, scratch);
}

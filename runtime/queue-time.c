#include "runtime/queue-time.h"

#include "runtime/common/text.h"
#include "runtime/kernel-files.h"

#include <string.h>

#define NOT_COUNTED UINT64_MAX
#define MAIN_THREAD "/proc/self/schedstat"

static _Atomic uint64_t start_ns = NOT_COUNTED;

static uint64_t ask_scheduler(const char *path)
{
    char text[80];
    if (!kernel_file_read(path, text, sizeof text))
        return NOT_COUNTED;

    /* The time that it ran, the time that it waited, and its turns, which are 0 if not counted. */
    const char *waited = strchr(text, ' ');
    const char *turns = waited ? strchr(waited + 1, ' ') : NULL;
    uint64_t waited_ns;
    if (turns && turns[1] != '0' &&
        span_to_number((struct span){waited + 1, (size_t)(turns - waited - 1)}, 10, &waited_ns))
        return waited_ns;
    return NOT_COUNTED;
}

void queue_time_restart(void)
{
    start_ns = ask_scheduler(MAIN_THREAD);
}

bool queue_time_read(uint64_t *queued_ns)
{
    uint64_t start = start_ns;
    uint64_t now = start == NOT_COUNTED ? NOT_COUNTED : ask_scheduler(MAIN_THREAD);

    *queued_ns = now - start;
    return now != NOT_COUNTED && now >= start;
}

bool queue_time_of_this_thread(uint64_t *queued_ns)
{
    *queued_ns = ask_scheduler("/proc/thread-self/schedstat");
    return *queued_ns != NOT_COUNTED;
}

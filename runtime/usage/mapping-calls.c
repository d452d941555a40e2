/* A mapping counts for the length that was asked, of a file or not, and may be released in parts.
 * Those that the C library makes for itself, such as threads' stacks, do not come here. */
#undef _FILE_OFFSET_BITS
#include "runtime/usage/account.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

struct range {
    uintptr_t start;
    uintptr_t end;
};

/* They ascend and do not overlap. The lock guards them, and the call that changes them. */
static struct range *ranges;
static size_t range_count;
static size_t capacity;
static _Atomic bool is_changing; /* from the first change until the lock is let go */

static _Atomic long holder; /* the process whose thread has the lock, or 0 */
static THREAD_LOCAL bool is_holding;
static THREAD_LOCAL sigset_t signals_before;

static size_t first_ending_after(uintptr_t address)
{
    size_t low = 0;

    for (size_t high = range_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ranges[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool make_room(void)
{
    size_t larger = capacity ? 2 * capacity : 256;
    struct range *copy = account_map(larger * sizeof *ranges);

    if (!copy)
        return false;
    if (ranges)
        memcpy(copy, ranges, range_count * sizeof *ranges);
    account_unmap(ranges, capacity * sizeof *ranges);
    ranges = copy;
    capacity = larger;
    return true;
}

static void insert(struct range range)
{
    if (range.start >= range.end || (range_count == capacity && !make_room()))
        return;

    size_t at = first_ending_after(range.start);
    memmove(ranges + at + 1, ranges + at, (range_count++ - at) * sizeof *ranges);
    ranges[at] = range;
}

/* The kernel takes whole pages. */
static void release(const void *address, size_t bytes)
{
    uintptr_t page = (uintptr_t)getpagesize();
    uintptr_t start = (uintptr_t)address;
    uintptr_t end = start + (bytes + page - 1) / page * page;
    size_t first = first_ending_after(start);
    size_t past = first;

    is_changing = true;
    for (; past < range_count && ranges[past].start < end; past++)
        account_release((ranges[past].end < end ? ranges[past].end : end) -
                        (ranges[past].start > start ? ranges[past].start : start));
    if (past == first)
        return;

    struct range before = {ranges[first].start, start};
    struct range after = {end, ranges[past - 1].end};
    memmove(ranges + first, ranges + past, (range_count - past) * sizeof *ranges);
    range_count -= past - first;
    insert(before);
    insert(after);
}

/* A forked child takes the lock over from its parent's thread. To hold it through each fork instead
 * would deadlock with the locks that other libraries take there. A yield would not let a thread of
 * lower priority finish, and the C library's sleeps can be cancelled. */
static void lock(void)
{
    long process = syscall(SYS_getpid);

    while (atomic_exchange(&holder, process) == process)
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 10000}, NULL);
    if (is_changing) {
        account_miss_memory("the program forked while another thread was mapping memory");
        ranges = NULL;
        range_count = capacity = 0;
    }
}

/* No handler may run while the lock is held, since it might map memory or never return. */
static bool enter(void)
{
    int error_number = errno;
    sigset_t all;

    if (is_holding || !account_wants_memory())
        return false;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &signals_before);
    lock();
    is_holding = true;
    errno = error_number;
    return true;
}

/* A new mapping replaces whatever was there. */
static void *leave(bool is_counted, void *mapped, size_t bytes)
{
    if (!is_counted)
        return mapped;
    if (mapped != MAP_FAILED) {
        release(mapped, bytes);
        insert((struct range){(uintptr_t)mapped, (uintptr_t)mapped + bytes});
        account_claim(bytes);
    }
    is_changing = is_holding = false;
    holder = 0;
    pthread_sigmask(SIG_SETMASK, &signals_before, NULL);
    return mapped;
}

EXPORTED void *mmap(void *address, size_t bytes, int access, int flags, int file, off_t offset)
{
    bool is_counted = enter();
    return leave(is_counted, NEXT(mmap)(address, bytes, access, flags, file, offset), bytes);
}

EXPORTED void *mmap64(void *address, size_t bytes, int access, int flags, int file, off64_t offset)
{
    bool is_counted = enter();
    return leave(is_counted, NEXT(mmap64)(address, bytes, access, flags, file, offset), bytes);
}

EXPORTED int munmap(void *address, size_t bytes)
{
    bool is_counted = enter();
    int result = NEXT(munmap)(address, bytes);

    if (is_counted && result == 0)
        release(address, bytes);
    leave(is_counted, MAP_FAILED, 0);
    return result;
}

EXPORTED void *mremap(void *old, size_t old_bytes, size_t bytes, int flags, ...)
{
    const int keeps_old = 4; /* MREMAP_DONTUNMAP */
    va_list rest;

    va_start(rest, flags);
    void *wanted = flags & MREMAP_FIXED ? va_arg(rest, void *) : NULL;
    va_end(rest);

    bool is_counted = enter();
    void *mapped = NEXT(mremap)(old, old_bytes, bytes, flags, wanted);
    if (is_counted && mapped != MAP_FAILED && old_bytes && !(flags & keeps_old))
        release(old, old_bytes);
    return leave(is_counted, mapped, bytes);
}

/* An allocator of the program's own may build on it. The C library's does not come here. */
EXPORTED void *sbrk(intptr_t change)
{
    void *before = NEXT(sbrk)(change);

    if (before == (void *)-1 || !account_wants_memory())
        return before;
    if (change > 0)
        account_claim((size_t)change);
    else
        account_release(-(size_t)change);
    return before;
}

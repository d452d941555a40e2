#include "runtime/usage/account.h"

#include "runtime/usage/usage.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef SYS_mmap2
#define MAP_CALL SYS_mmap2
#else
#define MAP_CALL SYS_mmap
#endif

static THREAD_LOCAL struct usage usage;
static THREAD_LOCAL volatile bool is_inside;
static bool (*_Atomic is_exempt)(void);
static _Atomic uint64_t stray_claims;
static const char *_Atomic memory_miss;
static const char *_Atomic traffic_miss;

static struct {
    _Alignas(64) _Atomic bool is_taken;
} locks[LOCK_COUNT];

void __tsan_init(void) __attribute__((weak));

/* ThreadSanitizer allocates before its own dl_iterate_phdr can be called. */
any_function *account_find(const char *name)
{
    return __tsan_init ? (any_function *)(uintptr_t)dlsym(RTLD_NEXT, name) : next_definition(name);
}

bool account_enter(void)
{
    if (is_inside || (is_exempt && is_exempt()))
        return false;
    is_inside = true;
    return true;
}

void account_leave(void)
{
    is_inside = false;
}

void account_claim(size_t bytes)
{
    usage.claimed_bytes += (int64_t)bytes;
    if (usage.claimed_bytes - usage.released_bytes > usage.peak_bytes)
        usage.peak_bytes = usage.claimed_bytes - usage.released_bytes;
    if (!usage.open_calls)
        atomic_fetch_add_explicit(&stray_claims, 1, memory_order_relaxed);
}

void account_release(size_t bytes)
{
    usage.released_bytes += (int64_t)bytes;
}

void account_send(size_t bytes)
{
    if (!is_exempt || !is_exempt())
        usage.sent_bytes += (int64_t)bytes;
}

void account_receive(size_t bytes)
{
    if (!is_exempt || !is_exempt())
        usage.received_bytes += (int64_t)bytes;
}

void account_miss_memory(const char *why)
{
    memory_miss = why;
}

void account_miss_traffic(const char *why)
{
    traffic_miss = why;
}

void *account_map(size_t bytes)
{
    int error_number = errno;
    void *pages = (void *)syscall(MAP_CALL, NULL, bytes, (long)(PROT_READ | PROT_WRITE),
                                  (long)(MAP_PRIVATE | MAP_ANONYMOUS), -1L, 0L);

    errno = error_number;
    if (pages != MAP_FAILED)
        return pages;
    account_miss_memory("there was no memory for the table of the program's blocks");
    return NULL;
}

void account_unmap(void *pages, size_t bytes)
{
    if (pages)
        syscall(SYS_munmap, pages, bytes);
}

void account_lock(size_t lock)
{
    while (atomic_exchange_explicit(&locks[lock].is_taken, true, memory_order_acquire))
        syscall(SYS_sched_yield);
}

void account_unlock(size_t lock)
{
    atomic_store_explicit(&locks[lock].is_taken, false, memory_order_release);
}

/* Other handlers may allocate before the locks are free again. That is not counted. */
static void before_fork(void)
{
    is_inside = true;
    for (size_t i = 0; i < LOCK_COUNT; i++)
        account_lock(i);
}

static void after_fork(void)
{
    for (size_t i = 0; i < LOCK_COUNT; i++)
        account_unlock(i);
    is_inside = false;
}

/* Whether the definition that the program uses is in another file than this. A program at a fixed
 * address has a stub for a function whose address it takes, which defines nothing. */
static bool is_taken_over(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    const ElfW(Sym) *symbol = NULL;
    Dl_info found;
    Dl_info own;

    return dladdr1(address, &found, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
           symbol->st_shndx != SHN_UNDEF && dladdr(locks, &own) && found.dli_fbase != own.dli_fbase;
}

__attribute__((constructor)) static void start(void)
{
    pthread_atfork(before_fork, after_fork, after_fork);
    if (is_taken_over("malloc"))
        account_miss_memory("the program has a malloc of its own");
    else if (!is_in_libc((any_function *)NEXT(malloc)))
        account_miss_memory(
            "a sanitizer or another allocator stands in for the C library's malloc");
}

/* AddressSanitizer would refuse to run after a preloaded library. */
EXPORTED const char *__asan_default_options(void);
EXPORTED const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

static struct usage *of_thread(void)
{
    return &usage;
}

static void exempt(bool (*test)(void))
{
    is_exempt = test;
}

static const char *memory_problem(void)
{
    return memory_miss;
}

static const char *socket_problem(void)
{
    return traffic_miss;
}

EXPORTED const struct usage_library __qosprof_usage = {of_thread, &stray_claims, exempt,
                                                       memory_problem, socket_problem};

#include "runtime/usage/account.h"

#include "runtime/usage/socket-calls.h"
#include "runtime/usage/usage.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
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
static bool (*_Atomic is_exempt)(void);
static _Atomic uint64_t stray_claims;
static const char *_Atomic memory_miss;

void __tsan_init(void) __attribute__((weak));

/* ThreadSanitizer allocates before its own dl_iterate_phdr can be called. */
void account_find(struct hidden_definition *definition)
{
    definition->function = __tsan_init
                               ? (any_function *)(uintptr_t)dlsym(RTLD_NEXT, definition->name)
                               : next_definition(definition->name);
}

/* A search takes a lock, which the child of a fork may find taken for ever. */
static void find_all(void)
{
    extern struct hidden_definition __start_hidden_definitions[];
    extern struct hidden_definition __stop_hidden_definitions[];

    for (struct hidden_definition *definition = __start_hidden_definitions;
         definition != __stop_hidden_definitions; definition++)
        account_find(definition);
}

static bool is_programs_call(void)
{
    return !is_exempt || !is_exempt();
}

bool account_wants_memory(void)
{
    return !memory_miss && is_programs_call();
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
    if (is_programs_call())
        usage.sent_bytes += (int64_t)bytes;
}

void account_receive(size_t bytes)
{
    if (is_programs_call())
        usage.received_bytes += (int64_t)bytes;
}

void account_miss_memory(const char *why)
{
    memory_miss = why;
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

/* Whether the definition that the program uses is in another file than this. A program at a fixed
 * address has a stub for a function whose address it takes, which defines nothing. */
static bool is_taken_over(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    const ElfW(Sym) *symbol = NULL;
    Dl_info found;
    Dl_info own;

    return dladdr1(address, &found, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
           symbol->st_shndx != SHN_UNDEF && dladdr(&memory_miss, &own) &&
           found.dli_fbase != own.dli_fbase;
}

__attribute__((constructor)) static void start(void)
{
    find_all();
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

EXPORTED const struct usage_library __qosprof_usage = {of_thread, &stray_claims, exempt,
                                                       memory_problem, socket_problem};

/* The calling thread's counts, and what all of the library's wrappers share. */
#ifndef QOSPROF_USAGE_ACCOUNT_H
#define QOSPROF_USAGE_ACCOUNT_H

#include "runtime/guest.h"
#include "runtime/next-definition.h"

#include <stddef.h>

/* The definition that this library's hides. */
#define NEXT(name)                                                                                 \
    __extension__({                                                                                \
        static any_function *_Atomic next;                                                         \
        if (UNLIKELY(!next))                                                                       \
            next = account_find(#name);                                                            \
        (__typeof__(&(name)))next;                                                                 \
    })

any_function *account_find(const char *name);

/* Around a call of the allocator. False, with no `leave` to follow, if the call is not the
 * program's: the allocator or the runtime made it. */
bool account_enter(void);
void account_leave(void);

void account_claim(size_t bytes);
void account_release(size_t bytes);
void account_send(size_t bytes);
void account_receive(size_t bytes);

/* The counts are not the whole, for a reason that lasts. */
void account_miss_memory(const char *why);
void account_miss_traffic(const char *why);

/* Zeroed pages that are counted nowhere. NULL if there are none, which is noted as a miss. These
 * and the locks keep errno. */
void *account_map(size_t bytes);
void account_unmap(void *pages, size_t bytes);

enum {
    BLOCK_LOCKS = 64,
    MAPPING_LOCK = BLOCK_LOCKS,
    LOCK_COUNT,
};

/* A forked child finds them all free. */
void account_lock(size_t lock);
void account_unlock(size_t lock);

#endif

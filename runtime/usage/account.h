/* The calling thread's counts, and what all of the library's wrappers share. */
#ifndef QOSPROF_USAGE_ACCOUNT_H
#define QOSPROF_USAGE_ACCOUNT_H

#include "runtime/guest.h"
#include "runtime/next-definition.h"

#include <stddef.h>

struct hidden_definition {
    const char *name;
    any_function *_Atomic function;
};

/* The definition that this library's hides. The section lets all be found as the library starts. */
#define NEXT(symbol)                                                                               \
    __extension__({                                                                                \
        static struct hidden_definition next __attribute__((                                       \
            section("hidden_definitions"), aligned(sizeof(void *)))) = {.name = #symbol};          \
        if (UNLIKELY(!next.function))                                                              \
            account_find(&next);                                                                   \
        (__typeof__(&(symbol)))next.function;                                                      \
    })

void account_find(struct hidden_definition *definition);

/* False while the runtime works in this thread, and once the counts of memory are of no use. */
bool account_wants_memory(void);

void account_claim(size_t bytes);
void account_release(size_t bytes);
void account_send(size_t bytes);
void account_receive(size_t bytes);

/* The counts of memory are not the whole, for a reason that lasts. */
void account_miss_memory(const char *why);

/* Zeroed pages that are counted nowhere. NULL if there are none, which is noted as a miss. These
 * keep errno. */
void *account_map(size_t bytes);
void account_unmap(void *pages, size_t bytes);

#endif

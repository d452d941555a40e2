/* What the runtime's tests share. Criterion gives each test a process of its own. */
#ifndef QOSPROF_TEST_SUPPORT_H
#define QOSPROF_TEST_SUPPORT_H

#include "runtime/common/catalog.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        cr_assert(whole &&strstr(whole, (part)), "'%s' lacks '%s'", whole, (part));                \
    } while (0)

/* On the heap, where the sanitizer sees overruns. */
extern struct arena test_arena;

/* The arena refuses every block after this many more. */
void limit_test_arena(size_t blocks);

/* The same numbers in every run. */
uint64_t test_random(void);

/* Moves to a new, empty folder. The other function removes it. */
void enter_scratch(void);
void leave_scratch(void);

/* Standard error goes to memory from now on. */
void capture_messages(void);

/* What was written there since the last call. */
const char *take_messages(void);

size_t count_lines(const char *text);

void write_text(const char *path, const char *text);
const char *read_text(const char *path);

struct test_loop {
    uint64_t key;
    const char *function;
    unsigned ordinal;
    const char *file;
    unsigned line;
    const char *reason; /* NULL if the loop allows every strategy */
    unsigned strategies;
    uint64_t signature;
    uint64_t parent;
};

/* One unit's catalog, as the plugin would write it. */
struct test_note {
    char bytes[4096];
    size_t size;
};

struct test_note make_note(const struct test_loop *loops, size_t count);
void add_unit(struct catalog *catalog, const struct test_loop *loops, size_t count);

/* A unit that is a whole module. */
void add_module(struct catalog *catalog, const struct test_loop *loops, size_t count);

#endif

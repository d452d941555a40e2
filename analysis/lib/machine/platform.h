/* What Linux says of a machine's processor. PAPI's own account of caches can be wrong. */
#ifndef QOSPROF_MACHINE_PLATFORM_H
#define QOSPROF_MACHINE_PLATFORM_H

#include <stdint.h>

enum {
    CACHE_LEVELS = 3
};

/* What is not known is NULL or 0. Caches and the frequency are those of the first CPU. */
struct platform {
    char *cpu;
    uint64_t frequency_hz; /* the greatest, or else the present one */
    uint64_t core_count;
    uint64_t thread_count;
    uint64_t cache_bytes[CACHE_LEVELS]; /* for data */
    uint64_t line_bytes;                /* of the last level */
};

/* `root` holds proc/ and sys/: "" for this machine. The caller frees `cpu`. */
struct platform platform_read(const char *root);

/* 2 or 3, or 0 unless the sizes of that cache, of those before it and of a line are known. */
int platform_last_level(const struct platform *platform);

#endif

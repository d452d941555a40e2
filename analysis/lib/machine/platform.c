#include "analysis/lib/machine/platform.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/file.h"

#define CPU_FOLDER "/sys/devices/system/cpu"
#define FILE_LIMIT_BYTES ((size_t)1 << 26)

/* Empty if it cannot be read. */
static char *read_text(const char *folder, const char *name)
{
    char *path = xformat("%s/%s", folder, name);
    struct text content = {0};
    struct error ignored;

    file_read(path, FILE_LIMIT_BYTES, &content, &ignored);
    free(path);
    return text_take(&content);
}

/* A size may end in K or M. */
static uint64_t read_number(const char *folder, const char *name)
{
    char *text = read_text(folder, name), *unit;
    uint64_t number = strtoull(text, &unit, 10);

    number <<= *unit == 'K' ? 10 : *unit == 'M' ? 20 : 0;
    free(text);
    return number;
}

static glob_t find_folders(const char *root, const char *pattern)
{
    char *whole = xformat("%s" CPU_FOLDER "/%s", root, pattern);
    glob_t found = {0};

    glob(whole, 0, NULL, &found);
    free(whole);
    return found;
}

/* The value of the first line `KEY : VALUE`, or NULL. */
static char *cpuinfo_value(const char *text, const char *key)
{
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        if (!starts_with(line, key))
            continue;
        const char *rest = line + strlen(key);
        rest += strspn(rest, " \t");
        if (*rest == ':') {
            rest += 1 + strspn(rest + 1, " \t");
            return xstrndup(rest, strcspn(rest, "\n"));
        }
    }
    return NULL;
}

static void read_processor(const char *root, struct platform *platform)
{
    /* Only x86 always has the first. The others are POWER's, RISC-V's and Arm boards'. */
    static const char *const name_keys[] = {"model name", "cpu", "uarch", "Model", "Hardware"};
    char *cpuinfo = read_text(root, "proc/cpuinfo");
    char *megahertz = cpuinfo_value(cpuinfo, "cpu MHz");

    for (size_t i = 0; i < COUNT_OF(name_keys) && !platform->cpu; i++)
        platform->cpu = cpuinfo_value(cpuinfo, name_keys[i]);
    platform->frequency_hz = 1000 * read_number(root, CPU_FOLDER "/cpu0/cpufreq/cpuinfo_max_freq");
    if (!platform->frequency_hz && megahertz)
        platform->frequency_hz = (uint64_t)(strtod(megahertz, NULL) * 1e6 + 0.5);
    free(megahertz);
    free(cpuinfo);
}

/* A CPU that is offline has no topology. The threads of a core all give the same list. */
static void count_cores(const char *root, struct platform *platform)
{
    glob_t folders = find_folders(root, "cpu[0-9]*/topology");
    struct strings cores = {0};

    for (size_t i = 0; i < folders.gl_pathc; i++) {
        char *siblings = read_text(folders.gl_pathv[i], "thread_siblings_list");
        if (*siblings && !strings_contain(&cores, siblings))
            strings_add(&cores, siblings);
        platform->thread_count += *siblings != '\0';
        free(siblings);
    }
    platform->core_count = cores.count;
    strings_free(&cores);
    globfree(&folders);
}

static void read_caches(const char *root, struct platform *platform)
{
    glob_t folders = find_folders(root, "cpu0/cache/index[0-9]*");
    uint64_t last_level = 0;

    for (size_t i = 0; i < folders.gl_pathc; i++) {
        const char *folder = folders.gl_pathv[i];
        char *type = read_text(folder, "type");
        uint64_t level = starts_with(type, "Instruction") ? 0 : read_number(folder, "level");

        if (level >= 1 && level <= CACHE_LEVELS)
            platform->cache_bytes[level - 1] = read_number(folder, "size");
        if (level > last_level) {
            last_level = level;
            platform->line_bytes = read_number(folder, "coherency_line_size");
        }
        free(type);
    }
    globfree(&folders);
}

struct platform platform_read(const char *root)
{
    struct platform platform = {0};

    read_processor(root, &platform);
    count_cores(root, &platform);
    read_caches(root, &platform);
    return platform;
}

int platform_last_level(const struct platform *platform)
{
    int level = 0;

    while (level < CACHE_LEVELS && platform->line_bytes > 0 &&
           platform->cache_bytes[level] >= platform->line_bytes)
        level++;
    return level > 1 ? level : 0;
}

/* The lines of a log that matter:
 *
 *   --12-- Reading syms from /usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so
 *   ==12== qosprof-error
 *   ==12== Invalid write of size 4
 *   ==12==    at 0x4848A0E: memcpy (in /usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so)
 *   ==12==    by 0x109156: fill.perforated (/home/me/grid.c:12)
 *   ==12== qosprof-end
 */
#include "analysis/lib/trial/memcheck.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/file.h"
#include "analysis/lib/base/folder.h"
#include "analysis/lib/profile/profile.h"

#define BEGIN_MARK "qosprof-error"
#define END_MARK "qosprof-end"

enum {
    LOG_LIMIT_BYTES = 64 << 20
};

struct reading {
    struct memcheck *memcheck;
    bool has_loaded_code;
    bool watches_the_heap;
    bool is_misunderstood; /* so that its errors are noise */
    bool is_in_error;
    char *kind;
    char *callee; /* the outermost frame so far that is the system's */
    char *place;  /* the first frame that is not */
    bool is_past_the_stack;
};

void memcheck_add_words(struct strings *words, const char *log_folder)
{
    static const char *const for_a_log[] = {
        "--command-line-only=yes",
        "--verbose",
        "--vgdb=no",
        "--leak-check=no",
        "--num-callers=24",
        "--fullpath-after=",
        ("--error-markers=" BEGIN_MARK "," END_MARK),
    };
    strings_add(words, "valgrind");
    strings_add(words, "--trace-children=yes");
    if (!log_folder)
        return;
    for (size_t i = 0; i < COUNT_OF(for_a_log); i++)
        strings_add(words, for_a_log[i]);
    char *pattern = profile_pattern(log_folder, "%p");
    strings_add_owned(words, xformat("--log-file=%s", pattern));
    free(pattern);
    strings_add(words, "--");
}

static bool holds(const struct memcheck *memcheck, const struct memory_error *error)
{
    for (size_t i = 0; i < memcheck->error_count; i++)
        if (strcmp(memcheck->errors[i].place, error->place) == 0 &&
            strcmp(memcheck->errors[i].kind, error->kind) == 0)
            return true;
    return false;
}

const struct memory_error *memcheck_first_new(const struct memcheck *known,
                                              const struct memcheck *found)
{
    for (size_t i = 0; i < found->error_count; i++)
        if (!holds(known, &found->errors[i]))
            return &found->errors[i];
    return NULL;
}

static void forget_errors(struct memcheck *memcheck)
{
    for (size_t i = 0; i < memcheck->error_count; i++) {
        free(memcheck->errors[i].kind);
        free(memcheck->errors[i].place);
    }
    free(memcheck->errors);
    memcheck->errors = NULL;
    memcheck->error_count = 0;
}

void memcheck_free(struct memcheck *memcheck)
{
    forget_errors(memcheck);
    free(memcheck->unchecked);
    *memcheck = (struct memcheck){0};
}

static void give_up(struct memcheck *memcheck, const char *reason)
{
    if (memcheck->is_unfit)
        return;
    free(memcheck->unchecked);
    memcheck->unchecked = xstrdup(reason);
    memcheck->is_unfit = true;
}

/* Whether an undefined value shows as a jump or as an address depends on the code generated. */
static char *name_kind(const char *heading)
{
    static const struct {
        const char *sign;
        const char *kind;
    } kinds[] = {
        {"Invalid read", "invalid read"},
        {"Invalid write", "invalid write"},
        {"Invalid free", "invalid free"},
        {"Mismatched", "mismatched free"},
        {"uninitialised", "use of uninitialised memory"},
        {"unaddressable", "invalid address in a system call"},
        {"overlap", "overlapping copy"},
        {"fishy", "negative size"},
        {"Jump to the invalid", "jump to an invalid address"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strstr(heading, kinds[i].sign))
            return xstrdup(kinds[i].kind);
    char *kind = xstrndup(heading, strcspn(heading, "0123456789("));
    kind[0] = (char)tolower((unsigned char)kind[0]);
    return kind;
}

/* "f.perforated.part.0" and "f(int) [clone .perforated]" lose their suffixes. */
static char *name_function(const char *symbol, size_t length)
{
    char *name = xstrndup(symbol, length);
    char *suffix = strstr(name, " [clone ");
    if (!suffix && !strchr(name, '('))
        suffix = strpbrk(name, ".@");
    if (suffix)
        *suffix = '\0';
    return name;
}

/* With debugging information, libc's and Valgrind's own sources have paths like ./string/x.c. */
static bool is_of_the_system(const char *origin)
{
    static const char *const signs[] = {
        "/vgpreload_", "/vg_replace_",   "/libc.so",   "/libc-",       "/libm.so",
        "/libm-",      "/ld-linux",      "/libstdc++", "/libgfortran", "/sysdeps/",
        "/libio/",     "/stdio-common/", "/stdlib/",   "/malloc/"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(origin, signs[i]))
            return true;
    return false;
}

/* SYMBOL (in OBJECT) | SYMBOL (FILE:LINE) | ??? */
static void read_frame(struct reading *reading, const char *frame)
{
    const char *origin = strstr(frame, " (in /");
    bool has_line = !origin;
    if (!origin)
        origin = strstr(frame, " (/");
    for (const char *at = frame; !origin && (at = strstr(at, " (")); at++)
        origin = strstr(at + 1, " (") ? NULL : at;
    char *function = name_function(frame, origin ? (size_t)(origin - frame) : strlen(frame));

    if (origin && is_of_the_system(origin)) {
        free(reading->callee);
        reading->callee = function;
    } else if (origin && has_line) {
        reading->place = xformat("%s (%s", function, base_name(origin + strlen(" (")));
        free(function);
    } else {
        reading->place = function;
    }
}

static void forget_error(struct reading *reading)
{
    free(reading->kind);
    free(reading->callee);
    free(reading->place);
    reading->kind = reading->callee = reading->place = NULL;
    reading->is_in_error = reading->is_past_the_stack = false;
}

static void keep_error(struct reading *reading)
{
    struct memcheck *memcheck = reading->memcheck;
    const char *known = reading->place ? reading->place : reading->callee;
    struct memory_error error = {
        reading->kind,
        reading->place && reading->callee ? xformat("%s, from %s", reading->callee, reading->place)
                                          : xstrdup(known ? known : "???"),
    };
    if (holds(memcheck, &error)) {
        free(error.place);
        return;
    }
    *APPEND(memcheck->errors, memcheck->error_count) = error;
    reading->kind = NULL;
}

static void read_error_line(struct reading *reading, const char *line)
{
    const char *frame = strstr(line, ": ");
    if (strcmp(line, END_MARK) == 0) {
        if (reading->kind)
            keep_error(reading);
        forget_error(reading);
    } else if (!reading->kind) {
        if (!starts_with(line, "Thread ") && !strstr(line, " in context "))
            reading->kind = name_kind(line);
    } else if (!frame || (!starts_with(line, "at 0x") && !starts_with(line, "by 0x"))) {
        reading->is_past_the_stack = true;
    } else if (!reading->place && !reading->is_past_the_stack) {
        read_frame(reading, frame + strlen(": "));
    }
}

static void note_object(struct reading *reading, const char *name)
{
    reading->has_loaded_code = true;
    if (starts_with(name, "vgpreload_memcheck"))
        reading->watches_the_heap = true;
    if (starts_with(name, "libasan.") || starts_with(name, "libtsan.") ||
        starts_with(name, "liblsan.") || starts_with(name, "libhwasan.")) {
        give_up(reading->memcheck, "Valgrind cannot run a program built with a sanitizer");
        reading->is_misunderstood = true;
    }
}

/* An error or a summary shows that the program has started, so all its libraries are loaded. */
static void read_line(struct reading *reading, const char *line)
{
    bool has_started = strcmp(line, BEGIN_MARK) == 0 || starts_with(line, "ERROR SUMMARY");
    if (has_started && reading->has_loaded_code && !reading->watches_the_heap) {
        give_up(reading->memcheck, "Valgrind cannot watch the heap of a static program");
        reading->is_misunderstood = true;
    }

    if (reading->is_in_error)
        read_error_line(reading, line);
    else if (strcmp(line, BEGIN_MARK) == 0)
        reading->is_in_error = true;
    else if (starts_with(line, "Reading syms from "))
        note_object(reading, base_name(line));
    else if (starts_with(line, "valgrind: Unrecognised instruction"))
        give_up(reading->memcheck, "the program has an instruction that Valgrind does not know, "
                                   "such as one of AVX-512");
}

void memcheck_add_log(struct memcheck *memcheck, const char *log)
{
    struct reading reading = {.memcheck = memcheck};
    for (const char *end; (end = strchr(log, '\n')); log = end + 1) {
        const char *start = log + strspn(log, "=-0123456789");
        start += strspn(start, " ");
        char *line = xstrndup(start, (size_t)(end - start));
        read_line(&reading, line);
        free(line);
    }
    forget_error(&reading);
    if (reading.is_misunderstood)
        forget_errors(memcheck);
}

struct memcheck memcheck_read(const char *log_folder)
{
    struct memcheck memcheck = {0};
    struct strings names = {0};

    folder_list(log_folder, NULL, &names);
    bool has_log = names.count > 0;

    for (size_t i = 0; i < names.count; i++) {
        char *path = xformat("%s/%s", log_folder, names.items[i]);
        struct text log = {0};
        struct error error;

        if (file_read(path, LOG_LIMIT_BYTES, &log, &error))
            memcheck_add_log(&memcheck, log.data ? log.data : "");
        else if (!memcheck.unchecked)
            memcheck.unchecked = xstrdup("Valgrind's log is too long to read");
        free(log.data);
        free(path);
    }
    strings_free(&names);
    if (!has_log)
        memcheck.unchecked = xstrdup("Valgrind could not start the command");
    return memcheck;
}

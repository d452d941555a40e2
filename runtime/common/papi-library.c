#include "runtime/common/papi-library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Before glibc 2.34 these are in libdl. dlopen is found through dlsym, since a mere mention of it
 * makes every -static link print a warning. */
#pragma weak dlsym
#pragma weak dlerror

enum {
    ERROR_INVALID = -1,
    ENUM_NEXT = 0,
    ENUM_FIRST = 1,
    ENUM_AVAILABLE_PRESET = 2,
    NATIVE_CODES = 0x40000000,
    LISTED_OF_A_KIND = 4,
    LIST_BYTES = 500,
};

#define PRESET_CODES ((int)0x80000000u)
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FUNCTION(name) "PAPI_" #name, &papi.name

struct papi_library papi;

static const struct {
    const char *name;
    void *pointer;
} functions[] = {
    {FUNCTION(library_init)},
    {FUNCTION(thread_init)},
    {FUNCTION(unregister_thread)},
    {FUNCTION(create_eventset)},
    {FUNCTION(add_named_event)},
    {FUNCTION(num_events)},
    {FUNCTION(start)},
    {FUNCTION(read)},
    {FUNCTION(stop)},
    {FUNCTION(cleanup_eventset)},
    {FUNCTION(destroy_eventset)},
    {FUNCTION(get_component_index)},
    {FUNCTION(get_eventset_component)},
    {FUNCTION(enum_event)},
    {FUNCTION(enum_cmp_event)},
    {FUNCTION(event_code_to_name)},
    {FUNCTION(strerror)},
};

static const char *const file_names[] = {
    "libpapi.so",     "libpapi.so.7.2", "libpapi.so.7.1", "libpapi.so.7.0",
    "libpapi.so.6.0", "libpapi.so.5.7", "libpapi.so.5",
};

static const char *or_no_memory(const char *text)
{
    return text ? text : "memory ran out while PAPI was being loaded";
}

static const char *find_functions(void *library, const char *file_name, struct arena *arena)
{
    for (size_t i = 0; i < COUNT(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function)
            return or_no_memory(arena_format(arena, "%s lacks %s: PAPI 5.4 or later is needed",
                                             file_name, functions[i].name));
        memcpy(functions[i].pointer, &function, sizeof function);
    }
    return NULL;
}

static const char *open_library(void *(*open_file)(const char *, int), struct arena *arena)
{
    const char *cause = NULL;

    for (size_t i = 0; i < COUNT(file_names); i++) {
        void *library = open_file(file_names[i], RTLD_NOW | RTLD_LOCAL);
        if (library)
            return find_functions(library, file_names[i], arena);
        if (!cause)
            cause = or_no_memory(arena_format(arena, "%.300s", dlerror()));
    }
    return or_no_memory(arena_format(arena,
                                     "the PAPI library cannot be loaded (%s): install it, or add "
                                     "its folder to LD_LIBRARY_PATH",
                                     cause));
}

const char *papi_load(const char *(*find_conflict)(struct arena *), struct arena *arena)
{
    void *(*open_file)(const char *, int);
    void *function = dlsym ? dlsym(RTLD_DEFAULT, "dlopen") : NULL;

    if (!function)
        return "the PAPI library cannot be loaded into a program linked with -static, or without "
               "-ldl before glibc 2.34";

    const char *conflict = find_conflict ? find_conflict(arena) : NULL;
    if (conflict)
        return conflict;
    memcpy(&open_file, &function, sizeof function);

    const char *problem = open_library(open_file, arena);
    dlerror(); /* the program must not find ours */
    return problem;
}

static unsigned long identify_thread(void)
{
    return (unsigned long)pthread_self();
}

/* PAPI accepts only its own major and minor version, and has no call that tells them beforehand. */
int papi_initialise(void)
{
    int result = ERROR_INVALID;

    for (int major = 5; major < 16 && result == ERROR_INVALID; major++)
        for (int minor = 0; minor < 10 && result == ERROR_INVALID; minor++)
            result = papi.library_init(major << 24 | minor << 16);
    return result < 0 ? result : papi.thread_init(identify_thread);
}

const char *papi_error_text(int error)
{
    const char *text = papi.strerror(error);
    return text ? text : "Unknown error";
}

int papi_open_events(const char *const *events, int count, int *set, long long *first_values)
{
    *set = PAPI_NO_SET;

    int error = papi.create_eventset(set);
    for (int i = 0; i < count && !error; i++)
        error = papi.add_named_event(*set, events[i]);
    if (!error)
        error = papi.start(*set);
    if (!error)
        error = papi.read(*set, first_values);
    /* A software-defined event that nobody has registered is added, and then reads as -1. */
    for (int i = 0; i < count && !error; i++)
        if (first_values[i] == -1)
            error = PAPI_NO_EVENT;
    if (error)
        papi_close_events(set, count);
    return error;
}

void papi_close_events(int *set, int count)
{
    long long values[PAPI_SET_LIMIT];

    if (*set != PAPI_NO_SET && papi.num_events(*set) <= count) {
        papi.stop(*set, values);
        papi.cleanup_eventset(*set);
        papi.destroy_eventset(set);
    }
    *set = PAPI_NO_SET;
}

int papi_open_set(const char *event, int *set, long long *first_value)
{
    return papi_open_events(&event, 1, set, first_value);
}

void papi_close_set(int *set)
{
    papi_close_events(set, 1);
}

struct list {
    const char *unwanted;
    char text[LIST_BYTES];
    size_t length;
};

static bool add_if_working(struct list *list, const char *event)
{
    int set;
    long long value;

    if (strcmp(event, list->unwanted) == 0 || list->length + strlen(event) + 3 > LIST_BYTES ||
        papi_open_set(event, &set, &value) != 0)
        return false;
    papi_close_set(&set);
    list->length += (size_t)snprintf(list->text + list->length, LIST_BYTES - list->length, "%s%s",
                                     list->length ? ", " : "", event);
    return true;
}

static bool add_code_if_working(struct list *list, int code)
{
    char name[PAPI_NAME_BYTES];
    return papi.event_code_to_name(code, name) == 0 && add_if_working(list, name);
}

static void add_software_defined(struct list *list)
{
    int component = papi.get_component_index("sde");
    int code = NATIVE_CODES;
    int listed = 0;

    for (int step = ENUM_FIRST; component >= 0 && listed < LISTED_OF_A_KIND &&
                                papi.enum_cmp_event(&code, step, component) == 0;
         step = ENUM_NEXT)
        listed += add_code_if_working(list, code);
}

static void add_presets(struct list *list)
{
    int code = PRESET_CODES;
    int listed = 0;

    for (int step = ENUM_FIRST; listed < LISTED_OF_A_KIND && papi.enum_event(&code, step) == 0;
         step = ENUM_AVAILABLE_PRESET)
        listed += add_code_if_working(list, code);
}

const char *papi_list_working_events(const char *unwanted, struct arena *arena)
{
    static const char *const kernel_events[] = {"perf::TASK-CLOCK", "perf::PAGE-FAULTS"};
    struct list list = {.unwanted = unwanted};

    add_software_defined(&list);
    add_presets(&list);
    for (size_t i = 0; i < COUNT(kernel_events); i++)
        add_if_working(&list, kernel_events[i]);
    return list.length ? arena_copy(arena, list.text, list.length) : NULL;
}

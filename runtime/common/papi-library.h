/* The part of PAPI's interface that QoSProf uses. It is the same in PAPI 5 to 7. */
#ifndef QOSPROF_COMMON_PAPI_LIBRARY_H
#define QOSPROF_COMMON_PAPI_LIBRARY_H

#include "runtime/common/arena.h"

enum {
    PAPI_NO_SET = -1,
    PAPI_NO_EVENT = -7, /* an error */
    PAPI_NAME_BYTES = 1024,
    PAPI_SET_LIMIT = 8,
};

/* Each is PAPI_ and the member's name. Those that return an int give a negative one on failure. */
struct papi_library {
    int (*library_init)(int version);
    int (*thread_init)(unsigned long (*identify)(void));
    int (*unregister_thread)(void);
    int (*create_eventset)(int *set);
    int (*add_named_event)(int set, const char *name);
    int (*num_events)(int set);
    int (*start)(int set);
    int (*read)(int set, long long *values);
    int (*stop)(int set, long long *values);
    int (*cleanup_eventset)(int set);
    int (*destroy_eventset)(int *set);
    int (*get_component_index)(const char *name);
    int (*get_eventset_component)(int set);
    int (*enum_event)(int *code, int modifier);
    int (*enum_cmp_event)(int *code, int modifier, int component);
    int (*event_code_to_name)(int code, char *name);
    char *(*strerror)(int error);
};

extern struct papi_library papi;

/* Fills in `papi`. Returns NULL, or why not. `find_conflict`, if there is one, may give such a
 * reason. */
const char *papi_load(const char *(*find_conflict)(struct arena *), struct arena *arena);

/* Returns 0, or PAPI's error. */
int papi_initialise(void);

const char *papi_error_text(int error);

/* Starts a new set with this one event, on the calling thread, and reads it. Returns 0, or PAPI's
 * error and PAPI_NO_SET. */
int papi_open_set(const char *event, int *set, long long *first_value);
void papi_close_set(int *set);

/* The same for up to PAPI_SET_LIMIT events, with a value for each. */
int papi_open_events(const char *const *events, int count, int *set, long long *first_values);
void papi_close_events(int *set, int count);

/* A few of the events that really count here, for a message, or NULL if there is none.
 * `unwanted` is left out. */
const char *papi_list_working_events(const char *unwanted, struct arena *arena);

#endif

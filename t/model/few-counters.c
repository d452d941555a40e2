/* As libpapi.so: the real one, but for a simulated limit of LIMIT counters. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <papi.h>

#ifndef LIMIT
#define LIMIT 2
#endif

int PAPI_add_named_event(int set, const char *name)
{
    int (*add)(int, const char *) = dlsym(RTLD_NEXT, "PAPI_add_named_event");
    return PAPI_num_events(set) >= LIMIT ? PAPI_ECNFLCT : add(set, name);
}

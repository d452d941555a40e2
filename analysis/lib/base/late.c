#include "analysis/lib/base/late.h"

#include <dlfcn.h>
#include <string.h>

static bool refuse(const struct late_library *library, struct error *error)
{
    return error_set(error, "cannot load %s: %s", library->description, dlerror());
}

bool late_load(const struct late_library *library, void *pointers, struct error *error)
{
    void *handle = dlopen(library->file, RTLD_NOW | RTLD_LOCAL);

    if (!handle)
        return refuse(library, error);
    for (size_t i = 0; i < library->function_count; i++) {
        void *address = dlsym(handle, library->functions[i].name);
        if (!address)
            return refuse(library, error);
        memcpy((char *)pointers + library->functions[i].offset, &address, sizeof address);
    }
    return true;
}

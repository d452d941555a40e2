#include "runtime/meter/parameters.h"

#include "runtime/guest.h"
#include "runtime/message.h"

#include <stdatomic.h>
#include <string.h>

/* Filled from the first. No lock guards them, since a fork could leave it taken. */
static const char *_Atomic names[METER_PARAMETER_LIMIT];

static COLD void add_name(int index, const char *name)
{
    struct guest_visit visit;
    const char *none = NULL;

    guest_begin(&visit);
    char *copy = guest_map(PARAMETER_NAME_BYTES);
    if (copy) {
        memcpy(copy, name, strnlen(name, PARAMETER_NAME_BYTES - 1));
        if (!atomic_compare_exchange_strong(&names[index], &none, copy))
            guest_unmap(copy, PARAMETER_NAME_BYTES);
    }
    guest_end(&visit);
}

static COLD void refuse(const char *name)
{
    struct guest_visit visit;

    guest_begin(&visit);
    message("QOSPROF_PARAMETER: '" USER_TEXT "' is ignored; a process may have %d names", name,
            METER_PARAMETER_LIMIT);
    guest_end(&visit);
}

int parameter_index(const char *name)
{
    static _Atomic bool has_refused;

    for (int i = 0; i < METER_PARAMETER_LIMIT; i++) {
        if (!names[i])
            add_name(i, name);
        if (!names[i])
            return -1;
        if (strncmp(names[i], name, PARAMETER_NAME_BYTES - 1) == 0)
            return i;
    }
    if (!has_refused && !atomic_exchange(&has_refused, true))
        refuse(name);
    return -1;
}

const char *parameter_name(int index)
{
    return names[index];
}

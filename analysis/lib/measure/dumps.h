/* What callgrind simulated of each call, in the meter's mode `simulate` (runtime/common/meter.h).
 * The runtime asks for a dump as a call begins and ends; this adds up those in between, and takes
 * out what QoSProf's own code cost. */
#ifndef QOSPROF_MEASURE_DUMPS_H
#define QOSPROF_MEASURE_DUMPS_H

#include <stdint.h>

#include "analysis/lib/base/text.h"
#include "runtime/common/meter.h"

/* Callgrind's events, in its order. */
enum simulated_event {
    SIMULATED_IR, /* instructions */
    SIMULATED_DR, /* reads and writes of data */
    SIMULATED_DW,
    SIMULATED_I1MR, /* misses of the first level */
    SIMULATED_D1MR,
    SIMULATED_D1MW,
    SIMULATED_ILMR, /* and of the last */
    SIMULATED_DLMR,
    SIMULATED_DLMW,
    SIMULATED_EVENT_COUNT,
};

struct simulated_parameter {
    const char *name;
    double value;
};

/* A function's first calls are all simulated one by one, and later ones by a sample. Those that
 * are left come as one, with their mean and no parameters. Where that cannot be had, as in a
 * stripped program, the sample's weights stand for them. */
struct simulated_call {
    uint64_t function; /* its id */
    double weight;     /* the calls that it stands for in an average: 1 unless they are sampled */
    bool is_probed;    /* it includes the cost of probes */
    double events[SIMULATED_EVENT_COUNT];
    struct simulated_parameter parameters[METER_PARAMETER_LIMIT];
    size_t parameter_count;
};

/* Appends valgrind's options, from --tool on, for a run whose METER_FOLDER_VARIABLE is `folder`.
 * The caller adds the caches' sizes and the command. */
void dumps_add_options(struct strings *arguments, const char *folder);

/* Tells of each simulated call of each process. The call lasts only until `hear` returns. */
bool dumps_read(const char *folder, void (*hear)(const struct simulated_call *call, void *data),
                void *data, struct error *error);

#endif

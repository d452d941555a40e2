/* All that the runs have shown of the chosen functions. */
#ifndef QOSPROF_MEASURE_EVIDENCE_H
#define QOSPROF_MEASURE_EVIDENCE_H

#include "analysis/lib/measure/choice.h"
#include "analysis/lib/measure/samples.h"
#include "analysis/lib/measure/saturation.h"
#include "analysis/lib/measure/sweep.h"

/* One figure of one function. */
struct figure_series {
    struct samples samples;
    enum figure_source source; /* of the samples */
    bool is_probed;            /* some call includes the cost of probes */
    bool is_sampled;           /* some calls stand for others */
    bool has_lost_calls;
    bool is_accompanied; /* by another thread, which worked or claimed memory */
};

struct witness {
    const struct listed_function *listed;
    struct figure_series figures[FIGURE_COUNT];
    struct saturation saturation;
    size_t height;    /* how deep chosen functions were nested in it */
    bool is_too_busy; /* for the simulation, so it is no longer chosen */
};

struct evidence {
    struct witness *witnesses;
    size_t count;
    struct map by_id;
    const struct sweep *sweep;
    struct strings parameters;       /* their names: the sweep's, then the program's */
    bool has_samples[FIGURE_COUNT];  /* for any function */
    bool is_simulable[FIGURE_COUNT]; /* so a function that lacks it is itself the cause */
    char *reasons[FIGURE_COUNT];     /* why a run could not measure it, or NULL */
};

/* Both must last. */
void evidence_open(struct evidence *evidence, const struct choice *choice,
                   const struct sweep *sweep);
void evidence_close(struct evidence *evidence);

/* NULL if the function was not chosen. */
struct witness *evidence_witness(const struct evidence *evidence, uint64_t id);

/* The index of a parameter that the program sets, or NO_INDEX if the sweep has one of that name. */
size_t evidence_parameter(struct evidence *evidence, const char *name);

/* Adds calls of that variant of the command: to ALL_CALLS, and to each parameter of the sweep. */
void evidence_add(struct evidence *evidence, struct witness *witness, enum figure_id id,
                  size_t variant, struct sample sample);

/* Forgets what one source gave of a figure, and adds a reason. */
void evidence_withdraw(struct evidence *evidence, enum figure_id id, enum figure_source source,
                       const char *reason);

#endif

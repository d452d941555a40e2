/* A dataflow graph as a file describes it, and its solution. */
#ifndef QOSPROF_DATAFLOW_GRAPH_H
#define QOSPROF_DATAFLOW_GRAPH_H

#include "analysis/lib/base/map.h"
#include "runtime/sdf/sdf.h"

#define DATAFLOW_FORMAT "qosprof-graph"
#define DATAFLOW_LIMIT_BYTES ((size_t)1 << 26)

enum {
    DATAFLOW_VERSION = 1,
};

struct dataflow_part {
    size_t first_actor;
    size_t busiest_actor;              /* NO_INDEX unless one has a time */
    double most_iterations_per_second; /* that the busiest allows */
};

/* Starts as {0}, and owns all that it points to. */
struct dataflow {
    char *name;
    struct strings actors, channel_names;
    struct map actor_index, channel_index;
    double *times_ns; /* of one firing of each actor; NAN if unknown */
    struct sdf_channel *channels;
    struct sdf_requirement *requirements;
    size_t requirement_count;
    double iterations_per_second; /* required of every part, or 0 */
    double clock_hz;              /* what an SDF3 file's times were taken to count, or 0 */

    /* These are from dataflow_solve. */
    struct arena arena;
    struct sdf_solution solution;
    struct dataflow_part *parts;
    struct sdf_error fault;
};

/* Reads JSON or SDF3 XML, by the content. clock_hz, for the latter, is 0 if the user gave none. */
bool dataflow_load(struct dataflow *graph, const char *path, double clock_hz, struct error *error);

/* Replaces the file's requirements, if there are any of these: RATE or NAME=RATE. */
bool dataflow_require(struct dataflow *graph, const struct strings *requirements,
                      struct error *error);

bool dataflow_solve(struct dataflow *graph, struct error *error);
void dataflow_free(struct dataflow *graph);

/* The share of its budget that an actor takes, or NAN. */
double dataflow_load_of(const struct dataflow *graph, size_t actor);
bool dataflow_is_over_budget(const struct dataflow *graph, size_t actor);

/* For the readers. Errors have no place. */

bool dataflow_add_actor(struct dataflow *graph, const char *name, struct error *error);

/* A channel whose name is NULL gets "FROM->TO". */
bool dataflow_add_channel(struct dataflow *graph, struct sdf_channel channel, struct error *error);

/* NO_INDEX, with the error set, if there is none. */
size_t dataflow_find_actor(const struct dataflow *graph, const char *name, struct error *error);

bool dataflow_read_json(struct dataflow *graph, struct text *content, const char *path,
                        struct error *error);
bool dataflow_read_sdf3(struct dataflow *graph, const struct text *content, bool is_utf8,
                        const char *path, struct error *error);

#endif

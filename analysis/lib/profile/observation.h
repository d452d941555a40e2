/* What happened inside single activations of a context, which totals cannot tell: how often one
 * reached a descendant, how soon, and how each part's cost moved with the whole's.
 *
 * An activation is a call that is not inside another of the same function. Where there are many,
 * only a random sample is observed, and each of those has the weight of the many that it stands
 * for. Every sum here is weighted, so observations merge by adding. */
#ifndef QOSPROF_PROFILE_OBSERVATION_H
#define QOSPROF_PROFILE_OBSERVATION_H

#include <stddef.h>

#include "analysis/lib/base/fields.h"
#include "analysis/lib/base/printer.h"
#include "runtime/common/findings.h"

struct profile;

/* One descendant, or one loop of the context or of a descendant. */
struct observed_part {
    size_t context;
    size_t loop; /* NO_INDEX for the context itself */
    struct part_sums sums;
};

/* A context with no part has none of these. A part that is not listed was not watched: it was too
 * deep or too small, or no observed activation reached it. */
struct observation {
    struct activation_sums whole;
    struct observed_part *parts; /* by context, then loop, with the context itself first */
    size_t part_count;
};

/* NO_INDEX, or NULL, if it is not listed. `observation` may be NULL. */
size_t observation_index(const struct observation *observation, size_t context, size_t loop);
const struct part_sums *observation_find(const struct observation *observation, size_t context,
                                         size_t loop);

/* Adds `from` to `*into`; either may be NULL. `contexts` and `loops` translate its indexes, and
 * `loops` is NULL if they stay. False if a sum overflows. */
bool observation_merge(struct observation **into, const struct observation *from,
                       const size_t *contexts, const size_t *loops);

/* Puts the parts in order, and adds up those that are the same. False likewise. */
bool observation_sort(struct observation *observation);

void observation_free(struct observation *observation);

/* A raw profile's member "observations", which comes after its contexts. Each part that the reader
 * accepts is a descendant, or a loop of the context or of one. */
void observations_read(struct fields *fields, const json_t *document, struct profile *profile);
void observations_write(struct printer *printer, const struct profile *profile);

#endif

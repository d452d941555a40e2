/* What the exporters of component models share.
 *
 * Each writer fails only before it has written anything. Write errors stay in the stream. */
#ifndef QOSPROF_EXPORT_MODEL_H
#define QOSPROF_EXPORT_MODEL_H

#include "analysis/lib/component/component.h"

typedef bool model_writer(const struct component_model *model, FILE *out, struct error *error);

model_writer export_model_csv;

/* For the writers. */

/* A figure's name in MARTE and AADL: "instructions_retired", "L1_cache_miss". */
const char *figure_property(enum figure_id id);

/* The time for which a call needs the processor: its CPU time, or else its time on the wall. */
const struct call_figure *execution_time(const struct call_usage *usage);

enum {
    PLATFORM_FIGURE_COUNT = 4 + CACHE_LEVELS
};

/* A platform's numbers, each of which is 0 if it is not known. */
extern const char *const platform_properties[PLATFORM_FIGURE_COUNT];
uint64_t platform_figure(const struct platform *machine, size_t index);

/* To 15 digits, as in the model's file, but never with an exponent: "1200", "0.005". It lasts to
 * the end of the full expression that made it. */
struct decimal {
    char text[352];
};
struct decimal decimal_of(double number);

#endif

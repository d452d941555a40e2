#include "analysis/lib/measure/evidence.h"

#include <stdlib.h>
#include <string.h>

void evidence_open(struct evidence *evidence, const struct choice *choice,
                   const struct sweep *sweep)
{
    *evidence = (struct evidence){.sweep = sweep};
    for (size_t i = 0; i < sweep->parameter_count; i++)
        strings_add(&evidence->parameters, sweep->parameters[i].name);
    for (size_t i = 0; i < choice->count; i++) {
        const struct listed_function *listed = choice->items[i].listed;
        size_t *index = map_at(&evidence->by_id, &listed->id, sizeof listed->id);
        if (*index == NO_INDEX) {
            *index = evidence->count;
            APPEND(evidence->witnesses, evidence->count)->listed = listed;
        }
    }
}

void evidence_close(struct evidence *evidence)
{
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        for (size_t i = 0; i < evidence->count; i++)
            samples_clear(&evidence->witnesses[i].figures[id].samples);
        free(evidence->reasons[id]);
    }
    free(evidence->witnesses);
    map_free(&evidence->by_id);
    strings_free(&evidence->parameters);
}

struct witness *evidence_witness(const struct evidence *evidence, uint64_t id)
{
    size_t index = map_get(&evidence->by_id, &id, sizeof id);
    return index == NO_INDEX ? NULL : &evidence->witnesses[index];
}

size_t evidence_parameter(struct evidence *evidence, const char *name)
{
    struct strings *names = &evidence->parameters;
    size_t index = word_index(name, (const char *const *)names->items, names->count);

    if (index == names->count)
        strings_add(names, name);
    return index < evidence->sweep->parameter_count ? NO_INDEX : index;
}

void evidence_add(struct evidence *evidence, struct witness *witness, enum figure_id id,
                  size_t variant, struct sample sample)
{
    struct samples *samples = &witness->figures[id].samples;

    evidence->has_samples[id] = true;
    sample.parameter = ALL_CALLS;
    *APPEND(samples->items, samples->count) = sample;
    for (size_t i = 0; i < evidence->sweep->parameter_count; i++) {
        sample.parameter = i;
        parameter_value_read(sweep_word(evidence->sweep, variant, i), &sample.mean);
        sample.from = sample.upto = sample.mean;
        *APPEND(samples->items, samples->count) = sample;
    }
}

void evidence_withdraw(struct evidence *evidence, enum figure_id id, enum figure_source source,
                       const char *reason)
{
    char *earlier = evidence->reasons[id];

    evidence->has_samples[id] = false;
    for (size_t i = 0; i < evidence->count; i++) {
        struct figure_series *series = &evidence->witnesses[i].figures[id];
        if (series->source == source) {
            samples_clear(&series->samples);
            *series = (struct figure_series){0};
        }
        evidence->has_samples[id] |= series->samples.count > 0;
    }
    if (earlier && strstr(earlier, reason))
        return;
    evidence->reasons[id] = earlier ? xformat("%s; %s", earlier, reason) : xstrdup(reason);
    free(earlier);
}

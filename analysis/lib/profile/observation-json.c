/* Observations in a raw profile. */
#include "analysis/lib/base/printer.h"
#include "analysis/lib/profile/profile.h"

enum {
    DEPTH_LIMIT = 256, /* of a part below its context; the runtime's is far less */
};

struct reader {
    struct profile *profile;
    size_t context;
};

static size_t read_context(struct fields *fields, const json_t *record,
                           const struct profile *profile)
{
    return field_reference(fields, record, "context", 0, profile->context_count,
                           "an index into contexts");
}

static bool is_inside(const struct reader *reader, const struct observed_part *part)
{
    size_t context = part->context;

    if (context == reader->context)
        return part->loop != NO_INDEX;
    for (int depth = 0; depth < DEPTH_LIMIT && context != NO_INDEX; depth++) {
        context = reader->profile->contexts[context].parent;
        if (context == reader->context)
            return true;
    }
    return false;
}

static void read_part(struct fields *fields, const json_t *record, void *data)
{
    const struct reader *reader = data;
    struct observation *observation = reader->profile->contexts[reader->context].observation;
    struct observed_part *part = APPEND(observation->parts, observation->part_count);

    part->context = read_context(fields, record, reader->profile);
    part->loop = NO_INDEX;
    if (!field_is_absent(record, "loop"))
        part->loop =
            field_reference(fields, record, "loop", 1, reader->profile->loop_count, "a loop's id");
    if (!fields->failed && !is_inside(reader, part))
        fields_fail(fields, "context", "found %zu, expected one at most %d levels below %zu",
                    part->context, DEPTH_LIMIT, reader->context);
    part->sums.cost = field_wide(fields, record, "cost");
    part->sums.cost_products = field_wide(fields, record, "cost_products");
    part->sums.times = field_wide(fields, record, "times");
    part->sums.time_products = field_wide(fields, record, "time_products");
    if (part->loop != NO_INDEX)
        return;
    part->sums.reached = field_number(fields, record, "reached", 0, observation->whole.weight);
    part->sums.lead = field_wide(fields, record, "lead");
    part->sums.first = field_number(fields, record, "first", 0, part->sums.reached);
    part->sums.first_lead = field_wide(fields, record, "first_lead");
}

static void read_observation(struct fields *fields, const json_t *record, void *data)
{
    struct reader reader = {data, read_context(fields, record, data)};
    if (fields->failed)
        return;
    struct profile_context *context = &reader.profile->contexts[reader.context];
    if (context->observation) {
        fields_fail(fields, "context", "found %zu again, expected each once", reader.context);
        return;
    }

    struct observation *observation = context->observation = xcalloc(1, sizeof *observation);
    observation->whole.observed = field_number(fields, record, "observed", 1, INT64_MAX);
    observation->whole.weight =
        field_number(fields, record, "weight", observation->whole.observed, INT64_MAX);
    observation->whole.cost = field_wide(fields, record, "cost");
    observation->whole.squares = field_wide(fields, record, "squares");
    field_records(fields, record, "parts", read_part, &reader);

    size_t listed = observation->part_count;
    observation_sort(observation);
    if (observation->part_count != listed)
        fields_fail(fields, "parts", "found a part twice, expected each once");
}

void observations_read(struct fields *fields, const json_t *document, struct profile *profile)
{
    if (!fields->failed && !field_is_absent(document, "observations"))
        field_records(fields, document, "observations", read_observation, profile);
}

static json_t *part_json(const struct observed_part *part)
{
    const struct part_sums *sums = &part->sums;
    json_t *record = JSON_RECORD({"context", json_count(part->context)});

    if (part->loop != NO_INDEX)
        json_object_set_new(record, "loop", loop_id_json(part->loop));
    json_object_update_new(record, JSON_RECORD({"cost", json_wide(sums->cost)},
                                               {"cost_products", json_wide(sums->cost_products)},
                                               {"times", json_wide(sums->times)},
                                               {"time_products", json_wide(sums->time_products)}));
    if (part->loop == NO_INDEX)
        json_object_update_new(record, JSON_RECORD({"reached", json_count(sums->reached)},
                                                   {"lead", json_wide(sums->lead)},
                                                   {"first", json_count(sums->first)},
                                                   {"first_lead", json_wide(sums->first_lead)}));
    return record;
}

static json_t *observation_json(const struct observation *observation, size_t context)
{
    const struct activation_sums *whole = &observation->whole;
    json_t *parts = checked(json_array());

    for (size_t i = 0; i < observation->part_count; i++)
        json_array_append_new(parts, part_json(&observation->parts[i]));
    return JSON_RECORD({"context", json_count(context)}, {"observed", json_count(whole->observed)},
                       {"weight", json_count(whole->weight)}, {"cost", json_wide(whole->cost)},
                       {"squares", json_wide(whole->squares)}, {"parts", parts});
}

void observations_write(struct printer *printer, const struct profile *profile)
{
    bool has_begun = false;

    for (size_t i = 0; i < profile->context_count; i++) {
        if (!profile->contexts[i].observation)
            continue;
        if (!has_begun)
            printer_begin_array(printer, "observations");
        has_begun = true;
        printer_element(printer, observation_json(profile->contexts[i].observation, i));
    }
    if (has_begun)
        printer_end_array(printer);
}

#include "analysis/lib/measure/readings.h"

#include <limits.h>
#include <math.h>

/* What a double counts exactly. */
#define MOST_CALLS 0x1p53

struct reader {
    struct intake *intake;
    struct witness *witness;
    size_t parameter;
};

void intake_feed(struct intake *intake, enum figure_id figure, size_t quantity)
{
    intake->feeds[intake->feed_count++] = (struct figure_feed){figure, quantity};
}

void intake_withdraw(struct intake *intake, const char *reason)
{
    for (size_t i = 0; i < intake->feed_count; i++)
        evidence_withdraw(intake->evidence, intake->feeds[i].figure, intake->source, reason);
    intake->feed_count = 0;
}

static double number_of(const json_t *record, const char *key)
{
    return json_number_value(json_object_get(record, key));
}

static struct sample read_sample(struct fields *fields, const json_t *tally,
                                 const struct reader *reader, size_t quantity)
{
    const json_t *values = json_array_get(json_object_get(tally, "values"), quantity);
    double numbers[3];

    if (json_array_size(values) != COUNT_OF(numbers))
        fields_reject(fields, "values", values, "a sum, a least and a greatest value");
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = fmax(0, json_number_value(json_array_get(values, i)));
    return (struct sample){
        .parameter = reader->parameter,
        .from = number_of(tally, "from"),
        .upto = number_of(tally, "upto"),
        .mean = number_of(tally, "mean"),
        .round = reader->intake->round,
        .calls = fmin(number_of(tally, "calls"), MOST_CALLS),
        .sum = numbers[0],
        .min = numbers[1],
        .max = fmax(numbers[1], numbers[2]),
    };
}

static void read_interval(struct fields *fields, const json_t *record, void *data)
{
    const struct reader *reader = data;
    const struct intake *intake = reader->intake;

    for (size_t i = 0; i < intake->feed_count && number_of(record, "calls") > 0; i++) {
        struct samples *samples = &reader->witness->figures[intake->feeds[i].figure].samples;
        *APPEND(samples->items, samples->count) =
            read_sample(fields, record, reader, intake->feeds[i].quantity);
    }
}

static void read_parameter(struct fields *fields, const json_t *record, void *data)
{
    struct reader reader = *(struct reader *)data;

    reader.parameter =
        evidence_parameter(reader.intake->evidence, field_string(fields, record, "name"));
    if (reader.parameter != NO_INDEX)
        field_records(fields, record, "intervals", read_interval, &reader);
}

static void read_figure(struct fields *fields, const json_t *record, const struct reader *reader,
                        const struct figure_feed *feed)
{
    const struct intake *intake = reader->intake;
    struct figure_series *series = &reader->witness->figures[feed->figure];

    series->source = intake->source;
    series->is_probed |= number_of(record, "probed_calls") > 0;
    series->has_lost_calls |= number_of(record, "lost_calls") > 0;
    series->is_accompanied |= number_of(record, "accompanied_calls") > 0;
    if (number_of(record, "calls") <= 0)
        return;

    struct sample sample = read_sample(fields, record, reader, feed->quantity);
    evidence_add(intake->evidence, reader->witness, feed->figure, intake->bench->variant, sample);
    if (intake->is_repeated)
        saturation_note(&reader->witness->saturation, feed->figure, sample.min, sample.max);
}

static void read_function(struct fields *fields, const json_t *record, void *data)
{
    struct intake *intake = data;
    struct reader reader = {
        intake, evidence_witness(intake->evidence, field_hash(fields, record, "id")), ALL_CALLS};

    if (!reader.witness ||
        (intake->is_repeated && saturation_is_reached(&reader.witness->saturation)))
        return;
    reader.witness->height =
        (size_t)fmax((double)reader.witness->height, fmin(number_of(record, "height"), INT_MAX));
    for (size_t i = 0; i < intake->feed_count; i++)
        read_figure(fields, record, &reader, &intake->feeds[i]);
    if (!field_is_absent(record, "parameters"))
        field_records(fields, record, "parameters", read_parameter, &reader);
}

void intake_read(struct fields *fields, const json_t *reading, void *data)
{
    struct intake *intake = data;
    const json_t *quantities = json_object_get(reading, "quantities");
    size_t kept = 0;

    for (size_t i = 0; i < intake->feed_count; i++) {
        struct figure_feed feed = intake->feeds[i];
        const json_t *quantity = json_array_get(quantities, feed.quantity);
        const char *problem = json_string_value(json_object_get(quantity, "problem"));
        if (problem)
            evidence_withdraw(intake->evidence, feed.figure, intake->source, problem);
        else
            intake->feeds[kept++] = feed;
    }
    intake->feed_count = kept;
    field_records(fields, reading, "functions", read_function, intake);
}

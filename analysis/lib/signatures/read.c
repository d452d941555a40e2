/* The reader of signatures files. What it accepts, the rest of the library trusts: settings are in
 * range, a chain has from 1 to CHAIN_LENGTH_LIMIT links and names only listed functions, and there
 * is a prediction for each prefix. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/document.h"
#include "analysis/lib/base/fields.h"
#include "analysis/lib/base/map.h"
#include "analysis/lib/signatures/signatures.h"
#include "runtime/common/text.h"

struct reader {
    struct signature_set *set;
    struct map function_names;
    struct map signature_names;
};

static uint64_t read_optional_count(struct fields *fields, const json_t *record, const char *key,
                                    uint64_t most)
{
    return field_is_absent(record, key) ? 0 : field_number(fields, record, key, 0, most);
}

/* NULL, which jansson takes for an empty array, if the member is absent or on a fault. */
static const json_t *read_optional_array(struct fields *fields, const json_t *record,
                                         const char *key)
{
    const json_t *array = json_object_get(record, key);

    if (!field_is_absent(record, key) && !json_is_array(array))
        fields_reject(fields, key, array, "an array");
    return json_is_array(array) ? array : NULL;
}

static char *read_unique_name(struct fields *fields, const json_t *record, struct map *names)
{
    const char *name = field_string(fields, record, "name");
    size_t *index = map_at(names, name, strlen(name));

    if (*index != NO_INDEX)
        fields_reject(fields, "name", json_object_get(record, "name"), "one that no other has");
    *index = names->count - 1;
    return xstrdup(name);
}

static void read_settings(struct fields *fields, const json_t *record, void *data)
{
    struct signature_settings *settings = data;
    struct error fault;

    settings->min_share = field_figure(fields, record, "min_share");
    settings->min_count = field_number(fields, record, "min_count", 1, INT64_MAX);
    if (!field_is_absent(record, "max_length"))
        settings->max_length = field_number(fields, record, "max_length", 1, CHAIN_LENGTH_LIMIT);
    settings->thresholds.low = field_figure(fields, record, "low");
    settings->thresholds.high = field_figure(fields, record, "high");
    settings->thresholds.tolerance = field_figure(fields, record, "tolerance");
    settings->hiding.library = field_flag(fields, record, "hide_library");
    settings->hiding.patterns = field_strings(fields, record, "hide");
    if (!fields->failed && !signature_settings_check(settings, &fault))
        fields_fail(fields, "values", "%s", fault.message);
}

static void read_function(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct chain_function *function = APPEND(reader->set->functions, reader->set->function_count);

    function->name = read_unique_name(fields, record, &reader->function_names);
    function->bare_name = xstrdup(field_string(fields, record, "function"));
    function->signature = field_hash(fields, record, "signature");
    function->file = xstrdup(field_string(fields, record, "file"));
    function->line = (uint32_t)read_optional_count(fields, record, "line", UINT32_MAX);
    function->is_hidden = field_flag(fields, record, "hidden");
}

static void read_chain(struct fields *fields, const json_t *record, const struct reader *reader,
                       struct signature *signature)
{
    const json_t *names = json_object_get(record, "chain");
    size_t length = json_array_size(names);

    if (!json_is_array(names))
        fields_reject(fields, "chain", names, "an array");
    else if (length < 1 || length > CHAIN_LENGTH_LIMIT)
        fields_fail(fields, "chain", "found %zu functions, expected from 1 to %d", length,
                    CHAIN_LENGTH_LIMIT);
    if (fields->failed)
        return;
    signature->length = length;
    signature->links = xcalloc(length, sizeof *signature->links);
    for (size_t i = 0; i < length; i++) {
        const json_t *name = json_array_get(names, i);
        signature->links[i].function =
            json_is_string(name) ? map_get(&reader->function_names, json_string_value(name),
                                           json_string_length(name))
                                 : NO_INDEX;
        if (signature->links[i].function == NO_INDEX)
            fields_reject(fields, "chain", name, "a name that `functions` lists");
    }
}

static struct chain_site read_site(struct fields *fields, const json_t *record)
{
    const json_t *offset = json_object_get(record, "offset");
    struct chain_site site = {.offset = SITE_OFFSET_UNKNOWN, .precision = SITE_OFFSET};
    double lines = json_number_value(offset);

    if (json_is_number(offset) && lines == trunc(lines) && fabs(lines) <= UINT32_MAX)
        site.offset = (int64_t)lines;
    else if (!json_is_null(offset))
        fields_reject(fields, "sites.offset", offset, "a whole number or null");
    if (!field_is_absent(record, "column") || !field_is_absent(record, "detail")) {
        site.column = (uint32_t)field_number(fields, record, "column", 0, UINT32_MAX);
        site.precision = SITE_COLUMN;
    }
    if (!field_is_absent(record, "detail")) {
        site.detail = field_count(fields, record, "detail");
        site.precision = SITE_DETAIL;
    }
    return site;
}

static void read_sites(struct fields *fields, const json_t *record, struct signature *signature)
{
    const json_t *sites = read_optional_array(fields, record, "sites");

    if (sites && json_array_size(sites) != signature->length)
        fields_fail(fields, "sites", "found %zu, expected %zu: one for each of `chain`",
                    json_array_size(sites), signature->length);
    for (size_t i = 0; i < json_array_size(sites) && !fields->failed; i++) {
        const json_t *site = json_array_get(sites, i);
        if (i > 0 && json_is_object(site))
            signature->links[i].site = read_site(fields, site);
        else if (!json_is_null(site))
            fields_reject(fields, "sites", site, i > 0 ? "an object or null" : "null at first");
    }
}

static void read_gaps(struct fields *fields, const json_t *record, struct signature *signature)
{
    const json_t *gaps = read_optional_array(fields, record, "gaps");

    for (size_t i = 0; i < json_array_size(gaps); i++) {
        size_t position = (size_t)json_natural(json_array_get(gaps, i));
        if (position < signature->length)
            signature->links[position].follows_gap = true;
        else
            fields_reject(fields, "gaps", json_array_get(gaps, i), "a position in `chain`");
    }
}

static enum behaviour read_kind(struct fields *fields, const json_t *record)
{
    const char *name = field_string(fields, record, "kind");

    if (strcmp(name, behaviour_names[BEHAVIOUR_HIGH]) == 0)
        return BEHAVIOUR_HIGH;
    if (strcmp(name, behaviour_names[BEHAVIOUR_LOW]) != 0)
        fields_reject(fields, "kind", json_object_get(record, "kind"), "\"low\" or \"high\"");
    return BEHAVIOUR_LOW;
}

static void read_costs(struct fields *fields, const json_t *record, struct call_costs *costs)
{
    costs->count = field_count(fields, record, "count");
    costs->mean = field_figure(fields, record, "mean");
    costs->stddev = field_figure(fields, record, "stddev");
    costs->min = field_count(fields, record, "min");
    costs->max = field_count(fields, record, "max");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        costs->percentiles[i] = field_is_absent(record, percentiles[i].name)
                                    ? NAN
                                    : (double)field_count(fields, record, percentiles[i].name);
    costs->total = field_count(fields, record, "total");
    costs->contexts = field_count(fields, record, "contexts");
    costs->other_calls = read_optional_count(fields, record, "other_calls", INT64_MAX);
    costs->is_recursive = field_flag(fields, record, "recursive");
}

static void read_prediction(struct fields *fields, const json_t *record, void *data)
{
    struct signature *signature = data;

    if (signature->length < 2) {
        fields_fail(fields, "length", "found a prefix, but a chain of one function has none");
        return;
    }
    struct prediction *prediction =
        &signature
             ->predictions[field_number(fields, record, "length", 1, signature->length - 1) - 1];
    prediction->count = field_count(fields, record, "count");
    prediction->ratio = field_figure_or(fields, record, "ratio", NAN);
    prediction->probability = field_figure_or(fields, record, "probability", NAN);
    if (prediction->probability > 1)
        fields_reject(fields, "probability", json_object_get(record, "probability"), "at most 1");
    prediction->lead = field_figure_or(fields, record, "lead", NAN);
    prediction->is_sampled = field_flag(fields, record, "sampled");
}

/* Nothing is known of a prefix that the file leaves out. */
static void read_predictions(struct fields *fields, const json_t *record,
                             struct signature *signature)
{
    signature->predictions = xcalloc(signature->length - 1, sizeof *signature->predictions);
    for (size_t i = 0; i < signature->length - 1; i++)
        signature->predictions[i] =
            (struct prediction){.ratio = NAN, .probability = NAN, .lead = NAN};
    field_records(fields, record, "predictions", read_prediction, signature);
}

static void read_signature(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct signature *signature = APPEND(reader->set->signatures, reader->set->signature_count);

    signature->name = read_unique_name(fields, record, &reader->signature_names);
    read_chain(fields, record, reader, signature);
    if (fields->failed)
        return;
    read_sites(fields, record, signature);
    read_gaps(fields, record, signature);
    signature->starts_at_root = field_flag(fields, record, "root");
    signature->kind = read_kind(fields, record);
    read_costs(fields, record, &signature->costs);
    read_predictions(fields, record, signature);
}

static void read_run(struct fields *fields, const json_t *document, struct signature_run *run)
{
    if (!field_is_absent(document, "ended"))
        run->ended = xstrdup(field_string(fields, document, "ended"));
    if (field_is_absent(document, "cpu_ns"))
        return;
    run->cpu_ns = field_count(fields, document, "cpu_ns");
    run->probe_allowance = field_count(fields, document, "probe_allowance");
    run->has_queued_ns = !field_is_absent(document, "queued_ns");
    if (run->has_queued_ns)
        run->queued_ns = field_count(fields, document, "queued_ns");
}

static void read_document(struct fields *fields, const json_t *document, struct signature_set *set)
{
    struct reader reader = {.set = set};

    set->clock = xstrdup(field_string(fields, document, "clock"));
    read_run(fields, document, &set->run);
    provenance_read(fields, document, &set->provenance);
    set->total = field_count(fields, document, "total");
    set->settings = signature_defaults;
    field_record(fields, document, "settings", read_settings, &set->settings);
    field_records(fields, document, "functions", read_function, &reader);
    field_records(fields, document, "signatures", read_signature, &reader);
    map_free(&reader.function_names);
    map_free(&reader.signature_names);
}

bool signatures_read(const json_t *document, struct signature_set *set, struct error *error)
{
    struct fields fields = {.error = error};

    *set = (struct signature_set){0};
    read_document(&fields, document, set);
    if (fields.failed)
        signatures_free(set);
    return !fields.failed;
}

bool signatures_load(const char *path, struct signature_set *set, struct error *error)
{
    *set = (struct signature_set){0};
    json_t *document = document_load(path, SIGNATURES_FORMAT, SIGNATURES_VERSION, error);
    if (!document)
        return false;

    bool ok = signatures_read(document, set, error);
    json_decref(document);
    return ok || error_prefix(error, "%s", path);
}

/* The writer of signatures files. */
#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/printer.h"
#include "analysis/lib/signatures/signatures.h"

static void put(json_t *record, const char *key, json_t *value)
{
    json_object_set_new(record, key, value);
}

json_t *signature_settings_json(const struct signature_settings *settings)
{
    return JSON_RECORD({"min_share", json_double(settings->min_share)},
                       {"min_count", json_count(settings->min_count)},
                       {"max_length", json_count(settings->max_length)},
                       {"low", json_double(settings->thresholds.low)},
                       {"high", json_double(settings->thresholds.high)},
                       {"tolerance", json_double(settings->thresholds.tolerance)},
                       {"hide_library", json_boolean(settings->hiding.library)},
                       {"hide", json_texts(&settings->hiding.patterns)});
}

static json_t *function_json(const struct chain_function *function)
{
    json_t *record = JSON_RECORD(
        {"name", json_text(function->name)}, {"function", json_text(function->bare_name)},
        {"signature", json_hash(function->signature)}, {"file", json_text(function->file)});

    if (function->line)
        put(record, "line", json_count(function->line));
    if (function->is_hidden)
        put(record, "hidden", json_true());
    return record;
}

json_t *signature_chain_json(const struct signature_set *set, const struct signature *signature)
{
    json_t *chain = json_array();

    for (size_t i = 0; i < signature->length; i++)
        json_array_append_new(chain, json_text(set->functions[signature->links[i].function].name));
    return chain;
}

static json_t *site_json(const struct chain_site *site)
{
    if (site->precision == SITE_ANY)
        return json_null();

    bool is_known = site->offset != SITE_OFFSET_UNKNOWN;
    json_t *record = JSON_RECORD({"offset", is_known ? json_integer(site->offset) : json_null()});
    if (site->precision >= SITE_COLUMN)
        put(record, "column", json_count(site->column));
    if (site->precision >= SITE_DETAIL)
        put(record, "detail", json_count(site->detail));
    return record;
}

static void put_links(json_t *record, const struct signature *signature)
{
    json_t *sites = json_array();
    json_t *gaps = json_array();

    for (size_t i = 0; i < signature->length; i++) {
        json_array_append_new(sites, site_json(&signature->links[i].site));
        if (signature->links[i].follows_gap)
            json_array_append_new(gaps, json_count(i));
    }
    put(record, "sites", sites);
    put(record, "root", json_boolean(signature->starts_at_root));
    if (json_array_size(gaps) > 0)
        json_object_set(record, "gaps", gaps);
    json_decref(gaps);
}

static void put_costs(json_t *record, const struct call_costs *costs)
{
    put(record, "count", json_count(costs->count));
    put(record, "mean", json_double(costs->mean));
    put(record, "stddev", json_double(costs->stddev));
    put(record, "cov", json_double(call_costs_cov(costs)));
    put(record, "min", json_count(costs->min));
    put(record, "max", json_count(costs->max));
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        if (!isnan(costs->percentiles[i]))
            put(record, percentiles[i].name, json_count((uint64_t)costs->percentiles[i]));
    put(record, "total", json_count(costs->total));
    put(record, "contexts", json_count(costs->contexts));
    put(record, "other_calls", json_count(costs->other_calls));
    put(record, "recursive", json_boolean(costs->is_recursive));
}

static json_t *predictions_json(const struct signature *signature)
{
    json_t *records = json_array();

    for (size_t length = 1; length < signature->length; length++) {
        const struct prediction *prediction = &signature->predictions[length - 1];
        json_array_append_new(
            records,
            JSON_RECORD({"length", json_count(length)}, {"count", json_count(prediction->count)},
                        {"ratio", json_double(prediction->ratio)},
                        {"probability", json_rounded(prediction->probability, 12)},
                        {"lead", json_rounded(prediction->lead, 3)},
                        {"sampled", json_boolean(prediction->is_sampled)}));
    }
    return records;
}

static json_t *signature_json(const struct signature_set *set, const struct signature *signature)
{
    json_t *record = JSON_RECORD({"name", json_text(signature->name)},
                                 {"chain", signature_chain_json(set, signature)});

    put_links(record, signature);
    put(record, "kind", json_text(behaviour_names[signature->kind]));
    put_costs(record, &signature->costs);
    put(record, "predictions", predictions_json(signature));
    return record;
}

static void write_run(const struct signature_run *run, struct printer *printer)
{
    if (run->ended)
        printer_member(printer, "ended", json_text(run->ended));
    if (run->cpu_ns == 0)
        return;
    printer_member(printer, "probe_allowance", json_count(run->probe_allowance));
    printer_member(printer, "cpu_ns", json_count(run->cpu_ns));
    if (run->has_queued_ns)
        printer_member(printer, "queued_ns", json_count(run->queued_ns));
}

void signatures_write(const struct signature_set *set, FILE *out)
{
    struct printer printer;

    printer_begin(&printer, out, SIGNATURES_FORMAT, SIGNATURES_VERSION);
    printer_member(&printer, "clock", json_text(set->clock));
    write_run(&set->run, &printer);
    provenance_write(&set->provenance, &printer);
    printer_member(&printer, "total", json_count(set->total));
    printer_member(&printer, "settings", signature_settings_json(&set->settings));
    printer_begin_array(&printer, "functions");
    for (size_t i = 0; i < set->function_count; i++)
        printer_element(&printer, function_json(&set->functions[i]));
    printer_end_array(&printer);
    printer_begin_array(&printer, "signatures");
    for (size_t i = 0; i < set->signature_count; i++)
        printer_element(&printer, signature_json(set, &set->signatures[i]));
    printer_end_array(&printer);
    printer_end(&printer);
}

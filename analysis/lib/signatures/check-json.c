/* `qosprof signatures --check --json`. */
#include "analysis/lib/base/printer.h"
#include "analysis/lib/signatures/check.h"

static json_t *tally_json(const struct check_tally *tally)
{
    json_t *record = JSON_RECORD({"signatures", json_count(tally->count)});
    json_t *kept = json_object();

    for (enum standing standing = 0; standing < STANDING_COUNT; standing++)
        json_object_set_new(record, standing_names[standing],
                            json_count(tally->standings[standing]));
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        json_object_set_new(kept, trait_names[trait], json_count(tally->kept[trait]));
    json_object_set_new(record, "kept", kept);
    return record;
}

static json_t *figures_json(enum behaviour kind, const struct call_costs *costs)
{
    return JSON_RECORD({"kind", json_text(behaviour_names[kind])},
                       {"count", json_count(costs->count)}, {"mean", json_double(costs->mean)},
                       {"stddev", json_double(costs->stddev)},
                       {"cov", json_double(call_costs_cov(costs))});
}

static json_t *kept_json(const struct finding *finding)
{
    if (!finding_is_judged(finding))
        return json_null();

    json_t *kept = json_object();
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        json_object_set_new(kept, trait_names[trait], json_boolean(finding->kept[trait]));
    return kept;
}

static json_t *finding_json(const struct check *check, size_t index)
{
    const struct signature *signature = &check->set->signatures[index];
    const struct finding *finding = &check->findings[index];
    json_t *record = JSON_RECORD({"name", json_text(signature->name)},
                                 {"chain", signature_chain_json(check->set, signature)});

    json_object_update_new(record, figures_json(signature->kind, &signature->costs));
    json_object_update_new(
        record, JSON_RECORD({"verdict", json_text(standing_names[finding->standing])},
                            {"displaced", json_boolean(finding->is_displaced)},
                            {"kept", kept_json(finding)},
                            {"observed", finding->standing == STANDING_MISSING
                                             ? json_null()
                                             : figures_json(finding->behaviour, &finding->costs)}));
    return record;
}

void check_print_json(const struct check *check, FILE *out)
{
    struct printer printer;

    printer_begin(&printer, out, SIGNATURES_CHECK_FORMAT, SIGNATURES_CHECK_VERSION);
    printer_member(&printer, "clock", json_text(check->set->clock));
    printer_member(&printer, "settings", signature_settings_json(&check->set->settings));
    printer_member(&printer, "cautions", json_texts(&check->cautions));
    printer_member(&printer, "passed",
                   check->demand.is_made ? json_boolean(check->passed) : json_null());
    printer_member(&printer, "low", tally_json(&check->tallies[BEHAVIOUR_LOW]));
    printer_member(&printer, "high", tally_json(&check->tallies[BEHAVIOUR_HIGH]));
    printer_begin_array(&printer, "signatures");
    for (size_t i = 0; i < check->set->signature_count; i++)
        printer_element(&printer, finding_json(check, i));
    printer_end_array(&printer);
    printer_end(&printer);
}

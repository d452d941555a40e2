/* qosprof patterns --json. */
#include "analysis/cmd/patterns.h"
#include "analysis/lib/base/printer.h"

#define SUSPECT_LIMIT 20

static json_t *spread_json(const struct spread *spread)
{
    if (!spread->count)
        return json_null();
    return JSON_RECORD(
        {"min", json_integer(spread->min_ns)}, {"median", json_integer(spread->median_ns)},
        {"mean", json_double(spread->mean_ns)}, {"p95", json_integer(spread->p95_ns)},
        {"max", json_integer(spread->max_ns)});
}

static json_t *summary_json(const struct pattern_findings *findings)
{
    return JSON_RECORD({"complete", json_count(findings->duration.count)},
                       {"incomplete", json_count(findings->incomplete_count)},
                       {"misses", json_count(findings->miss_count)},
                       {"duration", spread_json(&findings->duration)},
                       {"since_previous", spread_json(&findings->delay)});
}

static json_t *miss_json(const struct pattern_findings *findings, size_t rank)
{
    json_t *miss = occurrence_json(findings->pattern, findings->worst[rank], 0);

    json_object_set_new(
        miss, "during",
        rank < findings->explained_count
            ? during_json(findings->database, &findings->explained[rank], SUSPECT_LIMIT, 0)
            : json_null());
    return miss;
}

void patterns_print_json(const struct pattern_findings *findings, FILE *out)
{
    const struct pattern *pattern = findings->pattern;
    struct strings cautions = {0};
    struct printer printer;

    trace_cautions(findings->database, &cautions);
    printer_begin(&printer, out, "qosprof-patterns", 1);
    printer_member(&printer, "sequence", json_texts(&pattern->steps));
    printer_member(&printer, "key", json_text(pattern->key));
    printer_member(&printer, "deadline", json_time(pattern->deadline_ns, 0));
    printer_member(&printer, "passed", json_boolean(!findings->fails));
    printer_member(&printer, "summary", summary_json(findings));
    printer_begin_array(&printer, "occurrences");
    for (size_t i = findings->first; i < findings->end; i++)
        printer_element(&printer, occurrence_json(pattern, i, 0));
    printer_end_array(&printer);
    printer_begin_array(&printer, "misses");
    for (size_t i = 0; i < findings->miss_count; i++)
        printer_element(&printer, miss_json(findings, i));
    printer_end_array(&printer);
    printer_member(&printer, "notes", json_texts(&pattern->notes));
    printer_member(&printer, "cautions", json_texts(&cautions));
    printer_end(&printer);
    strings_free(&cautions);
}

/* qosprof compose --json */
#include "analysis/cmd/compose.h"
#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/printer.h"

#define COMPOSITION_FORMAT "qosprof-composition"

enum {
    COMPOSITION_VERSION = 1,
    DECIMALS = 6,
};

static json_t *amount_json(struct amount amount)
{
    return json_rounded(amount.value, DECIMALS);
}

static json_t *cases_json(const struct amount *amounts)
{
    json_t *sources = json_array();
    const char *reason = NULL;
    unsigned bits = 0;

    for (int i = 0; i < CASE_COUNT; i++) {
        reason = amounts[i].reason ? amounts[i].reason : reason;
        bits |= amounts[i].sources;
    }
    for (int i = 0; i < SOURCE_COUNT; i++)
        if (bits >> i & 1)
            json_array_append_new(sources, json_text(figure_source_names[i]));
    return JSON_RECORD({"best", amount_json(amounts[CASE_BEST])},
                       {"average", amount_json(amounts[CASE_AVERAGE])},
                       {"worst", amount_json(amounts[CASE_WORST])}, {"sources", sources},
                       {"reason", json_text(reason)});
}

static json_t *flow_figure_json(const struct compose_results *results, size_t flow,
                                enum flow_figure figure)
{
    struct amount amounts[CASE_COUNT];

    for (int i = 0; i < CASE_COUNT; i++)
        amounts[i] = results->forecasts[i].flows[flow].figures[figure];
    return cases_json(amounts);
}

static json_t *load_json(const struct compose_results *results, size_t place, enum load_figure load)
{
    struct amount amounts[CASE_COUNT];

    for (int i = 0; i < CASE_COUNT; i++)
        amounts[i] = results->forecasts[i].processors[place].loads[load];
    return cases_json(amounts);
}

static json_t *processor_name_json(const struct compose_results *results, size_t place)
{
    return json_text(place == NO_INDEX ? NULL
                                       : results->composition.system->processors[place].name);
}

static json_t *mapping_json(const struct compose_results *results, const size_t *mapping)
{
    json_t *object = json_object();

    for (size_t i = 0; i < results->composition.part_count; i++)
        json_object_set_new(object, results->composition.parts[i].component->name,
                            processor_name_json(results, mapping[i]));
    return object;
}

static json_t *step_json(const struct compose_results *results, size_t index)
{
    const struct composition *composition = &results->composition;
    const struct flow_step *step = &composition->system->steps[index];
    size_t part = composition->step_parts[index];
    const struct demand *demand = demand_of(composition, index, results->mapping[part]);

    return JSON_RECORD({"function", json_text(step->function)},
                       {"component", json_text(composition->parts[part].component->name)},
                       {"processor", processor_name_json(results, results->mapping[part])},
                       {"repeat", json_count(step->repeat)},
                       {"parameter", json_text(step->parameter)},
                       {"value", json_double(step->parameter ? step->value : NAN)},
                       {"basis", json_text(demand_basis_names[demand->basis])},
                       {"scaling", json_text(demand_scaling_names[demand->scaling])},
                       {"time", cases_json(demand->needs[NEED_TIME])},
                       {"cpu_time", cases_json(demand->needs[NEED_CPU])});
}

static void print_flow(struct printer *printer, const struct compose_results *results, size_t index)
{
    const struct flow *flow = &results->composition.system->flows[index];
    const struct flow_forecast *judged = &results->forecasts[results->goal.cost_case].flows[index];
    size_t urgency = 0;

    while (results->composition.flow_order[urgency] != index)
        urgency++;
    printer_begin_object(printer);
    printer_member(printer, "name", json_text(flow->name));
    printer_member(printer, "rate", json_double(1e9 / flow->period_ns));
    printer_member(printer, "deadline", json_positive(flow->deadline_ns));
    printer_member(printer, "rank", json_count(urgency + 1));
    printer_member(printer, "verdict", json_text(fitness_names[judged->fit]));
    printer_member(printer, "cpu_time", flow_figure_json(results, index, FLOW_CPU));
    printer_member(printer, "latency_alone", flow_figure_json(results, index, FLOW_ALONE));
    printer_member(printer, "latency", flow_figure_json(results, index, FLOW_LATENCY));
    printer_member(printer, "throughput", flow_figure_json(results, index, FLOW_THROUGHPUT));
    printer_member(printer, "bottleneck", processor_name_json(results, judged->bottleneck));
    printer_begin_array(printer, "steps");
    for (size_t i = 0; i < flow->step_count; i++)
        printer_element(printer, step_json(results, flow->first_step + i));
    printer_end_array(printer);
    printer_end_object(printer);
}

static void print_processor(struct printer *printer, const struct compose_results *results,
                            size_t index)
{
    const struct composition *composition = &results->composition;
    const struct processor *processor = &composition->system->processors[index];
    const struct named_platform *platform =
        &composition->model->platforms[composition->platforms[index]];
    const struct processor_forecast *judged =
        &results->forecasts[results->goal.cost_case].processors[index];

    printer_begin_object(printer);
    printer_member(printer, "name", json_text(processor->name));
    printer_member(printer, "platform", json_text(platform->name));
    printer_member(printer, "frequency_hz",
                   json_positive(processor->frequency_hz > 0
                                     ? processor->frequency_hz
                                     : (double)platform->machine.frequency_hz));
    printer_member(printer, "cores", json_count(processor->core_count));
    printer_member(printer, "memory_capacity", json_positive(processor->memory_bytes));
    printer_member(printer, "bus_capacity", json_positive(processor->bus_bytes_per_s));
    printer_member(printer, "used", json_boolean(judged->is_used));
    printer_member(printer, "verdict", json_text(fitness_names[judged->fit]));
    printer_member(printer, "cpu", load_json(results, index, LOAD_CPU));
    printer_member(printer, "memory", load_json(results, index, LOAD_MEMORY));
    printer_member(printer, "bus", load_json(results, index, LOAD_BUS));
    printer_member(printer, "network", load_json(results, index, LOAD_NETWORK));
    printer_end_object(printer);
}

static json_t *scored_json(const struct compose_results *results,
                           const struct scored_mapping *scored)
{
    json_t *record = JSON_RECORD({"mapping", mapping_json(results, scored->processors)});
    const char *reason = NULL;

    for (size_t i = 0; i < OBJECTIVE_COUNT; i++) {
        json_object_set_new(record, objective_names[i], amount_json(scored->scores[i]));
        reason = reason ? reason : scored->scores[i].reason;
    }
    json_object_set_new(record, "reason", json_text(reason));
    json_object_set_new(record, "equals", json_count(scored->equal_count));
    return record;
}

void compose_print_json(const struct compose_results *results, FILE *out)
{
    const struct system *system = results->composition.system;
    json_t *objectives = json_array();
    struct printer printer;

    for (size_t i = 0; i < results->goal.objective_count; i++)
        json_array_append_new(objectives, json_text(objective_names[results->goal.objectives[i]]));
    printer_begin(&printer, out, COMPOSITION_FORMAT, COMPOSITION_VERSION);
    printer_member(&printer, "case", json_text(cost_case_names[results->goal.cost_case]));
    printer_member(&printer, "passed", json_boolean(results->front.passing_count));
    printer_member(&printer, "cautions", json_texts(&results->cautions));
    printer_member(&printer, "mapping", mapping_json(results, results->mapping));
    printer_begin_array(&printer, "flows");
    for (size_t i = 0; i < system->flow_count; i++)
        print_flow(&printer, results, i);
    printer_end_array(&printer);
    printer_begin_array(&printer, "processors");
    for (size_t i = 0; i < system->processor_count; i++)
        print_processor(&printer, results, i);
    printer_end_array(&printer);
    printer_member(&printer, "objectives", objectives);
    printer_member(&printer, "mappings_tried", json_count(results->front.tried_count));
    printer_member(&printer, "mappings_passed", json_count(results->front.passing_count));
    printer_begin_array(&printer, "front");
    for (size_t i = 0; i < results->front.count; i++)
        printer_element(&printer, scored_json(results, &results->front.mappings[i]));
    printer_end_array(&printer);
    printer_end(&printer);
}

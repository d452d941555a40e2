/* A component model as one table, with a row for each figure. */
#include <inttypes.h>

#include "analysis/lib/base/csv.h"
#include "analysis/lib/export/model.h"

static const char *const unit_names[] = {
    [UNIT_NS] = "ns", [UNIT_EVENTS] = "count", [UNIT_RATIO] = "ratio", [UNIT_BYTES] = "bytes"};

struct place {
    const char *component;
    const char *function;
    const char *platform;
    const struct condition *condition; /* NULL for all calls */
};

static void write_place(const struct place *place, FILE *out)
{
    const struct condition *condition = place->condition;

    csv_write_cell(place->component, out);
    csv_write_cell(place->function, out);
    csv_write_cell(place->platform, out);
    csv_write_cell(condition ? condition->parameter : "", out);
    if (condition)
        fprintf(out, "%s,%s,", decimal_of(condition->from).text, decimal_of(condition->upto).text);
    else
        fputs(",,", out);
}

static void write_usage(const struct place *place, const struct call_usage *usage, FILE *out)
{
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        const struct call_figure *figure = &usage->figures[id];
        const char *remark = figure_remark(figure);
        write_place(place, out);
        fprintf(out, "%" PRIu64 ",%s,%s,", usage->calls, figure_kinds[id].name,
                unit_names[figure_kinds[id].unit]);
        if (figure->source)
            fprintf(out, "%s,%s,%s,%s,", decimal_of(figure->avg).text, decimal_of(figure->min).text,
                    decimal_of(figure->max).text, figure_source_names[figure->source]);
        else
            fputs(",,,,", out);
        csv_write_text(remark ? remark : "", out);
        fputs("\r\n", out);
    }
}

static void write_function(const struct component_model *model, const char *component,
                           const struct provided_function *function, FILE *out)
{
    struct place place = {component, function->name, "", NULL};

    if (function->measurement_count == 0) {
        write_place(&place, out);
        fputs("0,,,,,,,\"it was never called\"\r\n", out);
    }
    for (size_t i = 0; i < function->measurement_count; i++) {
        const struct measurement *measurement = &function->measurements[i];
        place.platform = model->platforms[measurement->platform].name;
        place.condition = NULL;
        write_usage(&place, &measurement->usage, out);
        for (size_t j = 0; j < measurement->condition_count; j++) {
            place.condition = &measurement->conditions[j];
            write_usage(&place, &place.condition->usage, out);
        }
    }
}

bool export_model_csv(const struct component_model *model, FILE *out, struct error *error)
{
    (void)error;
    fputs("component,function,platform,parameter,from,upto,calls,figure,unit,avg,min,max,source,"
          "reason\r\n",
          out);
    for (size_t i = 0; i < model->component_count; i++)
        for (size_t j = 0; j < model->components[i].function_count; j++)
            write_function(model, model->components[i].name, &model->components[i].functions[j],
                           out);
    return true;
}

/* The performance model of Triantafyllidis and others. schemas/qosprof-model-1.xsd describes it. */
#include <inttypes.h>

#include "analysis/lib/export/export.h"
#include "analysis/lib/export/model.h"
#include "analysis/lib/xml/writer.h"

/* What a group holds for each platform. */
static const char *const entry_elements[GROUP_COUNT] = {
    [GROUP_CPU] = "cpu",
    [GROUP_BUS] = "bus",
    [GROUP_MEMORY] = "memory",
    [GROUP_NETWORK] = "network",
};

static void write_number(struct xml_writer *xml, const char *name, double number)
{
    xml_attribute(xml, name, decimal_of(number).text);
}

static void write_count(struct xml_writer *xml, const char *name, uint64_t count)
{
    xml_attribute_format(xml, name, "%" PRIu64, count);
}

static void write_platform(struct xml_writer *xml, const struct named_platform *platform)
{
    xml_open(xml, "platform");
    xml_attribute(xml, "name", platform->name);
    xml_attribute(xml, "cpu", platform->machine.cpu);
    for (size_t i = 0; i < PLATFORM_FIGURE_COUNT; i++)
        if (platform_figure(&platform->machine, i))
            write_count(xml, platform_properties[i], platform_figure(&platform->machine, i));
    xml_close(xml);
}

static void write_figure(struct xml_writer *xml, const char *key, const struct call_figure *figure)
{
    if (figure->source) {
        xml_open(xml, key);
        write_number(xml, "avg", figure->avg);
        write_number(xml, "min", figure->min);
        write_number(xml, "max", figure->max);
        xml_attribute(xml, "source", figure_source_names[figure->source]);
    } else {
        xml_open(xml, "unmeasured");
        xml_attribute(xml, "figure", key);
    }
    xml_attribute(xml, "reason", figure_remark(figure));
    xml_close(xml);
}

/* Those that were measured come first. */
static void write_figures(struct xml_writer *xml, const struct call_usage *usage,
                          enum figure_group group)
{
    for (int is_measured = 1; is_measured >= 0; is_measured--)
        for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
            if (figure_kinds[id].group == group &&
                (usage->figures[id].source != SOURCE_NONE) == is_measured)
                write_figure(xml, figure_kinds[id].key, &usage->figures[id]);
}

static void write_group(struct xml_writer *xml, const struct component_model *model,
                        const struct provided_function *function, enum figure_group group)
{
    xml_open(xml, figure_group_keys[group]);
    for (size_t i = 0; i < function->measurement_count; i++) {
        const struct measurement *measurement = &function->measurements[i];
        xml_open(xml, entry_elements[group]);
        xml_attribute(xml, "platform", model->platforms[measurement->platform].name);
        if (group == GROUP_CPU) {
            write_count(xml, "calls", measurement->usage.calls);
            write_count(xml, "rounds", measurement->rounds);
            xml_attribute(xml, "saturated", measurement->is_saturated ? "true" : "false");
        }
        write_figures(xml, &measurement->usage, group);
        xml_close(xml);
    }
    xml_close(xml);
}

static void write_condition(struct xml_writer *xml, const char *platform,
                            const struct condition *condition)
{
    xml_open(xml, "Condition");
    xml_attribute(xml, "platform", platform);
    xml_attribute(xml, "parameter", condition->parameter);
    write_number(xml, "intervalFrom", condition->from);
    write_number(xml, "intervalUpto", condition->upto);
    write_count(xml, "calls", condition->usage.calls);
    for (enum figure_group group = 0; group < GROUP_COUNT; group++) {
        xml_open(xml, figure_group_keys[group]);
        write_figures(xml, &condition->usage, group);
        xml_close(xml);
    }
    xml_close(xml);
}

static void write_growth(struct xml_writer *xml, const char *platform,
                         const struct figure_growth *growth)
{
    const struct growth *curve = &growth->curve;

    xml_open(xml, "growth");
    xml_attribute(xml, "platform", platform);
    xml_attribute(xml, "parameter", growth->parameter);
    xml_attribute(xml, "figure", figure_kinds[growth->figure].name);
    xml_attribute(xml, "shape", growth_shape_names[curve->shape]);
    write_number(xml, "constant", curve->constant);
    write_number(xml, "factor", curve->factor);
    write_number(xml, "error", curve->error);
    write_count(xml, "points", curve->point_count);
    write_number(xml, "from", curve->from);
    write_number(xml, "upto", curve->upto);
    xml_close(xml);
}

static void write_function(struct xml_writer *xml, const struct component_model *model,
                           const struct provided_function *function)
{
    xml_open(xml, "function");
    xml_attribute(xml, "name", function->name);
    xml_attribute(xml, "file", function->file);
    for (enum figure_group group = 0; group < GROUP_COUNT; group++)
        write_group(xml, model, function, group);
    for (size_t i = 0; i < function->measurement_count; i++) {
        const struct measurement *measurement = &function->measurements[i];
        const char *platform = model->platforms[measurement->platform].name;
        for (size_t j = 0; j < measurement->condition_count; j++)
            write_condition(xml, platform, &measurement->conditions[j]);
        for (size_t j = 0; j < measurement->growth_count; j++)
            write_growth(xml, platform, &measurement->growths[j]);
    }
    xml_close(xml);
}

static bool export_model_xml(const struct component_model *model, FILE *out, struct error *error)
{
    struct xml_writer *xml = xml_start(out, error);

    if (!xml)
        return false;
    xml_open(xml, "performanceModel");
    write_count(xml, "version", COMPONENT_MODEL_VERSION);
    for (size_t i = 0; i < model->platform_count; i++)
        write_platform(xml, &model->platforms[i]);
    for (size_t i = 0; i < model->component_count; i++) {
        const struct component *component = &model->components[i];
        xml_open(xml, "component");
        xml_attribute(xml, "name", component->name);
        for (size_t j = 0; j < component->function_count; j++)
            write_function(xml, model, &component->functions[j]);
        xml_close(xml);
    }
    xml_finish(xml);
    return true;
}

const struct exporter xml_exporter = {
    .name = "xml",
    .write_model = export_model_xml,
};

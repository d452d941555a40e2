/* A component model in UML, with MARTE's ResourceUsage and our own profile, as Papyrus stores them.
 *
 *     package COMPONENT
 *         class FUNCTION  <|- - -  class FUNCTION.PLATFORM
 *                                      class condition_N
 *
 * The file holds the model, then our profile, then the stereotypes' applications: a reader needs
 * the profile's definition by the time that it meets those. An id is made of identifiers, so
 * diagrams of an earlier export still find their elements. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/export/export.h"
#include "analysis/lib/export/identifiers.h"
#include "analysis/lib/export/marte-profile.h"
#include "analysis/lib/export/model.h"

#define GRM_URI "http://www.eclipse.org/papyrus/GRM/1"
#define GRM_DEFINITION "http://www.eclipse.org/papyrus/MARTE/1#//GRM"
#define GRM_PROFILE "pathmap://Papyrus_PROFILES/MARTE.profile.uml#_XVWGUAPMEdyuUt-4qHuVvQ"
#define OURS MARTE_PROFILE_NAME ":"

/* Formats, which take identifiers, or the id of the owner and an identifier or a number. */
#define MODEL_ID "_model"
#define PACKAGE_ID MODEL_ID ".%s"
#define PLATFORM_ID MODEL_ID "." PLATFORMS_PACKAGE ".%s"
#define MEMBER_ID "%s.%s"
#define CONDITION_NAME "condition_%zu"

struct marte {
    struct xml_writer *xml;
    const struct component_model *model;
    struct strings platforms; /* identifiers, like the next */
    struct strings components;
};

/* MARTE's SourceKind. */
static const char *const source_kinds[SOURCE_COUNT] = {
    [SOURCE_PAPI] = "meas",  [SOURCE_SIMULATED] = "est", [SOURCE_WORK] = "calc",
    [SOURCE_TIMED] = "meas", [SOURCE_COUNTED] = "meas",
};

/* ---- The elements ---- */

static void write_measurement(const struct marte *marte, const char *function, const char *owner,
                              const struct measurement *measurement)
{
    struct xml_writer *xml = marte->xml;
    const char *platform = marte->platforms.items[measurement->platform];
    char *id = xformat(MEMBER_ID, owner, platform);

    xmi_open(xml, "packagedElement", "uml:Class", "%s", id);
    xml_attribute_format(xml, "name", "%s.%s", function, platform);
    for (size_t i = 0; i < measurement->condition_count; i++) {
        xmi_open(xml, "nestedClassifier", "uml:Class", "%s." CONDITION_NAME, id, i + 1);
        xml_attribute_format(xml, "name", CONDITION_NAME, i + 1);
        xml_close(xml);
    }
    xml_close(xml);
    xmi_open(xml, "packagedElement", "uml:Realization", "%s-realization", id);
    xml_attribute(xml, "client", id);
    xml_attribute(xml, "supplier", owner);
    xml_close(xml);
    free(id);
}

static void write_component(const struct marte *marte, size_t index)
{
    struct xml_writer *xml = marte->xml;
    const struct component *component = &marte->model->components[index];
    const char *package = marte->components.items[index];
    struct strings functions = identifiers_of_functions(component);

    xmi_open(xml, "packagedElement", "uml:Package", PACKAGE_ID, package);
    xml_attribute(xml, "name", package);
    for (size_t i = 0; i < functions.count; i++) {
        const struct provided_function *function = &component->functions[i];
        char *id = xformat(PACKAGE_ID ".%s", package, functions.items[i]);
        xmi_open(xml, "packagedElement", "uml:Class", "%s", id);
        xml_attribute(xml, "name", functions.items[i]);
        xml_close(xml);
        for (size_t j = 0; j < function->measurement_count; j++)
            write_measurement(marte, functions.items[i], id, &function->measurements[j]);
        free(id);
    }
    xml_close(xml);
    strings_free(&functions);
}

static void write_platforms(const struct marte *marte)
{
    struct xml_writer *xml = marte->xml;

    xmi_open(xml, "packagedElement", "uml:Package", PACKAGE_ID, PLATFORMS_PACKAGE);
    xml_attribute(xml, "name", PLATFORMS_PACKAGE);
    for (size_t i = 0; i < marte->platforms.count; i++) {
        xmi_open(xml, "packagedElement", "uml:Class", PLATFORM_ID, marte->platforms.items[i]);
        xml_attribute(xml, "name", marte->platforms.items[i]);
        xml_close(xml);
    }
    xml_close(xml);
}

static void apply_profiles(struct xml_writer *xml)
{
    xmi_open(xml, "profileApplication", "uml:ProfileApplication", MODEL_ID "-marte");
    xmi_open(xml, "eAnnotations", "ecore:EAnnotation", MODEL_ID "-marte-annotation");
    xml_attribute(xml, "source", UML_ANNOTATION);
    xmi_link(xml, "references", "ecore:EPackage", GRM_DEFINITION);
    xml_close(xml);
    xmi_link(xml, "appliedProfile", "uml:Profile", GRM_PROFILE);
    xml_close(xml);

    xmi_open(xml, "profileApplication", "uml:ProfileApplication", MODEL_ID "-qosprof");
    xml_attribute(xml, "appliedProfile", MARTE_PROFILE_ID);
    xmi_open(xml, "eAnnotations", "ecore:EAnnotation", MODEL_ID "-qosprof-annotation");
    xml_attribute(xml, "source", UML_ANNOTATION);
    xml_attribute(xml, "references", MARTE_DEFINITION_ID);
    xml_close(xml);
    xml_close(xml);
}

static void write_model(const struct marte *marte)
{
    xmi_open(marte->xml, "uml:Model", NULL, MODEL_ID);
    xml_attribute(marte->xml, "name", "Components");
    write_platforms(marte);
    for (size_t i = 0; i < marte->components.count; i++)
        write_component(marte, i);
    apply_profiles(marte->xml);
    xml_close(marte->xml);
}

/* ---- The stereotypes ---- */

static void open_stereotype(struct xml_writer *xml, const char *prefix, const char *stereotype,
                            const char *base)
{
    char *element = xformat("%s%s", prefix, stereotype);

    xmi_open(xml, element, NULL, "%s-%s", base, stereotype);
    xml_attribute(xml, "base_NamedElement", base);
    free(element);
}

static void apply_origin(struct xml_writer *xml, const char *base, const char *name,
                         const char *file)
{
    open_stereotype(xml, OURS, "Origin", base);
    xml_attribute(xml, "source_name", name);
    xml_attribute(xml, "source_file", file);
    xml_close(xml);
}

/* Three tuples of MARTE's value language, which has no nanoseconds. */
static void write_values(struct xml_writer *xml, const char *property, enum figure_unit unit,
                         const struct call_figure *figure)
{
    static const char *const qualifiers[] = {"mean", "min", "max"};
    const double values[] = {figure->avg, figure->min, figure->max};
    const char *unit_item = unit == UNIT_NS ? "unit=us," : unit == UNIT_BYTES ? "unit=Byte," : "";

    for (size_t i = 0; figure->source && i < COUNT_OF(values); i++)
        xml_leaf(xml, property, "(value=%s,%sstatQ=%s,source=%s)",
                 decimal_of(unit == UNIT_NS ? values[i] / 1000 : values[i]).text, unit_item,
                 qualifiers[i], source_kinds[figure->source]);
}

static void apply_resource_usage(struct xml_writer *xml, const char *base,
                                 const struct call_usage *usage)
{
    open_stereotype(xml, "GRM:", "ResourceUsage", base);
    write_values(xml, "execTime", UNIT_NS, execution_time(usage));
    write_values(xml, "allocatedMemory", UNIT_BYTES, &usage->figures[FIGURE_CLAIMED]);
    write_values(xml, "usedMemory", UNIT_BYTES, &usage->figures[FIGURE_PEAK]);
    write_values(xml, "msgSize", UNIT_BYTES, &usage->figures[FIGURE_SENT]);
    xml_close(xml);
}

static void apply_usage(struct xml_writer *xml, const char *base, const struct call_usage *usage)
{
    const struct call_figure *figures = usage->figures;

    apply_resource_usage(xml, base, usage);
    open_stereotype(xml, OURS, "CounterUsage", base);
    xml_attribute_format(xml, "calls", "%" PRIu64, usage->calls);
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        write_values(xml, figure_property(id), figure_kinds[id].unit, &figures[id]);
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        if (figures[id].source)
            xml_leaf(xml, "sources", "%s: %s", figure_property(id),
                     figure_source_names[figures[id].source]);
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        if (figure_remark(&figures[id]))
            xml_leaf(xml, "reasons", "%s: %s", figure_property(id), figure_remark(&figures[id]));
    xml_close(xml);
}

static void write_growth(struct xml_writer *xml, const struct figure_growth *growth)
{
    const struct growth *curve = &growth->curve;
    double scale = figure_kinds[growth->figure].unit == UNIT_NS ? 1000 : 1;

    xml_leaf(xml, "growth", "%s: %s + %s * %s; error %s; from %s to %s; n is %s",
             figure_property(growth->figure), decimal_of(curve->constant / scale).text,
             decimal_of(curve->factor / scale).text, growth_shape_names[curve->shape],
             decimal_of(curve->error).text, decimal_of(curve->from).text,
             decimal_of(curve->upto).text, growth->parameter);
}

static void apply_condition(struct xml_writer *xml, const char *base,
                            const struct condition *condition)
{
    open_stereotype(xml, OURS, "Condition", base);
    xml_attribute(xml, "parameter", condition->parameter);
    xml_attribute(xml, "intervalFrom", decimal_of(condition->from).text);
    xml_attribute(xml, "intervalUpto", decimal_of(condition->upto).text);
    xml_close(xml);
    apply_usage(xml, base, &condition->usage);
}

static void apply_measurement(const struct marte *marte, const char *owner,
                              const struct measurement *measurement)
{
    struct xml_writer *xml = marte->xml;
    const char *platform = marte->platforms.items[measurement->platform];
    char *base = xformat(MEMBER_ID, owner, platform);

    open_stereotype(xml, OURS, "Measurement", base);
    xml_attribute_format(xml, "platform", PLATFORM_ID, platform);
    xml_attribute_format(xml, "rounds", "%" PRIu64, measurement->rounds);
    xml_attribute(xml, "saturated", measurement->is_saturated ? "true" : "false");
    for (size_t i = 0; i < measurement->growth_count; i++)
        write_growth(xml, &measurement->growths[i]);
    xml_close(xml);
    apply_usage(xml, base, &measurement->usage);
    for (size_t i = 0; i < measurement->condition_count; i++) {
        char *id = xformat("%s." CONDITION_NAME, base, i + 1);
        apply_condition(xml, id, &measurement->conditions[i]);
        free(id);
    }
    free(base);
}

/* The function itself has only the figures that a processor does not decide. */
static void apply_function(const struct marte *marte, const char *base,
                           const struct provided_function *function)
{
    struct call_usage usage = {0};

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        if (!figure_group_is_listed(figure_kinds[id].group))
            usage.figures[id] = figure_over_platforms(function, id);
    apply_origin(marte->xml, base, function->name, function->file);
    apply_resource_usage(marte->xml, base, &usage);
    for (size_t i = 0; i < function->measurement_count; i++)
        apply_measurement(marte, base, &function->measurements[i]);
}

static void apply_component(const struct marte *marte, size_t index)
{
    const struct component *component = &marte->model->components[index];
    struct strings functions = identifiers_of_functions(component);
    char *base = xformat(PACKAGE_ID, marte->components.items[index]);

    apply_origin(marte->xml, base, component->name, NULL);
    for (size_t i = 0; i < functions.count; i++) {
        char *id = xformat(MEMBER_ID, base, functions.items[i]);
        apply_function(marte, id, &component->functions[i]);
        free(id);
    }
    free(base);
    strings_free(&functions);
}

static void apply_platform(const struct marte *marte, size_t index)
{
    const struct named_platform *platform = &marte->model->platforms[index];
    char *base = xformat(PLATFORM_ID, marte->platforms.items[index]);

    apply_origin(marte->xml, base, platform->name, NULL);
    open_stereotype(marte->xml, OURS, "Platform", base);
    xml_attribute(marte->xml, "cpu", platform->machine.cpu);
    for (size_t i = 0; i < PLATFORM_FIGURE_COUNT; i++)
        if (platform_figure(&platform->machine, i))
            xml_attribute_format(marte->xml, platform_properties[i], "%" PRIu64,
                                 platform_figure(&platform->machine, i));
    xml_close(marte->xml);
    free(base);
}

static bool export_model_marte(const struct component_model *model, FILE *out, struct error *error)
{
    struct xml_writer *xml = xml_start(out, error);

    if (!xml)
        return false;

    struct marte marte = {xml, model, identifiers_of_platforms(model),
                          identifiers_of_components(model)};
    xmi_open_document(xml);
    xml_attribute(xml, "xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance");
    xml_attribute(xml, "xmlns:GRM", GRM_URI);
    xml_attribute(xml, "xmlns:" MARTE_PROFILE_NAME, MARTE_PROFILE_URI);
    xml_attribute(xml, "xsi:schemaLocation",
                  GRM_URI " " GRM_DEFINITION " " MARTE_PROFILE_URI " #" MARTE_DEFINITION_ID);
    write_model(&marte);
    marte_write_profile(xml);
    for (size_t i = 0; i < model->platform_count; i++)
        apply_platform(&marte, i);
    for (size_t i = 0; i < model->component_count; i++)
        apply_component(&marte, i);
    xml_finish(xml);
    strings_free(&marte.platforms);
    strings_free(&marte.components);
    return true;
}

const struct exporter marte_exporter = {
    .name = "marte",
    .write_model = export_model_marte,
};

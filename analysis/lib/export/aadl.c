/* A component model in AADL 2: a property set, a package of processors, and for each component a
 * package of subprograms, with an implementation for each platform. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/export/export.h"
#include "analysis/lib/export/identifiers.h"
#include "analysis/lib/export/model.h"

#define SET "QoSProf"

/* Max_Time and Max_Memory_Size of the predeclared AADL_Project. */
static const double longest_ns = 1000 * 3600e9;
static const double largest_bytes = 0x1p32;

/* The parts of the output, which in a folder are files. */
enum {
    PART_PROPERTIES,
    PART_PLATFORMS,
    PART_FIRST_COMPONENT,
};

struct aadl {
    const struct component_model *model;
    struct strings platforms; /* identifiers, like the next */
    struct strings components;
    FILE *out;
};

/* Tools disagree on how to escape a quote, and on what is past ASCII. So those are as in a URL. */
static void write_string(const char *string, FILE *out)
{
    fputc('"', out);
    for (const unsigned char *next = (const unsigned char *)string; *next; next++) {
        bool looks_escaped = *next == '%' && isxdigit(next[1]) && isxdigit(next[2]);
        if (*next < ' ' || *next > '~' || *next == '"' || *next == '\\' || looks_escaped)
            fprintf(out, "%%%02X", *next);
        else
            fputc(*next, out);
    }
    fputc('"', out);
}

static void write_string_field(const char *name, const char *string, const char *end, FILE *out)
{
    fprintf(out, "%s => ", name);
    write_string(string, out);
    fputs(end, out);
}

static void write_real_field(const char *name, double number, FILE *out)
{
    struct decimal decimal = decimal_of(number);

    fprintf(out, "%s => %s%s; ", name, decimal.text, strchr(decimal.text, '.') ? "" : ".0");
}

static void write_types(FILE *out)
{
    fputs("  Figure_Source: type enumeration (", out);
    for (enum figure_source source = SOURCE_NONE + 1; source < SOURCE_COUNT; source++)
        fprintf(out, "%s%s", figure_source_names[source],
                source + 1 < SOURCE_COUNT ? ", " : ");\n");
    fputs("\n  -- Of one call, in nanoseconds, bytes or events. If it was not measured, it has "
          "only a reason.\n"
          "  Figure: type record (\n"
          "    Average: aadlreal;\n"
          "    Minimum: aadlreal;\n"
          "    Maximum: aadlreal;\n"
          "    Origin: " SET "::Figure_Source;\n"
          "    Reason: aadlstring;);\n"
          "\n  -- The calls for which a parameter was in an interval, both ends included.\n"
          "  Condition: type record (\n"
          "    Parameter_Name: aadlstring;\n"
          "    Interval_From: aadlreal;\n"
          "    Interval_Upto: aadlreal;\n"
          "    Call_Count: aadlinteger;",
          out);
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        fprintf(out, "\n    %s: " SET "::Figure;", figure_property(id));
    fputs(");\n"
          "\n  -- A figure's average is Base + Factor * Shape, where n stands for the parameter.\n"
          "  Curve: type record (\n"
          "    Parameter_Name: aadlstring;\n"
          "    Figure_Name: aadlstring;\n"
          "    Shape: aadlstring;\n"
          "    Base: aadlreal;\n"
          "    Factor: aadlreal;\n"
          "    Relative_Error: aadlreal;\n"
          "    Interval_From: aadlreal;\n"
          "    Interval_Upto: aadlreal;\n"
          "    Point_Count: aadlinteger;);\n\n",
          out);
}

static void write_property_set(FILE *out)
{
    fputs("property set " SET " is\n", out);
    write_types(out);
    fputs("  Platform_Name: aadlstring applies to (processor);\n"
          "  CPU_Name: aadlstring applies to (processor);\n",
          out);
    for (size_t i = 0; i < PLATFORM_FIGURE_COUNT; i++)
        fprintf(out, "  %s: aadlinteger applies to (processor);\n", platform_properties[i]);
    fputs("\n  Call_Count: aadlinteger applies to (subprogram);\n"
          "  Rounds: aadlinteger applies to (subprogram);\n"
          "  Saturated: aadlboolean applies to (subprogram);\n",
          out);
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        fprintf(out, "  %s: " SET "::Figure applies to (subprogram);\n", figure_property(id));
    fputs("  Conditions: list of " SET "::Condition applies to (subprogram);\n"
          "  Growth: list of " SET "::Curve applies to (subprogram);\n"
          "end " SET ";\n",
          out);
}

static void write_processor(const struct named_platform *platform, const char *name, FILE *out)
{
    const struct platform *machine = &platform->machine;

    fprintf(out, "\n  processor %s\n  properties\n", name);
    write_string_field("    " SET "::Platform_Name", platform->name, ";\n", out);
    if (machine->cpu)
        write_string_field("    " SET "::CPU_Name", machine->cpu, ";\n", out);
    if (machine->frequency_hz)
        fprintf(out, "    Clock_Period => %.0f ps;\n", 1e12 / (double)machine->frequency_hz);
    for (size_t i = 0; i < PLATFORM_FIGURE_COUNT; i++)
        if (platform_figure(machine, i))
            fprintf(out, "    " SET "::%s => %" PRIu64 ";\n", platform_properties[i],
                    platform_figure(machine, i));
    fprintf(out, "  end %s;\n", name);
}

static void write_platforms(const struct aadl *aadl)
{
    fputs("package " PLATFORMS_PACKAGE "\npublic\n  with " SET ";\n", aadl->out);
    for (size_t i = 0; i < aadl->platforms.count; i++)
        write_processor(&aadl->model->platforms[i], aadl->platforms.items[i], aadl->out);
    fputs("end " PLATFORMS_PACKAGE ";\n", aadl->out);
}

/* They are properties of an implementation, and fields of a condition. */
static void write_usage(const struct call_usage *usage, const char *prefix, FILE *out)
{
    fprintf(out, "%sCall_Count => %" PRIu64 ";\n", prefix, usage->calls);
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        const struct call_figure *figure = &usage->figures[id];
        fprintf(out, "%s%s => [ ", prefix, figure_property(id));
        if (figure->source) {
            write_real_field("Average", figure->avg, out);
            write_real_field("Minimum", figure->min, out);
            write_real_field("Maximum", figure->max, out);
            fprintf(out, "Origin => %s; ", figure_source_names[figure->source]);
        }
        if (figure_remark(figure))
            write_string_field("Reason", figure_remark(figure), "; ", out);
        fputs("];\n", out);
    }
}

static void write_conditions(const struct measurement *measurement, FILE *out)
{
    for (size_t i = 0; i < measurement->condition_count; i++) {
        const struct condition *condition = &measurement->conditions[i];
        fputs(i == 0 ? "    " SET "::Conditions => (\n      [ " : "      [ ", out);
        write_real_field("Interval_From", condition->from, out);
        write_real_field("Interval_Upto", condition->upto, out);
        write_string_field("Parameter_Name", condition->parameter, ";\n", out);
        write_usage(&condition->usage, "        ", out);
        fputs(i + 1 < measurement->condition_count ? "      ],\n" : "      ]);\n", out);
    }
}

static void write_growths(const struct measurement *measurement, FILE *out)
{
    for (size_t i = 0; i < measurement->growth_count; i++) {
        const struct figure_growth *growth = &measurement->growths[i];
        const struct growth *curve = &growth->curve;
        fputs(i == 0 ? "    " SET "::Growth => (\n      [ " : "      [ ", out);
        write_string_field("Parameter_Name", growth->parameter, "; ", out);
        write_string_field("Figure_Name", figure_property(growth->figure), "; ", out);
        write_string_field("Shape", growth_shape_names[curve->shape], ";\n        ", out);
        write_real_field("Base", curve->constant, out);
        write_real_field("Factor", curve->factor, out);
        write_real_field("Relative_Error", curve->error, out);
        write_real_field("Interval_From", curve->from, out);
        write_real_field("Interval_Upto", curve->upto, out);
        fprintf(out, "Point_Count => %zu; ]%s\n", curve->point_count,
                i + 1 < measurement->growth_count ? "," : ");");
    }
}

static void write_implementation(const struct aadl *aadl, const char *function,
                                 const struct measurement *measurement)
{
    const char *platform = aadl->platforms.items[measurement->platform];
    const struct call_figure *time = execution_time(&measurement->usage);
    const struct call_figure *peak = &measurement->usage.figures[FIGURE_PEAK];
    FILE *out = aadl->out;

    fprintf(out, "\n  subprogram implementation %s.%s\n  properties\n", function, platform);
    fprintf(out, "    Reference_Processor => classifier (" PLATFORMS_PACKAGE "::%s);\n", platform);
    if (time->source && time->max <= longest_ns)
        fprintf(out, "    Compute_Execution_Time => %.0f ns .. %.0f ns;\n", fabs(floor(time->min)),
                fabs(ceil(time->max)));
    if (peak->source && peak->max <= largest_bytes)
        fprintf(out, "    Heap_Size => %.0f Bytes;\n", fabs(ceil(peak->max)));
    fprintf(out, "    " SET "::Rounds => %" PRIu64 ";\n", measurement->rounds);
    fprintf(out, "    " SET "::Saturated => %s;\n", measurement->is_saturated ? "true" : "false");
    write_usage(&measurement->usage, "    " SET "::", out);
    write_conditions(measurement, out);
    write_growths(measurement, out);
    fprintf(out, "  end %s.%s;\n", function, platform);
}

static void write_subprogram(const struct aadl *aadl, const struct provided_function *function,
                             const char *name)
{
    fprintf(aadl->out, "\n  subprogram %s\n  properties\n", name);
    write_string_field("    Source_Name", function->name, ";\n", aadl->out);
    if (function->file) {
        fputs("    Source_Text => (", aadl->out);
        write_string(function->file, aadl->out);
        fputs(");\n", aadl->out);
    }
    fprintf(aadl->out, "  end %s;\n", name);
    for (size_t i = 0; i < function->measurement_count; i++)
        write_implementation(aadl, name, &function->measurements[i]);
}

static void write_component(const struct aadl *aadl, size_t index)
{
    const struct component *component = &aadl->model->components[index];
    const char *name = aadl->components.items[index];
    struct strings functions = identifiers_of_functions(component);

    fputs("-- The component ", aadl->out);
    write_string(component->name, aadl->out);
    fprintf(aadl->out, "\npackage %s\npublic\n  with " SET ", " PLATFORMS_PACKAGE ";\n", name);
    for (size_t i = 0; i < functions.count; i++)
        write_subprogram(aadl, &component->functions[i], functions.items[i]);
    fprintf(aadl->out, "end %s;\n", name);
    strings_free(&functions);
}

static void write_part(const struct aadl *aadl, size_t part)
{
    if (part == PART_PROPERTIES)
        write_property_set(aadl->out);
    else if (part == PART_PLATFORMS)
        write_platforms(aadl);
    else
        write_component(aadl, part - PART_FIRST_COMPONENT);
}

static struct aadl aadl_new(const struct component_model *model, FILE *out)
{
    return (struct aadl){model, identifiers_of_platforms(model), identifiers_of_components(model),
                         out};
}

static void aadl_free(struct aadl *aadl)
{
    strings_free(&aadl->platforms);
    strings_free(&aadl->components);
}

static bool export_model_aadl(const struct component_model *model, FILE *out, struct error *error)
{
    struct aadl aadl = aadl_new(model, out);

    (void)error;
    for (size_t part = 0; part < PART_FIRST_COMPONENT + model->component_count; part++) {
        fputs(part ? "\n" : "", out);
        write_part(&aadl, part);
    }
    aadl_free(&aadl);
    return true;
}

static bool save_part(struct aadl *aadl, size_t part, const char *folder, struct error *error)
{
    const char *name = part == PART_PROPERTIES ? SET
                       : part == PART_PLATFORMS
                           ? PLATFORMS_PACKAGE
                           : aadl->components.items[part - PART_FIRST_COMPONENT];
    char *path = xformat("%s%s%s.aadl", folder, *base_name(folder) ? "/" : "", name);
    struct output output;
    bool is_open = output_open(&output, path, error);

    free(path);
    if (!is_open)
        return false;
    aadl->out = output.stream;
    write_part(aadl, part);
    return output_commit(&output, error);
}

static bool export_model_aadl_files(const struct component_model *model, const char *folder,
                                    struct error *error)
{
    bool ok = mkdir(folder, 0777) == 0 || errno == EEXIST || error_set_errno(error, "%s", folder);
    struct aadl aadl = aadl_new(model, NULL);

    for (size_t part = 0; ok && part < PART_FIRST_COMPONENT + model->component_count; part++)
        ok = save_part(&aadl, part, folder, error);
    aadl_free(&aadl);
    return ok;
}

const struct exporter aadl_exporter = {
    .name = "aadl",
    .write_model = export_model_aadl,
    .write_model_files = export_model_aadl_files,
};

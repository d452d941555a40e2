#include "analysis/lib/component/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/map.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/table.h"

/* A curve that changes by less over its range is not shown. */
#define FLAT_SHARE 0.01

enum {
    DETAILED_FUNCTIONS = 3,
    NAMES_IN_A_LIST = 8,
};

/* The averages that a row of a table has room for. */
static const enum figure_id brief[] = {FIGURE_TIME,    FIGURE_INSTRUCTIONS, FIGURE_BUS_BYTES,
                                       FIGURE_CLAIMED, FIGURE_SENT,         FIGURE_RECEIVED};

struct row {
    const struct component *component;
    const struct provided_function *function;
    const struct measurement *measurement;
};

/* What was measured on one platform, the costliest function first. */
struct sheet {
    struct row *rows;
    size_t count;
    size_t platform;
    FILE *out;
};

static double cost_of(const struct row *row)
{
    const struct call_usage *usage = &row->measurement->usage;
    return usage->figures[FIGURE_TIME].avg * (double)usage->calls;
}

static int order_rows(const void *a, const void *b, void *data)
{
    const struct row *one = a, *other = b;
    int order = COMPARE(cost_of(other), cost_of(one));

    (void)data;
    order = order ? order : strcmp(one->component->name, other->component->name);
    return order ? order : strcmp(one->function->name, other->function->name);
}

static void gather_rows(struct sheet *sheet, const struct component_model *model)
{
    for (size_t i = 0; i < model->component_count; i++) {
        const struct component *component = &model->components[i];
        for (size_t j = 0; j < component->function_count; j++) {
            struct row row = {component, &component->functions[j], NULL};
            row.measurement = measurement_on(row.function, sheet->platform);
            if (row.measurement)
                *APPEND(sheet->rows, sheet->count) = row;
        }
    }
    array_sort(sheet->rows, sheet->count, sizeof *sheet->rows, order_rows, NULL);
}

/* Names joined by commas, of which only the first few are spelt out. */
struct name_list {
    struct text text;
    size_t count;
};

static void list_name(struct name_list *list, const char *name)
{
    if (list->count++ < NAMES_IN_A_LIST)
        text_format(&list->text, "%s%s", list->count > 1 ? ", " : "", name);
}

static char *take_names(struct name_list *list)
{
    if (list->count > NAMES_IN_A_LIST)
        text_format(&list->text, " and %zu more", list->count - NAMES_IN_A_LIST);
    return text_take(&list->text);
}

static void print_names(FILE *out, const char *title, struct name_list *list)
{
    char *names = take_names(list);

    if (list->count) {
        fputc('\n', out);
        print_wrapped(out, 0, "%s: %s.", title, names);
    }
    free(names);
}

static void print_platform(const struct named_platform *platform, FILE *out)
{
    const struct platform *machine = &platform->machine;
    struct text text = {0};

    text_format(&text, "One call on %s", platform->name);
    if (machine->cpu && strcmp(machine->cpu, platform->name) != 0)
        text_format(&text, ", %s", machine->cpu);
    if (machine->frequency_hz)
        text_format(&text, ", %.0f MHz", (double)machine->frequency_hz / 1e6);
    if (machine->core_count)
        text_format(&text, ", %" PRIu64 " core%s", machine->core_count,
                    plural(machine->core_count));
    for (int i = 0; i < CACHE_LEVELS; i++)
        if (machine->cache_bytes[i])
            text_format(&text, ", L%d %" PRIu64 "K", i + 1, machine->cache_bytes[i] / 1024);
    print_wrapped(out, 0, "%s", text.data);
    free(text.data);
}

static void add_value(struct table *table, enum figure_id id, double value)
{
    table_add_owned(table, figure_text(id, value));
}

/* `columns` has room for the first, the calls and the brief figures. */
static struct table brief_table(struct column *columns, const char *title)
{
    columns[0] = (struct column){title, ALIGN_LEFT};
    columns[1] = (struct column){"calls", ALIGN_RIGHT};
    for (size_t i = 0; i < COUNT_OF(brief); i++)
        columns[2 + i] = (struct column){figure_kinds[brief[i]].name, ALIGN_RIGHT};
    return (struct table){.columns = columns, .column_count = 2 + COUNT_OF(brief)};
}

static void add_averages(struct table *table, const struct call_usage *usage)
{
    table_add_count(table, usage->calls);
    for (size_t i = 0; i < COUNT_OF(brief); i++) {
        if (usage->figures[brief[i]].source)
            add_value(table, brief[i], usage->figures[brief[i]].avg);
        else
            table_add(table, "-");
    }
}

static void print_overview(const struct sheet *sheet, const struct component_model *model)
{
    struct column columns[2 + COUNT_OF(brief)];
    struct table table = brief_table(columns, "average of");

    for (size_t i = 0; i < model->component_count; i++) {
        const struct component *component = &model->components[i];
        bool is_named = false;

        for (size_t j = 0; j < component->function_count; j++) {
            const struct provided_function *function = &component->functions[j];
            const struct measurement *measurement = measurement_on(function, sheet->platform);
            if (!measurement)
                continue;
            for (size_t k = 0; !is_named && k < table.column_count; k++)
                table_add(&table, "%s", k ? "" : component->name);
            is_named = true;
            table_add_nested(&table, 1, "%s", function->name);
            add_averages(&table, &measurement->usage);
        }
    }
    fputc('\n', sheet->out);
    table_print(&table, sheet->out);
}

static void print_figures(const struct row *row, FILE *out)
{
    const struct measurement *measurement = row->measurement;
    char *names = xformat("%s: %s", row->component->name, row->function->name);
    char *title = printable(names);
    const struct column columns[] = {{title, ALIGN_LEFT},
                                     {"avg", ALIGN_RIGHT},
                                     {"min", ALIGN_RIGHT},
                                     {"max", ALIGN_RIGHT},
                                     {"source", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        const struct call_figure *figure = &measurement->usage.figures[id];
        if (!figure->source)
            continue;
        table_add_nested(&table, 1, "%s", figure_kinds[id].name);
        add_value(&table, id, figure->avg);
        add_value(&table, id, figure->min);
        add_value(&table, id, figure->max);
        table_add(&table, "%s", figure_source_names[figure->source]);
    }
    fputc('\n', out);
    table_print(&table, out);
    free(title);
    free(names);
}

static void print_conditions(const struct measurement *measurement, FILE *out)
{
    struct column columns[2 + COUNT_OF(brief)];
    struct table table = brief_table(columns, "  average when");

    for (size_t i = 0; i < measurement->condition_count; i++) {
        const struct condition *condition = &measurement->conditions[i];
        if (condition->from == condition->upto)
            table_add_nested(&table, 1, "%s=%.10g", condition->parameter, condition->from);
        else
            table_add_nested(&table, 1, "%s=%.10g..%.10g", condition->parameter, condition->from,
                             condition->upto);
        add_averages(&table, &condition->usage);
    }
    if (table.cells.count) {
        fputc('\n', out);
        table_print(&table, out);
    }
}

static bool is_brief(enum figure_id id)
{
    for (size_t i = 0; i < COUNT_OF(brief); i++)
        if (brief[i] == id)
            return true;
    return false;
}

static bool is_flat(const struct growth *curve)
{
    double first = growth_at(curve, curve->from), last = growth_at(curve, curve->upto);
    return fabs(last - first) <= FLAT_SHARE * fmax(first, last);
}

static void print_growths(const struct measurement *measurement, bool is_full, FILE *out)
{
    static const struct column columns[] = {
        {"  growth of", ALIGN_LEFT}, {"error", ALIGN_RIGHT}, {"curve", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < measurement->growth_count; i++) {
        const struct figure_growth *growth = &measurement->growths[i];
        if (is_flat(&growth->curve) || !(is_full || is_brief(growth->figure)))
            continue;
        table_add_nested(&table, 1, "%s%s", figure_kinds[growth->figure].name,
                         figure_kinds[growth->figure].unit == UNIT_NS ? " in ns" : "");
        table_add_share(&table, growth->curve.error);
        table_add_owned(&table, growth_text(&growth->curve, growth->parameter));
    }
    if (table.cells.count) {
        fputc('\n', out);
        table_print(&table, out);
    }
}

/* One sentence, with the figures and the functions that it is said of. */
struct remark {
    const char *reason;
    bool is_caution;
    bool figures[FIGURE_COUNT];
    struct name_list functions;
    const struct row *latest;
};

struct remarks {
    struct remark *items;
    size_t count;
    struct map by_reason[2];
};

static void add_remark(struct remarks *remarks, const struct row *row, enum figure_id id)
{
    const struct call_figure *figure = &row->measurement->usage.figures[id];
    bool is_caution = figure->source != SOURCE_NONE;
    size_t *index = map_at(&remarks->by_reason[is_caution], figure->reason, strlen(figure->reason));

    if (*index == NO_INDEX) {
        *index = remarks->count;
        *APPEND(remarks->items, remarks->count) =
            (struct remark){.reason = figure->reason, .is_caution = is_caution};
    }
    struct remark *remark = &remarks->items[*index];
    remark->figures[id] = true;
    if (remark->latest != row)
        list_name(&remark->functions, row->function->name);
    remark->latest = row;
}

static void print_remark(const struct sheet *sheet, struct remark *remark)
{
    struct text text = {0};
    char *functions = take_names(&remark->functions);

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        if (remark->figures[id])
            text_add_item(&text, figure_kinds[id].name);
    if (remark->functions.count < sheet->count)
        text_format(&text, " of %s", functions);
    fputs("- ", sheet->out);
    print_wrapped(sheet->out, 2, "%s: %s.", text.data, remark->reason);
    free(functions);
    free(text.data);
}

static void print_remarks(const struct sheet *sheet)
{
    struct remarks remarks = {0};

    for (size_t i = 0; i < sheet->count; i++)
        for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
            if (sheet->rows[i].measurement->usage.figures[id].reason)
                add_remark(&remarks, &sheet->rows[i], id);
    for (int is_caution = 0; is_caution <= 1; is_caution++) {
        if (remarks.by_reason[is_caution].count)
            fputs(is_caution ? "\nCautions\n" : "\nNot measured\n", sheet->out);
        for (size_t i = 0; i < remarks.count; i++)
            if (remarks.items[i].is_caution == is_caution)
                print_remark(sheet, &remarks.items[i]);
        map_free(&remarks.by_reason[is_caution]);
    }
    free(remarks.items);
}

static void print_rounds(const struct sheet *sheet)
{
    struct name_list growing = {0};
    uint64_t rounds = 0;

    for (size_t i = 0; i < sheet->count; i++) {
        const struct row *row = &sheet->rows[i];
        rounds = row->measurement->rounds > rounds ? row->measurement->rounds : rounds;
        if (!row->measurement->is_saturated)
            list_name(&growing, row->function->name);
    }
    char *title = xformat("Not saturated after %" PRIu64 " round%s, so the ranges may be wider",
                          rounds, plural(rounds));
    print_names(sheet->out, title, &growing);
    if (growing.count == 0)
        fprintf(sheet->out, "\nEvery range stopped growing within %" PRIu64 " rounds.\n", rounds);
    free(title);
}

static void print_sheet(const struct sheet *sheet, const struct component_model *model,
                        bool is_full)
{
    size_t shown = is_full || sheet->count < DETAILED_FUNCTIONS ? sheet->count : DETAILED_FUNCTIONS;

    print_platform(&model->platforms[sheet->platform], sheet->out);
    if (sheet->count == 0)
        return;
    print_overview(sheet, model);
    for (size_t i = 0; i < shown; i++) {
        print_figures(&sheet->rows[i], sheet->out);
        print_conditions(sheet->rows[i].measurement, sheet->out);
        print_growths(sheet->rows[i].measurement, is_full, sheet->out);
    }
    if (shown < sheet->count)
        fprintf(sheet->out, "\nThose %zu took the most time. --all shows all %zu in full.\n", shown,
                sheet->count);
    print_remarks(sheet);
    print_rounds(sheet);
}

void component_model_print(const struct component_model *model, bool is_full, FILE *out)
{
    struct name_list idle = {0};

    for (size_t i = 0; i < model->platform_count; i++) {
        struct sheet sheet = {.platform = i, .out = out};
        if (i > 0)
            fputc('\n', out);
        gather_rows(&sheet, model);
        print_sheet(&sheet, model, is_full);
        free(sheet.rows);
    }
    for (size_t i = 0; i < model->component_count; i++)
        for (size_t j = 0; j < model->components[i].function_count; j++)
            if (model->components[i].functions[j].measurement_count == 0)
                list_name(&idle, model->components[i].functions[j].name);
    print_names(out, "No call was seen of", &idle);
}

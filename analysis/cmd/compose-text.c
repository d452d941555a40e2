/* qosprof compose, for people. */
#include <stdlib.h>

#include "analysis/cmd/compose.h"
#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/table.h"

enum {
    MOST_LISTED = 20
};

typedef char *value_writer(double value);

struct page {
    const struct compose_results *results;
    const struct system *system;
    const struct forecast *judged;
    struct strings reasons; /* for the missing values so far */
    FILE *out;
};

static char *share_text(double share)
{
    return xformat("%.1f%%", 100 * share);
}

static char *bytes_text(double bytes)
{
    return figure_text(FIGURE_PEAK, bytes);
}

static char *per_second(char *amount)
{
    char *text = xformat("%s/s", amount);
    free(amount);
    return text;
}

static char *traffic_text(double bytes)
{
    return per_second(bytes_text(bytes));
}

static char *rate_text(double rate)
{
    return per_second(rate < 1000 ? xformat("%.3g", rate >= 100 ? floor(rate) : rate)
                                  : with_prefix(rate));
}

static char *number_text(double number)
{
    return xformat("%.10g", number);
}

static void add_amount(struct page *page, struct table *table, struct amount amount,
                       value_writer *write)
{
    if (!amount.reason) {
        table_add_owned(table, write(amount.value));
        return;
    }

    const char *word = isnan(amount.value) ? "unknown" : "no bound";
    char *note = xformat("%s: %s", word, amount.reason);
    table_add(table, "%s", word);
    if (!strings_contain(&page->reasons, note))
        strings_add(&page->reasons, note);
    free(note);
}

static void add_limit(struct table *table, double limit, value_writer *write, enum fitness fit)
{
    table_add_owned(table, limit > 0 ? write(limit) : xstrdup(""));
    table_add(table, "%s", limit > 0 || fit != FIT_OK ? fitness_names[fit] : "");
    table_style(table, fit == FIT_OK ? STYLE_GOOD : fit < FIT_LATE ? STYLE_DOUBT : STYLE_BAD);
}

static void end_table(const struct page *page, struct table *table)
{
    table_print(table, page->out);
    fputc('\n', page->out);
}

static char *mapping_text(const struct page *page, const size_t *mapping)
{
    const struct composition *composition = &page->results->composition;
    struct text text = {0};

    for (size_t place = 0; place < page->system->processor_count; place++) {
        size_t count = 0;
        for (size_t i = 0; i < composition->part_count; i++) {
            if (mapping[i] != place)
                continue;
            if (count++ == 0)
                text_format(&text, "%s%s: ", text.length ? "; " : "",
                            page->system->processors[place].name);
            text_format(&text, "%s%s", count > 1 ? ", " : "",
                        composition->parts[i].component->name);
        }
    }
    return text_take(&text);
}

static void print_front(struct page *page)
{
    static value_writer *const writers[OBJECTIVE_COUNT] = {share_text, share_text, bytes_text,
                                                           traffic_text, number_text};
    const struct mapping_front *front = &page->results->front;
    const struct mapping_goal *goal = &page->results->goal;
    struct column columns[OBJECTIVE_COUNT + 1];
    struct table table = {.columns = columns, .column_count = goal->objective_count + 1};

    for (size_t i = 0; i < goal->objective_count; i++)
        columns[i] = (struct column){objective_names[goal->objectives[i]], ALIGN_RIGHT};
    columns[goal->objective_count] = (struct column){"mapping", ALIGN_LEFT};
    print_wrapped(page->out, 0,
                  "Of %zu mappings, %zu pass%s in the %s case. The Pareto front of %s, with "
                  "latency as a share of the deadline or period:",
                  front->tried_count, front->passing_count, front->passing_count == 1 ? "es" : "",
                  cost_case_names[goal->cost_case], front->passing_count ? "those" : "all");
    fputc('\n', page->out);
    for (size_t i = 0; i < front->count && i < MOST_LISTED; i++) {
        const struct scored_mapping *scored = &front->mappings[i];
        char *text = mapping_text(page, scored->processors);
        for (size_t j = 0; j < goal->objective_count; j++)
            add_amount(page, &table, scored->scores[goal->objectives[j]],
                       writers[goal->objectives[j]]);
        if (scored->equal_count)
            table_add(&table, "%s (and %zu as good)", text, scored->equal_count);
        else
            table_add(&table, "%s", text);
        free(text);
    }
    table_print(&table, page->out);
    if (front->count > MOST_LISTED)
        fprintf(page->out, "and %zu more, which --json lists\n", front->count - MOST_LISTED);
    fputs("\nWith the first of them:\n\n", page->out);
}

static char *basis_text(const struct flow_step *step, const struct demand *demand)
{
    static const char *const scalings[] = {"", "; measured cycles", "; cycles from CPU time"};

    if (!step->parameter)
        return xformat("all calls%s", scalings[demand->scaling]);
    return xformat("%s=%.15g, %s%s", step->parameter, step->value,
                   demand_basis_names[demand->basis], scalings[demand->scaling]);
}

static void print_steps(struct page *page)
{
    static const struct column columns[] = {
        {"flow", ALIGN_LEFT},  {"step", ALIGN_LEFT},     {"on", ALIGN_LEFT},
        {"best", ALIGN_RIGHT}, {"average", ALIGN_RIGHT}, {"worst", ALIGN_RIGHT},
        {"from", ALIGN_LEFT},
    };
    const struct composition *composition = &page->results->composition;
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    const struct flow *flow = page->system->flows;

    for (size_t i = 0; i < page->system->step_count; i++) {
        const struct flow_step *step = &page->system->steps[i];
        size_t place = page->results->mapping[composition->step_parts[i]];
        const struct demand *demand = demand_of(composition, i, place);

        flow += i == flow->first_step + flow->step_count;
        table_add(&table, "%s", i == flow->first_step ? flow->name : "");
        if (step->repeat > 1)
            table_add(&table, "%s x%.0f", step->function, (double)step->repeat);
        else
            table_add(&table, "%s", step->function);
        table_add(&table, "%s", page->system->processors[place].name);
        for (int j = 0; j < CASE_COUNT; j++) {
            struct amount time = demand->needs[NEED_TIME][j];
            time.value *= (double)step->repeat;
            add_amount(page, &table, time, with_time_unit);
        }
        table_add_owned(&table, basis_text(step, demand));
    }
    end_table(page, &table);
}

static void add_flow(struct page *page, struct table *table, size_t index)
{
    static const char *const titles[FLOW_FIGURE_COUNT] = {"CPU time", "latency alone",
                                                          "latency at most", "throughput"};
    const struct flow *flow = &page->system->flows[index];

    for (enum flow_figure i = 0; i < FLOW_FIGURE_COUNT; i++) {
        value_writer *write = i == FLOW_THROUGHPUT ? rate_text : with_time_unit;
        table_add(table, "%s", i == 0 ? flow->name : "");
        table_add(table, "%s", titles[i]);
        for (int j = 0; j < CASE_COUNT; j++)
            add_amount(page, table, page->results->forecasts[j].flows[index].figures[i], write);
        if (i == FLOW_LATENCY) {
            add_limit(table, flow->deadline_ns, write, page->judged->flows[index].fit);
        } else {
            table_add_owned(table,
                            i == FLOW_THROUGHPUT ? write(1e9 / flow->period_ns) : xstrdup(""));
            table_add(table, "%s", "");
        }
    }
}

static void add_processor(struct page *page, struct table *table, size_t index)
{
    static const char *const titles[LOAD_FIGURE_COUNT] = {"CPU", "memory", "bus", "network"};
    static value_writer *const writers[LOAD_FIGURE_COUNT] = {share_text, bytes_text, traffic_text,
                                                             traffic_text};
    const struct processor *processor = &page->system->processors[index];

    for (enum load_figure i = 0; i < LOAD_FIGURE_COUNT; i++) {
        struct amount worst = page->results->forecasts[CASE_WORST].processors[index].loads[i];
        if (i == LOAD_NETWORK && worst.value == 0)
            continue;
        table_add(table, "%s", i == 0 ? processor->name : "");
        table_add(table, "%s%s", titles[i],
                  worst.sources & 1U << SOURCE_SIMULATED ? " (simulated)" : "");
        for (int j = 0; j < CASE_COUNT; j++)
            add_amount(page, table, page->results->forecasts[j].processors[index].loads[i],
                       writers[i]);
        add_limit(table, capacity_of(processor, i), writers[i],
                  page->judged->processors[index].fits[i]);
    }
}

static void print_figures(struct page *page)
{
    struct column columns[] = {
        {"flow", ALIGN_LEFT},     {"", ALIGN_LEFT},       {"best", ALIGN_RIGHT},
        {"average", ALIGN_RIGHT}, {"worst", ALIGN_RIGHT}, {"asked", ALIGN_RIGHT},
        {"", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < page->system->flow_count; i++)
        add_flow(page, &table, i);
    end_table(page, &table);

    columns[0].title = "processor";
    columns[5].title = "capacity";
    table = (struct table){.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < page->system->processor_count; i++)
        if (page->judged->processors[i].is_used)
            add_processor(page, &table, i);
    end_table(page, &table);
}

void compose_print_text(const struct compose_results *results, FILE *out)
{
    struct page page = {
        .results = results,
        .system = results->composition.system,
        .judged = &results->forecasts[results->goal.cost_case],
        .out = out,
    };

    if (results->front.tried_count > 1)
        print_front(&page);
    print_steps(&page);
    print_figures(&page);
    for (size_t i = 0; i < page.reasons.count; i++)
        print_wrapped(out, 0, "%s", page.reasons.items[i]);
    for (size_t i = 0; i < results->cautions.count; i++)
        print_wrapped(out, 0, "Caution: %s", results->cautions.items[i]);
    print_styled(out, page.judged->passes ? STYLE_GOOD : STYLE_BAD,
                 page.judged->passes ? "Every deadline and capacity is kept in the %s case."
                                     : "Not every deadline and capacity is sure in the %s case.",
                 cost_case_names[results->goal.cost_case]);
    fputc('\n', out);
    strings_free(&page.reasons);
}

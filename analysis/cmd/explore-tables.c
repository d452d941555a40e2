/* What was measured: each loop alone, then the loops together. */
#include "analysis/cmd/explore.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/shell.h"
#include "analysis/lib/base/table.h"
#include "runtime/common/rate.h"

/* A loop's name holds its function's, so that needs no column. */
static const struct column columns[] = {
    {"LOOP", ALIGN_LEFT},     {"PLACE", ALIGN_LEFT}, {"WORK", ALIGN_RIGHT},
    {"STRATEGY", ALIGN_LEFT}, {"RATE", ALIGN_RIGHT}, {"SPEEDUP", ALIGN_RIGHT},
    {"LOSS", ALIGN_RIGHT},    {"BIAS", ALIGN_RIGHT}, {"VERDICT", ALIGN_LEFT},
};

static const struct column untried_columns[] = {
    {"LOOP", ALIGN_LEFT},
    {"PLACE", ALIGN_LEFT},
    {"WORK", ALIGN_RIGHT},
    {"WHY NOT", ALIGN_LEFT},
};

struct percent percent_of(double fraction)
{
    struct percent percent;
    double size = fabs(100 * fraction);
    const char *format = size == 0      ? "0%%"
                         : size < 0.005 ? "~0%%"
                         : size < 9.995 ? "%.2f%%"
                         : size < 999.5 ? "%.1f%%"
                         : fraction > 0 ? ">999%%"
                                        : "<-999%%";
    snprintf(percent.text, sizeof percent.text, format, 100 * fraction);
    return percent;
}

static void add_loop(struct table *table, const struct candidate *candidate)
{
    table_add(table, "%s", candidate->name);
    table_add(table, "%s:%u", base_name(candidate->file), candidate->line);
    table_add_share(table, candidate->share);
}

static void add_figures(struct table *table, const struct judgement *judgement)
{
    if (isnan(judgement->speedup)) {
        for (int i = 0; i < 3; i++)
            table_add(table, "-");
        return;
    }
    table_add(table, "%.2fx", judgement->speedup);
    table_add(table, "%s", percent_of(judgement->loss).text);
    table_add(table, "%s", percent_of(judgement->bias).text);
}

static void add_row(struct table *table, const struct findings *findings,
                    const struct variant *variant, const struct judgement *judgement,
                    const char *verdict)
{
    char rate[RATE_TEXT_BYTES];
    bool names_input = judgement->input != NO_INDEX;

    add_loop(table, variant->candidate);
    table_add(table, "%s", strategy_name(variant->strategy));
    table_add(table, "%s", rate_format(variant->rate, rate));
    add_figures(table, judgement);
    table_add(table, "%s%s%s%s%s", verdict, names_input ? " on " : "",
              names_input ? findings->request->inputs.items[judgement->input] : "",
              *judgement->detail ? ": " : "", judgement->detail);
}

static void print_heading(const struct findings *findings, FILE *out)
{
    static const char *const clocks[SEARCH_CLOCK_COUNT] = {
        [SEARCH_CLOCK_WORK] = "counted in work (about one unit an instruction), not in time",
        [SEARCH_CLOCK_WALL] = "in wall time, the best of three runs",
        [SEARCH_CLOCK_CPU] = "in CPU time, the best of three runs",
    };
    const struct search *search = findings->search;
    char *command = shell_join(findings->command);

    fprintf(out, "Command  %s\n", command);
    free(command);
    if (findings->request->inputs.count > 0) {
        char *inputs = shell_join(findings->request->inputs.items);
        fprintf(out, "Inputs   %s\n", inputs);
        free(inputs);
    }
    if (search->variant_count == 0)
        return;
    fputs("Work     a loop's share of all the work, callees and inner loops included\n", out);
    fputs("Rate     the fraction of a loop's iterations that is skipped\n", out);
    fprintf(out, "Speedup  %s\n", clocks[findings->request->clock]);
    fprintf(out, "Loss     %s; at most %g%% passes\n", search->metric->summary,
            100 * findings->request->max_loss);
    if (search->metric_objection)
        fprintf(out, "         (%s, so it is compared exactly)\n", search->metric_objection);
    fputs("Bias     the loss with its sign: positive where the output came out too small\n", out);
}

static void print_individual(const struct findings *findings, FILE *out)
{
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < findings->search->variant_count; i++) {
        const struct variant *variant = &findings->search->variants[i];
        add_row(&table, findings, variant, &variant->judgement,
                verdict_names[variant->judgement.verdict]);
    }
    fputs("\nEach loop alone, best first\n\n", out);
    table_print(&table, out);
}

static void print_cumulative(const struct findings *findings, FILE *out)
{
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < findings->search->step_count; i++) {
        const struct step *step = &findings->search->steps[i];
        enum verdict verdict = step->judgement.verdict;
        char *fate = verdict == VERDICT_PERFORATABLE
                         ? xstrdup("kept")
                         : xformat("dropped, %s", verdict_names[verdict]);
        add_row(&table, findings, step->variant, &step->judgement, fate);
        free(fate);
    }
    fputs("\nLoops together: each row adds one to those kept above it\n\n", out);
    table_print(&table, out);
}

static void print_untried(const struct findings *findings, FILE *out)
{
    struct table table = {.columns = untried_columns, .column_count = COUNT_OF(untried_columns)};
    for (size_t i = 0; i < findings->search->candidate_count; i++) {
        const struct candidate *candidate = &findings->search->candidates[i];
        if (candidate->strategies & findings->request->strategies)
            continue;
        add_loop(&table, candidate);
        table_add(&table, "%s", candidate->reason ? reason_sentence(candidate->reason) : "");
    }
    if (table.cells.count == 0)
        return;
    fputs("\nLoops that could not be tried\n\n", out);
    table_print(&table, out);
}

void explore_print_tables(const struct findings *findings, FILE *out)
{
    print_heading(findings, out);
    if (findings->search->variant_count > 0)
        print_individual(findings, out);
    print_untried(findings, out);
    if (findings->search->step_count > 0)
        print_cumulative(findings, out);
}

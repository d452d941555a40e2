/* What was measured: each loop alone, the loops together, and the front. */
#include "analysis/cmd/explore.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/shell.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/search/ranking.h"
#include "runtime/common/rate.h"

#define KEPT "kept"

enum {
    PLACE_COLUMN = 1,
    REMARK_INDENT = 4,
};

/* A loop's name holds its function's, so that needs no column. */
static const struct column columns[] = {
    {"loop", ALIGN_LEFT},     {"place", ALIGN_LEFT}, {"work", ALIGN_RIGHT},
    {"strategy", ALIGN_LEFT}, {"rate", ALIGN_RIGHT}, {"speedup", ALIGN_RIGHT},
    {"loss", ALIGN_RIGHT},    {"bias", ALIGN_RIGHT}, {"verdict", ALIGN_LEFT},
};

struct row {
    const struct variant *variant;
    const struct judgement *judgement;
    char *verdict;
    char *remark; /* or "" */
};

struct rows {
    struct row *rows;
    size_t count;
    double max_loss;
};

struct phrase percent_of(double fraction)
{
    double size = fabs(100 * fraction);
    const char *format = size == 0      ? "0%%"
                         : size < 0.005 ? "~0%%"
                         : size < 9.995 ? "%.2f%%"
                         : size < 999.5 ? "%.1f%%"
                         : fraction > 0 ? ">999%%"
                                        : "<-999%%";
    return phrase(format, 100 * fraction);
}

static void add_figures(struct table *table, const struct judgement *judgement)
{
    if (isnan(judgement->speedup)) {
        for (int i = 0; i < 3; i++)
            table_add(table, "-");
        return;
    }
    table_add(table, "%.2fx", judgement->speedup);
    table_add(table, "%s", percent_of(judgement->assessment.loss).text);
    table_add(table, "%s", percent_of(judgement->assessment.bias).text);
}

static void add_cells(struct table *table, const struct row *row, bool has_place)
{
    const struct candidate *candidate = row->variant->candidate;
    const char *repair = repair_name(row->variant->manner.repair);
    char rate[RATE_TEXT_BYTES];

    table_add(table, "%s", candidate->name);
    if (has_place)
        table_add(table, "%s:%u", base_name(candidate->file), candidate->line);
    else
        table_add(table, "%s", "");
    table_add_share(table, candidate->share);
    table_add(table, "%s%s%s", strategy_name(row->variant->manner.strategy), repair ? ":" : "",
              repair ? repair : "");
    table_add(table, "%s", rate_format(row->variant->manner.rate, rate));
    add_figures(table, row->judgement);
    table_add(table, "%s", row->verdict);
}

/* The titles and the rows, a line each. */
static char *lay_out(const struct rows *rows, bool has_place)
{
    struct column chosen[COUNT_OF(columns)];
    struct table table = {.columns = chosen, .column_count = COUNT_OF(columns)};
    char *lines = NULL;
    size_t size = 0;
    FILE *stream = checked(open_memstream(&lines, &size));

    memcpy(chosen, columns, sizeof columns);
    if (!has_place)
        chosen[PLACE_COLUMN].title = "";
    for (size_t i = 0; i < rows->count; i++)
        add_cells(&table, &rows->rows[i], has_place);
    table_print(&table, stream);
    fclose(stream);
    return checked(lines);
}

static bool is_too_wide(const char *lines)
{
    for (; *lines; lines += strcspn(lines, "\n") + 1)
        if (text_width_of(lines, strcspn(lines, "\n")) > REPORT_WIDTH)
            return true;
    return false;
}

static void print_remark(const char *remark, size_t column, FILE *out)
{
    char *safe = printable(remark);
    if (!*safe)
        fputc('\n', out);
    else if (column + 2 + text_width(safe) <= REPORT_WIDTH)
        fprintf(out, "%s%s\n", starts_with(safe, "on ") ? " " : ": ", safe);
    else if (fprintf(out, "\n%*s", REMARK_INDENT, "") > 0)
        print_wrapped(out, REMARK_INDENT, "%s", remark);
    free(safe);
}

/* The verdict ends the line. Most loops fail, so only those that pass stand out. */
static void print_with_verdict(const char *line, size_t length, const char *verdict, FILE *out)
{
    bool passes =
        strcmp(verdict, KEPT) == 0 || strcmp(verdict, verdict_names[VERDICT_PERFORATABLE]) == 0;

    fwrite(line, 1, length - strlen(verdict), out);
    print_styled(out, passes ? STYLE_GOOD : STYLE_PLAIN, "%s", verdict);
}

/* Where room is short, the places go first, and a remark moves below its row. Frees the rows. */
static void print_rows(struct rows *rows, FILE *out)
{
    char *lines = lay_out(rows, true);
    if (is_too_wide(lines)) {
        free(lines);
        lines = lay_out(rows, false);
    }
    const char *line = lines;
    for (size_t i = 0; i <= rows->count; i++) {
        size_t length = strcspn(line, "\n");
        if (i == 0)
            print_styled(out, STYLE_TITLE, "%.*s", (int)length, line);
        else
            print_with_verdict(line, length, rows->rows[i - 1].verdict, out);
        print_remark(i ? rows->rows[i - 1].remark : "", text_width_of(line, length), out);
        line += length + 1;
    }
    for (size_t i = 0; i < rows->count; i++) {
        free(rows->rows[i].verdict);
        free(rows->rows[i].remark);
    }
    free(rows->rows);
    free(lines);
}

/* Takes over the verdict. `aside` may be NULL. */
static void add_row(struct rows *rows, const struct variant *variant,
                    const struct judgement *judgement, char *verdict, const char *aside)
{
    const struct assessment *assessment = &judgement->assessment;
    struct text remark = {0};

    if (judgement->input)
        text_format(&remark, "on %s", judgement->input);
    if (*judgement->detail)
        text_format(&remark, "%s%s", remark.length ? ": " : "", judgement->detail);
    /* The bias of a single number is always all of its loss. It tells something only of a sum. */
    if (judgement->verdict == VERDICT_HIGH_LOSS && assessment->is_admissible &&
        (variant->candidate->repairs & 1U << QOSPROF_SCALE) &&
        assessment->compensated_loss <= rows->max_loss && assessment->loss > rows->max_loss)
        text_format(&remark, "%s%s without the bias", remark.length ? "; " : "",
                    percent_of(assessment->compensated_loss).text);
    if (aside)
        text_format(&remark, "%s%s", remark.length ? "; " : "", aside);
    *APPEND(rows->rows, rows->count) =
        (struct row){variant, judgement, verdict, text_take(&remark)};
}

static void print_words(const char *label, char *const *words, FILE *out)
{
    if (!words)
        return;
    char *line = shell_join(words);
    fprintf(out, "%-8s %s\n", label, line);
    free(line);
}

static void print_heading(const struct findings *findings, FILE *out)
{
    static const char *const clocks[SEARCH_CLOCK_COUNT] = {
        [SEARCH_CLOCK_WORK] = "counted in work (about one unit an instruction), not in time",
        [SEARCH_CLOCK_WALL] = "in wall time, the best of three runs",
        [SEARCH_CLOCK_CPU] = "in CPU time, the best of three runs",
        [SEARCH_CLOCK_PAPI] = "in PAPI events, the best of three runs",
    };
    const struct search_request *request = findings->request;
    const struct model *model = request->model;

    print_words("Command", findings->command, out);
    print_words("Inputs", request->inputs.items, out);
    print_words("Held out", request->held_out.items, out);
    if (findings->search->variant_count == 0)
        return;
    fputs("Work     a loop's share of all the work, callees and inner loops included\n", out);
    fputs("Rate     the fraction of a loop's iterations that is skipped\n", out);
    fprintf(out, "Speedup  %s\n", clocks[request->clock]);
    char *summary = model_summary(model);
    fputs("Loss     ", out);
    if (model->max_loss_is_implied)
        print_wrapped(out, LABEL_WIDTH, "%s", summary);
    else
        print_wrapped(out, LABEL_WIDTH, "%s; at most %g%% passes", summary, 100 * model->max_loss);
    free(summary);
    if (model->fallback)
        fprintf(out, "         (%s, so it is compared exactly)\n", model->fallback);
    fputs("Bias     the loss with its sign: positive where the output came out too small\n", out);
}

/* A loop shows its result, and one trial for each verdict: the best ranked, or the nearest miss. */
static bool is_worth_a_row(const struct search *search, size_t index)
{
    const struct variant *variant = search->variants[index];
    const struct variant *recommended = setting_part(search->best, variant->candidate);
    enum verdict verdict = variant->alone->judgement.verdict;

    if (recommended && verdict <= VERDICT_NO_GAIN)
        return variant == recommended;
    for (size_t i = 0; i < search->variant_count; i++) {
        const struct setting *other = search->variants[i]->alone;
        if (search->variants[i]->candidate != variant->candidate ||
            other->judgement.verdict != verdict)
            continue;
        bool is_nearer = setting_loss(other) < setting_loss(variant->alone);
        bool is_as_near = setting_loss(other) == setting_loss(variant->alone);
        if (verdict == VERDICT_HIGH_LOSS ? is_nearer || (is_as_near && i < index) : i < index)
            return false;
    }
    return true;
}

static bool shows_all(const struct findings *findings)
{
    return findings->shows_all || findings->request->is_grid;
}

static void print_individual(const struct findings *findings, FILE *out)
{
    const struct search *search = findings->search;
    struct rows rows = {.max_loss = findings->request->model->max_loss};
    for (size_t i = 0; i < search->variant_count; i++) {
        const struct variant *variant = search->variants[i];
        const struct judgement *judgement = &variant->alone->judgement;
        if (shows_all(findings) || is_worth_a_row(search, i))
            add_row(&rows, variant, judgement, xstrdup(verdict_names[judgement->verdict]),
                    variant->beyond_share ? "far beyond its share" : NULL);
    }
    fputs("\nEach loop alone, best first", out);
    if (rows.count < search->variant_count)
        fprintf(out, " (%zu of %zu trials; --all shows the rest)", rows.count,
                search->variant_count);
    fputs("\n\n", out);
    print_rows(&rows, out);
}

static bool is_first_for_its_loop(const struct search *search, const struct step *step)
{
    for (const struct step *earlier = search->steps; earlier < step; earlier++)
        if (earlier->variant->candidate == step->variant->candidate)
            return false;
    return true;
}

static void print_cumulative(const struct findings *findings, FILE *out)
{
    static const char *const asides[INTERACTION_COUNT] = {
        [INTERACTION_POSITIVE] = "better together",
        [INTERACTION_NEGATIVE] = "worse together",
    };
    const struct search *search = findings->search;
    struct rows rows = {.max_loss = findings->request->model->max_loss};

    for (const struct step *step = search->steps; step < search->steps + search->step_count;
         step++) {
        if (step->is_kept || shows_all(findings) || is_first_for_its_loop(search, step))
            add_row(&rows, step->variant, &step->setting->judgement,
                    xstrdup(step->is_kept ? KEPT : verdict_names[step->verdict]),
                    asides[ranking_expect(step, findings->request->model->max_loss).interaction]);
    }
    fputs("\nLoops together: each row adds one to those kept above it\n\n", out);
    print_rows(&rows, out);
}

static void print_untried(const struct findings *findings, FILE *out)
{
    const char *title = "\nLoops that could not be tried\n\n";
    for (size_t i = 0; i < findings->search->candidate_count; i++) {
        const struct candidate *candidate = &findings->search->candidates[i];
        if (candidate->strategies & findings->request->strategies)
            continue;
        char *loop = xformat("%s  %s:%u  %.1f%%", candidate->name, base_name(candidate->file),
                             candidate->line, 100 * candidate->share);
        char *safe = printable(loop);
        fprintf(out, "%s%s", title, safe);
        print_remark(candidate->reason ? reason_sentence(candidate->reason) : "", text_width(safe),
                     out);
        title = "";
        free(safe);
        free(loop);
    }
}

static void add_held_out(struct table *table, const struct setting *point)
{
    const struct judgement *judgement = &point->held_out;
    if (!point->is_validated)
        table_add(table, "%s", "");
    else if (judgement->is_admissible)
        table_add(table, "%.2fx, %s", judgement->speedup,
                  percent_of(judgement->assessment.loss).text);
    else
        table_add(table, "%s", verdict_names[judgement->verdict]);
}

static void print_front(const struct findings *findings, FILE *out)
{
    const struct search *search = findings->search;
    const struct column titles[] = {
        {"speedup", ALIGN_RIGHT},
        {"loss", ALIGN_RIGHT},
        {"loops", ALIGN_RIGHT},
        {"memcheck", ALIGN_LEFT},
        {findings->request->held_out.count ? "held out" : "", ALIGN_LEFT},
        {"", ALIGN_LEFT},
    };
    struct table table = {.columns = titles, .column_count = COUNT_OF(titles)};

    for (size_t i = 0; i < search->front_count; i++) {
        const struct setting *point = search->front[i];
        table_add(&table, "%.2fx", setting_speedup(point));
        table_add(&table, "%s", percent_of(setting_loss(point)).text);
        table_add_count(&table, point->part_count);
        table_add(&table, "%s", check_names[point->memcheck]);
        add_held_out(&table, point);
        table_add(&table, "%s", point == search->best ? "the result" : "");
    }
    fprintf(out, "\nThe best at each loss: `qosprof pick` makes any of them a plan%s\n\n",
            findings->saved_as ? "" : ", from a report saved with -o");
    table_print(&table, out);
}

void explore_print_tables(const struct findings *findings, FILE *out)
{
    const struct search *search = findings->search;
    print_heading(findings, out);
    if (search->variant_count > 0)
        print_individual(findings, out);
    print_untried(findings, out);
    if (search->step_count > 0)
        print_cumulative(findings, out);
    if (search->front_count > 1 || (search->front_count == 1 && search->front[0] != search->best))
        print_front(findings, out);
}

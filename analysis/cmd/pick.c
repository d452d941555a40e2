/* qosprof pick: a plan for another bound, from the front of a saved search. */
#include <math.h>
#include <stdlib.h>

#include "analysis/cmd/command.h"
#include "analysis/cmd/explore.h"
#include "analysis/cmd/html-options.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/html/search.h"
#include "analysis/lib/search/saved.h"

struct settings {
    const char *output;
    bool json;
    double max_loss; /* these two are NaN unless they are given */
    double min_speedup;
    struct html_settings html;
};

static const struct option_spec options[] = {
    {'o', "output", "FILE", OPTION_TEXT, offsetof(struct settings, output),
     "also save the plan, which QOSPROF_PLAN and --qosprof-bake read; - is standard output"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print the plan as JSON"},
    {0, "max-loss", "FRACTION", OPTION_FRACTION, offsetof(struct settings, max_loss),
     "the largest acceptable loss, as 0.02 or 2% (default: the report's)"},
    {0, "min-speedup", "FACTOR", OPTION_NUMBER, offsetof(struct settings, min_speedup),
     "pick the least loss that is this fast, rather than the fastest point"},
    HTML_OPTIONS(offsetof(struct settings, html)),
    {0},
};

/* The rows and the timing are left out, since they belong to the search's own bound. */
static json_t *plan_of(json_t *report, const struct saved_point *point, double max_loss)
{
    static const char *const kept[] = {"command", "inputs",     "held_out_inputs", "clock", "seed",
                                       "model",   "candidates", "front_reach",     "front"};
    json_t *plan = document_new(EXPLORE_FORMAT, EXPLORE_VERSION);
    json_object_set_new(plan, "max_loss", json_double(max_loss));
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (json_object_get(report, kept[i]))
            json_object_set(plan, kept[i], json_object_get(report, kept[i]));
    json_object_set_new(plan, "best", point ? json_deep_copy(point->record) : explore_empty_plan());
    return plan;
}

static void print_front(const struct saved_front *front, const struct saved_point *picked)
{
    static const struct column columns[] = {{"speedup", ALIGN_RIGHT},
                                            {"loss", ALIGN_RIGHT},
                                            {"memcheck", ALIGN_LEFT},
                                            {"", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (const struct saved_point *point = front->points; point < front->points + front->count;
         point++) {
        table_add(&table, "%.2fx", point->speedup);
        table_add(&table, "%s", percent_of(point->loss).text);
        table_add(&table, "%s", point->is_memchecked ? "clean" : "unchecked");
        table_add(&table, "%s",
                  point == picked        ? "picked"
                  : point->is_admissible ? ""
                                         : "fails on a held-out input");
    }
    table_print(&table, stdout);
    putchar('\n');
}

static void print_text(const struct saved_front *front, const struct saved_point *picked,
                       double max_loss)
{
    if (front->count > 0)
        print_front(front, picked);
    if (!picked) {
        printf("No point is within a loss of %g%%, so the plan perforates nothing.\n",
               100 * max_loss);
        return;
    }
    char *value = shell_quote(picked->perforate);
    printf("QOSPROF_PERFORATE=%s\n", value);
    free(value);
}

static bool save_page(const struct settings *settings, char *path, const json_t *report,
                      struct search_choice choice, struct error *error)
{
    struct page page;

    html_begin(&settings->html, "Search", &path, 1, &page);
    if (page_add_search(&page, report, choice, NULL, error))
        return html_finish(&settings->html, &page, error);
    page_free(&page);
    return error_prefix(error, "%s", path);
}

static int pick(const struct settings *settings, char *path, json_t *report,
                const struct saved_front *front)
{
    double max_loss = isnan(settings->max_loss) ? front->max_loss : settings->max_loss;
    bool wants_speed = !isnan(settings->min_speedup);
    const struct saved_point *point =
        wants_speed ? saved_front_closest(front, max_loss, settings->min_speedup)
                    : saved_front_fastest(front, max_loss);
    struct error error;

    if (max_loss > front->reach)
        command_note("the report's front ends at a loss of %g%%; to go further, search again with "
                     "--max-loss",
                     100 * front->reach);
    if (wants_speed && !point) {
        command_note("no point is %gx as fast within a loss of %g%%", settings->min_speedup,
                     100 * max_loss);
        return STATUS_CHECK_FAILED;
    }

    struct search_choice choice = {max_loss, point ? point->perforate : ""};
    if (settings->html.path && !save_page(settings, path, report, choice, &error))
        return command_fail(&error);

    json_t *plan = plan_of(report, point, max_loss);
    bool saved = !settings->output || document_save(plan, settings->output, &error);
    if (saved && settings->json)
        document_print(plan, stdout);
    else if (saved)
        print_text(front, point, max_loss);
    json_decref(plan);
    return saved ? STATUS_OK : command_fail(&error);
}

static int pick_from(const struct settings *settings, char *path)
{
    struct saved_front front = {0};
    struct error error;
    if (!output_spares(settings->output, &path, 1, &error) ||
        !html_settings_check(&settings->html, &error))
        return command_fail(&error);

    json_t *report = document_load(path, EXPLORE_FORMAT, EXPLORE_VERSION, &error);
    bool is_read =
        report && (saved_front_read(report, &front, &error) || error_prefix(&error, "%s", path));
    int status = is_read ? pick(settings, path, report, &front) : command_fail(&error);
    free(front.points);
    json_decref(report);
    return status;
}

static int run(void *given, struct strings *operands)
{
    struct settings *settings = given;

    if (operands->count != 1)
        return command_misused(&pick_command, "name one report from `qosprof explore -o FILE`");
    if (names_standard_stream(settings->output)) {
        settings->output = NULL;
        settings->json = true;
    }
    command_name_stdin(operands);
    return pick_from(settings, operands->items[0]);
}

const struct command pick_command = {
    .usage =
        {
            .name = "pick",
            .operands = "REPORT",
            .summary = "make a plan for another bound from a saved search, with no new run",
            .details = "Picks the fastest point of REPORT's Pareto front that is within the bound, "
                       "on the held-out inputs too. - is standard input.\n\n"
                       "Example:\n"
                       "  qosprof pick search.json --max-loss 0.02 -o plan.json",
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .max_loss = NAN, .min_speedup = NAN),
    .run = run,
};

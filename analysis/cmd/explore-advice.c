/* What the measurements come to, in sentences, and the line to paste. */
#include "analysis/cmd/explore.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/number.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/search/excerpt.h"
#include "analysis/lib/search/timing.h"

static const char unseen_time[] =
    "most of the CPU time goes to code that was not built with qcc (libraries, assembly, other "
    "programs or the kernel), where no loop can be seen. Build that code with qcc too, with its "
    "assembly turned off";

#define PARAGRAPH(out, ...) (fputc('\n', out), print_wrapped(out, 0, __VA_ARGS__))

/* One pass by a ranking that favours a low loss can leave out a faster setting. */
static const struct setting *find_faster(const struct search *search)
{
    for (size_t i = search->front_count; i-- > 0;)
        if (setting_passes(search->front[i]) &&
            setting_speedup(search->front[i]) > setting_speedup(search->best) * SEARCH_LEAST_GAIN)
            return search->front[i];
    return NULL;
}

static void print_noise(const struct search *search, FILE *out)
{
    PARAGRAPH(out,
              "Note: unperforated runs differ from each other by a loss of up to %s, so every loss "
              "here is uncertain by that much or more.",
              percent_of(search->noise).text);
    for (const char *next = search->noise_place; *next; next += *next == '\n') {
        print_wrapped(out, 0, "%.*s", (int)strcspn(next, "\n"), next);
        next += strcspn(next, "\n");
    }
}

static void print_doubts(const struct findings *findings, FILE *out)
{
    const struct search *search = findings->search;
    if (findings->request->model->caveat)
        PARAGRAPH(out,
                  "Note: %s. If that is one number, the losses are wrong: give --decimal comma, or "
                  "have the program print plain numbers, for example with LC_ALL=C.",
                  findings->request->model->caveat);
    if (search->noise > 0)
        print_noise(search, out);
    if (search->is_cut_short)
        PARAGRAPH(out, "Note: the time budget ran out, so some trials were left out.%s",
                  findings->request->journal ? " The same command goes on from here." : "");
    if (!search->memory_checked)
        PARAGRAPH(
            out, "Note: memory errors went unchecked by MALLOC_PERTURB_, because under it even the "
                 "unperforated program fails, changes its output or takes far more memory.");
    if (search->work_varies)
        PARAGRAPH(out,
                  "Note: the unperforated program's work varies from run to run, so the "
                  "speedups are approximate, and another search may rank the loops otherwise.");
    if (search->trials_disagree)
        PARAGRAPH(out, "Note: a trial gave another result when it was repeated. If runs of the "
                       "command share a file, search again with -j 1.");
}

static void print_remarks_on_best(const struct search *search, FILE *out)
{
    const struct setting *faster = find_faster(search);

    for (size_t i = 0; i < search->best->part_count; i++)
        if (search->best->parts[i]->beyond_share)
            PARAGRAPH(out,
                      "Note: %s saves far more work than that loop does itself, so it changes "
                      "what the program does next. Check its output with care.",
                      search->best->parts[i]->entry);
    if (faster)
        PARAGRAPH(out, "Note: %s is faster than the result below: %.2fx for a loss of %s.",
                  faster->perforate, setting_speedup(faster),
                  percent_of(setting_loss(faster)).text);
    if (search->timing.mostly_unseen)
        PARAGRAPH(out, "Note: %s.", unseen_time);
}

static const char *explain_timing(const struct timed *timed)
{
    if (timed->verdict == TIMING_REAL)
        return "The gain is real.";
    if (timed->verdict == TIMING_SLOWER)
        return "The gain is not real: the program gets slower. Skipping iterations can cost a "
               "small loop its vectorisation, which work does not show and --clock cpu does. "
               "Such a loop may still gain once the plan is compiled in: time a build with "
               "--qosprof-bake.";
    if (!timing_is_undecided(timed))
        return "The gain is not real: the program gets next to no faster, and may be slower.";
    return "The gain is not real, as far as these runs can tell: it is within their noise. A "
           "longer run, a quieter machine or more --timed-pairs would settle it.";
}

static void print_interval(struct speedup_interval speedup, FILE *out)
{
    fprintf(out, "%.2fx (%g%% confidence: %.2fx to %.2fx)", speedup.mean, 100 * TIMING_CONFIDENCE,
            speedup.low, speedup.high);
}

static void print_timing(const char *label, const struct timed *timed, FILE *out)
{
    fprintf(out, "%-*s", LABEL_WIDTH, label);
    if (timed->verdict == TIMING_NOT_RUN) {
        fputs("not at all, so the gain is unconfirmed\n", out);
    } else if (timed->verdict == TIMING_FAILED) {
        print_wrapped(out, LABEL_WIDTH, "%s. Do not rely on this result.", timed->failure);
    } else {
        print_interval(timed->speedup, out);
        fprintf(out, ", %.1f ms to %.1f ms, %zu pairs\n%*s", (double)timed->baseline_ns / 1e6,
                (double)timed->perforated_ns / 1e6, timed->pairs, LABEL_WIDTH, "");
        print_wrapped(out, LABEL_WIDTH, "%s", explain_timing(timed));
    }
}

static void print_fewer(const struct timing *timing, FILE *out)
{
    char *value = shell_quote(timing->fewer->perforate);
    fprintf(out, "Better   %s\n%*sis really faster, ", value, LABEL_WIDTH, "");
    print_interval(timing->fewer_speedup, out);
    fprintf(out, ", for a loss of %s\n", percent_of(setting_loss(timing->fewer)).text);
    free(value);
}

/* Cuts a long line short, between characters. */
static void print_source_line(size_t number, const char *line, FILE *out)
{
    const size_t room = REPORT_WIDTH - 12;
    char *safe = printable(line);
    size_t length = strnlen(safe, room);
    while (((unsigned char)safe[length] & 0xc0) == 0x80)
        length--;
    fprintf(out, "%6zu |%s%.*s%s\n", number, length ? " " : "", (int)length, safe,
            safe[length] ? "..." : "");
    free(safe);
}

static void print_source(const struct variant *variant, char *const *command, FILE *out)
{
    const struct candidate *candidate = variant->candidate;
    struct excerpt excerpt = excerpt_of(candidate, command);

    PARAGRAPH(out, "%s at %s:%u%s", variant->entry, portable_path(candidate->file), candidate->line,
              excerpt.lines.count ? "" : " (its source has changed, or was not found from here)");
    for (size_t i = 0; i < excerpt.lines.count; i++)
        print_source_line(candidate->line + i, excerpt.lines.items[i], out);
    if (excerpt.is_cut && excerpt.lines.count > 0)
        fprintf(out, "%6s | and on to line %u\n", "...", candidate->last_line);
    strings_free(&excerpt.lines);
}

static void print_safety(const struct search *search, FILE *out)
{
    const struct setting *best = search->best;
    const char *perturb = best->perturb == CHECK_CLEAN ? "no change" : "unchecked";

    fputs("Memory   ", out);
    if (best->memcheck == CHECK_CLEAN)
        print_wrapped(out, LABEL_WIDTH, "no new error under Valgrind, and %s under MALLOC_PERTURB_",
                      perturb);
    else
        print_wrapped(out, LABEL_WIDTH, "unchecked by Valgrind (%s); %s under MALLOC_PERTURB_",
                      best->memcheck == CHECK_IMPOSSIBLE ? search->memcheck_problem
                                                         : "--memcheck none",
                      perturb);
}

static void print_held_out(const struct setting *best, FILE *out)
{
    const struct judgement *judgement = &best->held_out;
    struct text text = {0};

    if (!best->is_validated)
        text_append(&text, "not tried, since the time budget ran out");
    else if (judgement->verdict < VERDICT_HANG)
        text_format(&text, "%.2fx for a loss of %s. ", judgement->speedup,
                    percent_of(judgement->assessment.loss).text);
    if (fails_held_out(best))
        text_format(&text,
                    "It FAILS on %s: %s%s%s. Search with that as an --input, or let `qosprof pick` "
                    "choose a point that passes there too.",
                    judgement->input, verdict_names[judgement->verdict],
                    *judgement->detail ? ", " : "", judgement->detail);
    else if (best->is_validated)
        text_format(&text, "It passes%s%s.", judgement->input ? ", but gains nothing on " : "",
                    judgement->input ? judgement->input : "");
    fputs("Held out ", out);
    print_wrapped(out, LABEL_WIDTH, "%s", text.data);
    free(text.data);
}

/* A one-sided criterion takes any change its way as no loss, and so does not see work left undone.
 */
static void print_windfalls(const json_t *criteria, double max_loss, FILE *out)
{
    for (size_t i = 0; i < json_array_size(criteria); i++) {
        const json_t *criterion = json_array_get(criteria, i);
        double bias = json_number_value(json_object_get(criterion, "bias"));
        double loss = json_number_value(json_object_get(criterion, "loss"));
        if (fabs(bias) > loss + fmax(max_loss, 0.1))
            PARAGRAPH(out,
                      "Note: %s %s by %s, which the model counts as no loss. Skipping work seldom "
                      "improves a result that much: check that the output is whole, with "
                      "--validate or --decode.",
                      json_string_value(json_object_get(criterion, "name")),
                      bias > 0 ? "fell" : "rose", percent_of(fabs(bias)).text);
    }
}

static void print_criteria(const json_t *criteria, FILE *out)
{
    for (size_t i = 0; json_array_size(criteria) > 1 && i < json_array_size(criteria); i++) {
        const json_t *criterion = json_array_get(criteria, i);
        const json_t *value = json_object_get(criterion, "value");
        char *shown =
            json_is_number(value) ? xformat(" %g", json_number_value(value)) : xstrdup("");
        fprintf(out, "%*s", LABEL_WIDTH, "");
        print_wrapped(out, LABEL_WIDTH, "%s%s: loss %s, bias %s",
                      json_string_value(json_object_get(criterion, "name")), shown,
                      percent_of(json_number_value(json_object_get(criterion, "loss"))).text,
                      percent_of(json_number_value(json_object_get(criterion, "bias"))).text);
        free(shown);
    }
}

static void print_best(const struct findings *findings, FILE *out)
{
    const struct search_request *request = findings->request;
    const struct search *search = findings->search;
    const struct setting *best = search->best;
    char *value = shell_quote(best->perforate);
    char *clock = printable(request->clock_name);
    json_t *criteria = assessment_criteria_json(request->model, &best->judgement.assessment);
    bool is_doubtful = search->timing.best.verdict > TIMING_REAL || fails_held_out(best);

    for (size_t i = 0; i < best->part_count; i++)
        print_source(best->parts[i], findings->command, out);
    print_remarks_on_best(search, out);
    print_windfalls(criteria, request->model->max_loss, out);
    fprintf(out, "\nResult   %.2fx on the %s clock for a loss of %s, from %zu loop%s\n",
            setting_speedup(best), clock, percent_of(setting_loss(best)).text, best->part_count,
            plural(best->part_count));
    print_criteria(criteria, out);
    print_safety(search, out);
    if (request->held_out.count > 0)
        print_held_out(best, out);
    print_timing("Timed", &search->timing.best, out);
    if (request->plain_command)
        print_timing("Vs plain", &search->timing.plain, out);
    if (search->timing.fewer)
        print_fewer(&search->timing, out);
    fprintf(out, "\nTo try the result%s, put this before your command:\n\nQOSPROF_PERFORATE=%s\n",
            is_doubtful ? " all the same" : "", value);
    json_decref(criteria);
    free(clock);
    free(value);
}

static char *count_verdicts(const struct search *search)
{
    struct text text = {0};
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        size_t count = 0;
        for (size_t i = 0; i < search->variant_count; i++)
            count += search->variants[i]->alone->judgement.verdict == verdict;
        if (count > 0)
            text_format(&text, "%s%zu %s", text.length ? ", " : "", count, verdict_names[verdict]);
    }
    return text_take(&text);
}

/* Of the trials that only their loss held back. */
static const struct setting *find_nearest_miss(const struct search *search)
{
    const struct setting *nearest = NULL;
    for (size_t i = 0; i < search->variant_count; i++) {
        const struct setting *alone = search->variants[i]->alone;
        if (alone->judgement.is_admissible &&
            setting_loss(alone) < (nearest ? setting_loss(nearest) : 1))
            nearest = alone;
    }
    return nearest;
}

static void print_none_passed(const struct findings *findings, FILE *out)
{
    const struct search *search = findings->search;
    const char *fallback = findings->request->model->fallback;
    const struct setting *nearest = find_nearest_miss(search);
    char *counts = count_verdicts(search);

    PARAGRAPH(out, "Nothing worth perforating: no loop passed (%s).", counts);
    free(counts);
    if (nearest)
        print_wrapped(out, 0,
                      "The nearest was %s, with %.2fx for a loss of %s. A lower --rate or a higher "
                      "--max-loss may let a loop pass.",
                      nearest->perforate, nearest->judgement.speedup,
                      percent_of(setting_loss(nearest)).text);
    if (fallback)
        print_wrapped(out, 0,
                      "Any change failed, since %s. To allow some, " FALLBACK_ADVICE
                      ". Or have the command print figures of its result's quality.",
                      fallback);
}

static void print_nothing_found(const struct findings *findings, FILE *out)
{
    const struct search *search = findings->search;
    if (search->outcome == OUTCOME_NONE_PASSED)
        print_none_passed(findings, out);
    else if (search->outcome == OUTCOME_OUT_OF_TIME)
        PARAGRAPH(out, "Nothing found yet: the time budget ran out before any loop passed.");
    else if (search->outcome == OUTCOME_NONE_PERFORABLE)
        PARAGRAPH(out, "Nothing to perforate: none of the loops that do the work allows the "
                       "strategies that were asked for. The list above says why.");
    else if (search->work == 0)
        PARAGRAPH(out, "Nothing to perforate: the code built with qcc did not run, or was built "
                       "with --qosprof-only=perforation, which the search cannot measure.");
    else
        PARAGRAPH(out,
                  "Nothing to perforate: in the code built with qcc, no loop does more than "
                  "%g%% of the work.",
                  100 * SEARCH_LEAST_SHARE);
    if (search->timing.mostly_unseen)
        PARAGRAPH(out, "The likely cause: %s.", unseen_time);
}

void explore_print_advice(const struct findings *findings, FILE *out)
{
    if (findings->search->variant_count > 0)
        print_doubts(findings, out);
    if (findings->search->best)
        print_best(findings, out);
    else
        print_nothing_found(findings, out);
}

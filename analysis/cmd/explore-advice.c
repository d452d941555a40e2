/* What the measurements come to, in sentences, and the line to paste. */
#include "analysis/cmd/explore.h"

#include <stdlib.h>

#include "analysis/lib/base/shell.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/search/timing.h"

enum {
    LABEL_WIDTH = 9
};

static const char unseen_time[] =
    "most of the CPU time goes to code that was not built with qcc (libraries, assembly, other "
    "programs or the kernel), where no loop can be seen. Build that code with qcc too, with its "
    "assembly turned off";

#define PARAGRAPH(out, ...) (fputc('\n', out), print_wrapped(out, 0, __VA_ARGS__))

/* The ranking favours a low loss, so a loop that it left out can beat the combination. */
static const struct variant *find_faster_alone(const struct search *search)
{
    const struct variant *fastest = NULL;
    double to_beat = search->best->judgement.speedup * SEARCH_LEAST_GAIN;
    for (size_t i = 0; i < search->variant_count; i++) {
        const struct variant *variant = &search->variants[i];
        if (variant->judgement.verdict == VERDICT_PERFORATABLE &&
            variant->judgement.speedup > to_beat) {
            fastest = variant;
            to_beat = variant->judgement.speedup;
        }
    }
    return fastest;
}

static void print_doubts(const struct search *search, FILE *out)
{
    if (search->metric_caveat)
        PARAGRAPH(out,
                  "Note: %s. If that is one number, the losses are wrong: have the program print "
                  "plain numbers, for example with LC_ALL=C.",
                  search->metric_caveat);
    if (!search->memory_checked)
        PARAGRAPH(out, "Note: memory errors went unchecked, because even the unperforated program "
                       "fails, changes its output or takes far more memory under MALLOC_PERTURB_.");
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
    const struct variant *faster = find_faster_alone(search);

    for (const struct step *step = search->steps; step <= search->best; step++)
        if (step->judgement.verdict == VERDICT_PERFORATABLE && step->variant->beyond_share)
            PARAGRAPH(out,
                      "Note: %s saves far more work than that loop does itself, so it changes "
                      "what the program does next. Check its output with care.",
                      step->variant->perforate);
    if (faster)
        PARAGRAPH(out, "Note: %s alone is faster than the result below: %.2fx for a loss of %s.",
                  faster->perforate, faster->judgement.speedup,
                  percent_of(faster->judgement.loss).text);
    if (search->timing.mostly_unseen)
        PARAGRAPH(out, "Note: %s.", unseen_time);
}

static const char *explain_timing(const struct timed *timed)
{
    if (timed->verdict == TIMING_REAL)
        return "The gain is real.";
    if (timed->verdict == TIMING_SLOWER)
        return "The gain is not real: the program gets slower. Skipping iterations can cost a "
               "small loop its vectorisation, which work does not show and --clock cpu does.";
    if (!timing_is_undecided(timed))
        return "The gain is not real: the work that is saved takes next to none of the time.";
    return "The gain is not real, as far as these runs can tell: it is within their noise. A "
           "longer run, a quieter machine or more --timed-pairs would settle it.";
}

static void print_interval(struct interval speedup, FILE *out)
{
    fprintf(out, "%.2fx (%g%% confidence: %.2fx to %.2fx)", speedup.mean, 100 * TIMING_CONFIDENCE,
            speedup.low, speedup.high);
}

static void print_timing(const struct timed *timed, FILE *out)
{
    fputs("Timed    ", out);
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
    fprintf(out, ", for a loss of %s\n", percent_of(timing->fewer->judgement.loss).text);
    free(value);
}

static void print_best(const struct findings *findings, FILE *out)
{
    const struct search *search = findings->search;
    char *value = shell_quote(search->best->perforate);
    size_t kept = 0;

    for (size_t i = 0; i < search->step_count; i++)
        kept += search->steps[i].judgement.verdict == VERDICT_PERFORATABLE;
    print_remarks_on_best(search, out);
    fprintf(out, "\nResult   %.2fx on the %s clock for a loss of %s, from %zu loop%s\n",
            search->best->judgement.speedup, search_clock_names[findings->request->clock],
            percent_of(search->best->judgement.loss).text, kept, kept == 1 ? "" : "s");
    print_timing(&search->timing.best, out);
    if (search->timing.fewer)
        print_fewer(&search->timing, out);
    fprintf(out, "\nTo try the result%s, put this before your command:\n\nQOSPROF_PERFORATE=%s\n",
            search->timing.best.verdict > TIMING_REAL ? " all the same" : "", value);
    free(value);
}

static char *count_verdicts(const struct search *search)
{
    struct text text = {0};
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        size_t count = 0;
        for (size_t i = 0; i < search->variant_count; i++)
            count += search->variants[i].judgement.verdict == verdict;
        if (count > 0)
            text_format(&text, "%s%zu %s", text.length ? ", " : "", count, verdict_names[verdict]);
    }
    return text_take(&text);
}

/* Of the trials that only their loss held back. */
static const struct variant *find_nearest_miss(const struct search *search)
{
    const struct variant *nearest = NULL;
    double least_loss = 1;
    for (size_t i = 0; i < search->variant_count; i++) {
        const struct judgement *judgement = &search->variants[i].judgement;
        if (judgement->verdict == VERDICT_HIGH_LOSS && judgement->speedup > SEARCH_LEAST_GAIN &&
            judgement->loss < least_loss) {
            nearest = &search->variants[i];
            least_loss = judgement->loss;
        }
    }
    return nearest;
}

static void print_none_passed(const struct search *search, FILE *out)
{
    const struct variant *nearest = find_nearest_miss(search);
    char *counts = count_verdicts(search);

    PARAGRAPH(out, "Nothing worth perforating: no loop passed (%s).", counts);
    free(counts);
    if (nearest)
        print_wrapped(out, 0,
                      "The nearest was %s, with %.2fx for a loss of %s. A lower --rate or a higher "
                      "--max-loss may let a loop pass.",
                      nearest->perforate, nearest->judgement.speedup,
                      percent_of(nearest->judgement.loss).text);
    if (search->metric_objection)
        print_wrapped(out, 0,
                      "Any change failed, since %s. To allow some, have the command print figures "
                      "of its result's quality, such as its error or size.",
                      search->metric_objection);
}

static void print_nothing_found(const struct search *search, FILE *out)
{
    if (search->outcome == OUTCOME_NONE_PASSED)
        print_none_passed(search, out);
    else if (search->outcome == OUTCOME_NONE_PERFORABLE)
        PARAGRAPH(out, "Nothing to perforate: none of the loops that do the work allows the "
                       "strategies that were asked for. The table above says why.");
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
        print_doubts(findings->search, out);
    if (findings->search->best)
        print_best(findings, out);
    else
        print_nothing_found(findings->search, out);
}

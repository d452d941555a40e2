/* qosprof deadlines, as text. Figures are rounded outwards, so that none contradicts a verdict. */
#include <math.h>
#include <stdlib.h>

#include "analysis/cmd/deadlines.h"
#include "analysis/cmd/hiding-options.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/phrase.h"
#include "analysis/lib/base/table.h"

enum {
    LABEL_WIDTH = 12,
    LINKS_SHOWN = 4,
    PROFILES_SHOWN = 3,
};

typedef double rounding(double number);

static struct phrase count_of(uint64_t count)
{
    return phrase_of("", with_commas(count));
}

static struct phrase from_to(bool is_exact, struct phrase least, struct phrase most)
{
    return is_exact ? least : phrase("%s to %s", least.text, most.text);
}

static struct phrase counts_of(struct range range)
{
    return from_to(range.least == range.most, count_of(range.least), count_of(range.most));
}

/* Forgives the error of a product that should have been whole. */
static double round_to_steps(double number, double steps_in_one, rounding *direction)
{
    double steps = number * steps_in_one;
    bool is_whole = fabs(steps - round(steps)) <= 1e-15 * fabs(steps);
    return (is_whole ? round(steps) : direction(steps)) / steps_in_one;
}

/* With two decimals, or one more than the requirement has. */
static struct phrase percent_of(const struct deadline *deadline, double share, rounding *direction)
{
    double steps = 1000;

    for (uint64_t step = BILLION / 1000; deadline->requirement->share % step; step /= 10)
        steps *= 10;
    return phrase("%.12g%%", 100 * round_to_steps(share, 10 * steps, direction));
}

static struct phrase level_of(double share)
{
    return phrase("%.10g%%", 100 * share);
}

static double to_digits(double number, int digits, rounding *direction)
{
    if (number == 0)
        return 0;
    return round_to_steps(number, pow(10, digits - 1 - floor(log10(fabs(number)))), direction);
}

static struct phrase time_of(double time_ns, rounding *direction)
{
    return phrase_of(time_ns < 0 ? "-" : "",
                     with_time_unit(fabs(round(to_digits(time_ns, 3, direction)))));
}

static struct phrase rate_of(double rate, rounding *direction)
{
    return phrase("%.10g/s", to_digits(rate, 4, direction));
}

static struct phrase cost_of(const struct deadline *deadline, double cost, rounding *direction)
{
    if (deadline->requirement->budget.is_time || deadline->requirement->pace.rate)
        return time_of(cost, direction);
    return phrase_of(cost < 0 ? "-" : "",
                     with_commas(fabs(cost) < 0x1p64 ? (uint64_t)round(fabs(cost)) : UINT64_MAX));
}

static const char *noun_of(const struct deadline *deadline, uint64_t count)
{
    if (deadline->requirement->pace.rate)
        return count == 1 ? "period" : "periods";
    if (deadline->subject.region)
        return count == 1 ? "pass" : "passes";
    return count == 1 ? "call" : "calls";
}

static void PRINTF_LIKE(3) print_row(FILE *out, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);

    fprintf(out, "  %-*s", LABEL_WIDTH - 2, label);
    print_wrapped(out, LABEL_WIDTH, "%s", text);
    free(text);
}

static void print_shares(const struct deadline *deadline, FILE *out)
{
    struct range hits = deadline->hits;
    double count = (double)deadline->count;

    print_row(
        out, "observed", "%s, or %s of %s %s",
        from_to(hits.least == hits.most, percent_of(deadline, (double)hits.least / count, floor),
                percent_of(deadline, (double)hits.most / count, ceil))
            .text,
        counts_of(hits).text, count_of(deadline->count).text, noun_of(deadline, deadline->count));
    print_row(out, "bounds", "at least %s and at most %s, each with %s confidence",
              percent_of(deadline, deadline->lower_bound, floor).text,
              percent_of(deadline, deadline->upper_bound, ceil).text,
              level_of(deadline->requirement->confidence).text);
}

/* The tightest limit that the share kept to for certain. */
static struct phrase limit_kept(const struct deadline *deadline)
{
    const struct pace *pace = &deadline->requirement->pace;
    double budget = (double)deadline->requirement->budget.amount;
    double slack = deadline->slack.least;

    if (!pace->rate)
        return phrase("within %s", cost_of(deadline, budget - slack, ceil).text);
    if (!pace->has_tolerance)
        return phrase("at %s or faster", rate_of(from_billionths(pace->rate) + slack, floor).text);
    return phrase("within %s of the rate",
                  rate_of(from_billionths(pace->tolerance) - slack, ceil).text);
}

static struct phrase slack_of(const struct deadline *deadline, double slack, rounding *direction)
{
    return deadline->requirement->pace.rate ? rate_of(slack, direction)
                                            : cost_of(deadline, slack, direction);
}

static void print_slack(const struct deadline *deadline, FILE *out)
{
    struct margin slack = deadline->slack;

    print_row(out, "slack", "%s; %s were %s",
              from_to(slack.least == slack.most, slack_of(deadline, slack.least, floor),
                      slack_of(deadline, slack.most, ceil))
                  .text,
              level_of(from_billionths(deadline->requirement->share)).text,
              limit_kept(deadline).text);
}

static void print_costs(const struct deadline *deadline, FILE *out)
{
    print_row(out, "cost", "mean %s, from %s to %s",
              cost_of(deadline, moments_mean(&deadline->calls), round).text,
              cost_of(deadline, (double)deadline->calls.min, floor).text,
              cost_of(deadline, (double)deadline->calls.max, ceil).text);
}

static void print_rates(const struct deadline *deadline, FILE *out)
{
    print_row(out, "rate", "mean %s, from %s to %s",
              rate_of(rate_of_period(moments_mean(&deadline->calls)), round).text,
              rate_of(rate_of_period((double)deadline->calls.max), floor).text,
              rate_of(rate_of_period((double)deadline->calls.min), ceil).text);
    if (deadline->requirement->pace.has_tolerance && deadline->hits.least < deadline->count)
        print_row(out, "misses", "%s too slow, %s too fast", counts_of(deadline->too_long).text,
                  counts_of(deadline->too_short).text);
}

static void print_doubt(const struct deadline *deadline, FILE *out)
{
    const char *noun = noun_of(deadline, 2);
    const char *outcome = deadline->verdict == DEADLINE_MISSED ? "missed" : "kept to it";
    uint64_t unknown = deadline->hits.most - deadline->hits.least;

    if (deadline->verdict == DEADLINE_UNRESOLVED)
        print_row(out, "doubt",
                  "It turns on %s %s that the profile is too coarse to place on either "
                  "side of the limit. Only '%s' is certain.",
                  count_of(unknown).text, noun_of(deadline, unknown), limit_kept(deadline).text);
    else if (deadline->verdict == DEADLINE_UNPROVEN && deadline->may_lack_calls)
        print_row(out, "doubt",
                  "The %s that were counted kept to it, but the tree was full, and those left out "
                  "may not have.",
                  noun);
    else if (deadline->verdict == DEADLINE_UNPROVEN && deadline->is_estimated)
        print_row(out, "doubt", "The %s that were timed kept to it, but the others may not have.",
                  noun);
    else if (deadline->calls_needed)
        print_row(out, "doubt",
                  "This run %s, but with too few %s to rule out chance. %s would do, if the same "
                  "share missed.",
                  outcome, noun, count_of(deadline->calls_needed).text);
    else if (deadline->requirement->share == BILLION)
        print_row(out, "doubt", "This run kept to it, but no number of %s can prove 100%%.", noun);
    else
        print_row(out, "doubt",
                  "This run %s, but so narrowly that no number of such %s would rule "
                  "out chance.",
                  outcome, noun);
}

static void print_culprits(const struct named_profile *named, const struct deadline *deadline,
                           FILE *out)
{
    static const struct column columns[] = {{"  too long", ALIGN_RIGHT},
                                            {"calls", ALIGN_RIGHT},
                                            {"max", ALIGN_RIGHT},
                                            {"context", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < deadline->culprit_count; i++) {
        const struct culprit *culprit = &deadline->culprits[i];
        uint64_t max = named->profile->contexts[culprit->context].calls.max;
        table_add(&table, "  %s", counts_of(culprit->misses).text);
        table_add_count(&table, culprit->count);
        table_add(&table, "%s", cost_of(deadline, (double)max, ceil).text);
        table_add_owned(&table, context_chain(named, culprit->context, LINKS_SHOWN));
    }
    fputc('\n', out);
    table_print(&table, out);
    if (deadline->culprits_left_out)
        fprintf(out, "  and %s more\n", count_of(deadline->culprits_left_out).text);
}

/* On one line, so that it can be pasted. */
static void print_next_step(const struct deadline_results *results, const struct deadline *deadline,
                            FILE *out)
{
    const struct named_profile *named = &results->named;
    const struct strings many = {(char *[]){"PROFILE..."}, 1};
    const char *subject = NULL;

    if (deadline->culprit_count) {
        size_t function = named->profile->contexts[deadline->culprits[0].context].function;
        subject = deadline->subject.is_chain && deadline->subject.function_count == 1
                      ? deadline->requirement->subject
                      : named->summary.functions[function].name;
    }

    char *line = why_command_line(subject, &(struct hiding){0},
                                  results->paths->count > PROFILES_SHOWN ? &many : results->paths);
    fprintf(out, "  To see what makes %s vary: %s\n", subject ? "it" : "calls", line);
    free(line);
}

static void print_deadline(const struct deadline_results *results, const struct deadline *deadline,
                           FILE *out)
{
    enum style style = !deadline->passes         ? STYLE_BAD
                       : deadline->is_conclusive ? STYLE_GOOD
                                                 : STYLE_DOUBT;

    print_styled(out, style, "%-*s", LABEL_WIDTH, deadline_verdict_names[deadline->verdict]);
    print_wrapped(out, LABEL_WIDTH, "%s", deadline->requirement->text);
    print_shares(deadline, out);
    print_slack(deadline, out);
    (deadline->requirement->pace.rate ? print_rates : print_costs)(deadline, out);
    if (!deadline->is_conclusive)
        print_doubt(deadline, out);
    for (size_t i = 0; i < deadline->cautions.count; i++)
        print_row(out, "caution", "%s", deadline->cautions.items[i]);
    if (deadline->culprit_count)
        print_culprits(&results->named, deadline, out);
    if (deadline->verdict == DEADLINE_MISSED && deadline->too_long.most > 0)
        print_next_step(results, deadline, out);
    fputc('\n', out);
}

static void print_tally(const struct deadline_results *results, FILE *out)
{
    size_t counts[DEADLINE_VERDICT_COUNT] = {0};
    const char *separator = "";

    for (size_t i = 0; i < results->count; i++)
        counts[results->deadlines[i].verdict]++;
    print_styled(out, results->failures ? STYLE_BAD : STYLE_GOOD, "%s",
                 results->failures ? "Failed:" : "Passed:");
    for (size_t i = 0; i < DEADLINE_VERDICT_COUNT; i++) {
        if (counts[i]) {
            fprintf(out, "%s %zu %s", separator, counts[i], deadline_verdict_names[i]);
            separator = ",";
        }
    }
    fputs(!results->failures && counts[DEADLINE_UNPROVEN] ? ". --strict would fail.\n" : ".\n",
          out);
}

void deadlines_print_text(const struct deadline_results *results, FILE *out)
{
    for (size_t i = 0; i < results->count; i++)
        print_deadline(results, &results->deadlines[i], out);
    for (size_t i = 0; i < results->cautions.count; i++)
        print_wrapped(out, 0, "Caution: %s", results->cautions.items[i]);
    print_tally(results, out);
}

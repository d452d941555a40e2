#include "analysis/lib/html/search.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/fields.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/html/profile.h"
#include "analysis/lib/search/saved.h"

/* The members that the page takes as they are. Each list ends with NULL. */
struct shape {
    const char *const *texts;
    const char *const *numbers;
    const char *const *flags;
};

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct shape trial_shape = {
    KEYS("loop", "strategy", "repair", "verdict", "detail", "input", "memcheck", "replay"),
    KEYS("rate", "speedup", "loss", "bias"), KEYS("accepted", "beyond_share")};
static const struct shape held_out_shape = {KEYS("verdict", "detail", "input"),
                                            KEYS("speedup", "loss"), KEYS("admissible")};
static const struct shape timing_shape = {KEYS("verdict", "failure"),
                                          KEYS("speedup", "low", "high", "confidence"),
                                          KEYS("mostly_unseen")};

/* What a report says against itself. */
static const struct {
    const char *key;
    const char *caution;
} denials[] = {
    {"complete", "The time budget ran out, so some trials were left out."},
    {"repeatable", "The program's runs differ from each other, so the figures are approximate."},
    {"memory_checked", "Memory errors went unchecked by MALLOC_PERTURB_, because even the "
                       "unperforated program fails under it."},
};

struct reading {
    struct page *page;
    char *const *paths;
    json_t *result;
};

static json_t *copy_member(struct fields *fields, const json_t *record, const char *key,
                           bool is_fit, const char *expected)
{
    json_t *value = json_object_get(record, key);

    if (is_fit)
        return json_incref(value);
    if (!field_is_absent(record, key))
        fields_reject(fields, key, value, expected);
    return json_null();
}

static json_t *copy_text(struct fields *fields, const json_t *record, const char *key)
{
    return copy_member(fields, record, key, json_is_string(json_object_get(record, key)),
                       "a string");
}

static json_t *copy_number(struct fields *fields, const json_t *record, const char *key)
{
    return copy_member(fields, record, key, json_is_number(json_object_get(record, key)),
                       "a number");
}

static json_t *copy_texts(struct fields *fields, const json_t *record, const char *key)
{
    struct strings texts = field_strings(fields, record, key);
    json_t *array = json_texts(&texts);
    strings_free(&texts);
    return array;
}

static json_t *copy_shape(struct fields *fields, const json_t *record, const struct shape *shape)
{
    json_t *copy = json_object();

    for (const char *const *key = shape->texts; *key; key++)
        json_object_set_new(copy, *key, copy_text(fields, record, *key));
    for (const char *const *key = shape->numbers; *key; key++)
        json_object_set_new(copy, *key, copy_number(fields, record, *key));
    for (const char *const *key = shape->flags; *key; key++)
        json_object_set_new(copy, *key, json_boolean(field_flag(fields, record, *key)));
    return copy;
}

static void read_held_out(struct fields *fields, const json_t *record, void *trial)
{
    json_object_set_new(trial, "held_out", copy_shape(fields, record, &held_out_shape));
}

static void read_timing(struct fields *fields, const json_t *record, void *search)
{
    json_object_set_new(search, "timing", copy_shape(fields, record, &timing_shape));
}

static void read_trial(struct fields *fields, const json_t *record, void *data)
{
    struct reading *reading = data;
    const char *perforate = field_string(fields, record, "perforate");
    json_t *trial = copy_shape(fields, record, &trial_shape);
    char *quoted = shell_quote(perforate);

    json_object_set_new(trial, "perforate", json_text(perforate));
    json_object_set_new(trial, "setting", json_owned_text(xformat("QOSPROF_PERFORATE=%s", quoted)));
    if (!field_is_absent(record, "held_out"))
        field_record(fields, record, "held_out", read_held_out, trial);
    json_array_append_new(reading->result, trial);
    free(quoted);
}

static void read_candidate(struct fields *fields, const json_t *record, void *data)
{
    struct reading *reading = data;
    const char *file = field_string(fields, record, "file");
    struct line_span span = {(uint32_t)field_number(fields, record, "line", 0, UINT32_MAX), 0};
    uint64_t fingerprint =
        field_is_absent(record, "fingerprint") ? 0 : field_hash(fields, record, "fingerprint");
    const char *path = reading->paths ? reading->paths[json_array_size(reading->result)] : file;
    json_t *source = page_sources_quote(&reading->page->sources, path, span, fingerprint);

    json_array_append_new(
        reading->result,
        JSON_RECORD(
            {"name", json_text(field_string(fields, record, "loop"))}, {"file", json_text(file)},
            {"line", json_count(span.first)}, {"source", source},
            {"share", copy_number(fields, record, "share")},
            {"strategies", copy_texts(fields, record, "strategies")},
            {"repairs", copy_texts(fields, record, "repairs")},
            {"reason", page_reason_json(json_string_value(json_object_get(record, "reason")))}));
}

static json_t *read_list(struct fields *fields, const json_t *report, const char *key,
                         record_reader *read, struct reading reading)
{
    reading.result = json_array();
    if (!field_is_absent(report, key))
        field_records(fields, report, key, read, &reading);
    return reading.result;
}

/* A point's place in the plot is its worst loss, which is also what `pick` goes by. */
static json_t *front_json(struct fields *fields, const struct saved_front *front)
{
    struct reading reading = {.result = json_array()};

    for (size_t i = 0; i < front->count; i++) {
        read_trial(fields, front->points[i].record, &reading);
        json_object_set_new(json_array_get(reading.result, i), "loss",
                            json_double(front->points[i].loss));
    }
    return reading.result;
}

static void add_words(struct page *page, struct fields *fields, const json_t *report,
                      const char *key, const char *label)
{
    struct strings words = field_strings(fields, report, key);

    if (words.count > 0) {
        char *line = shell_join(words.items);
        page_add_fact(page, FACT_PLAIN, "%s: %s", label, line);
        free(line);
    }
    strings_free(&words);
}

static void add_facts(struct page *page, struct fields *fields, const json_t *report)
{
    const char *metric = json_string_value(json_object_get(report, "metric"));
    const char *caveat = json_string_value(json_object_get(report, "metric_caveat"));

    add_words(page, fields, report, "command", "Command");
    add_words(page, fields, report, "inputs", "Inputs");
    add_words(page, fields, report, "held_out_inputs", "Held out");
    if (metric)
        page_add_fact(page, FACT_PLAIN, "Metric: %s", metric);
    if (caveat)
        page_add_fact(page, FACT_CAUTION, "The losses may be wrong: %s.", caveat);
    for (size_t i = 0; i < COUNT_OF(denials); i++)
        if (json_is_false(json_object_get(report, denials[i].key)))
            page_add_fact(page, FACT_CAUTION, "%s", denials[i].caution);
}

static void look_near_command(struct page *page, struct fields *fields, const json_t *report)
{
    struct strings words = field_strings(fields, report, "command");

    for (size_t i = 0; i < words.count; i++)
        if (strchr(words.items[i], '/'))
            source_folders_add_near(&page->sources.folders, words.items[i]);
    strings_free(&words);
}

/* The timing is of the search's own result, whichever point is chosen now. */
static json_t *timed_setting(const json_t *report)
{
    return json_text(
        json_string_value(json_object_get(json_object_get(report, "best"), "perforate")));
}

bool page_add_search(struct page *page, const json_t *report, struct search_choice choice,
                     char *const *paths, struct error *error)
{
    struct fields fields = {.error = error};
    struct reading reading = {.page = page, .paths = paths};
    struct saved_front front = {0};
    const char *clock = json_string_value(json_object_get(report, "clock"));

    fields.failed = !saved_front_read(report, &front, error);
    look_near_command(page, &fields, report);
    add_facts(page, &fields, report);

    json_t *search =
        JSON_RECORD({"max_loss", json_double(choice.max_loss)}, {"reach", json_double(front.reach)},
                    {"chosen", json_text(choice.perforate)}, {"timed", timed_setting(report)});
    json_object_set_new(search, "front", front_json(&fields, &front));
    json_object_set_new(search, "individual",
                        read_list(&fields, report, "individual", read_trial, reading));
    json_object_set_new(search, "cumulative",
                        read_list(&fields, report, "cumulative", read_trial, reading));
    json_object_set_new(search, "candidates",
                        read_list(&fields, report, "candidates", read_candidate, reading));
    if (!field_is_absent(report, "timing"))
        field_record(&fields, report, "timing", read_timing, search);
    page_put(page, "search", search);
    page_put(page, "clock", page_clock_json(clock ? clock : "work"));
    free(front.points);
    return !fields.failed;
}

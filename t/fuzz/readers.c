/* The readers of qosprof that no harmless command line reaches, or that are quicker without one. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/deferred.h"
#include "analysis/lib/deadlines/requirement.h"
#include "analysis/lib/measure/assembly.h"
#include "analysis/lib/measure/readings.h"
#include "analysis/lib/media/picture.h"
#include "analysis/lib/media/sound.h"
#include "analysis/lib/pick/pick.h"
#include "analysis/lib/quality/model.h"
#include "analysis/lib/search/journal.h"
#include "analysis/lib/trial/parcel.h"
#include "analysis/lib/trial/wire.h"
#include "t/fuzz/targets.h"

static struct error error;

static struct span content_of(struct input input)
{
    return (struct span){input.bytes.text, input.bytes.length};
}

/* Deferring does not change the verdict. */
void take_deferred(struct input input)
{
    struct syntax_fault fault;
    json_error_t whole;
    json_t *peer = json_loadb(input.string, input.bytes.length,
                              JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &whole);
    json_t *value = deferred_parse(input.bytes, DEFER_THREADS, &fault);
    bool is_sound = value && deferred_check(value, &fault);

    /* jansson passes over some NULs, and its limit on depth starts again with each element. */
    if (strlen(input.string) == input.bytes.length &&
        (peer || json_error_code(&whole) != json_error_stack_overflow))
        REQUIRE(is_sound == (peer != NULL));
    json_decref(peer);
    json_decref(value);
}

void take_sentence(struct input input)
{
    struct requirements list = {0};
    double confidence = 0;

    if (requirements_parse(&list, input.string, &error))
        REQUIRE(list.count == 1 && list.items->share > 0 && list.items->share <= BILLION);
    if (confidence_parse(input.string, &confidence, &error))
        REQUIRE(confidence > 0.5 && confidence < 1);
    requirements_free(&list);
}

/* As the reference, and then as a trial's output. */
static void pick_twice(struct picker picker, struct span text)
{
    struct number_series first;
    struct number_series second = {0};

    if (pick(&picker, text, NULL, &first, &error))
        REQUIRE(pick(&picker, text, &first, &second, &error) && second.count == first.count);
    series_free(&first);
    series_free(&second);
}

void take_picked(struct input input)
{
    static struct column_choice columns[] = {{"price", 0}, {NULL, 2}};
    static struct picker pickers[] = {
        {0},
        {.columns = columns, .column_count = 1},
        {.columns = columns + 1, .column_count = 1},
        {0},
        {0},
        {0},
    };

    if (!pickers[3].pattern) {
        pickers[3].pattern = regex_compile("price:? *(\\S+)", &error);
        pickers[4].pattern = regex_compile("^took", &error);
        pickers[5].path = path_compile(".a[]", &error);
    }
    for (size_t i = 0; i < COUNT_OF(pickers); i++)
        for (pickers[i].decimal = 0; pickers[i].decimal <= DECIMAL_COMMA; pickers[i].decimal++)
            pick_twice(pickers[i], content_of(input));
}

void take_path(struct input input)
{
    static const char text[] = "{\"a\": [1, {\"b c\": [2, \"3 ms\", null]}], \"\": true}";
    struct picker picker = {.path = path_compile(input.string, &error)};

    if (picker.path)
        pick_twice(picker, (struct span){text, sizeof text - 1});
    picker_free(&picker);
}

static void read_last_row(const struct picture *picture, size_t plane)
{
    unsigned *row = xcalloc(picture->planes[plane].width, sizeof *row);

    picture_row(picture, picture->frame_count - 1, plane, picture->planes[plane].height - 1, row);
    free(row);
}

void take_picture(struct input input)
{
    struct picture picture;
    struct picture again = {0};

    /* PNG and JPEG are their libraries' business. */
    if (!strchr("PY", *input.string))
        return;
    if (picture_read(content_of(input), NULL, &picture, &error)) {
        for (size_t plane = 0; plane < picture.plane_count; plane++)
            read_last_row(&picture, plane);
        REQUIRE(picture_read(content_of(input), &picture, &again, &error));
    }
    picture_free(&picture);
    picture_free(&again);
}

void take_sound(struct input input)
{
    struct sound sound;

    if (sound_read(content_of(input), NULL, &sound, &error))
        for (size_t i = 0; i < sound.count; i++)
            REQUIRE(isfinite(sound_sample(&sound, i)));
}

/* A model names commands, so it is never applied. */
void take_model(struct input input)
{
    json_t *definition = json_loads(input.string, 0, NULL);
    struct model model = {0};
    struct model again = {0};

    if (json_is_object(definition) && model_read(&model, definition, &error)) {
        json_t *written = model_to_json(&model);
        REQUIRE(model_read(&again, written, &error));
        REQUIRE(model_digest(&again) == model_digest(&model));
        free(model_summary(&model));
        json_decref(written);
    }
    model_free(&model);
    model_free(&again);
    json_decref(definition);
}

/* A job is never served, for the same reason. It is made of what a parcel is. */
void take_parcel(struct input input)
{
    struct trial_result result;
    struct fields fields = {.error = &error};
    json_t *record = JSON_RECORD({"word", wire_string(input.string)});
    char *word = wire_read_string(&fields, record, "word");

    REQUIRE(!fields.failed && strcmp(word, input.string) == 0);
    free(word);
    json_decref(record);

    if (access("0", F_OK) != 0)
        REQUIRE(symlink("samples/trial-result-1/0", "0") == 0 &&
                symlink("samples/trial-result-1/1", "1") == 0 &&
                symlink("samples/trial-result-1/2", "2") == 0);
    save_input(input, "result.json");
    if (parcel_load(".", &result, &error))
        trial_result_free(&result);
}

/* Returns how many records it had, or -1. */
static ptrdiff_t resume_and_add(void)
{
    const uint64_t sample_identity = 0x00a30fc3c57041c2;
    struct model model = {.criterion_count = 1};
    struct assessment assessment;
    struct journal journal;
    ptrdiff_t count = -1;
    bool was_stale;
    const char *key;
    json_t *record;

    if (journal_open(&journal, "journal", &error) &&
        journal_resume(&journal, sample_identity, &was_stale, &error)) {
        json_object_foreach(journal.records, key, record)
        {
            assessment_restore(&model, json_object_get(record, "assessment"), &assessment);
        }
        REQUIRE(journal_add(&journal, "added", json_object(), &error));
        count = (ptrdiff_t)json_object_size(journal.records);
    }
    journal_close(&journal);
    return count;
}

void take_journal(struct input input)
{
    save_input(input, "journal");
    if (resume_and_add() >= 0)
        REQUIRE(resume_and_add() >= 1);
}

void take_memcheck(struct input input)
{
    struct memcheck memcheck = {0};

    memcheck_add_log(&memcheck, input.string);
    REQUIRE(!memcheck_first_new(&memcheck, &memcheck));
    memcheck_free(&memcheck);
}

static void model_reading(const json_t *reading, const struct choice *choice)
{
    struct sweep sweep = {0};
    struct evidence evidence;
    struct intake intake = {
        .evidence = &evidence, .bench = &(struct bench){0}, .source = SOURCE_PAPI};
    struct component_model model = {0};

    evidence_open(&evidence, choice, &sweep);
    intake_feed(&intake, FIGURE_INSTRUCTIONS, 0);
    intake_feed(&intake, FIGURE_CYCLES, 1);
    intake_read(&(struct fields){.error = &error}, reading, &intake);
    APPEND(model.platforms, model.platform_count)->name = xstrdup("here");
    assemble_model(&model, choice, &evidence, &(struct interval_plan){.most = 2});
    REQUIRE(model.component_count > 0);
    component_model_free(&model);
    evidence_close(&evidence);
}

/* What a process leaves for `qosprof model`: here both its list and its tallies. */
void take_reading(struct input input)
{
    json_t *reading = json_loads(input.string, JSON_DECODE_INT_AS_REAL, NULL);
    struct inventory inventory = {0};
    struct choice choice = {0};
    struct strings none = {0};

    inventory_add(&(struct fields){.error = &error}, reading, &inventory);
    if (inventory.function_count > 0 && choice_make(&choice, &inventory, &none, &none, &error))
        model_reading(reading, &choice);
    choice_free(&choice);
    inventory_free(&inventory);
    json_decref(reading);
}

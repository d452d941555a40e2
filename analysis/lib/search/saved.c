#include "analysis/lib/search/saved.h"

#include <math.h>
#include <string.h>

#include "analysis/lib/base/fields.h"
#include "analysis/lib/quality/model.h"
#include "analysis/lib/search/search.h"

static void read_held_out(struct fields *fields, const json_t *record, void *data)
{
    struct saved_point *point = data;
    point->is_admissible = field_flag(fields, record, "admissible");
    if (point->is_admissible)
        point->loss = fmax(point->loss, field_figure(fields, record, "loss"));
}

static void read_point(struct fields *fields, const json_t *record, void *data)
{
    struct saved_front *front = data;
    const char *memcheck = json_string_value(json_object_get(record, "memcheck"));
    struct saved_point point = {.record = record, .is_admissible = true};

    point.perforate = field_string(fields, record, "perforate");
    point.speedup = field_figure(fields, record, "speedup");
    point.loss = field_figure(fields, record, "loss");
    point.is_memchecked = memcheck && strcmp(memcheck, check_names[CHECK_CLEAN]) == 0;
    if (!field_is_absent(record, "held_out"))
        field_record(fields, record, "held_out", read_held_out, &point);
    if (*point.perforate)
        *APPEND(front->points, front->count) = point;
}

bool saved_front_read(const json_t *report, struct saved_front *front, struct error *error)
{
    struct fields fields = {.error = error};
    front->max_loss = front->reach = field_figure(&fields, report, "max_loss");
    if (field_is_absent(report, "front")) {
        field_record(&fields, report, "best", read_point, front);
    } else {
        front->reach = field_figure(&fields, report, "front_reach");
        field_records(&fields, report, "front", read_point, front);
    }
    return !fields.failed;
}

static bool is_within(const struct saved_point *point, double max_loss)
{
    return point->is_admissible && loss_is_within(point->loss, max_loss);
}

const struct saved_point *saved_front_fastest(const struct saved_front *front, double max_loss)
{
    const struct saved_point *fastest = NULL;
    for (size_t i = 0; i < front->count; i++) {
        const struct saved_point *point = &front->points[i];
        if (is_within(point, max_loss) && (!fastest || point->speedup > fastest->speedup))
            fastest = point;
    }
    return fastest;
}

const struct saved_point *saved_front_closest(const struct saved_front *front, double max_loss,
                                              double min_speedup)
{
    const struct saved_point *closest = NULL;
    for (size_t i = 0; i < front->count; i++) {
        const struct saved_point *point = &front->points[i];
        if (is_within(point, max_loss) && point->speedup >= min_speedup &&
            (!closest || point->loss < closest->loss))
            closest = point;
    }
    return closest;
}

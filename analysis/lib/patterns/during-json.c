/* What ran during an occurrence, for `qosprof patterns --json` and the viewer. */
#include "analysis/lib/patterns/during.h"

static json_t *thread_json(const struct trace_database *database, uint32_t thread)
{
    return json_text(thread == NO_THREAD ? NULL : database->threads[thread].label);
}

static json_t *suspect_json(const struct trace_database *database, const struct suspect *suspect)
{
    struct actor actor = suspect->actor;
    json_t *record = JSON_RECORD({"name", json_owned_text(actor_name(database, actor))},
                                 {"time", json_integer(suspect->time_ns)},
                                 {"typical", json_time(suspect->typical_ns, 0)});

    if (actor.role <= ROLE_REGION) {
        enum event_kind kind = actor.role == ROLE_REGION ? EVENT_REGION : EVENT_CALL;
        json_object_set_new(record, "kind", json_text(kind_name(kind)));
        json_object_set_new(record, "thread", thread_json(database, actor.thread));
        json_object_set_new(record, "running", json_time(suspect->running_ns, 0));
    }
    return record;
}

static json_t *suspects_json(const struct trace_database *database, const struct during *during,
                             enum role first, enum role last, size_t limit)
{
    json_t *list = json_array();

    for (size_t i = 0; i < during->suspect_count && json_array_size(list) < limit; i++)
        if (during->suspects[i].actor.role >= first && during->suspects[i].actor.role <= last)
            json_array_append_new(list, suspect_json(database, &during->suspects[i]));
    return list;
}

json_t *during_json(const struct trace_database *database, const struct during *during,
                    size_t limit, int64_t origin_ns)
{
    json_t *perforations = json_array(), *lost = json_array();

    for (size_t i = 0; i < during->incident_count; i++) {
        const struct incident *incident = &during->incidents[i];
        json_t *time = json_time(incident->time_ns, origin_ns);
        if (incident->kind == EVENT_PERFORATION)
            json_array_append_new(
                perforations,
                JSON_RECORD({"time", time}, {"entries", json_text(incident->entries)}));
        else
            json_array_append_new(lost,
                                  JSON_RECORD({"time", time},
                                              {"thread", thread_json(database, incident->thread)},
                                              {"count", json_double(incident->lost_count)}));
    }
    return JSON_RECORD(
        {"from", json_time(during->window.from_ns, origin_ns)},
        {"to", json_time(during->window.to_ns, origin_ns)},
        {"functions", suspects_json(database, during, ROLE_FUNCTION, ROLE_REGION, limit)},
        {"threads", suspects_json(database, during, ROLE_THREAD, ROLE_THREAD, limit)},
        {"cpus", suspects_json(database, during, ROLE_CPU, ROLE_CPU, limit)},
        {"perforations", perforations}, {"lost", lost});
}

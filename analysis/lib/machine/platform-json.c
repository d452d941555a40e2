#include "analysis/lib/machine/platform-json.h"

json_t *platform_json(const struct platform *platform)
{
    return JSON_RECORD({"cpu", json_text(platform->cpu)},
                       {"frequency_hz", json_known_count(platform->frequency_hz)},
                       {"cores", json_known_count(platform->core_count)},
                       {"threads", json_known_count(platform->thread_count)},
                       {"l1_bytes", json_known_count(platform->cache_bytes[0])},
                       {"l2_bytes", json_known_count(platform->cache_bytes[1])},
                       {"l3_bytes", json_known_count(platform->cache_bytes[2])},
                       {"line_bytes", json_known_count(platform->line_bytes)});
}

static uint64_t field_known(struct fields *fields, const json_t *record, const char *key)
{
    return field_is_absent(record, key) ? 0 : field_number(fields, record, key, 1, INT64_MAX);
}

struct platform platform_from_json(struct fields *fields, const json_t *record)
{
    struct platform platform = {.cpu = field_copy_or_null(fields, record, "cpu")};

    platform.frequency_hz = field_known(fields, record, "frequency_hz");
    platform.core_count = field_known(fields, record, "cores");
    platform.thread_count = field_known(fields, record, "threads");
    platform.cache_bytes[0] = field_known(fields, record, "l1_bytes");
    platform.cache_bytes[1] = field_known(fields, record, "l2_bytes");
    platform.cache_bytes[2] = field_known(fields, record, "l3_bytes");
    platform.line_bytes = field_known(fields, record, "line_bytes");
    return platform;
}

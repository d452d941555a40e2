/* Writes a graph in the format that `qosprof flow` reads. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/flow/graph.h"
#include "runtime/flow/quoting.h"

static void put_name(FILE *out, const char *before, const char *name)
{
    fputs(before, out);
    put_quoted(out, name);
}

static void put_actor(FILE *out, const struct actor *actor)
{
    put_name(out, "\n    {\"name\": ", actor->name);
    if (actor->cost_ns > 0)
        fprintf(out, ", \"time\": \"%.0fns\"", actor->cost_ns);
    fputc('}', out);
}

static void put_channel(FILE *out, const struct channel *channel)
{
    put_name(out, "\n    {\"name\": ", channel->name);
    put_name(out, ", \"from\": ", channel->from->name);
    put_name(out, ", \"to\": ", channel->to->name);
    fprintf(out, ", \"produce\": %llu, \"consume\": %llu", (unsigned long long)channel->produce,
            (unsigned long long)channel->consume);
    if (channel->initial > 0)
        fprintf(out, ", \"initial\": %llu", (unsigned long long)channel->initial);
    if (channel->tokens_per_second > 0)
        fprintf(out, ", \"require\": %.17g", channel->tokens_per_second);
    fputc('}', out);
}

static void put_graph(FILE *out, const struct qosprof_flow *flow)
{
    put_name(out,
             "{\n  \"format\": \"qosprof-graph\",\n  \"version\": 1,\n  \"name\": ", flow->name);
    fputs(",\n  \"actors\": [", out);
    for (size_t i = 0; i < flow->actor_count; i++) {
        fputs(i ? "," : "", out);
        put_actor(out, flow->actors[i]);
    }
    fputs("\n  ],\n  \"channels\": [", out);
    for (size_t i = 0; i < flow->channel_count; i++) {
        fputs(i ? "," : "", out);
        put_channel(out, &flow->channels[i]);
    }
    fputs("\n  ]\n}\n", out);
}

/* The program's locale may have a decimal comma. */
static bool put_in_c_locale(FILE *out, const struct qosprof_flow *flow)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    if (!plain)
        return false;
    locale_t own = uselocale(plain);
    put_graph(out, flow);
    uselocale(own);
    freelocale(plain);
    return !ferror(out);
}

char *qosprof_flow_json(const struct qosprof_flow *flow)
{
    char *text = NULL;
    size_t length;
    FILE *out = flow ? open_memstream(&text, &length) : NULL;

    if (!out)
        return NULL;
    bool is_written = put_in_c_locale(out, flow);
    if (fclose(out) == 0 && is_written)
        return text;
    free(text);
    return NULL;
}

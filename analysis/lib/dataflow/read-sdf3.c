/* The one reader of SDF3's XML. It takes this much, and passes over the rest:
 *
 *   sdf3 type > applicationGraph name
 *     sdf > actor name > port name type rate
 *         > channel name srcActor srcPort dstActor dstPort initialTokens
 *     sdfProperties > actorProperties actor > processor default > executionTime time
 *                   > graphProperties > timeConstraints > throughput
 */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/lib/dataflow/graph.h"
#include "analysis/lib/xml/reader.h"
#include "runtime/common/text.h"

struct port {
    uint64_t rate;
    bool is_output, is_connected;
};

struct reading {
    struct dataflow *graph;
    struct error *error;
    const xmlNode *place; /* of the error */
    struct map port_index;
    struct port *ports;
    size_t port_count;
};

/* Notes the place of the error that the caller sets. */
static struct error *at(struct reading *reading, const xmlNode *node)
{
    reading->place = node;
    return reading->error;
}

static const char *needed(struct reading *reading, const xmlNode *node, const char *key)
{
    const char *value = xml_value(node, key);

    if (!value)
        error_set(at(reading, node), "found <%s> with no %s, expected %s=\"...\"", node->name, key,
                  key);
    return value;
}

static bool refuse_cyclostatic(struct reading *reading, const xmlNode *node)
{
    return error_set(at(reading, node), "found a cyclo-static graph (CSDF), expected SDF, in "
                                        "which each port has one rate");
}

static bool read_count(struct reading *reading, const xmlNode *node, const char *key,
                       unsigned least, uint64_t *count)
{
    const char *text = needed(reading, node, key);

    if (!text)
        return false;
    if (span_to_number(span_trim(span_of(text)), 10, count) && *count >= least &&
        *count <= SDF_MAX_COUNT)
        return true;
    return error_set(at(reading, node),
                     "%s: found '%.100s', expected a whole number from %u to 2^63 - 1", key, text,
                     least);
}

static bool read_amount(struct reading *reading, const xmlNode *node, const char *text,
                        double *amount)
{
    char *end;

    *amount = strtod(text, &end);
    if (end != text && !span_trim(span_of(end)).length && *amount >= 0 && *amount < 1e18)
        return true;
    return error_set(at(reading, node),
                     "<%s>: found '%.100s', expected one number such as 0.5, from 0 to 10^18",
                     node->name, text);
}

static size_t *port_slot(struct reading *reading, size_t actor, const char *name)
{
    char *key = xformat("%zu %s", actor, name);
    size_t *slot = map_at(&reading->port_index, key, strlen(key));

    free(key);
    return slot;
}

static bool read_port(struct reading *reading, const xmlNode *node)
{
    const char *name = needed(reading, node, "name"), *type = needed(reading, node, "type");
    const char *rate = xml_value(node, "rate");

    if (!name || !type)
        return false;
    if (rate && strpbrk(rate, ",*"))
        return refuse_cyclostatic(reading, node);

    struct port port = {.is_output = span_is(span_of(type), "out")};
    if (!port.is_output && !span_is(span_of(type), "in"))
        return error_set(at(reading, node), "type: found '%.100s', expected 'in' or 'out'", type);
    size_t *slot = port_slot(reading, reading->graph->actors.count - 1, name);
    if (*slot != NO_INDEX)
        return error_set(at(reading, node),
                         "found a second port '%.200s', expected a name of its own", name);
    if (!read_count(reading, node, "rate", 1, &port.rate))
        return false;
    *slot = reading->port_count;
    *APPEND(reading->ports, reading->port_count) = port;
    return true;
}

static bool read_each(struct reading *reading, const xmlNode *parent, const char *name,
                      bool (*read)(struct reading *, const xmlNode *))
{
    for (const xmlNode *node = xml_child(parent, name); node; node = xml_sibling(node))
        if (!read(reading, node))
            return false;
    return true;
}

static bool read_actor(struct reading *reading, const xmlNode *node)
{
    const char *name = needed(reading, node, "name");

    return name && dataflow_add_actor(reading->graph, name, at(reading, node)) &&
           read_each(reading, node, "port", read_port);
}

static size_t read_actor_name(struct reading *reading, const xmlNode *node, const char *key)
{
    const char *name = needed(reading, node, key);

    return name ? dataflow_find_actor(reading->graph, name, at(reading, node)) : NO_INDEX;
}

static bool read_end(struct reading *reading, const xmlNode *node, bool is_output, size_t *actor,
                     uint64_t *rate)
{
    const char *key = is_output ? "srcPort" : "dstPort", *name;

    *actor = read_actor_name(reading, node, is_output ? "srcActor" : "dstActor");
    if (*actor == NO_INDEX)
        return false;
    name = needed(reading, node, key);
    if (!name)
        return false;

    size_t index = *port_slot(reading, *actor, name);
    struct port *port = index == NO_INDEX ? NULL : &reading->ports[index];
    if (!port || port->is_output != is_output || port->is_connected)
        return error_set(at(reading, node),
                         "%s: found '%.200s', expected an '%s' port of actor '%.200s'%s", key, name,
                         is_output ? "out" : "in", reading->graph->actors.items[*actor],
                         port && port->is_connected ? " that no other channel has" : "");
    port->is_connected = true;
    *rate = port->rate;
    return true;
}

static bool read_channel(struct reading *reading, const xmlNode *node)
{
    struct sdf_channel channel = {.name = xml_value(node, "name")};

    return read_end(reading, node, true, &channel.from, &channel.push) &&
           read_end(reading, node, false, &channel.to, &channel.pop) &&
           (!xml_value(node, "initialTokens") ||
            read_count(reading, node, "initialTokens", 0, &channel.initial_tokens)) &&
           dataflow_add_channel(reading->graph, channel, at(reading, node));
}

/* The last that is marked as the default, or else the first. */
static const xmlNode *chosen_processor(const xmlNode *properties)
{
    const xmlNode *chosen = xml_child(properties, "processor");

    for (const xmlNode *node = chosen; node; node = xml_sibling(node)) {
        const char *mark = xml_value(node, "default");
        if (mark && (span_is(span_of(mark), "true") || span_is(span_of(mark), "1")))
            chosen = node;
    }
    return chosen;
}

static bool read_time(struct reading *reading, const xmlNode *properties)
{
    const xmlNode *node = xml_child(chosen_processor(properties), "executionTime");
    size_t actor = read_actor_name(reading, properties, "actor");
    double time;

    if (actor == NO_INDEX || !node)
        return actor != NO_INDEX;

    const char *text = needed(reading, node, "time");
    if (!text || !read_amount(reading, node, text, &time))
        return false;
    reading->graph->times_ns[actor] = time * (1e9 / reading->graph->clock_hz);
    return true;
}

/* In iterations for each unit of time. */
static bool read_throughput(struct reading *reading, const xmlNode *node)
{
    char *text = xml_content(node);
    double throughput;
    bool ok = read_amount(reading, node, text, &throughput);

    reading->graph->iterations_per_second = throughput * reading->graph->clock_hz;
    free(text);
    return ok;
}

static bool read_root(struct reading *reading, const xmlNode *root)
{
    const xmlNode *application = xml_child(root, "applicationGraph");
    const xmlNode *sdf = xml_child(application, "sdf");
    const xmlNode *properties = xml_child(application, "sdfProperties");
    const char *type = xml_value(root, "type");

    if (strcasecmp((const char *)root->name, "sdf3") != 0)
        return error_set(at(reading, root), "found XML that begins with <%.100s>, expected <sdf3>",
                         root->name);
    if ((type && span_is(span_of(type), "csdf")) || xml_child(application, "csdf"))
        return refuse_cyclostatic(reading, root);
    if (type && !span_is(span_of(type), "sdf"))
        return error_set(at(reading, root), "type: found '%.100s', expected 'sdf'", type);
    if (!sdf || xml_sibling(sdf) || xml_sibling(application))
        return error_set(at(reading, root),
                         "found %s, expected one <applicationGraph> with one <sdf> in it",
                         sdf ? "several graphs" : "no graph");

    const char *name = xml_value(application, "name");
    if (!name)
        name = xml_value(sdf, "name");
    reading->graph->name = copy_or_null(name);
    return read_each(reading, sdf, "actor", read_actor) &&
           read_each(reading, sdf, "channel", read_channel) &&
           read_each(reading, properties, "actorProperties", read_time) &&
           read_each(reading,
                     xml_child(xml_child(properties, "graphProperties"), "timeConstraints"),
                     "throughput", read_throughput);
}

bool dataflow_read_sdf3(struct dataflow *graph, const struct text *content, bool is_utf8,
                        const char *path, struct error *error)
{
    struct reading reading = {.graph = graph, .error = error};
    struct xml_tree tree;

    if (!xml_tree_parse(&tree, content, is_utf8, path, error))
        return false;

    bool ok = read_root(&reading, tree.root) ||
              error_prefix(error, "%s:%ld", path, xml_line(&tree, reading.place));
    xml_tree_free(&tree);
    map_free(&reading.port_index);
    free(reading.ports);
    return ok;
}

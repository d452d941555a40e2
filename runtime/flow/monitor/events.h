/* Sends each event to the handler, the log and the trace. One thread at a time may use a sink.
 *
 *   struct event event;
 *   event_begin(&event, sink, flow, "move");
 *   event_actor(&event, 3);
 *   json_put_figure(&event, "from_cpu", 1);
 *   event_send(&event, "moved %s", name);
 */
#ifndef QOSPROF_FLOW_MONITOR_EVENTS_H
#define QOSPROF_FLOW_MONITOR_EVENTS_H

#include "runtime/flow/flow.h"

#include <locale.h>
#include <stdio.h>

#define MONITOR_FORMAT "qosprof-monitor"
#define MONITOR_VERSION 1

struct event_sink {
    qosprof_monitor_handler *handler;
    void *data;
    int log; /* a descriptor, or -1 */
    double origin_s;
    locale_t plain_locale; /* so that a decimal point is one; may be 0 */
};

struct event {
    struct qosprof_monitor_event told;
    struct event_sink *sink;
    const char *subject;
    FILE *line; /* NULL if there is no memory: then the event has no figures */
    char *bytes;
    size_t length;
    bool needs_comma;
    locale_t locale_before;
};

void event_begin(struct event *event, struct event_sink *sink, struct qosprof_flow *flow,
                 const char *kind);

/* What the event is about. */
void event_actor(struct event *event, size_t actor);
void event_channel(struct event *event, size_t channel);
void event_cpu(struct event *event, int cpu);

/* A figure that is not finite is null. */
void json_put_figure(struct event *event, const char *name, double figure);
void json_put_words(struct event *event, const char *name, const char *words);
void json_put_flag(struct event *event, const char *name, bool flag);

/* The bracket is one of {[ or of }]. A NULL name makes an array's item. */
void json_put_opening(struct event *event, const char *name, char bracket);
void json_put_closing(struct event *event, char bracket);

void event_send(struct event *event, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A counter in the trace, named "FLOW: QUANTITY". */
void trace_quantity(const struct qosprof_flow *flow, const char *quantity, double value);

/* For a sentence, as "12.3 ms". Call it between event_begin and event_send. */
struct time_text {
    char text[32];
};

struct time_text time_text(double ns);

#endif

#include "runtime/flow/monitor/events.h"

#include "runtime/common/numbers.h"
#include "runtime/flow/monitor/machine.h"
#include "runtime/flow/quoting.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From libqosprof, if the program has it. */
__attribute__((weak, visibility("default"))) void __qosprof_mark(const char *name);
__attribute__((weak, visibility("default"))) void __qosprof_counter(const char *name, double value);

enum {
    LABEL_BYTES = 512,
    SENTENCE_BYTES = 1024,
};

static bool start_member(struct event *event, const char *name)
{
    if (!event->line)
        return false;
    if (event->needs_comma)
        fputc(',', event->line);
    if (name)
        fprintf(event->line, "\"%s\":", name);
    event->needs_comma = true;
    return true;
}

void json_put_figure(struct event *event, const char *name, double figure)
{
    if (!start_member(event, name))
        return;
    if (!isfinite(figure))
        fputs("null", event->line);
    else
        fprintf(event->line, figure * figure >= 1e10 && figure < 1e18 ? "%.0f" : "%.6g", figure);
}

void json_put_words(struct event *event, const char *name, const char *words)
{
    if (start_member(event, name))
        put_quoted(event->line, words);
}

void json_put_flag(struct event *event, const char *name, bool flag)
{
    if (start_member(event, name))
        fputs(flag ? "true" : "false", event->line);
}

void json_put_opening(struct event *event, const char *name, char bracket)
{
    if (start_member(event, name))
        fputc(bracket, event->line);
    event->needs_comma = false;
}

void json_put_closing(struct event *event, char bracket)
{
    if (event->line)
        fputc(bracket, event->line);
    event->needs_comma = true;
}

void event_begin(struct event *event, struct event_sink *sink, struct qosprof_flow *flow,
                 const char *kind)
{
    *event = (struct event){
        .told = {.kind = kind, .flow = flow, .actor = -1, .channel = -1, .cpu = -1},
        .sink = sink,
        .locale_before = uselocale(sink->plain_locale),
    };
    event->told.seconds = machine_now_s() - sink->origin_s;
    event->line = open_memstream(&event->bytes, &event->length);
    json_put_opening(event, NULL, '{');
    json_put_words(event, "format", MONITOR_FORMAT);
    json_put_figure(event, "version", MONITOR_VERSION);
    json_put_figure(event, "time_ns", rounded(event->told.seconds * 1e9));
    json_put_words(event, "flow", flow_name(flow));
    json_put_words(event, "event", kind);
}

void event_actor(struct event *event, size_t actor)
{
    event->told.actor = (int)actor;
    event->subject = flow_actor_facts(event->told.flow, actor).name;
    json_put_words(event, "actor", event->subject);
}

void event_channel(struct event *event, size_t channel)
{
    event->told.channel = (int)channel;
    event->subject = flow_channel_facts(event->told.flow, channel).name;
    json_put_words(event, "channel", event->subject);
}

void event_cpu(struct event *event, int cpu)
{
    event->told.cpu = cpu;
    json_put_figure(event, "cpu", cpu);
}

static void mark_trace(const struct event *event)
{
    char label[LABEL_BYTES];
    char cpu[32] = "";

    if (!__qosprof_mark)
        return;
    if (event->told.cpu >= 0 && !event->subject)
        snprintf(cpu, sizeof cpu, " CPU %d", event->told.cpu);
    snprintf(label, sizeof label, "%.200s: %s%s%.200s", flow_name(event->told.flow),
             event->told.kind, event->subject ? " " : "", event->subject ? event->subject : cpu);
    __qosprof_mark(label);
}

void trace_quantity(const struct qosprof_flow *flow, const char *quantity, double value)
{
    char label[LABEL_BYTES];

    if (!__qosprof_counter)
        return;
    snprintf(label, sizeof label, "%.200s: %s", flow_name(flow), quantity);
    __qosprof_counter(label, value);
}

/* Returns 0, or an error number. A line that was cut short is taken back. */
static int write_line(int log, const char *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write(log, bytes + done, length - done);
        if (written < 0 && errno != EINTR) {
            int error_number = errno;
            off_t end = lseek(log, 0, SEEK_CUR);
            return end > 0 && ftruncate(log, end - (off_t)done) != 0 ? errno : error_number;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

/* Returns 0, or why the log had to be closed. */
static int deliver(struct event *event, const char *sentence)
{
    struct event_sink *sink = event->sink;
    int error_number = 0;

    json_put_words(event, "text", sentence);
    json_put_closing(event, '}');
    bool is_whole = event->line && fputc('\n', event->line) != EOF && !ferror(event->line);
    is_whole = event->line && fclose(event->line) == 0 && is_whole;
    uselocale(event->locale_before);

    mark_trace(event);
    if (is_whole && sink->log >= 0)
        error_number = write_line(sink->log, event->bytes, event->length);
    if (error_number) {
        close(sink->log);
        sink->log = -1;
    }
    if (is_whole)
        event->bytes[event->length - 1] = '\0';
    event->told.text = sentence;
    event->told.json = is_whole ? event->bytes : "{}";
    flow_in_handler = true;
    if (sink->handler)
        sink->handler(&event->told, sink->data);
    flow_in_handler = false;
    free(event->bytes);
    return error_number;
}

void event_send(struct event *event, const char *format, ...)
{
    char sentence[SENTENCE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);

    int error_number = deliver(event, sentence);
    if (error_number) {
        event_begin(event, event->sink, event->told.flow, "warning");
        snprintf(sentence, sizeof sentence, "the log ends here, since it cannot be written: %s",
                 strerror(error_number));
        deliver(event, sentence);
    }
}

struct time_text time_text(double ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    struct time_text result;
    size_t unit = 0;

    for (; ns >= 999.5 && unit < 3; unit++)
        ns /= 1000;
    snprintf(result.text, sizeof result.text, "%.3g %s", ns, units[unit]);
    return result;
}

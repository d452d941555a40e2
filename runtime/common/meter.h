/* What `qosprof model` asks of the processes that it runs, and what they leave. Both ends come from
 * one release, so none of this is a public format.
 *
 * A first run lists the functions. The command chooses among them, and writes METER_CHOICE_FILE.
 * Each later run measures those in one mode. Every process that has code built with qcc writes
 * FOLDER/PID-N.json as it ends or execs; a forked child counts only the calls that it begins.
 *
 *   {"problem": why nothing was measured; absent if all is well
 *    "modules": [MODULE],                   only in the mode `list`
 *    "quantities": [{"name", "problem"?}],  one with a problem has zeros that mean nothing
 *    "functions": [FUNCTION]}               those that were called
 *
 *   MODULE    {"path", "is_program"?, "is_old"?, "functions": [LISTED]}
 *   LISTED    {"id", "name", "parameters", "file", "line",
 *              "is_public"?, "is_hidden"?, "is_inline"?, "has_unseen_calls"?}
 *   FUNCTION  {"id", TALLY, "probed_calls", "lost_calls", "accompanied_calls", "height",
 *              "parameters": [{"name", "intervals": [{"from", "upto", "mean", TALLY}]}]}
 *   TALLY     "calls", "values": [[sum, min, max] for each quantity]
 *
 * What has a `?` is there only if true. `calls` may be 0 beside lost calls.
 *
 *   id                 16 hexadecimal digits, for one function of the source. Overloads and statics
 *                      of one name differ; a template's instances, and copies in several modules,
 *                      do not. Those of the C and C++ libraries are not listed
 *   name               as in reports. `parameters` tells overloads apart: "(int, char*) const", or
 *                      "" outside C++. `file` is as the compiler was given it
 *   is_old             an earlier QoSProf built the module, so its functions are not listed
 *   is_public          it has external linkage, and is neither `main` nor a private or protected
 *                      member. is_hidden: but its visibility keeps it inside its module. is_inline:
 *                      it is declared inline, or is a template
 *   has_unseen_calls   GCC inlined it somewhere, and it has neither a loop nor QOSPROF_CONTEXT. No
 *                      mode counts those calls
 *   probed_calls       of `calls`, those that include the cost of probes. 0 in `work` and `usage`
 *   lost_calls         not in `calls`: their end was not seen. In `time`, `papi` and `simulate`
 *                      that is any left by an exception or a longjmp. A call that `exit` is called
 *                      in counts up to then; those of other threads and fibres are lost. So are
 *                      those that a timer's switch of fibres kept the meter from reading or adding
 *   accompanied_calls  during these, a thread that was in no chosen call claimed memory (`usage`),
 *                      or called code built with qcc (`work`). The figures lack that
 *   height             how deep chosen functions were nested in it. Their probes' cost is taken
 *                      off, but leaves some noise: functions of one height are best timed together
 *
 * A figure is of one outermost call, with its callees, on the calling thread or fibre.
 *
 * QOSPROF_PARAMETER gives a call the first value that is set during it, or else the latest that its
 * thread set before. Intervals ascend, and are single values until there are more than
 * METER_INTERVAL_LIMIT; then neighbours are joined, whatever order the values came in. */
#ifndef QOSPROF_COMMON_METER_H
#define QOSPROF_COMMON_METER_H

/* A folder that exists, by its absolute path. */
#define METER_FOLDER_VARIABLE "QOSPROF_METER"

/* The path of a file with an id on each line. A "+" after one asks for its inlined calls too, in
 * `time`, `papi` and `simulate`. Their callers then run probes, so it is for a run of its own, of
 * functions that had no other calls. `work` and `usage` always count inlined calls. */
#define METER_CHOICE_VARIABLE "QOSPROF_METER_CHOICE"
#define METER_CHOICE_FILE "choice"

/*   mode      quantities
 *   list      none; the program runs asleep
 *   time      wall_ns, cpu_ns
 *   work      work
 *   usage     claimed, released, peak, sent, received; LD_PRELOAD must start with METER_LIBRARY
 *   papi      the events, by their names; then `ratio`, if it is asked for
 *   simulate  none; see below */
#define METER_MODE_VARIABLE "QOSPROF_METER_MODE"

/* For `papi`: up to METER_EVENT_LIMIT events, one a line. With the second variable set to "I/J",
 * `ratio` is event I over event J in each call, from 0, or 0 if J counted nothing. */
#define METER_EVENTS_VARIABLE "QOSPROF_METER_EVENTS"
#define METER_RATIO_VARIABLE "QOSPROF_METER_RATIO"

/* From the folder above that of `qosprof`. */
#define METER_LIBRARY "lib/qosprof/libqosprof-usage.so"

/* `simulate` runs under callgrind. analysis/lib/measure/dumps.h has its options, and reads what it
 * writes. The readings still give the calls, the intervals and any problem.
 *
 * A dump's label is one of these, and then hexadecimal words: for a beginning, a ticket; for an
 * end, that ticket, the id, the weight, whether it was probed, and for each parameter the bits of
 * its value and the bytes of its name. */
#define METER_BEGIN_LABEL "qosprof-begin"
#define METER_END_LABEL "qosprof-end"
#define METER_DUMPS_PREFIX "callgrind." /* of the files in the folder; the process's id follows */

enum {
    METER_EVENT_LIMIT = 8,
    METER_PARAMETER_LIMIT = 8, /* names in a process; further ones are ignored, with a message */
    METER_INTERVAL_LIMIT = 64,
};

#endif

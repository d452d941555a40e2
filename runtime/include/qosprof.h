/* Annotations and calls for programs that are built with QoSProf. Under any other compiler they do
 * nothing, so a project may keep a copy of this file.
 *
 *   QOSPROF_EXACT uint32_t checksum(...)       none of this function's loops is ever perforated
 *   QOSPROF_CONTEXT static int clamp(...)      its calls are counted even where it is inlined
 *
 *   for (...) {
 *       QOSPROF_LOOP_NAME(rows);               the loop is function@rows, whatever moves around it
 *       QOSPROF_LOOP_EXACT;                    the loop is never perforated; those inside may be
 *       ...
 *   }
 *
 * Any thread may make the calls. They need no variable, and keep errno. Those that can fail return
 * 0, or -1 after writing a sentence to `problem`, which may be NULL. Without the runtime they fail,
 * or return 0 where that is a count. live-control.md in the manual has the details.
 *
 *   int qosprof_perforate(entries, problem)    as QOSPROF_PERFORATE; replaces all, and "" is off
 *   size_t qosprof_perforation(text, size)     the entries in force, written as by snprintf
 *   unsigned qosprof_loop_count()
 *   int qosprof_get_loop(id, &loop)            ids run from 1 to the count
 *
 *   int qosprof_start(problem)                 profiling goes on from the counts so far
 *   int qosprof_stop(problem)
 *   int qosprof_reset(problem)                 forgets the counts
 *   int qosprof_save(path, problem)            writes them for `qosprof report`
 *
 *   int qosprof_detect(path, problem)          as QOSPROF_SIGNATURES; replaces all, and "" is off
 *   int qosprof_on_match(handler, data)        handler(match, data) hears of each; see detection.md
 *
 *   int qosprof_hold(plan, rate, max_loss, problem)
 *                                              perforates as much as holds the rate; "" is off
 *   qosprof_beat()                             once a frame; returns the event that it led to
 *   int qosprof_get_holding(&state)            where that stands; see holding-a-rate.md
 *
 *   QOSPROF_REGION_BEGIN("name"); ... QOSPROF_REGION_END("name");
 *   { QOSPROF_REGION("name"); ... }            to the end of the block
 *
 * These three write to a trace, and otherwise only evaluate their arguments. A value is any number,
 * kept as a double. See tracing.md.
 *
 *   QOSPROF_MARK("name");                      this thread is here now
 *   QOSPROF_MARK_VALUE("name", value);         the same, with a frame number or the like
 *   QOSPROF_COUNTER("name", value);            a quantity has this value from now on
 *
 * This one is for `qosprof model`, which gives each function's needs by the value. It goes inside
 * the call, or before it on the same thread. Otherwise it only evaluates its arguments.
 *
 *   QOSPROF_PARAMETER("name", value);          the size of the input, or the like
 *
 * A function picks its body on entry. So that main can be steered too, a program that has a call of
 * qosprof_perforate, qosprof_hold or qosprof_start runs in the slower bodies from its start. To put
 * that off until the call, define QOSPROF_LAZY ahead of this file.
 */
#ifndef QOSPROF_H
#define QOSPROF_H

#include <stddef.h>

#ifdef __has_attribute
#if __has_attribute(qosprof_exact)
#define QOSPROF_ATTRIBUTE_(attribute) __attribute__((attribute))
#ifndef __QOSPROF_BAKED__
#define QOSPROF_HAS_PLUGIN_
#endif
#endif
#endif
#ifndef QOSPROF_ATTRIBUTE_
#define QOSPROF_ATTRIBUTE_(attribute)
#define QOSPROF_IN_LOOP_(attribute) ((void)0)
#else
/* GCC has no attributes for loops, so one goes on a type in the loop's body. */
#define QOSPROF_IN_LOOP_(attribute)                                                                \
    do {                                                                                           \
        typedef int qosprof_annotation_ __attribute__((unused, attribute));                        \
    } while (0)
#endif

#define QOSPROF_EXACT QOSPROF_ATTRIBUTE_(qosprof_exact)
#define QOSPROF_CONTEXT QOSPROF_ATTRIBUTE_(qosprof_context)
#define QOSPROF_LOOP_EXACT QOSPROF_IN_LOOP_(qosprof_exact_loop)
#define QOSPROF_LOOP_NAME(name) QOSPROF_IN_LOOP_(qosprof_loop_name(#name))

struct qosprof_problem {
    char text[1024];
};

/* The strings last as long as the process. */
struct qosprof_loop {
    const char *name; /* a selector, once any comma in it is written as %2C and % as %25 */
    const char *function;
    const char *file;
    const char *reason; /* why it lacks a strategy, or NULL */
    unsigned id;
    unsigned parent; /* the id of the enclosing loop in the same function, or 0 */
    unsigned line;
    unsigned strategies; /* 1 sample, 2 truncate, 4 truncate-start, 8 random; 0 if not perforable */
    double rate;         /* 0 while it is not perforated */
};

/* A call is starting, and the calls that led to it are the first `matched` of a signature's chain.
 * All of it lasts as long as the process. Costs are on `clock`: work, or nanoseconds for a time. */
struct qosprof_match {
    const char *signature;    /* its name in the file */
    const char *const *chain; /* `length` functions, outermost first */
    const char *clock;
    unsigned index;   /* of the signature in the file, from 0 */
    unsigned matched; /* less than `length` for a prefix */
    unsigned length;
    int is_steady;      /* its kind is "low" */
    double probability; /* that this call leads to the whole chain; -1 if the file does not say */
    double lead;        /* the mean cost from now until it does; likewise */
    double mean;        /* these two are of one call of the chain's last function */
    double stddev;
};

/* It runs in the thread that made the call, and must return. To the compiler it is like a signal
 * handler: what it shares with the rest of the program must be volatile or atomic. */
typedef void qosprof_handler(const struct qosprof_match *match, void *data);

enum qosprof_hold_event {
    QOSPROF_HOLD_NOTHING,   /* nothing has been decided yet */
    QOSPROF_HOLD_FASTER,    /* more is skipped, to reach the rate */
    QOSPROF_HOLD_BETTER,    /* less is skipped, since there is time to spare */
    QOSPROF_HOLD_EXACT,     /* nothing is skipped any more */
    QOSPROF_HOLD_CANNOT,    /* nothing within the bound holds the rate; once an episode */
    QOSPROF_HOLD_RECOVERED, /* that episode is over */
    QOSPROF_HOLD_STOPPED    /* by the program, or by someone else's change of the perforation */
};

/* Where the controller of a frame rate stands. The strings last as long as the process. */
struct qosprof_holding {
    const char *perforate;         /* the entries that it has put in force; "" while exact */
    const char *event_name;        /* "faster", "cannot-hold" and so on, as in its log */
    enum qosprof_hold_event event; /* the latest decision */
    int cannot_hold;
    unsigned level;  /* 0 is exact, and a higher one loses more */
    unsigned levels; /* the highest within the bound */
    unsigned long frames;
    unsigned long decisions;
    double loss; /* of this level, by the plan */
    double max_loss;
    double speedup; /* of this level: the plan's, until the real one has been seen */
    double load;    /* what recent frames took, over what they may take */
};

/* The rest is how the calls reach the runtime. */

#ifdef __cplusplus
extern "C" {
#endif

#ifdef QOSPROF_HAS_PLUGIN_
#define QOSPROF_ENTRY_ __attribute__((weak, visibility("default")))
#define QOSPROF_CALL_(entry, arguments, otherwise) (entry ? entry arguments : (otherwise))
/* Never inlined, since a directive in a function would cost it its other bodies. */
#define QOSPROF_WRAPPER_ static __inline__ __attribute__((noinline, no_instrument_function, unused))
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
#else
#define QOSPROF_ENTRY_
#define QOSPROF_CALL_(entry, arguments, otherwise) ((void)sizeof(entry arguments), (otherwise))
#ifdef __GNUC__
#define QOSPROF_WRAPPER_ static __inline__ __attribute__((unused))
#else
#define QOSPROF_WRAPPER_ static
#endif
#endif

/* The runtime looks for these symbols before main. Only a wrapper that is used defines one. */
#if defined QOSPROF_HAS_PLUGIN_ && !defined QOSPROF_LAZY
#define QOSPROF_WANT_(what) QOSPROF_DEFINE_("__qosprof_wants_" #what)
#define QOSPROF_DEFINE_(name)                                                                      \
    __asm__(".ifndef " name "\n.pushsection .bss\n.weak " name "\n.type " name                     \
            ", %object\n.size " name ", 1\n" name ": .zero 1\n.popsection\n.endif")
#else
#define QOSPROF_WANT_(what) ((void)0)
#endif

QOSPROF_ENTRY_ int __qosprof_perforate(const char *, struct qosprof_problem *);
QOSPROF_ENTRY_ size_t __qosprof_perforation(char *, size_t);
QOSPROF_ENTRY_ unsigned __qosprof_loop_count(void);
QOSPROF_ENTRY_ int __qosprof_get_loop(unsigned, struct qosprof_loop *);
QOSPROF_ENTRY_ int __qosprof_start(struct qosprof_problem *);
QOSPROF_ENTRY_ int __qosprof_stop(struct qosprof_problem *);
QOSPROF_ENTRY_ int __qosprof_reset(struct qosprof_problem *);
QOSPROF_ENTRY_ int __qosprof_save(const char *, struct qosprof_problem *);
QOSPROF_ENTRY_ int __qosprof_detect(const char *, struct qosprof_problem *);
QOSPROF_ENTRY_ int __qosprof_on_match(qosprof_handler *, void *);
QOSPROF_ENTRY_ int __qosprof_hold(const char *, double, double, struct qosprof_problem *);
QOSPROF_ENTRY_ enum qosprof_hold_event __qosprof_beat(void);
QOSPROF_ENTRY_ int __qosprof_holding(struct qosprof_holding *);

QOSPROF_WRAPPER_ int qosprof_absent_(struct qosprof_problem *problem_)
{
    static const struct qosprof_problem absent_ = {
#ifdef __QOSPROF_BAKED__
        "the program was built with a baked plan, and has no runtime"
#else
        "the program was not compiled and linked with qcc or q++"
#endif
    };
    if (problem_)
        *problem_ = absent_;
    return -1;
}

QOSPROF_WRAPPER_ int qosprof_perforate(const char *entries_, struct qosprof_problem *problem_)
{
    QOSPROF_WANT_(switches);
    return QOSPROF_CALL_(__qosprof_perforate, (entries_, problem_), qosprof_absent_(problem_));
}

QOSPROF_WRAPPER_ size_t qosprof_perforation(char *text_, size_t size_)
{
    if (size_)
        *text_ = '\0';
    return QOSPROF_CALL_(__qosprof_perforation, (text_, size_), 0U);
}

QOSPROF_WRAPPER_ unsigned qosprof_loop_count(void)
{
    return QOSPROF_CALL_(__qosprof_loop_count, (), 0U);
}

QOSPROF_WRAPPER_ int qosprof_get_loop(unsigned id_, struct qosprof_loop *loop_)
{
    return QOSPROF_CALL_(__qosprof_get_loop, (id_, loop_), -1);
}

QOSPROF_WRAPPER_ int qosprof_start(struct qosprof_problem *problem_)
{
    QOSPROF_WANT_(probes);
    return QOSPROF_CALL_(__qosprof_start, (problem_), qosprof_absent_(problem_));
}

QOSPROF_WRAPPER_ int qosprof_stop(struct qosprof_problem *problem_)
{
    return QOSPROF_CALL_(__qosprof_stop, (problem_), qosprof_absent_(problem_));
}

QOSPROF_WRAPPER_ int qosprof_reset(struct qosprof_problem *problem_)
{
    return QOSPROF_CALL_(__qosprof_reset, (problem_), qosprof_absent_(problem_));
}

QOSPROF_WRAPPER_ int qosprof_save(const char *path_, struct qosprof_problem *problem_)
{
    return QOSPROF_CALL_(__qosprof_save, (path_, problem_), qosprof_absent_(problem_));
}

QOSPROF_WRAPPER_ int qosprof_detect(const char *path_, struct qosprof_problem *problem_)
{
    return QOSPROF_CALL_(__qosprof_detect, (path_, problem_), qosprof_absent_(problem_));
}

QOSPROF_WRAPPER_ int qosprof_on_match(qosprof_handler *handler_, void *data_)
{
    return QOSPROF_CALL_(__qosprof_on_match, (handler_, data_), -1);
}

QOSPROF_WRAPPER_ int qosprof_hold(const char *plan_, double rate_, double max_loss_,
                                  struct qosprof_problem *problem_)
{
    QOSPROF_WANT_(plan);
    return QOSPROF_CALL_(__qosprof_hold, (plan_, rate_ > 0 ? rate_ : -1, max_loss_, problem_),
                         qosprof_absent_(problem_));
}

QOSPROF_WRAPPER_ enum qosprof_hold_event qosprof_beat(void)
{
    return QOSPROF_CALL_(__qosprof_beat, (), QOSPROF_HOLD_NOTHING);
}

QOSPROF_WRAPPER_ int qosprof_get_holding(struct qosprof_holding *state_)
{
    return QOSPROF_CALL_(__qosprof_holding, (state_), -1);
}

#define QOSPROF_JOIN_(left, right) left##right
#define QOSPROF_UNIQUE_(number) QOSPROF_JOIN_(qosprof_region_, number)

#ifdef QOSPROF_HAS_PLUGIN_
#pragma GCC diagnostic pop

QOSPROF_ENTRY_ void __qosprof_region_begin(const char *);
QOSPROF_ENTRY_ void __qosprof_region_end(const char *);

#define QOSPROF_REGION_BEGIN(name) QOSPROF_CALL_(__qosprof_region_begin, (name), (void)0)
#define QOSPROF_REGION_END(name) QOSPROF_CALL_(__qosprof_region_end, (name), (void)0)

QOSPROF_ENTRY_ void __qosprof_mark(const char *);
QOSPROF_ENTRY_ void __qosprof_mark_value(const char *, double);
QOSPROF_ENTRY_ void __qosprof_counter(const char *, double);
QOSPROF_ENTRY_ void __qosprof_parameter(const char *, double);

#ifdef __cplusplus
/* In a template, the cast of a double draws no warning. */
extern "C++" template <class Number_>
__inline__ __attribute__((always_inline, artificial)) double qosprof_double_(Number_ value_)
{
    return static_cast<double>(value_);
}
#define QOSPROF_DOUBLE_(value) qosprof_double_(+(value))
#else
#define QOSPROF_DOUBLE_(value) ((double)(value))
#endif
#define QOSPROF_NOTE_(entry, name, value)                                                          \
    QOSPROF_CALL_(entry, (name, QOSPROF_DOUBLE_(value)), ((void)(name), (void)(value)))

#define QOSPROF_MARK(name) QOSPROF_CALL_(__qosprof_mark, (name), (void)(name))
#define QOSPROF_MARK_VALUE(name, value) QOSPROF_NOTE_(__qosprof_mark_value, name, value)
#define QOSPROF_COUNTER(name, value) QOSPROF_NOTE_(__qosprof_counter, name, value)
#define QOSPROF_PARAMETER(name, value) QOSPROF_NOTE_(__qosprof_parameter, name, value)

/* The runtime must be called from the function that has the region. */
static __inline__ __attribute__((always_inline, artificial)) const char *
qosprof_open_region_(const char *name_)
{
    QOSPROF_REGION_BEGIN(name_);
    return name_;
}

static __inline__ __attribute__((always_inline, artificial)) void
qosprof_close_region_(const char *const *name_)
{
    QOSPROF_REGION_END(*name_);
}

#define QOSPROF_REGION(name)                                                                       \
    const char *const QOSPROF_UNIQUE_(__COUNTER__)                                                 \
        __attribute__((cleanup(qosprof_close_region_), unused)) = qosprof_open_region_(name)
#else
#define QOSPROF_REGION_BEGIN(name) ((void)(name))
#define QOSPROF_REGION_END(name) ((void)(name))
#define QOSPROF_MARK(name) ((void)(name))
#define QOSPROF_MARK_VALUE(name, value) ((void)(name), (void)(value))
#define QOSPROF_COUNTER(name, value) ((void)(name), (void)(value))
#define QOSPROF_PARAMETER(name, value) ((void)(name), (void)(value))
#ifdef __GNUC__
#define QOSPROF_REGION(name)                                                                       \
    const char *const QOSPROF_UNIQUE_(__COUNTER__) __attribute__((unused)) = (name)
#else
#define QOSPROF_REGION(name) const char *const QOSPROF_UNIQUE_(__LINE__) = (name)
#endif
#endif

#ifdef __cplusplus
}
#endif

#endif

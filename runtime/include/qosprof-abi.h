/* The contract between the code that the plugin generates and the runtime. Not for users.
 *
 * A compiled unit leaves up to five ELF notes, all named QOSPROF_NOTE_NAME, in an allocated
 * section with 4-byte alignment. They survive stripping and --gc-sections, and PT_NOTE segments
 * lead to them both in a file and in memory.
 *
 *   catalog      the unit's source loops, whether or not any code was generated for them
 *   switchboard  where the unit's controls and gates are, and which loops they belong to
 *   provenance   two NUL-terminated strings: the compiler, and the options that shape the code
 *   directory    the unit's functions, whether or not any code was generated for them
 *   unseen       the uint64_t keys of those that were inlined somewhere and are no context there
 *
 * Units refer to the functions below weakly. Apart from __qosprof_attach, they call one only after
 * the runtime has opened a gate or switched a control on. */
#ifndef QOSPROF_ABI_H
#define QOSPROF_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A catalog of version 1 repeats its fields. Both versions are read. */
#define QOSPROF_CATALOG_VERSION 2
/* Code of version 2 calls __qosprof_begin and __qosprof_end. Version 3 has rosters and detours.
 * Version 4 calls __qosprof_call_out. The runtime serves all four. */
#define QOSPROF_SWITCHBOARD_VERSION 4
#define QOSPROF_NOTE_NAME "QoSProf"
#define QOSPROF_NOTE_SECTION ".note.qosprof"

enum qosprof_note_type {
    QOSPROF_NOTE_CATALOG = 0x5101,
    QOSPROF_NOTE_SWITCHBOARD = 0x5102,
    QOSPROF_NOTE_BAKED = 0x5103, /* in place of the rest; see runtime/common/baked.h */
    QOSPROF_NOTE_PROVENANCE = 0x5104,
    QOSPROF_NOTE_DIRECTORY = 0x5105,
    QOSPROF_NOTE_UNSEEN = 0x5106,
};

/* A profile lists so many different compilers, and sets of options. */
#define QOSPROF_PROVENANCE_LIMIT 32

/* ---- The catalog ---- */

/* Each has its name, its rule in runtime/strategies, and 1 if that reads the trip count. Objects
 * hold their numbers, so a new one comes last. */
#define QOSPROF_STRATEGIES(X)                                                                      \
    X(QOSPROF_SAMPLE, "sample", sample_rule, 0)                                                    \
    X(QOSPROF_TRUNCATE, "truncate", truncate_rule, 1)                                              \
    X(QOSPROF_TRUNCATE_START, "truncate-start", truncate_start_rule, 1)                            \
    X(QOSPROF_RANDOM, "random", random_rule, 0)

#define QOSPROF_STRATEGY_ID(id, name, rule, reads_count) id,
enum qosprof_strategy {
    QOSPROF_STRATEGIES(QOSPROF_STRATEGY_ID) QOSPROF_STRATEGY_COUNT
};

#define QOSPROF_COUNTED_BIT(id, name, rule, reads_count) | (reads_count) << (id)
#define QOSPROF_COUNTED_STRATEGIES (0U QOSPROF_STRATEGIES(QOSPROF_COUNTED_BIT))

enum qosprof_repair {
    QOSPROF_NO_REPAIR,
    QOSPROF_SCALE,
    QOSPROF_FILL,
    QOSPROF_REPAIR_COUNT,
};

/* A catalog is a run of NUL-terminated strings: its version, the number of fields a loop (a
 * reader ignores those it does not know), the number of loops, and then each loop's fields in this
 * order. Keys and hashes are hexadecimal; other numbers are decimal. A parent, a function, a
 * signature or a file is "" where it is that of the loop before.
 *
 * A loop that several units hold has the same key in each. It has the strategies and repairs that
 * all of its compiled copies have; a copy whose reason is "unused" was not compiled and has no say.
 */
enum qosprof_catalog_field {
    QOSPROF_FIELD_KEY,        /* never 0; changes with any edit, so never shown to users */
    QOSPROF_FIELD_PARENT,     /* the key of the enclosing loop of the same function, or 0 */
    QOSPROF_FIELD_FUNCTION,   /* qualified, without parameters or template arguments */
    QOSPROF_FIELD_SIGNATURE,  /* a hash that tells overloads apart and survives edits */
    QOSPROF_FIELD_ORDINAL,    /* the n of function@n */
    QOSPROF_FIELD_FILE,       /* as the compiler was given it; may differ between units */
    QOSPROF_FIELD_LINE,       /* for a loop that a macro makes, where the macro is used */
    QOSPROF_FIELD_COLUMN,     /* likewise */
    QOSPROF_FIELD_LABEL,      /* what the source gives in place of the n, or "" */
    QOSPROF_FIELD_STRATEGIES, /* bit (1 << strategy) for each one that the loop allows */
    QOSPROF_FIELD_REASON,     /* why the others are missing: a name from qosprof-reasons.h, or "" */
    QOSPROF_FIELD_NO_SCALE,   /* why the loop lacks this repair, likewise; "" if it allows it */
    QOSPROF_FIELD_NO_FILL,
    QOSPROF_FIELD_FINGERPRINT, /* a hash of the loop's text, less comments and layout; or 0 */
    QOSPROF_FIELD_LAST_LINE,   /* where that text ends; or 0 */
    QOSPROF_FIELD_COUNT,
    QOSPROF_FIELDS_REQUIRED = QOSPROF_FIELD_NO_SCALE, /* older catalogs end here */
};

static inline int qosprof_field_may_repeat(unsigned field)
{
    return field == QOSPROF_FIELD_PARENT || field == QOSPROF_FIELD_FUNCTION ||
           field == QOSPROF_FIELD_SIGNATURE || field == QOSPROF_FIELD_FILE;
}

/* ---- The directory ---- */

/* A directory is a run of NUL-terminated strings: the number of fields a function (a reader ignores
 * those it does not know), and then each function's fields in this order. It leaves out those of
 * the C and C++ libraries, those that the compiler wrote, and those that can have no probes. */
enum qosprof_directory_field {
    QOSPROF_DIRECTORY_KEY,  /* as in its descriptor; 16 hexadecimal digits */
    QOSPROF_DIRECTORY_HASH, /* as in rosters; this and the other numbers are decimal */
    QOSPROF_DIRECTORY_FLAGS,
    QOSPROF_DIRECTORY_NAME,
    QOSPROF_DIRECTORY_PARAMETERS, /* in C++, such as "(int) const"; otherwise "" */
    QOSPROF_DIRECTORY_FILE,       /* "" if it is that of the function before */
    QOSPROF_DIRECTORY_LINE,
    QOSPROF_DIRECTORY_FIELD_COUNT,
};

enum qosprof_function_flag {
    QOSPROF_FUNCTION_PUBLIC = 1, /* other units may call it */
    QOSPROF_FUNCTION_HIDDEN = 2, /* with PUBLIC: but only those of its module */
    QOSPROF_FUNCTION_INLINE = 4, /* or a template */
};

/* ---- The switchboard ---- */

/* A mask decides up to QOSPROF_MASK_SPAN iterations, the next one in its lowest bit: 1 skips. One
 * more 1 bit above them marks the end, so a mask of 1 is used up, and a mask of 0 never is. */
#define QOSPROF_MASK_SPAN 63

/* Which iterations of a loop to skip. Generated code only reads it. With n the trip count, or 0 for
 * a loop that has none, an execution starts with
 *
 *   mask = first_masks[min(n, QOSPROF_MASK_SPAN)]; if (mask == 1) mask = __qosprof_mask(self, n,
 * 0);
 *
 * and asks for another, from iteration k = SPAN, 2 SPAN and so on, whenever one is used up. A mask
 * for k = 0 covers all of an execution of fewer than SPAN iterations. */
struct qosprof_schedule {
    uint64_t first_masks[QOSPROF_MASK_SPAN + 1];
    /* If stride is not 0, code may leap over the skipped iterations instead. The last n * share /
     * 2^64 are skipped, or the first where from_end is 0. Of the others, one in each stride runs,
     * starting with the first. */
    uint64_t stride;
    uint64_t share;
    uint64_t from_end; /* 0 or ~0 */
    uint64_t repair;   /* an enum qosprof_repair; an execution keeps the one that it began with */
};

/* One unit's switch for one loop. NULL means off. The runtime may replace the schedule at any time,
 * but never frees one and never stores NULL. */
struct qosprof_control {
    const struct qosprof_schedule *schedule;
} __attribute__((aligned(8)));

/* A gate is one byte that a function tests on entry, to pick one of its bodies. */
enum qosprof_gate_bits {
    QOSPROF_GATE_PERFORATE = 1, /* one of the gate's controls is on */
    QOSPROF_GATE_PROFILE = 2,
    /* The rest are for detection and tracing, from version 3. */
    QOSPROF_GATE_WATCH = 4,  /* the runtime must hear of each call */
    QOSPROF_GATE_PROBES = 8, /* with WATCH: and of what happens in it */
    QOSPROF_GATE_FENCE = 16, /* the runtime must hear of a call while the thread's word is not 0 */
};

/* How a function bears on detection. */
enum qosprof_trait {
    QOSPROF_TRAIT_NEEDS_PROBES = 1, /* to be watched, it must run its profiled body */
    /* It makes calls, and a profiled body may reach it otherwise than by calling its twin. */
    QOSPROF_TRAIT_HIDES_CALLS = 2,
    QOSPROF_TRAIT_LANDS = 4, /* an exception, a longjmp or a switch of stacks can come back to it */
    QOSPROF_TRAIT_SWITCHES = 8, /* with LANDS: it calls swapcontext */
};

/* What a roster calls a function: FNV-1a of its descriptor's name and its file's base name, plus
 * its signature. Edits that only move it within the file leave that as it is. */
static inline uint32_t qosprof_name_hash(const char *name, const char *file, uint64_t signature)
{
    const char *parts[] = {name, file};
    uint32_t hash = 0x811c9dc5U;

    for (; *file; file++)
        if (*file == '/')
            parts[1] = file + 1;
    for (int i = 0; i < 2; i++)
        for (const char *next = parts[i]; *next; next++)
            hash = (hash ^ (unsigned char)*next) * 0x01000193U;
    return hash + (uint32_t)signature;
}

/* The switchboard note starts with this header. Then come, all as uint32_t:
 *
 *   for each control   its loop's key, low half first
 *   for each gate      a count, then that many indexes of the controls behind the gate
 *   for each gate      its roster, from version 3: its traits, a count, and that many name hashes.
 *                      Those are the function's own, then the inlined contexts'; none without
 *                      probes
 *
 * Then, unless the unit is older than tracing, comes the name for each of those hashes, with a NUL.
 * More NULs fill the last word.
 *
 * From version 3, the 8 bytes before the controls hold a size_t that the runtime sets before it
 * opens a gate: the offset of the thread's word from the thread pointer. */
struct qosprof_switchboard {
    uint32_t version;
    uint32_t control_count;
    uint32_t gate_count;
    int32_t controls_offset; /* from this field to a zeroed struct qosprof_control[control_count] */
    int32_t gates_offset;    /* from this field to a zeroed uint8_t[gate_count] */
};

/* ---- Probes ---- */

/* Which function of the source. */
struct qosprof_source {
    uint64_t key;
    uint64_t signature;
    uint32_t line;
    uint32_t name_offset; /* in the descriptor's text: the name, then the file, each with a NUL */
};

/* A function's descriptor, in read-only memory. It is followed by its slots, its sites and its
 * text. Several units may each describe one function, with the same key and different slots and
 * sites. */
struct qosprof_function {
    uint64_t digest; /* equal only for descriptors that say the same */
    struct qosprof_source source;
    uint32_t slot_count;
    uint32_t site_count;
    uint32_t text_bytes;
    /* From this field to writable memory for calls that count nowhere: a struct qosprof_frame, and
     * then room for its slots' counters. */
    int32_t spare_offset;
};

/* Where in the source a call is made. */
struct qosprof_site {
    uint64_t loop_key; /* of the innermost loop around the call, or 0 */
    uint32_t line;
    uint16_t column;
    uint16_t detail; /* tells apart calls that inlining or a macro put at one place */
};

enum qosprof_site_number {
    QOSPROF_SITE_UNKNOWN,
    /* The callee is a piece that GCC split off the calling function. It goes on in the caller's
     * context and is no call. If the callee's descriptor is not the caller's, this is unknown. */
    QOSPROF_SITE_SAME_CALL,
    QOSPROF_SITE_FIRST, /* the first of the descriptor's sites; the others follow */
};

/* What generated code counts by itself: a loop, or a leaf. A leaf is a call that was inlined and
 * has no real call left in it. It is a context like any other, but needs no frame. */
struct qosprof_slot {
    /* For a loop: its key; as `signature`, QOSPROF_LOOP_HAS_CALLS or 0; and as `line`, 1 + the
     * index of the slot right around it, or 0. */
    struct qosprof_source source;
    uint32_t site; /* a leaf's site number; QOSPROF_SLOT_IS_LOOP for a loop */
    /* 1 + the index of the nearest leaf around it, or 0; and QOSPROF_SLOT_HAS_DUE. */
    uint32_t owner;
};

#define QOSPROF_SLOT_IS_LOOP UINT32_MAX
#define QOSPROF_LOOP_HAS_CALLS 1
#define QOSPROF_SLOT_HAS_DUE 0x80000000U /* not in version 1 */

/* A slot comes after those around it. The slots' counters lie in the same order, each as large as
 * its structure. Through `due` the runtime asks to be told of executions:
 *
 *   if (due == 0) due = __qosprof_begin(counters, slot);
 *   run, and count;
 *   if (executions so far >= due) due = __qosprof_end(counters, slot);
 *
 * A loop right inside a leaf or a call-free loop may leave that out, and is then taken to run as
 * fast as that does. */

/* One loop in one context. */
struct qosprof_loop_counters {
    uint64_t invocations;
    uint64_t iterations; /* skipped ones included */
    uint64_t skipped;
    uint64_t total;
    /* Executions that are under way, kept for loops that contain calls. While it is above 0, total
     * lacks the clock's reading at the end: when the context's outermost call is closed with such a
     * loop open (exit, longjmp, an exception), the runtime adds the reading and clears this. */
    uint64_t open;
    uint64_t due;
};

#define QOSPROF_LEAF_SAMPLES 32

/* A leaf in one context. The runtime collects the samples before they are overwritten. */
struct qosprof_leaf_samples {
    uint64_t count;
    uint64_t due;
    uint64_t work[QOSPROF_LEAF_SAMPLES]; /* of call number n, from 0, at n % QOSPROF_LEAF_SAMPLES */
};

/* What a leaf of version 1 has instead. */
struct qosprof_leaf_counters {
    uint64_t count;
    uint64_t sum;
    uint64_t squares_low;
    uint64_t squares_high;
    uint64_t inverted_min; /* ~min, so that it too starts as 0 */
    uint64_t max;
};

/* The part of an active call that generated code sees. It stays valid memory for the life of the
 * process. The work clock runs in a register; around each call that could reach a probe:
 *
 *   frame->now = now; frame->site = number; call; now = frame->now; */
struct qosprof_frame {
    uint64_t now;
    uint64_t site;
    uint64_t limit; /* past this reading, call __qosprof_overrun */
    void *counters; /* the slots'; read it once, on entry */
};

/* In version 2 a uint64_t follows each frame, which is not 0 from this depth on. There, a tail call
 * ends its caller first and is a jump, so that a chain of them takes no more stack than it would
 * unprofiled. */
#define QOSPROF_DEEP_FRAME 512

/* What follows a frame; in a spare one, it has any value. */
struct qosprof_frame_tail {
    uint64_t is_deep;
    uint64_t hears_calls_out; /* from version 4 */
};

/* Each unit's constructor calls this, ahead of the program's own. It finds the notes of any module
 * that the runtime has not seen. */
void __qosprof_attach(void);

/* The mask for iterations k and on, of an execution of n. Never 1. */
uint64_t __qosprof_mask(const struct qosprof_schedule *schedule, uint64_t n, uint64_t k);

/* For a loop whose iterations are shared among threads: 1 if iteration k of n is skipped. */
uint64_t __qosprof_skips(const struct qosprof_schedule *schedule, uint64_t n, uint64_t k);

/* For the repair `fill`: copies `repeats` runs of `size` bytes, `step` apart and the first at
 * `from`, to each of the `count` places that follow them at this stride. */
void __qosprof_fill(void *from, int64_t stride, uint64_t count, uint64_t size, int64_t step,
                    uint64_t repeats);

/* amount * skipped / ran, with a half rounded up, modulo 2^64. */
uint64_t __qosprof_scale(uint64_t amount, uint64_t skipped, uint64_t ran);

/* A call starts, at the site and the reading that the thread's top frame holds. The new frame's
 * `now` is that reading. Never fails: short of memory, it returns a frame that counts nothing. */
struct qosprof_frame *__qosprof_enter(const struct qosprof_function *function);

/* The call ends, and so does any deeper call that never said so. The caller's `now` becomes now. */
void __qosprof_leave(struct qosprof_frame *frame, uint64_t now);

/* For a call that can return and is not known to go to a probe, once `now` and `site` are stored:
 *
 *   if (tail->hears_calls_out) __qosprof_call_out(frame);
 *
 * It may wait, so what is around it must be timed. This, like a callee's probes, may read the
 * counters of the loops that are open and set their `due`. */
void __qosprof_call_out(struct qosprof_frame *frame);

/* Control came back to this frame by an exception or a longjmp: deeper calls have ended, at the top
 * frame's reading, which becomes this frame's `now`. */
void __qosprof_resume(struct qosprof_frame *frame);

/* A profiled body costs too much for a function that detection only needs to hear of. So while
 * QOSPROF_GATE_PROFILE is closed, that body starts by offering to go back to the original:
 *
 *   f.profiled:  if (!(gate & QOSPROF_GATE_WATCH) && (!word || f makes no call)) return f(...);
 *                ticket = __qosprof_detour(function, &gate, the stack pointer at the call);
 *                if (ticket) { result = f(...); __qosprof_end_detour(ticket); return result; }
 *
 * The thread's word, a size_t, then lets that one call through an open gate:
 *
 *   f:           if (word != &gate && (word || gate & QOSPROF_GATE_WATCH)) return f.profiled(...);
 *                word = 0;
 *
 * Detection and tracing give no ticket to a watched function with QOSPROF_TRAIT_NEEDS_PROBES. One
 * that has no loop and no call may ignore its ticket, and run its probes. */
uint64_t __qosprof_detour(const struct qosprof_function *function, const uint8_t *gate,
                          const void *callers_stack);
void __qosprof_end_detour(uint64_t ticket);

/* An execution of a slot is about to start, or has been counted. */
uint64_t __qosprof_begin(void *counters, uint32_t slot);
uint64_t __qosprof_end(void *counters, uint32_t slot);

/* Behind qosprof.h. Regions read the clock as a callee would. */
void __qosprof_region_begin(const char *name);
void __qosprof_region_end(const char *name);
void __qosprof_mark(const char *name);
void __qosprof_mark_value(const char *name, double value);
void __qosprof_counter(const char *name, double value);
void __qosprof_parameter(const char *name, double value);

/* Around a call that switches stacks. The calls that are active wait, and whatever runs meanwhile
 * has its own. The token may come back in another thread. */
void *__qosprof_park(void);
void __qosprof_unpark(void *token);

/* The thread passed its work limit. Does not return. */
void __qosprof_overrun(struct qosprof_frame *frame, uint64_t now);

#ifdef __cplusplus
}
#endif

#endif

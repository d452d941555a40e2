/* The contract between the code that the plugin generates and the runtime. Not for users.
 *
 * A compiled unit leaves up to two ELF notes, both named QOSPROF_NOTE_NAME, in an allocated section
 * with 4-byte alignment. They survive stripping and --gc-sections, and PT_NOTE segments lead to
 * them both in a file and in memory.
 *
 *   catalog      the unit's source loops, whether or not any code was generated for them
 *   switchboard  where the unit's controls and gates are, and which loops they belong to
 *
 * Units refer to the functions below weakly. Apart from __qosprof_attach, they call one only after
 * the runtime has opened a gate or switched a control on. */
#ifndef QOSPROF_ABI_H
#define QOSPROF_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define QOSPROF_ABI_VERSION 1
#define QOSPROF_NOTE_NAME "QoSProf"
#define QOSPROF_NOTE_SECTION ".note.qosprof"

enum qosprof_note_type {
    QOSPROF_NOTE_CATALOG = 0x5101,
    QOSPROF_NOTE_SWITCHBOARD = 0x5102,
};

/* ---- The catalog ---- */

enum qosprof_strategy {
    QOSPROF_SAMPLE,
    QOSPROF_TRUNCATE,
    QOSPROF_TRUNCATE_START,
    QOSPROF_RANDOM,
    QOSPROF_STRATEGY_COUNT,
};

/* A catalog is a run of NUL-terminated strings: the ABI version, the number of fields a loop (a
 * reader ignores those it does not know), the number of loops, and then each loop's fields in this
 * order. Keys and hashes are 16 hexadecimal digits; other numbers are decimal.
 *
 * A loop that several units hold has the same key in each. It has the strategies that all of its
 * compiled copies have; a copy whose reason is "unused" was not compiled and has no say. */
enum qosprof_catalog_field {
    QOSPROF_FIELD_KEY,        /* never 0; changes with any edit, so never shown to users */
    QOSPROF_FIELD_PARENT,     /* the key of the enclosing loop of the same function, or 0 */
    QOSPROF_FIELD_FUNCTION,   /* qualified, without parameters or template arguments */
    QOSPROF_FIELD_SIGNATURE,  /* a hash that tells overloads apart and survives edits */
    QOSPROF_FIELD_ORDINAL,    /* the n of function@n */
    QOSPROF_FIELD_FILE,       /* as the compiler was given it; may differ between units */
    QOSPROF_FIELD_LINE,       /* for a loop that a macro makes, where the macro is used */
    QOSPROF_FIELD_COLUMN,     /* likewise */
    QOSPROF_FIELD_STRATEGIES, /* bit (1 << strategy) for each one that the loop allows */
    QOSPROF_FIELD_REASON,     /* why the others are missing: a name from qosprof-reasons.h, or "" */
    QOSPROF_FIELD_COUNT,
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
};

/* The switchboard note starts with this header. Then come, all as uint32_t:
 *
 *   for each control   its loop's key, low half first
 *   for each gate      a count, then that many indexes of the controls behind the gate */
struct qosprof_switchboard {
    uint32_t version;
    uint32_t control_count;
    uint32_t gate_count;
    int32_t controls_offset; /* from this field to a zeroed struct qosprof_control[control_count] */
    int32_t gates_offset;    /* from this field to a zeroed uint8_t[gate_count] */
};

/* ---- Probes ---- */

/* A source function, in read-only memory. It is followed by uint64_t loop_keys[loop_count], then by
 * its name and its file as NUL-terminated strings. Several units may each describe one function,
 * with the same key and different loops. */
struct qosprof_function {
    uint64_t key;
    uint64_t signature;
    uint32_t line;
    uint32_t loop_count;
};

/* A call site within the calling context's function, packed into 64 bits. 0 is an unknown site. */
enum qosprof_site_layout {
    QOSPROF_SITE_LINE_SHIFT = 40,   /* 24 bits */
    QOSPROF_SITE_COLUMN_SHIFT = 30, /* 10 bits */
    QOSPROF_SITE_LOOP_SHIFT = 16,   /* 14 bits: 1 + the index in loop_keys of the innermost loop
                                       around the call, or 0 */
    QOSPROF_SITE_DETAIL_SHIFT = 0,  /* 16 bits: tells apart calls that inlining or a macro put at
                                       one place */
};

/* The callee is a piece that GCC split off the calling function. It goes on in the caller's context
 * and is no call. If the callee's descriptor is not the caller's, this is an unknown site. */
#define QOSPROF_SITE_SAME_CALL 1u

/* One loop in one context. Generated code updates these itself. */
struct qosprof_loop_counters {
    uint64_t invocations;
    uint64_t iterations; /* skipped ones included */
    uint64_t skipped;
    uint64_t total;
    /* Executions that are under way, kept for loops that contain calls. While it is above 0, total
     * lacks the clock's reading at the end: when the context's outermost call is closed with such a
     * loop open (exit, longjmp, an exception), the runtime adds the reading and clears this. */
    uint64_t open;
};

/* The part of an active call that generated code sees. It stays valid memory for the life of the
 * process. The work clock runs in a register; around each call that could reach a probe:
 *
 *   frame->now = now; frame->site = site; call; now = frame->now; */
struct qosprof_frame {
    uint64_t now;
    uint64_t site;
    uint64_t limit;                      /* past this reading, call __qosprof_overrun */
    struct qosprof_loop_counters *loops; /* [function->loop_count] */
};

/* Each unit's constructor calls this, ahead of the program's own. It finds the notes of any module
 * that the runtime has not seen. */
void __qosprof_attach(void);

/* The mask for iterations k and on, of an execution of n. Never 1. */
uint64_t __qosprof_mask(const struct qosprof_schedule *schedule, uint64_t n, uint64_t k);

/* A call starts, at the site and the reading that the thread's top frame holds. The new frame's
 * `now` is that reading. Never fails: short of memory, it returns a frame that counts nothing. */
struct qosprof_frame *__qosprof_enter(const struct qosprof_function *function);

/* The call ends, and so does any deeper call that never said so. The caller's `now` becomes now. */
void __qosprof_leave(struct qosprof_frame *frame, uint64_t now);

/* Control came back to this frame by an exception or a longjmp: deeper calls have ended, at the top
 * frame's reading, which becomes this frame's `now`. */
void __qosprof_resume(struct qosprof_frame *frame);

/* The thread passed its work limit. Does not return. */
void __qosprof_overrun(struct qosprof_frame *frame, uint64_t now);

#ifdef __cplusplus
}
#endif

#endif

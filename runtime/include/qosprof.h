/* Annotations for programs that are built with QoSProf. Under any other compiler they are empty, so
 * a project may keep a copy of this file.
 *
 *   QOSPROF_EXACT uint32_t checksum(...)       none of this function's loops is ever perforated
 *   QOSPROF_CONTEXT static int clamp(...)      its calls are counted even where it is inlined
 *
 *   for (...) {
 *       QOSPROF_LOOP_NAME(rows);               the loop is function@rows, whatever moves around it
 *       QOSPROF_LOOP_EXACT;                    the loop is never perforated; those inside may be
 *       ...
 *   }
 */
#ifndef QOSPROF_H
#define QOSPROF_H

#ifdef __has_attribute
#if __has_attribute(qosprof_exact)
#define QOSPROF_ATTRIBUTE_(attribute) __attribute__((attribute))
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

#endif

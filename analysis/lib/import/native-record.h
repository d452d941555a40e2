/* Reads one record of our own traces. It is all inline, being the most of the decoder's time. */
#ifndef QOSPROF_IMPORT_NATIVE_RECORD_H
#define QOSPROF_IMPORT_NATIVE_RECORD_H

#include <string.h>

#include "runtime/common/text.h"
#include "runtime/common/trace-format.h"

/* What its kind lacks is 0. */
struct native_record {
    enum trace_record kind;
    uint64_t step_ns; /* modulo 2^64 */
    uint64_t number;
    uint64_t second_number;
    double value;
    struct span text;
};

enum native_operand {
    OPERAND_TIME = 1,
    OPERAND_NUMBER = 2,
    OPERAND_SECOND_NUMBER = 4,
    OPERAND_VALUE = 8,
    OPERAND_TEXT = 16,
};

/* 0 for a byte that starts no record. */
static inline unsigned native_operands(unsigned char kind)
{
    static const unsigned char operands[256] = {
        [TRACE_ENTER] = OPERAND_TIME | OPERAND_NUMBER,
        [TRACE_EXIT] = OPERAND_TIME,
        [TRACE_RESUME] = OPERAND_TIME | OPERAND_NUMBER,
        [TRACE_SUSPEND] = OPERAND_TIME,
        [TRACE_REGION_BEGIN] = OPERAND_TIME | OPERAND_NUMBER,
        [TRACE_REGION_END] = OPERAND_TIME | OPERAND_NUMBER,
        [TRACE_MARK] = OPERAND_TIME | OPERAND_NUMBER,
        [TRACE_MARK_VALUE] = OPERAND_TIME | OPERAND_NUMBER | OPERAND_VALUE,
        [TRACE_COUNTER] = OPERAND_TIME | OPERAND_NUMBER | OPERAND_VALUE,
        [TRACE_PERFORATION] = OPERAND_TIME | OPERAND_TEXT,
        [TRACE_LOST] = OPERAND_TIME | OPERAND_NUMBER,
        [TRACE_NAME] = OPERAND_NUMBER | OPERAND_TEXT,
        [TRACE_CPU] = OPERAND_NUMBER,
        [TRACE_CPU_TIME] = OPERAND_NUMBER | OPERAND_SECOND_NUMBER,
        [TRACE_OPEN_CALL] = OPERAND_NUMBER,
        [TRACE_DEPTH] = OPERAND_NUMBER,
        [TRACE_OPEN_REGION] = OPERAND_NUMBER,
    };
    return operands[kind];
}

/* Each of these returns what follows, or NULL if it is not all there before `end`. */

static inline const char *native_number_read(const char *at, const char *end, uint64_t *number)
{
    for (unsigned shift = 0; at < end && shift < 64; shift += 7) {
        unsigned char byte = (unsigned char)*at++;
        *number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return at;
    }
    return NULL;
}

static inline const char *native_text_read(const char *at, const char *end, struct span *text)
{
    uint64_t length = 0;

    if (!(at = native_number_read(at, end, &length)) || length > (uint64_t)(end - at))
        return NULL;
    *text = (struct span){at, length};
    return at + length;
}

static inline const char *native_value_read(const char *at, const char *end, double *value)
{
    if ((size_t)(end - at) < sizeof *value)
        return NULL;
    memcpy(value, at, sizeof *value);
    return at + sizeof *value;
}

static inline const char *native_record_read(const char *at, const char *end,
                                             struct native_record *record)
{
    unsigned operands = native_operands((unsigned char)*at);
    uint64_t time = 0;

    if (!operands)
        return NULL;
    *record = (struct native_record){.kind = (enum trace_record)at[0]};
    at++;
    if (operands & OPERAND_TIME)
        at = native_number_read(at, end, &time);
    record->step_ns = time & 1 ? ~(time >> 1) : time >> 1;
    if (at && operands & OPERAND_NUMBER)
        at = native_number_read(at, end, &record->number);
    if (at && operands & OPERAND_SECOND_NUMBER)
        at = native_number_read(at, end, &record->second_number);
    if (at && operands & OPERAND_VALUE)
        at = native_value_read(at, end, &record->value);
    if (at && operands & OPERAND_TEXT)
        at = native_text_read(at, end, &record->text);
    return at;
}

#endif

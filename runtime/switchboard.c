#include "runtime/switchboard.h"

#include "runtime/detect-calls.h"
#include "runtime/detect.h"
#include "runtime/hold/frame-function.h"
#include "runtime/meter/meter.h"
#include "runtime/sampler.h"
#include "runtime/trace-probes.h"
#include "runtime/trace.h"

#include <string.h>

enum {
    FIRST_VERSION_WITH_ROSTERS = 3,
    FIRST_VERSION_WITH_CALLS_OUT = 4,
};

struct switchboard {
    struct qosprof_control *controls;
    uint8_t *gates;
    uint32_t version;
    uint32_t control_count;
    uint32_t gate_count;
    const uint32_t *keys;
    const uint32_t *gate_lists;
    const uint32_t *rosters; /* NULL in a unit of an earlier version */
    const char *texts;       /* likewise, and unless the names are needed */
};

static void *follow(const int32_t *offset)
{
    return (void *)((uintptr_t)offset + (uintptr_t)(intptr_t)*offset);
}

static bool has_texts(const char *text, const char *end, size_t count)
{
    for (; text < end && count; text++)
        count -= !*text;
    return !count;
}

/* False if they are damaged. */
static bool read_rosters(struct switchboard *board, const uint32_t *end)
{
    const uint32_t *word = board->rosters;
    size_t name_count = 0;

    for (uint32_t gate = 0; gate < board->gate_count; gate++, word += 2 + word[1]) {
        if (end - word < 2 || word[1] > (size_t)(end - word) - 2)
            return false;
        name_count += word[1];
    }
    if ((tracing_is_on() || frame_function_is_named()) &&
        has_texts((const char *)word, (const char *)end, name_count))
        board->texts = (const char *)word;
    return true;
}

/* Returns what follows the lists, or NULL if they are damaged. */
static const uint32_t *pass_lists(const struct switchboard *board, const uint32_t *end)
{
    const uint32_t *word = board->gate_lists;

    for (uint32_t gate = 0; gate < board->gate_count; gate++) {
        if (word == end || *word >= (size_t)(end - word))
            return NULL;
        for (uint32_t count = *word++; count > 0; count--)
            if (*word++ >= board->control_count)
                return NULL;
    }
    return word;
}

static bool read_board(struct note note, struct switchboard *board)
{
    const struct qosprof_switchboard *header = (const void *)note.bytes;
    if (note.size < sizeof *header || !header->version ||
        header->version > QOSPROF_SWITCHBOARD_VERSION)
        return false;

    const uint32_t *words = (const void *)(header + 1);
    size_t word_count = (note.size - sizeof *header) / sizeof *words;
    if (header->control_count > word_count / 2)
        return false;
    *board = (struct switchboard){.controls = follow(&header->controls_offset),
                                  .gates = follow(&header->gates_offset),
                                  .version = header->version,
                                  .control_count = header->control_count,
                                  .gate_count = header->gate_count,
                                  .keys = words,
                                  .gate_lists = words + 2 * (size_t)header->control_count};
    const uint32_t *rest = pass_lists(board, words + word_count);
    board->rosters = header->version >= FIRST_VERSION_WITH_ROSTERS ? rest : NULL;
    return rest && (!board->rosters || read_rosters(board, words + word_count));
}

static uint64_t key_at(const struct switchboard *board, size_t control)
{
    return (uint64_t)board->keys[2 * control + 1] << 32 | board->keys[2 * control];
}

static void set_controls(const struct switchboard *board, const struct perforation *perforation)
{
    for (size_t i = 0; i < board->control_count; i++) {
        struct choice *choice = perforation_find(perforation, key_at(board, i));
        if (choice)
            control_switch_on(&board->controls[i], choice);
        else
            control_switch_off(&board->controls[i]);
    }
}

/* Moves to the next roster, unless the unit has none. */
static uint8_t take_roster_bits(const uint32_t **next, const char **texts)
{
    if (!*next)
        return detection_gate_bits(NULL) | tracing_gate_bits(NULL) | meter_gate_bits(NULL);

    struct roster_view roster = {(*next)[0], (*next)[1], *next + 2, *texts};
    *next = roster.names + roster.name_count;
    for (uint32_t i = 0; *texts && i < roster.name_count; i++)
        *texts += strlen(*texts) + 1;
    return detection_gate_bits(&roster) | tracing_gate_bits(&roster) | meter_gate_bits(&roster) |
           frame_function_gate_bits(&roster);
}

static void set_word_offset(const struct switchboard *board)
{
    size_t *offset = (void *)((uint64_t *)(void *)board->controls - 1);
    if (*offset != detect_word_offset())
        *offset = detect_word_offset();
}

static void set_gates(const struct switchboard *board, const struct perforation *perforation,
                      uint8_t open_bits)
{
    const uint32_t *word = board->gate_lists;
    const uint32_t *roster = board->rosters;
    const char *texts = board->texts;

    for (uint32_t gate = 0; gate < board->gate_count; gate++) {
        uint8_t bits = (open_bits & QOSPROF_GATE_PROFILE) | take_roster_bits(&roster, &texts);
        for (uint32_t count = *word++; count > 0; count--, word++)
            if (control_is_on(&board->controls[*word]) || open_bits & QOSPROF_GATE_PERFORATE ||
                perforation_awaits(perforation, key_at(board, *word)))
                bits |= QOSPROF_GATE_PERFORATE;
        if (bits != board->gates[gate])
            __atomic_store_n(&board->gates[gate], bits, __ATOMIC_RELEASE);
    }
}

bool switchboard_set(struct note note, const struct perforation *perforation, uint8_t open_bits)
{
    struct switchboard board;
    if (!read_board(note, &board))
        return false;
    if (board.version < FIRST_VERSION_WITH_CALLS_OUT)
        samplers_note_old_unit();
    if (board.rosters)
        set_word_offset(&board);
    set_controls(&board, perforation);
    set_gates(&board, perforation, open_bits);
    return true;
}

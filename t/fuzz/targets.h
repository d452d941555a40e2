/* What the fuzzer can be aimed at. Adding a target takes a row in targets.c. */
#ifndef QOSPROF_FUZZ_TARGETS_H
#define QOSPROF_FUZZ_TARGETS_H

#include "analysis/cmd/command.h"
#include "runtime/common/text.h"

/* `bytes` has no NUL after it, and `string` is a copy that has. */
struct input {
    struct span bytes;
    const char *string;
};

struct target {
    const char *name;
    const char *seeds; /* patterns of files in t/samples, or that t/fuzz/seeds makes */
    void (*take)(struct input input);

    /* Or else each of these lines is run, in a folder that has the input as the file `input` and
     * the samples in samples/. No line may start a program that the input names. */
    const struct command *command;
    const char *lines[5];
};

/* The last has no name. */
extern const struct target targets[];

/* Writes the input to a file of the scratch folder. */
void save_input(struct input input, const char *name);

/* A broken promise is a finding, as a crash is. */
#define REQUIRE(condition) ((condition) ? (void)0 : report_broken(#condition))
_Noreturn void report_broken(const char *condition);

/* common.c */
void take_entries(struct input input);
void take_json(struct input input);
void take_plan(struct input input);
void take_detection(struct input input);
void take_notes(struct input input);

/* readers.c */
void take_deferred(struct input input);
void take_sentence(struct input input);
void take_picked(struct input input);
void take_path(struct input input);
void take_picture(struct input input);
void take_sound(struct input input);
void take_model(struct input input);
void take_parcel(struct input input);
void take_journal(struct input input);
void take_memcheck(struct input input);
void take_reading(struct input input);

#endif

/* The functions that the notes of each module list. */
#ifndef QOSPROF_METER_DIRECTORY_H
#define QOSPROF_METER_DIRECTORY_H

#include "runtime/common/arena.h"
#include "runtime/common/notes.h"
#include "runtime/json-writer.h"

/* Its strings lie in the note. */
struct listed_function {
    uint64_t key;
    uint64_t name_hash;
    uint64_t flags;
    uint64_t line;
    const char *name;
    const char *parameters;
    const char *file;
};

struct directory_reader {
    struct span rest;
    uint64_t field_count;
    struct listed_function function;
};

/* Any other kind of note has no functions, and a damaged one ends early. */
struct directory_reader directory_open(struct note note);
bool directory_next(struct directory_reader *reader);

/* These keep copies, since a module may be unloaded. False if there is no memory. */
bool directory_begin_module(const char *path, struct arena *arena);
bool directory_keep(struct note note, struct arena *arena);

/* The member "modules" of the readings. */
void directory_write(struct json_writer *writer);

#endif

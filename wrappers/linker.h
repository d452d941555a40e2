/* What a command tells the linker, through -Wl, -Xlinker, -l and its input files. */
#ifndef QOSPROF_WRAPPERS_LINKER_H
#define QOSPROF_WRAPPERS_LINKER_H

#include <stdbool.h>
#include <stdint.h>

/* All zero before the first word. */
struct linker {
    bool is_queried;
    bool is_relocatable;
    bool has_run_path;
    bool names_libc;
    bool libc_is_archive;   /* of the first libc that is named */
    uint64_t archives_only; /* bit 0: -Bstatic is in force; each --push-state saves a bit above */
    unsigned response_files;
};

/* One of the linker's arguments, or a list of them with commas between. */
void linker_scan(struct linker *linker, const char *argument);
void linker_scan_list(struct linker *linker, const char *list);

/* The NAME of -lNAME. */
void linker_scan_library(struct linker *linker, const char *name);

/* Whether the words so far make the linker take libc from its archive. */
bool linker_takes_static_libc(const struct linker *linker);

#endif

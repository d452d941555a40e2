/* Reading the program headers of a module that is loaded. */
#ifndef QOSPROF_MODULE_LAYOUT_H
#define QOSPROF_MODULE_LAYOUT_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool module_contains(const struct dl_phdr_info *module, const void *address)
{
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

/* The value of an entry in its dynamic section, or 0. */
static inline uintptr_t module_entry(const struct dl_phdr_info *module, ElfW(Sxword) tag)
{
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        if (module->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        const ElfW(Dyn) *entry = (const void *)(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
    }
    return 0;
}

/* What such an entry points to, or NULL. The loader has relocated it, unless it is read-only. */
static inline const void *module_table(const struct dl_phdr_info *module, ElfW(Sxword) tag)
{
    const char *table = (const char *)module_entry(module, tag);
    return !table || module_contains(module, table) ? table : table + module->dlpi_addr;
}

#endif

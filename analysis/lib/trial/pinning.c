#include "analysis/lib/trial/pinning.h"

#include <elf.h>
#include <stdio.h>
#include <sys/personality.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

enum {
    RANDOM_BYTES = 16
};

bool pinning_begin(void)
{
    personality((unsigned)personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    return ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0;
}

/* Where the kernel put the bytes that libc makes its canary from, or 0. */
static unsigned long find_random_bytes(pid_t child)
{
    char path[sizeof "/proc/-2147483648/auxv"];
    unsigned long entry[2];
    unsigned long address = 0;

    snprintf(path, sizeof path, "/proc/%d/auxv", child);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    while (!address && fread(entry, sizeof entry, 1, file) == 1)
        address = entry[0] == AT_RANDOM ? entry[1] : 0;
    fclose(file);
    return address;
}

void pinning_finish(pid_t child)
{
    const unsigned long pattern = (unsigned long)0x9e3779b97f4a7c15;
    siginfo_t state = {0};

    /* If it was killed instead, its end is left for the caller to collect. */
    if (waitid(P_PID, (id_t)child, &state, WSTOPPED | WEXITED | WNOWAIT) != 0 ||
        state.si_code != CLD_TRAPPED)
        return;
    unsigned long address = find_random_bytes(child);
    for (size_t at = 0; address && at < RANDOM_BYTES; at += sizeof pattern)
        ptrace(PTRACE_POKEDATA, child, (void *)(address + at), (void *)pattern);
    ptrace(PTRACE_DETACH, child, NULL, NULL);
}

/* The C library's calls that set or show a signal's action. Many programs install a handler only if
 * they find the default, or call the one that they find, so they must not find the runtime's.
 *
 * Unless a profile is being taken, each does just what the library's does. The
 * static archive lacks them: it is linked first, and would hide a function of the same name in one
 * of the program's own archives. */
#include "runtime/fatal.h"
#include "runtime/guest.h"

/* The library's own knows what siginterrupt was told. */
EXPORTED sighandler_t signal(int sig, sighandler_t handler)
{
    if (!fatal_is_watched(sig) || handler == SIG_ERR)
        return ssignal(sig, handler);

    struct guest_visit visit;
    struct sigaction old;
    struct sigaction action;

    guest_begin(&visit);
    fatal_sigaction(sig, NULL, &old);
    ssignal(sig, handler);
    fatal_sigaction(sig, NULL, &action);
    fatal_sigaction(sig, &action, NULL);
    guest_end(&visit);
    return old.sa_handler;
}

EXPORTED int sigaction(int sig, const struct sigaction *act, struct sigaction *oact)
{
    return fatal_sigaction(sig, act, oact);
}

/* What `signal` means under -std=c11 and the like. */
EXPORTED sighandler_t __sysv_signal(int sig, sighandler_t handler)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND | SA_NODEFER};
    struct sigaction old;

    if (handler == SIG_ERR)
        return ssignal(sig, handler);
    return fatal_sigaction(sig, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

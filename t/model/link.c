/* A component whose memory and traffic are known. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Keeps the compiler from pairing malloc and free away. */
static void *volatile kept;

__attribute__((noinline)) static char *fill(int size)
{
    kept = malloc(size);
    return memset(kept, 1, size);
}

/* Claims size + 100 bytes, all at once, and releases size. */
int link_send(int socket, int size)
{
    char *message = fill(size);
    int sent = write(socket, message, size);

    fill(100);
    free(message);
    return sent;
}

int link_receive(int socket, int size)
{
    char buffer[4096];
    return read(socket, buffer, size);
}

int link_unused(void)
{
    return 1;
}

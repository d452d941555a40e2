/* For each argument: sends and receives so many bytes, and sums a grid with that side. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

int link_send(int socket, int size);
int link_receive(int socket, int size);
unsigned grid_sum(int side);

int main(int argc, char **argv)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return 1;
    for (int i = 1; i < argc; i++) {
        int size = (int)strtol(argv[i], NULL, 10);
        if (link_send(ends[0], size) != size || link_receive(ends[1], size) != size)
            return 1;
        printf("%u\n", grid_sum(size));
    }
}

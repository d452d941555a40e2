/* calls COUNT: calls leaf COUNT times, from two sites and from several depths of a recursion. */
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) static unsigned leaf(unsigned state)
{
    return state * 1664525U + 1013904223U;
}

__attribute__((noipa)) static unsigned descend(unsigned state, unsigned depth)
{
    return depth ? descend(state, depth - 1) ^ depth : leaf(state);
}

int main(int argc, char **argv)
{
    long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    unsigned state = 1;
    for (long i = 0; i < count; i++)
        state = i % 16 ? leaf(state) : descend(state, state >> 29);
    printf("%u\n", state);
    return 0;
}

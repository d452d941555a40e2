/* Functions of many shapes, whose instructions are compared with the plain build's. */
#include <qosprof.h>

volatile int seed = 3;

int tiny(int x)
{
    return x * seed + 1;
}

__attribute__((noinline)) static int helper(int x)
{
    return x ^ seed;
}

int sum(const int *items, int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += items[i];
    return total;
}

/* Its callee is asleep. */
int leafy(int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += helper(i);
    return total;
}

/* Of a form that GCC compiles alike in both builds. */
__attribute__((noinline)) int recursive(int n)
{
    return n < 2 ? n : (recursive(n - 1) ^ seed) / (recursive(n - 2) | 1);
}

/* A few of its many calls take most of the time, and no sample is likely to have them. */
int spiky(int turn)
{
    int total = 0;
    for (int i = 0; i < (turn % 2500 == 2499 ? 100000 : 2); i++)
        total += seed;
    return total;
}

int clear(char *bytes, int count)
{
    QOSPROF_PARAMETER("bytes", count);
    for (int i = 0; i < count; i += 64)
        bytes[i] = (char)seed;
    return count;
}

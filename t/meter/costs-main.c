int tiny(int x);
int sum(const int *items, int count);
int leafy(int count);
int recursive(int n);
int spiky(int turn);
int clear(char *bytes, int count);

static volatile int result;
static int items[20];
static char bytes[1 << 20];

/* Its callees are measured too. */
__attribute__((noinline)) int nested(int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += tiny(i) + sum(items, i % 20);
    return total;
}

int main(int count, char **arguments)
{
    (void)arguments;
    result = nested(10 * count);
    result = nested(1000 * count);
    result = leafy(1000);
    result = recursive(4);
    result = recursive(15);
    for (int i = 0; i < 5000; i++)
        result = spiky(i);
    result = clear(bytes, 6400);
    result = clear(bytes, sizeof bytes);
    return 0;
}

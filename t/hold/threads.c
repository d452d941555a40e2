/* Several threads beat at once, at a rate that nothing holds, and go on while the process ends. */
#include <pthread.h>
#include <qosprof.h>
#include <stdio.h>
#include <unistd.h>

static __attribute__((noinline)) int shade(void)
{
    volatile int count = 0;
    for (int i = 0; i < 100; i++)
        count++;
    return count;
}

static void *draw(void *unused)
{
    while (shade()) {
        qosprof_beat();
        usleep(100);
    }
    return unused;
}

int main(void)
{
    struct qosprof_holding state = {0};
    pthread_t thread;

    if (qosprof_hold("plan.json", 1e9, -1, NULL) != 0)
        return 1;
    for (int i = 0; i < 3; i++)
        pthread_create(&thread, NULL, draw, NULL);
    while (!state.cannot_hold && qosprof_get_holding(&state) == 0)
        usleep(1000);
    qosprof_hold("", 0, 0, NULL);
    qosprof_get_holding(&state);
    printf("%s %d\n", state.event_name, shade());
}

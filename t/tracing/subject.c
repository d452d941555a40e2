/* subject SCENE [NUMBER]: the programs that t/scenario/tracing*.sh trace. */
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <qosprof.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define CALLED static __attribute__((noipa))

static volatile int sink;
static long number;
static char **words;

static long long read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static inline __attribute__((always_inline)) void leaf(void)
{
    for (int i = 0; i < 10; i++)
        sink = i;
}

CALLED void inner(void)
{
    leaf();
    leaf();
}

CALLED void outer(void)
{
    inner();
    sink = 0;
}

CALLED void repeat(long count)
{
    for (long i = 0; i < count; i++)
        outer();
}

CALLED void nap(useconds_t us)
{
    usleep(us);
    sink = 0;
}

CALLED void events(void)
{
    char name[] = "made ?";

    for (int frame = 0; frame < 3; frame++) {
        QOSPROF_REGION("frame");
        QOSPROF_MARK_VALUE("start", frame);
        outer();
        QOSPROF_COUNTER("queue", frame - 0.5);
        name[5] = (char)('a' + frame);
        QOSPROF_MARK(name);
    }
}

CALLED void many(void)
{
    repeat(number);
    sink = 0;
}

CALLED void zigzag(void)
{
    for (long i = 0; i < number; i++) {
        outer();
        inner();
    }
}

CALLED void oddities(void)
{
    static char long_name[5000];

    QOSPROF_MARK(memset(long_name, 'x', sizeof long_name - 1));
    QOSPROF_MARK("");
    QOSPROF_MARK(NULL);
    QOSPROF_MARK("\x89QTRACE\n'\xff");
    QOSPROF_COUNTER("infinite", INFINITY);
    QOSPROF_REGION_END("never begun");
    QOSPROF_REGION_BEGIN("never ended");
}

CALLED void many_names(void)
{
    char name[32];

    for (long i = 0; i < number; i++) {
        sprintf(name, "name %ld", i);
        QOSPROF_MARK(name);
    }
}

/* Each mark lies between its own value and the next one's. */
CALLED void times(void)
{
    long long first = read_clock(CLOCK_MONOTONIC);

    printf("%lld\n", first);
    for (int i = 0; i < 20000; i++) {
        QOSPROF_MARK_VALUE("now", read_clock(CLOCK_MONOTONIC) - first);
        if (i % 2000 == 0)
            usleep(2000);
    }
}

CALLED void spin(long long cpu_ns)
{
    for (long long end = read_clock(CLOCK_THREAD_CPUTIME_ID) + cpu_ns;
         read_clock(CLOCK_THREAD_CPUTIME_ID) < end;)
        outer();
}

static void *work_and_rest(void *cpu)
{
    cpu_set_t only;

    CPU_ZERO(&only);
    CPU_SET(*(int *)cpu, &only);
    sched_setaffinity(0, sizeof only, &only);
    pthread_setname_np(pthread_self(), "worker");
    spin(20000000);
    nap(50000);
    spin(20000000);
    return NULL;
}

CALLED void load(void)
{
    pthread_t thread;
    int cpu = sched_getcpu();

    printf("%d\n", cpu);
    pthread_create(&thread, NULL, work_and_rest, &cpu);
    pthread_join(thread, NULL);
}

CALLED void slow_and_quick(void)
{
    repeat(20000);
    QOSPROF_MARK("between");
    nap(300000);
    sink = 0;
}

CALLED void steer(void)
{
    qosprof_perforate("loop:leaf@1:0.25", NULL);
    qosprof_perforate("loop:leaf@1:0.25", NULL);
    qosprof_perforate("", NULL);
}

static pthread_barrier_t barrier;

CALLED void *wait_for_ever(void *unused)
{
    pthread_setname_np(pthread_self(), "quiet");
    QOSPROF_MARK("early");
    pthread_barrier_wait(&barrier);
    for (;;)
        pause();
    return unused;
}

CALLED void die(int signal_number)
{
    QOSPROF_MARK("last");
    if (signal_number)
        raise(signal_number);
    sink = 0;
}

/* It ends by that signal, with a second thread waiting. */
CALLED void long_run(void)
{
    pthread_t thread;

    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, wait_for_ever, NULL);
    pthread_barrier_wait(&barrier);
    QOSPROF_REGION("all");
    repeat(100000);
    die((int)number);
}

CALLED void *work_for_ever(void *unused)
{
    repeat(1500);
    pthread_barrier_wait(&barrier);
    for (;;) {
        outer();
        usleep(1000);
    }
    return unused;
}

/* It ends with that many threads at work, whose buffers are far from empty. */
CALLED void crowd(void)
{
    pthread_t thread;

    pthread_barrier_init(&barrier, NULL, (unsigned)number + 1);
    for (long i = 0; i < number; i++)
        pthread_create(&thread, NULL, work_for_ever, NULL);
    repeat(100000);
    pthread_barrier_wait(&barrier);
    die(SIGTERM);
}

CALLED void dive(long depth, int exits)
{
    if (depth > 1)
        dive(depth - 1, exits);
    pthread_barrier_wait(&barrier);
    if (exits)
        exit(0);
    for (;;)
        pause();
}

static void *dive_and_stay(void *unused)
{
    dive(number, 0);
    return unused;
}

/* It exits with two threads that deep. */
CALLED void divers(void)
{
    pthread_t thread;

    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, dive_and_stay, NULL);
    dive(number, 1);
}

CALLED void descend(long depth)
{
    if (depth)
        descend(depth - 1);
    else
        repeat(100000);
    sink = 0;
}

CALLED void deep(void)
{
    descend(number);
    sink = 0;
}

CALLED void family(void)
{
    QOSPROF_REGION("before the fork");
    if (fork() == 0) {
        repeat(2);
        execl(words[0], words[0], "many", "3", (char *)NULL);
    }
    wait(NULL);
    repeat(1);
}

CALLED void closer(void)
{
    repeat(10000);
    for (int i = 3; i < 100; i++)
        close(i);
    for (int i = 3; i < 100; i++)
        open("own", O_WRONLY | O_CREAT, 0600);
    repeat(10000);
}

CALLED void cutter(void)
{
    repeat(10000);
    if (truncate(words[3], number) != 0)
        abort();
    repeat(10000);
}

/* For a while, nothing more can be written. */
CALLED void short_of_room(void)
{
    struct rlimit limit;

    getrlimit(RLIMIT_FSIZE, &limit);
    repeat(10000);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, limit.rlim_max});
    repeat(20000);
    if (number)
        setrlimit(RLIMIT_FSIZE, &limit);
    repeat(10000);
}

static sigjmp_buf landing;
static volatile long signal_count;

CALLED void count_signal(int signal_number)
{
    (void)signal_number;
    QOSPROF_MARK("signal");
    signal_count++;
    if (number)
        siglongjmp(landing, 1);
}

/* With a number, each handler jumps out. */
CALLED void interrupted(void)
{
    signal(SIGALRM, count_signal);
    if (!sigsetjmp(landing, 1))
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    while (signal_count < 150)
        outer();
    signal(SIGALRM, SIG_IGN);
    printf("%ld\n", signal_count);
    nap(0);
}

CALLED void jump(void)
{
    siglongjmp(landing, 1);
}

CALLED void jumper(void)
{
    if (!sigsetjmp(landing, 0))
        jump();
    QOSPROF_MARK("landed");
    outer();
}

static ucontext_t scheduler, fibre;

CALLED void in_fibre(void)
{
    for (int i = 0; i < 2; i++) {
        outer();
        swapcontext(&fibre, &scheduler);
    }
}

CALLED void fibres(void)
{
    static char stack[1 << 16];

    getcontext(&fibre);
    fibre.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fibre.uc_link = &scheduler;
    makecontext(&fibre, in_fibre, 0);
    for (int i = 0; i < 3; i++) {
        swapcontext(&scheduler, &fibre);
        inner();
    }
}

#define SCENE(name)                                                                                \
    {                                                                                              \
#name, name                                                                                \
    }

static const struct {
    const char *name;
    void (*run)(void);
} scenes[] = {SCENE(events),   SCENE(many),          SCENE(oddities),       SCENE(many_names),
              SCENE(times),    SCENE(load),          SCENE(slow_and_quick), SCENE(steer),
              SCENE(long_run), SCENE(deep),          SCENE(family),         SCENE(closer),
              SCENE(cutter),   SCENE(short_of_room), SCENE(interrupted),    SCENE(jumper),
              SCENE(fibres),   SCENE(crowd),         SCENE(divers),         SCENE(zigzag)};

int main(int count, char **arguments)
{
    words = arguments;
    number = count > 2 ? strtol(words[2], NULL, 10) : 0;
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(words[1], scenes[i].name) == 0)
            scenes[i].run();
    return 0;
}

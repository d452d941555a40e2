/* A timer that counts instructions, so that its signal comes all over the runtime, and as often
 * however busy the machine is. For t/scenario/interruptions.sh, on x86-64.
 *
 * A scene prints its calls of `worker`, those of its handler, and its matches. */
#include "hazard.h"

#include <qosprof.h>
#include <sched.h>
#include <time.h>
#include <ucontext.h>

#define UNSEEN static __attribute__((no_instrument_function))

enum {
    TRAP_FLAG = 0x100,
    FIBRE_BYTES = 1 << 18,
};

/* The C library's, behind the runtime's back. */
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

static volatile unsigned instructions_left;
static volatile int ticks;
static volatile int last_tick;
static int stops_in_recorder;

/* A trace asks where and when once it has taken an event on, and not before. */
UNSEEN int is_in_recorder(greg_t place)
{
    return place == (greg_t)sched_getcpu || place == (greg_t)clock_gettime;
}

/* SIGALRM is blocked here. It comes before the next instruction, or once the runtime allows it. */
UNSEEN void count_instruction(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

    (void)number;
    (void)info;
    if (--instructions_left == 0 || (stops_in_recorder && is_in_recorder(registers[REG_RIP]))) {
        registers[REG_EFL] &= ~TRAP_FLAG;
        raise(SIGALRM);
    }
}

/* In a handler: the next tick comes from 1 to `most` instructions after it returns. */
UNSEEN void wind_up(void *context, unsigned most)
{
    static unsigned seed;

    seed = seed * 1103515245 + 12345;
    instructions_left = 1 + (seed >> 16) % most;
    if (ticks < last_tick)
        ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
}

UNSEEN void handle(int number, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO};

    sigaddset(&action.sa_mask, SIGALRM);
    (number == SIGTRAP ? __sigaction : sigaction)(number, &action, NULL);
}

UNSEEN void start_timer(void (*handler)(int, siginfo_t *, void *), int count)
{
    last_tick = count;
    handle(SIGTRAP, count_instruction);
    handle(SIGALRM, handler);
    raise(SIGALRM);
}

CALLED void worker(void)
{
    steps = 0;
}

/* ---- Matches, if there are signatures ---- */

static volatile long worker_matches;

static void count_match(const struct qosprof_match *match, void *unused)
{
    (void)unused;
    if (match->matched == match->length)
        __atomic_fetch_add(&worker_matches, 1, __ATOMIC_RELAXED);
    worker();
}

__attribute__((constructor)) UNSEEN void listen_if_asked(void)
{
    if (getenv("QOSPROF_SIGNATURES"))
        qosprof_on_match(count_match, NULL);
}

/* ---- Fibres ---- */

static ucontext_t fibres[2];
static volatile int current;
static volatile int finished;
static volatile long turns[2];

UNSEEN void make_fibre(void (*run)(void))
{
    static char room[FIBRE_BYTES];

    getcontext(&fibres[1]);
    fibres[1].uc_stack = (stack_t){.ss_sp = room, .ss_size = sizeof room};
    fibres[1].uc_link = &fibres[0];
    makecontext(&fibres[1], run, 0);
}

UNSEEN void print_counts(void)
{
    printf("%ld %d %ld\n", turns[0] + turns[1], ticks, worker_matches);
}

/* Now and then both fibres finish a call in peace, which bounds a trace's queue on any machine. */
CALLED void preempt(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    ticks++;
    current = !current;
    swapcontext(&fibres[!current], &fibres[current]);
    if (ticks % 300 >= 2)
        wind_up(context, 40);
}

CALLED void work_until_told(void)
{
    for (int self = current; ticks < last_tick; turns[self]++) {
        worker();
        if (!instructions_left && ticks < last_tick)
            raise(SIGALRM);
    }
}

/* After an even number of switches the first fibre runs. It then lets the second one finish. */
HAZARD(a_timer_switches_fibres, "")
{
    make_fibre(work_until_told);
    start_timer(preempt, 4000);
    work_until_told();
    current = 1;
    swapcontext(&fibres[0], &fibres[1]);
    print_counts();
}

/* As in a library that was not built with qcc. */
static int (*volatile swap_unseen)(ucontext_t *, const ucontext_t *) = swapcontext;

UNSEEN void preempt_unseen(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    ticks++;
    current = !current;
    swap_unseen(&fibres[!current], &fibres[current]);
    wind_up(context, 40);
}

HAZARD(a_timer_switches_fibres_unseen, "")
{
    make_fibre(work_until_told);
    start_timer(preempt_unseen, 4000);
    work_until_told();
    current = 1;
    swap_unseen(&fibres[0], &fibres[1]);
    print_counts();
}

CALLED void yield(void)
{
    current = !current;
    swapcontext(&fibres[!current], &fibres[current]);
}

static volatile int has_reached_recorder;

CALLED void cut_short(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    ticks++;
    has_reached_recorder |= !current && instructions_left;
    yield();
}

CALLED void work_for(unsigned instructions)
{
    instructions_left = instructions;
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
    worker();
    turns[current]++;
}

CALLED void rival(void)
{
    for (;;) {
        work_for(-1U);
        yield();
    }
}

/* Only while tracing. One fibre stops at each instruction on its way to the recorder, and each time
 * the other goes on into it. */
HAZARD(fibres_race_to_the_recorder, "")
{
    make_fibre(rival);
    handle(SIGTRAP, count_instruction);
    handle(SIGALRM, cut_short);
    stops_in_recorder = 1;
    for (unsigned instructions = 1; !has_reached_recorder; instructions++) {
        work_for(instructions);
        yield();
    }
    print_counts();
}

static unsigned longest_gap = 40;

CALLED void tick(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    ticks++;
    wind_up(context, longest_gap);
}

CALLED void take_turns(void)
{
    for (int self = current; ticks < last_tick; turns[self]++) {
        current = !self;
        swapcontext(&fibres[self], &fibres[!self]);
        worker();
    }
    finished++;
}

CALLED void take_turns_until(int tick_count)
{
    current = finished = 0;
    make_fibre(take_turns);
    start_timer(tick, tick_count);
    take_turns();
    if (finished < 2)
        swapcontext(&fibres[0], &fibres[1]);
}

HAZARD(fibres_take_turns_under_a_timer, "")
{
    take_turns_until(4000);
    print_counts();
}

UNSEEN long mapped_kib(void)
{
    char text[128] = "";
    int descriptor = open("/proc/self/statm", O_RDONLY);

    REQUIRE(read(descriptor, text, sizeof text - 1) > 0);
    close(descriptor);
    return atol(text) * (getpagesize() >> 10);
}

/* The gaps are so long that most switches meet one tick at most. It prints KiB instead. */
HAZARD(memory_grows_by, "")
{
    longest_gap = 600;
    take_turns_until(400);
    long before = mapped_kib();
    take_turns_until(2400);
    printf("%ld\n", mapped_kib() - before);
}

/* For a profile that has the functions' names. */
HAZARD(untimed, "")
{
    work_until_told();
    worker();
}

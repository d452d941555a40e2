#include "hazard.h"

#include <ucontext.h>

enum {
    FIBRE_BYTES = 1 << 16
};

static jmp_buf back;
static void *builtin_back[5];
static volatile int one = 1;

CALLED int descend(int depth)
{
    if (depth == 0)
        return step(), 0;
    int below = descend(depth - one);
    return below + one;
}

HAZARD(deep_recursion, "descend=30001 step=1")
{
    printf("%d\n", descend(30000));
}

CALLED int is_odd(int n);

CALLED int is_even(int n)
{
    step();
    return n == 0 ? 1 : is_odd(n - 1);
}

CALLED int is_odd(int n)
{
    return n == 0 ? 0 : is_even(n - 1);
}

HAZARD(mutual_recursion_in_tail_calls, "is_even=501 is_odd=500 /step=1 step=502")
{
    printf("%d\n", is_even(1000 * one));
    step();
}

CALLED long pong(long n);

CALLED long ping(long n)
{
    return n == 0 ? 0 : pong(n - 1);
}

CALLED long pong(long n)
{
    return n == 0 ? 1 : ping(n - 1);
}

HAZARD(tail_calls_that_fit_only_as_jumps, "/step=1")
{
    long length = HAS_SIBLING_CALLS ? 200000 : 1000;
    set_limit(RLIMIT_STACK, 1 << 20);
    printf("%ld\n", ping(length * one));
    step();
    add_fact("ping", length / 2 + 1);
    add_fact("pong", length / 2);
}

CALLED void jump_from(int depth)
{
    for (int i = 0; i < 5; i++) {
        step();
        if (i == one && depth == 0)
            longjmp(back, 1);
        if (i == one)
            jump_from(depth - 1);
    }
}

HAZARD(longjmp_out_of_recursion, "jump_from=400 jump_from@1=400x800 /step=100 step=900")
{
    for (volatile int i = 0; i < 100; i++) {
        if (!setjmp(back))
            jump_from(3);
        step();
    }
}

CALLED int compare_and_jump(const void *a, const void *b)
{
    step();
    longjmp(back, a != b);
}

HAZARD(longjmp_across_the_c_library, "compare_and_jump=1 /step=1 step=2")
{
    int numbers[] = {2, 1};
    if (!setjmp(back))
        qsort(numbers, 2, sizeof *numbers, compare_and_jump);
    step();
}

CALLED void jump_by_builtin(void)
{
    step();
    __builtin_longjmp(builtin_back, 1);
}

HAZARD(the_compilers_own_longjmp, "jump_by_builtin=1 /step=1 step=2")
{
    if (!__builtin_setjmp(builtin_back))
        jump_by_builtin();
    step();
}

static ucontext_t scheduler, fibre;

static void make_fibre(void (*body)(void))
{
    getcontext(&fibre);
    fibre.uc_stack = (stack_t){.ss_sp = guarded(FIBRE_BYTES), .ss_size = FIBRE_BYTES};
    fibre.uc_link = &scheduler;
    makecontext(&fibre, body, 0);
}

CALLED void rewind_to(ucontext_t *context)
{
    step();
    setcontext(context);
}

HAZARD(setcontext_as_longjmp, "/rewind_to=3 /step=1 step=4")
{
    volatile int rounds = 0;
    getcontext(&scheduler);
    if (rounds++ < 3)
        rewind_to(&scheduler);
    step();
}

CALLED void yielder(void)
{
    for (int i = 0; i < 3; i++) {
        step();
        swapcontext(&fibre, &scheduler);
    }
}

HAZARD(fibres_that_are_abandoned, "yielder=50 yielder@1=50x100 /step=50 step=150")
{
    for (int i = 0; i < 50; i++) {
        make_fibre(yielder);
        swapcontext(&scheduler, &fibre);
        swapcontext(&scheduler, &fibre);
        step();
    }
}

CALLED void exiter(void)
{
    step();
    exit(3);
}

HAZARD(exit_from_a_fibre, "exiter=1 step=1 status=3")
{
    make_fibre(exiter);
    swapcontext(&scheduler, &fibre);
}

static jmp_buf in_fibre;

/* A call that is inlined into a function whose stack was switched may be lost. */
CALLED void step_apart(void)
{
    step();
}

CALLED void jumping_yielder(void)
{
    for (volatile int i = 0; i < 5; i++) {
        step_apart();
        if (!_setjmp(in_fibre))
            _longjmp(back, 1);
    }
    _longjmp(back, 2);
}

/* As QEMU's are: swapcontext starts one, and jumps do the rest. The runtime takes
 * each jump back for the end of the fibre, so only calls are exact. */
HAZARD(fibres_that_switch_by_longjmp, "jumping_yielder=1 step=10")
{
    make_fibre(jumping_yielder);
    switch (_setjmp(back)) {
    case 0:
        swapcontext(&scheduler, &fibre);
        break;
    case 1:
        step_apart();
        _longjmp(in_fibre, 1);
    }
}

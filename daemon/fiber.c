#include "fiber.h"
#include "allowance.h"
#include "clock.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef KILN_ADDRESS_SANITIZER
#include <sanitizer/common_interface_defs.h>
#endif
#ifdef KILN_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

/* A thread's usual stack, since a driver's compiler may run on it. */
enum { STACK_BYTES = 8 << 20, GUARD_BYTES = 64 << 10, SLICE_MS = 20 };

/* The fiber, or whoever resumed it. All but the registers are for the sanitizers. */
typedef struct {
    ucontext_t registers;
    const void *stack;
    size_t stack_bytes;
    void *thread;
} side;

struct kiln_fiber {
    side own, caller;
    void *memory;
    kiln_fiber_task *task; /* NULL once it has finished */
    void *context;
    double resumed_ms;
};

static _Thread_local kiln_fiber *running;

static void arrive(side *from, void *fake_stack)
{
    (void)from, (void)fake_stack;
#ifdef KILN_ADDRESS_SANITIZER
    __sanitizer_finish_switch_fiber(fake_stack, &from->stack, &from->stack_bytes);
#endif
}

static void change_sides(side *from, side *to)
{
    void *fake_stack = NULL;
    kiln_allowance *allowance = kiln_allowance_impose(NULL);
#ifdef KILN_ADDRESS_SANITIZER
    __sanitizer_start_switch_fiber(&fake_stack, to->stack, to->stack_bytes);
#endif
#ifdef KILN_THREAD_SANITIZER
    from->thread = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to->thread, 0);
#endif
    /* Not swapcontext, of which AddressSanitizer complains. */
    volatile bool is_back = false;
    getcontext(&from->registers);
    if (!is_back) {
        is_back = true;
        setcontext(&to->registers);
    }
    arrive(to, fake_stack);
    kiln_allowance_impose(allowance);
}

static void run_tasks(void)
{
    kiln_fiber *fiber = running;
    arrive(&fiber->caller, NULL);
    while (fiber->task) { /* a finished fiber is only resumed with a new one */
        fiber->task(fiber->context);
        fiber->task = NULL;
        kiln_fiber_yield();
    }
}

static void prepare(side *own, void *stack)
{
    *own = (side){ .stack = stack, .stack_bytes = STACK_BYTES };
    getcontext(&own->registers);
    own->registers.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = STACK_BYTES };
    makecontext(&own->registers, run_tasks, 0);
#ifdef KILN_THREAD_SANITIZER
    own->thread = __tsan_create_fiber(0);
#endif
}

kiln_fiber *kiln_fiber_create(void)
{
    kiln_fiber *fiber = calloc(1, sizeof *fiber);
    if (!fiber)
        return NULL;
    fiber->memory =
        mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (fiber->memory == MAP_FAILED) {
        free(fiber);
        return NULL;
    }
    mprotect(fiber->memory, GUARD_BYTES, PROT_NONE);
    prepare(&fiber->own, fiber->memory);
    return fiber;
}

void kiln_fiber_destroy(kiln_fiber *fiber)
{
    if (!fiber)
        return;
#ifdef KILN_THREAD_SANITIZER
    __tsan_destroy_fiber(fiber->own.thread);
#endif
    munmap(fiber->memory, STACK_BYTES);
    free(fiber);
}

bool kiln_fiber_start(kiln_fiber *fiber, kiln_fiber_task *task, void *context)
{
    fiber->task = task;
    fiber->context = context;
    return kiln_fiber_resume(fiber);
}

bool kiln_fiber_resume(kiln_fiber *fiber)
{
    running = fiber;
    fiber->resumed_ms = kiln_now_ms();
    change_sides(&fiber->caller, &fiber->own);
    running = NULL;
    return !fiber->task;
}

void kiln_fiber_yield(void)
{
    if (running)
        change_sides(&running->own, &running->caller);
}

void kiln_fiber_share(void)
{
    if (running && kiln_now_ms() - running->resumed_ms > SLICE_MS)
        kiln_fiber_yield();
}

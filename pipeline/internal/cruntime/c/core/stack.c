/* The C stack. The interpreter needs none for a call from Python to Python, so
   programs that raise the recursion limit expect more than a thread starts with.
   The main thread's stack grows. Native calls may use half of any other. */
#include "core/private.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

/* The main thread's stack grows by steps, up to the most, whenever less than the reserve is left. */
#define GROWTH_STEP (32 * MIB)
#define GROWTH_RESERVE (4 * MIB)
#define LARGEST_STACK (2048 * MIB)

typedef struct {
    uintptr_t bottom; /* the lowest address */
    size_t size;
    int is_known, can_grow;
} Stack;

static void measure(Stack *stack) {
    void *bottom = NULL;
#ifdef __APPLE__
    stack->size = pthread_get_stacksize_np(pthread_self());
    bottom = (char *)pthread_get_stackaddr_np(pthread_self()) - stack->size;
#else
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &stack->size);
        pthread_attr_destroy(&attributes);
    }
    stack->can_grow = bottom != NULL && syscall(SYS_gettid) == getpid();
#endif
    stack->bottom = (uintptr_t)bottom;
    stack->is_known = 1;
}

/* Maps more memory just below the stack. Linux leaves that space free for the main thread. */
static int grow(Stack *stack) {
#ifdef MAP_FIXED_NOREPLACE
    if (stack->size + GROWTH_STEP > LARGEST_STACK) return 0;
    /* The kernel will not extend a stack up to another mapping, so it must reach its end first. */
    (void)*(volatile char *)stack->bottom;
    void *wanted = (void *)(stack->bottom - GROWTH_STEP);
    void *mapped = mmap(wanted, GROWTH_STEP, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
    if (mapped == wanted) {
        stack->bottom -= GROWTH_STEP;
        stack->size += GROWTH_STEP;
        pl_lower_stack_limits(PyThreadState_Get(), GROWTH_STEP);
        return 1;
    }
    if (mapped != MAP_FAILED) munmap(mapped, GROWTH_STEP);
#endif
    return 0;
}

static uintptr_t ample_from(Stack *stack) { return stack->bottom + Py_MIN(stack->size / 2, GROWTH_RESERVE); }

PlStackLimits pl_find_stack_limits(uintptr_t here) {
    static _Thread_local Stack stack;
    if (!stack.is_known) measure(&stack);
    /* Beyond either end is some other stack, of which nothing is known. */
    if (here - stack.bottom > stack.size) return (PlStackLimits){0, 0};
    if (stack.can_grow && here < ample_from(&stack)) stack.can_grow = grow(&stack);
    /* The rest is for raising RecursionError, and for C code that the last call has reached. */
    return (PlStackLimits){ample_from(&stack), stack.bottom + Py_MIN(stack.size / 8, MIB)};
}

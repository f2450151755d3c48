/* What a kernel is made of; package kernels says what one is.

   A kernel runs no other code and keeps the interpreter's lock, so all share one undo log.
   Its work is counted in units of a turn of a loop. A byte of the log costs PL_BYTE_COST of
   them, so that a bound on the work bounds the log too. */

enum { PL_BYTE_COST = 16, PL_MOST_WORK = 1 << 23, PL_USUAL_WORK = 1 << 17, PL_MOST_OUTPUTS = 128 };

/* The log has room beyond that bound, for one turn of the outermost loop. */
extern uint64_t pl_undo_log[PL_MOST_WORK / PL_BYTE_COST / 8 + 2048];
extern PlWord pl_kernel_outputs[PL_MOST_OUTPUTS];

/* How a kernel has fared. After each failure it is passed over for more turns, and takes less work on at once. */
typedef struct {
    int32_t turns_to_wait, patience, caution;
} PlKernel;

#if defined(__x86_64__)
#define PL_WITH_VECTORS target("avx2"),
#define pl_has_vectors() __builtin_cpu_supports("avx2")
#else
#define PL_WITH_VECTORS
#define pl_has_vectors() 1
#endif

#ifdef __clang__
#define PL_VECTOR_KERNEL static __attribute__((PL_WITH_VECTORS noinline))
#else
/* With no-trapping-math GCC would take (double)(int64_t)-0.5 for -0.0. */
#define PL_VECTOR_KERNEL \
    static __attribute__((PL_WITH_VECTORS noinline, optimize("O3", "no-strict-aliasing", "wrapv", "fp-contract=off", "no-math-errno")))
#endif
#define PL_PLAIN_KERNEL static __attribute__((noinline))

/* The caller's side. */
#define pl_kernel_is_ready(kernel) (pl_likely((kernel)->turns_to_wait == 0) || ((kernel)->turns_to_wait--, 0))
#define pl_kernel_int(number) pl_kernel_outputs[number].i
#define pl_kernel_bool(number) ((int)pl_kernel_outputs[number].i)
#define pl_kernel_float(number) pl_kernel_outputs[number].f
#define pl_has_requests pl_must_poll

void pl_kernel_failed(PlKernel *kernel);

PL_FAST void pl_kernel_succeeded(PlKernel *kernel) {
    if (pl_unlikely(kernel->caution != 0)) kernel->patience /= 2, kernel->caution--;
}

/* The kernel's side. */
#define PL_START_KERNEL(kernel)                    \
    PL_SPARE uint64_t *log = pl_undo_log;          \
    PL_SPARE int64_t work = 0, is_spoilt = 0; \
    PL_SPARE const int64_t allowed = PL_USUAL_WORK >> (kernel).caution

#define pl_kernel_expected(value, likely) (is_expected ? (likely) : (value))
#define pl_kernel_give_int(number, value) (pl_kernel_outputs[number].i = (value))
#define pl_kernel_give_bool pl_kernel_give_int
#define pl_kernel_give_float(number, value) (pl_kernel_outputs[number].f = (value))

/* The outermost loop pauses once it has done what it is allowed. An inner one fails at the bound. */
#define pl_kernel_goes_on(cost) (work < allowed && (work += (cost), 1))
#define pl_kernel_allowance(turns, cost) Py_MIN(turns, allowed / (cost) + 1)
#define pl_kernel_spend(turns, cost, fixed_cost) ((turns) <= PL_MOST_WORK && (work += (turns) * (cost) + (fixed_cost)) <= PL_MOST_WORK)

/* The turns of a loop over a range, or a number that is not positive. The bounds of a range are far from those of a word. */
#define pl_kernel_turns(next, stop, step) ((step) > 0 ? ((stop) - (next) + (step) - 1) / (step) : ((next) - (stop) - (step) - 1) / -(step))

/* In a loop over an array, most remainders are of an index that seldom wraps. */
#define pl_near_mod(a, b, rest) ((a) >= 0 && (a) < (b) ? (*(rest) = (a), 1) : pl_checked_mod(a, b, rest))

/* A check whose failure is noticed after its loop, which then has no branch. */
#define pl_kernel_note(holds) (is_spoilt |= !(holds))
#define pl_kernel_is_unspoilt() (is_spoilt == 0)
#define pl_add_fits(a, b, sum) ((((a) ^ (sum)) & ((b) ^ (sum))) >= 0)
#define pl_sub_fits(a, b, difference) ((((a) ^ (b)) & ((a) ^ (difference))) >= 0)
#define pl_has_divisor(a, b, quotient) ((b) != 0)
#define pl_has_root(x, root) ((x) >= 0)
#define pl_is_single(x) ((float)(x) == (x))

/* The log is read from its end. An entry for one element is its bytes and then its mark, which is
   twice its address plus its size. One for several is their bytes, their stride in bytes, their
   count, the mark of the first, and 0. */
#define PL_MARK(address, size) ((uint64_t)(uintptr_t)(address) * 2 + (size))

PL_FAST uint64_t *pl_save_element(uint64_t *log, char *data, int64_t offset, int scale) {
    char *element = data + offset * (1 << scale);
    switch (scale) {
    case 0: memcpy(log, element, 1); break;
    case 1: memcpy(log, element, 2); break;
    case 2: memcpy(log, element, 4); break;
    default: memcpy(log, element, 8);
    }
    log[1] = PL_MARK(element, 1 << scale);
    return log + 2;
}

/* Saves the elements at even steps from one offset to another. */
uint64_t *pl_save_elements(uint64_t *log, char *data, int64_t first, int64_t last, int64_t count, int scale);
void pl_undo(uint64_t *log);

#define pl_kernel_save(data, offset, tag) (log = pl_save_element(log, data, offset, pl_np_scale(tag)))
#define pl_kernel_save_range(data, first, last, count, tag) (log = pl_save_elements(log, data, first, last, count, pl_np_scale(tag)))
#define pl_kernel_undo() pl_undo(log)

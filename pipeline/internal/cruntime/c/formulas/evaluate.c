/* Computing a tree of terms, a block of elements at a time. */
#include "formulas/private.h"

/* A few buffers of this many elements fit in the fastest cache. */
#define BLOCK 512
/* Small jobs keep their buffers on the stack. */
#define SMALL_BLOCK 16
/* One for each waiting operand, and for the term being computed and its source. */
#define BUFFERS (PL_DEEPEST_FORMULA + 2)
/* Some loops take buffers that touch for ones that overlap, and then compute another way. */
#define GAP 64
/* Other threads run during a job of this many elements, as they would under NumPy. */
#define LEAST_UNLOCKED 8192

/* A job of this many elements is likely to come from memory, not from the caches. */
#define LEAST_PREFETCHED 65536
#define MOST_STREAMS 8
#define CACHE_LINE 64

typedef struct {
    const char *data;
    int item_size;
} Stream;

typedef struct {
    PlTerm *root;
    Py_ssize_t size, buffer_size;
    /* The block is `count` elements from `start` on, in C's order. */
    Py_ssize_t start, count, index[PL_MOST_AXES];
    char *buffers;
    uint32_t busy; /* a bit for each buffer */
    int has_failed, has_strides;
    /* The arrays that are read or written in order, and how many loops a block has, and has run. */
    Stream streams[MOST_STREAMS];
    int stream_count, loops, loops_run;
    void *allocation;
    PyThreadState *thread;
    _Alignas(GAP) char small[BUFFERS * (SMALL_BLOCK * 8 + GAP)];
} Job;

/* A term's elements in the block, and the bit of the buffer that holds them, if any. */
typedef struct {
    char *items;
    uint32_t buffer;
} Block;

static Block take_buffer(Job *job) {
    int number = __builtin_ctz(~job->busy);
    job->busy |= 1u << number;
    return (Block){job->buffers + number * job->buffer_size, 1u << number};
}

static void add_stream(Job *job, const char *data, int type) {
    for (int i = 0; i < job->stream_count; i++) {
        if ((size_t)(data - job->streams[i].data + CACHE_LINE) <= 2 * CACHE_LINE) return;
    }
    if (job->size >= LEAST_PREFETCHED && job->stream_count < MOST_STREAMS) job->streams[job->stream_count++] = (Stream){data, pl_element_size(type)};
}

/* Only the first loop to read an array would wait for memory, while the others left it idle.
   So each loop fetches its share of the next block. */
static void prefetch_share(Job *job) {
    Py_ssize_t share = job->count / job->loops + 1, first = job->start + job->count + share * job->loops_run++;
    for (Stream *stream = job->streams; stream < job->streams + job->stream_count; stream++) {
        for (Py_ssize_t at = first * stream->item_size; at < (first + share) * stream->item_size; at += CACHE_LINE) {
            __builtin_prefetch(stream->data + at, 0, 2);
        }
    }
}

/* Gives each view the shape of the whole, with a stride of 0 where it is repeated. */
static void spread_views(Job *job, PlTerm *term) {
    for (int i = 0; i < term->count; i++) spread_views(job, term->operands[i]);
    job->loops += term->kind == PL_TERM_LOOP;
    if (term->kind != PL_TERM_VIEW) return;
    PlTerm *root = job->root;
    for (int axis = root->dimensions - 1, own = term->dimensions - 1; axis >= 0; axis--, own--) {
        term->strides[axis] = own < 0 || term->shape[own] == 1 ? 0 : term->strides[own];
        term->shape[axis] = root->shape[axis];
    }
    term->dimensions = root->dimensions;
    term->is_contiguous = pl_is_contiguous(term);
    job->has_strides |= !term->is_contiguous;
    if (term->is_contiguous) add_stream(job, term->data, term->type);
}

#define COPY_STRIDED(Item) \
    for (Py_ssize_t i = 0; i < count; i++) ((Item *)target)[i] = *(const Item *)(source + i * stride)

static void copy_run(char *target, const char *source, Py_ssize_t stride, Py_ssize_t count, int size) {
    if (stride == size) memcpy(target, source, count * size);
    else if (size == 8) COPY_STRIDED(uint64_t);
    else if (size == 4) COPY_STRIDED(uint32_t);
    else if (size == 2) COPY_STRIDED(uint16_t);
    else COPY_STRIDED(uint8_t);
}

static Block read_view(Job *job, PlTerm *view) {
    int size = pl_element_size(view->type), last = view->dimensions - 1;
    if (view->is_contiguous) return (Block){view->data + job->start * size};
    Py_ssize_t index[PL_MOST_AXES], stride = view->strides[last];
    char *source = view->data;
    for (int axis = 0; axis <= last; axis++) source += (index[axis] = job->index[axis]) * view->strides[axis];
    if (stride == size && index[last] + job->count <= view->shape[last]) return (Block){source};
    Block block = take_buffer(job);
    for (Py_ssize_t done = 0;;) {
        Py_ssize_t run = Py_MIN(job->count - done, view->shape[last] - index[last]);
        copy_run(block.items + done * size, source, stride, run, size);
        if ((done += run) == job->count) return block;
        int axis = last;
        do {
            source -= index[axis] * view->strides[axis];
            index[axis--] = 0;
        } while (index[axis] + 1 == view->shape[axis]);
        index[axis]++;
        source += view->strides[axis];
    }
}

/* Masks leave the processor nothing to guess. */
#define CHOOSE(Item)                                                                                             \
    for (Py_ssize_t i = 0; i < count; i++) {                                                                     \
        Item mask = -(Item)(items[0][i] != 0);                                                                   \
        ((Item *)items[3])[i] = (*(Item *)(items[1] + i * steps[1]) & mask) | (*(Item *)(items[2] + i * steps[2]) & ~mask); \
    }

static void choose(char *const *restrict items, Py_ssize_t count, const Py_ssize_t *restrict steps) {
    if (steps[3] == 8) CHOOSE(uint64_t)
    else if (steps[3] == 4) CHOOSE(uint32_t)
    else if (steps[3] == 2) CHOOSE(uint16_t)
    else CHOOSE(uint8_t)
}

/* Some loops clear the flags, so they are read before each. */
static void run_loop(Job *job, PlLoop loop, char **items, Py_ssize_t count, const Py_ssize_t *steps) {
    job->has_failed |= pl_has_float_flags();
    loop.run(items, &count, steps, loop.data);
}

/* The elements go to `target` if that is not null and the term is computed. */
static Block compute(Job *job, PlTerm *term, char *target) {
    if (term->kind == PL_TERM_VIEW) return read_view(job, term);
    if (term->kind < PL_TERM_VIEW) return (Block){term->value.bytes};
    char *items[4];
    Py_ssize_t steps[4];
    uint32_t spent = 0;
    for (int i = 0; i < term->count; i++) {
        Block operand = compute(job, term->operands[i], NULL);
        items[i] = operand.items, spent |= operand.buffer;
        steps[i] = pl_is_array_term(term->operands[i]) ? pl_element_size(term->operands[i]->type) : 0;
    }
    Block result = target != NULL ? (Block){target} : take_buffer(job);
    items[term->count] = result.items, steps[term->count] = pl_element_size(term->type);
    if (term->kind == PL_TERM_LOOP && job->stream_count > 0) prefetch_share(job);
    if (term->kind == PL_TERM_LOOP) run_loop(job, term->loop, items, job->count, steps);
    else if (term->kind == PL_TERM_CAST) pl_convert(term->operands[0]->type, term->type, items[0], items[1], job->count);
    else choose(items, job->count, steps);
    job->busy &= ~spent;
    return result;
}

static char *compute_block(Job *job, Py_ssize_t start, Py_ssize_t count, char *target) {
    job->start = start, job->count = count, job->busy = job->loops_run = 0;
    for (int axis = job->root->dimensions - 1; job->has_strides && axis >= 0; axis--) {
        job->index[axis] = start % job->root->shape[axis];
        start /= job->root->shape[axis];
    }
    return compute(job, job->root, target).items;
}

/* A block ends with a long row, so that slices of it need no copy. */
static Py_ssize_t block_from(Job *job, Py_ssize_t start) {
    Py_ssize_t row = job->root->shape[job->root->dimensions - 1];
    return Py_MIN(BLOCK, job->has_strides && row >= BLOCK / 4 ? row - start % row : job->size - start);
}

static int begin(Job *job, PlPlan *plan, PlTerm *root) {
    job->root = root, job->size = pl_term_size(root);
    job->has_failed = job->has_strides = job->stream_count = job->loops = 0;
    job->buffers = job->small, job->buffer_size = SMALL_BLOCK * 8 + GAP, job->allocation = NULL;
    if (job->size > SMALL_BLOCK) {
        job->buffer_size = BLOCK * 8 + GAP;
        if ((job->allocation = PyMem_RawMalloc(BUFFERS * job->buffer_size + GAP)) == NULL) return 0;
        job->buffers = (char *)(((uintptr_t)job->allocation + GAP) / GAP * GAP);
    }
    spread_views(job, root);
    job->thread = NULL;
    if (job->size >= LEAST_UNLOCKED) {
        for (PlTerm *term = plan->terms; term < plan->terms + plan->used; term++) {
            if (term->owner != NULL && !term->is_held) pl_retain(term->owner), term->is_held = 1;
        }
        job->thread = PyEval_SaveThread();
    }
    return 1;
}

/* A loop over ints may set an exception. */
static int finish(Job *job) {
    job->has_failed |= fetestexcept(PL_FLOAT_FLAGS);
    if (job->thread != NULL) PyEval_RestoreThread(job->thread);
    PyMem_RawFree(job->allocation);
    if (PyErr_Occurred()) return PyErr_Clear(), 0;
    return !job->has_failed;
}

PyObject *pl_evaluate_term(PlPlan *plan, PlTerm *term) {
    Job job;
    PyObject *result = pl_array_for_result(term->type, term->dimensions, term->shape);
    if (result == NULL || !begin(&job, plan, term)) return pl_xdrop(result), NULL;
    add_stream(&job, ((PlNdarray *)result)->data, term->type);
    for (Py_ssize_t start = 0; start < job.size && !job.has_failed; start += job.count) {
        compute_block(&job, start, block_from(&job, start), ((PlNdarray *)result)->data + start * pl_element_size(term->type));
    }
    return finish(&job) ? result : (pl_drop(result), NULL);
}

static void fold(Job *job, PlLoop loop, PlItem *total, char *items, Py_ssize_t count) {
    run_loop(job, loop, (char *[]){total->bytes, items, total->bytes}, count, (Py_ssize_t[]){0, pl_element_size(loop.result), 0});
}

/* NumPy halves a sum, at a multiple of 8, until the parts are short. Its loop does so within a
   block. The total starts as the negative zero, since adding that changes nothing. */
static PlItem sum_pairwise(Job *job, PlLoop loop, Py_ssize_t start, Py_ssize_t count) {
    PlItem total = {0};
    if (count <= BLOCK || job->has_failed) {
        pl_convert(PL_NP_FLOAT64, loop.result, (char *)&(double){-0.0}, total.bytes, 1);
        if (!job->has_failed) fold(job, loop, &total, compute_block(job, start, count, NULL), count);
        return total;
    }
    Py_ssize_t half = count / 2 / 8 * 8;
    total = sum_pairwise(job, loop, start, half);
    PlItem rest = sum_pairwise(job, loop, start + half, count - half);
    fold(job, loop, &total, rest.bytes, 1);
    return total;
}

int pl_reduce_term(PlPlan *plan, PlTerm *term, PlLoop loop, int is_sum, PlItem *total) {
    Job job;
    if (!begin(&job, plan, term)) return 0;
    if (is_sum && pl_is_float_type(term->type)) {
        PlItem sum = sum_pairwise(&job, loop, 0, job.size);
        fold(&job, loop, total, sum.bytes, 1);
        return finish(&job);
    }
    for (Py_ssize_t start = 0; start < job.size && !job.has_failed; start += job.count) {
        char *items = compute_block(&job, start, block_from(&job, start), NULL);
        if (start == 0 && !is_sum) memcpy(total, items, pl_element_size(term->type));
        fold(&job, loop, total, items, job.count);
    }
    return finish(&job);
}

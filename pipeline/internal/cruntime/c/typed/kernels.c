/* The undo log of kernels; see typed/kernels.h. */
#include "typed/typed.h"

uint64_t pl_undo_log[];
PlWord pl_kernel_outputs[];

void pl_kernel_failed(PlKernel *kernel) {
    enum { MOST_PATIENCE = 4096, MOST_CAUTION = 14 };
    kernel->turns_to_wait = kernel->patience;
    kernel->patience = Py_MIN(kernel->patience * 2 + 1, MOST_PATIENCE);
    kernel->caution = Py_MIN(kernel->caution + 2, MOST_CAUTION);
}

static int64_t words_for(int64_t count, int64_t size) { return (count * size + 7) / 8; }

PL_FAST void gather(char *saved, const char *element, int64_t count, int64_t stride, size_t size) {
    for (; count > 0; count--, saved += size, element += stride) memcpy(saved, element, size);
}

uint64_t *pl_save_elements(uint64_t *log, char *data, int64_t first, int64_t last, int64_t count, int scale) {
    if (first == last) return pl_save_element(log, data, first, scale);
    int64_t size = 1 << scale, span = first < last ? last - first : first - last;
    int64_t stride = span == count - 1 ? size : span / (count - 1) * size;
    char *lowest = data + Py_MIN(first, last) * size;
    uint64_t mark = PL_MARK(lowest, size);
    /* A loop that adds into one row again and again saves it once. */
    if (log != pl_undo_log && log[-1] == 0 && log[-2] == mark && log[-3] == (uint64_t)count && log[-4] == (uint64_t)stride) return log;
    if (stride == size) memcpy(log, lowest, (size_t)(count * size));
    else if (size == 8) gather((char *)log, lowest, count, stride, 8);
    else if (size == 4) gather((char *)log, lowest, count, stride, 4);
    else gather((char *)log, lowest, count, stride, (size_t)size);
    log += words_for(count, size);
    log[0] = (uint64_t)stride;
    log[1] = (uint64_t)count;
    log[2] = mark;
    log[3] = 0;
    return log + 4;
}

void pl_undo(uint64_t *log) {
    while (log != pl_undo_log) {
        int64_t count = 1, stride = 0;
        uint64_t mark = *--log;
        if (mark == 0) {
            mark = *--log;
            count = (int64_t)*--log;
            stride = (int64_t)*--log;
        }
        /* An element is aligned, so its size is the lowest bit of its mark. */
        int64_t size = (int64_t)(mark & -mark);
        char *element = (char *)(uintptr_t)((mark - (uint64_t)size) / 2);
        log -= words_for(count, size);
        for (int64_t i = 0; i < count; i++) memcpy(element + i * stride, (char *)log + i * size, (size_t)size);
    }
}

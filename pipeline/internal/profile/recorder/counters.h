/* The counters of one process, in a file that is mapped into its memory.

   A count is in the file as soon as it is made, so nothing is lost when a process ends by
   os._exit or a signal, as the workers of a pool do. The file is a list of counters, each
   with a label and a parent, which counters.go reads as a tree. */
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    uint64_t count;
    uint32_t parent; /* its offset in the file; a root has its own */
    uint32_t length; /* of the label, which is padded to eight bytes; 0 ends the list */
    char label[];
} Counter;

enum { MOST_BYTES = 1 << 29, GROWTH = 1 << 16 };

static struct {
    char *start;
    size_t used, size;
    char folder[4000], path[4096];
} counters;

static size_t counter_size(size_t length) { return sizeof(Counter) + (length + 7) / 8 * 8; }

/* The file is opened anew each time, since a program may close descriptors that it does not know. */
static int grow_file(size_t needed) {
    static char zeros[GROWTH];
    int file = open(counters.path, O_WRONLY | O_CLOEXEC);
    while (file >= 0 && counters.size < needed && counters.size < MOST_BYTES && pwrite(file, zeros, GROWTH, counters.size) == GROWTH)
        counters.size += GROWTH;
    if (file >= 0) close(file);
    return counters.size >= needed;
}

/* Returns NULL if there is no room, and then that thing is not counted. */
static Counter *new_counter(Counter *parent, const char *label, size_t length) {
    size_t end = counters.used + counter_size(length);
    if (length == 0 || (end > counters.size && !grow_file(end))) return NULL;
    Counter *counter = (Counter *)(counters.start + counters.used);
    counter->parent = (char *)(parent != NULL ? parent : counter) - counters.start;
    memcpy(counter->label, label, length);
    counter->length = length;
    counters.used = end;
    return counter;
}

/* Starts this process's file. A child of fork gets its parent's counters, at zero and at the same addresses. */
static int open_counters(void) {
    PyOS_snprintf(counters.path, sizeof counters.path, "%s/XXXXXX", counters.folder);
    int file = mkstemp(counters.path), fixed = counters.start != NULL ? MAP_FIXED : 0;
    if (file < 0) return -1;
    void *start = MAP_FAILED;
    if (write(file, counters.start, counters.used) == (ssize_t)counters.used)
        start = mmap(counters.start, MOST_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | fixed, file, 0);
    close(file);
    if (start == MAP_FAILED) return -1;
    counters.start = start;
    counters.size = counters.used;
    for (size_t at = 0; at < counters.used;) {
        Counter *counter = (Counter *)(counters.start + at);
        counter->count = 0;
        at += counter_size(counter->length);
    }
    return 0;
}

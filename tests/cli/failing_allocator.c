// A library for LD_PRELOAD that refuses some of the allocations made while main() runs, by the
// program or by any library. They are numbered from 1, and the environment says what to do:
//   REFUSE_FIRST, REFUSE_LAST   the numbers to refuse, inclusive
//   ALLOCATION_COUNT_FILE       where to write how many there were
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The definition that this library's own hides.
#define NEXT(function)                                                                             \
    ({                                                                                             \
        static __typeof__(&(function)) next;                                                       \
        next ? next : (next = dlsym(RTLD_NEXT, #function));                                        \
    })

// Shared with the processes that the program forks.
typedef struct {
    atomic_long count, refuse_first, refuse_last;
    pid_t program;
} Ledger;

static Ledger *ledger;
static atomic_bool in_main;

static bool refused(void) {
    if (!in_main)
        return false;
    const long number = ++ledger->count;
    if (number < ledger->refuse_first || number > ledger->refuse_last)
        return false;
    // A shortage that begins in the child that runs assimp lasts. One that had already passed when
    // the program looked could not be told from the child's own limit, met on a damaged file.
    if (getpid() != ledger->program)
        ledger->refuse_last = LONG_MAX;
    errno = ENOMEM;
    return true;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *malloc(size_t size) {
    return refused() ? NULL : NEXT(malloc)(size);
}

void *calloc(size_t items, size_t size) {
    return refused() ? NULL : NEXT(calloc)(items, size);
}

void *realloc(void *block, size_t size) {
    return refused() ? NULL : NEXT(realloc)(block, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return refused() ? NULL : NEXT(aligned_alloc)(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    return refused() ? ENOMEM : NEXT(posix_memalign)(block, alignment, size);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

typedef int Main(int argc, char **argv, char **environment);
static Main *program_main;

static long number_from(const char *variable) {
    const char *text = getenv(variable);
    return text ? atol(text) : 0;
}

static int watched_main(int argc, char **argv, char **environment) {
    ledger = mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (ledger == MAP_FAILED)
        abort();
    *ledger = (Ledger){0, number_from("REFUSE_FIRST"), number_from("REFUSE_LAST"), getpid()};
    unsetenv("LD_PRELOAD"); // ffmpeg is not under test
    in_main = true;
    const int status = program_main(argc, argv, environment);
    in_main = false;

    const char *path = getenv("ALLOCATION_COUNT_FILE");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (file) {
        fprintf(file, "%ld\n", (long)ledger->count);
        fclose(file);
    }
    return status;
}

// glibc's entry point, which is handed main().
int __libc_start_main(Main *entry, int argc, char **argv, void *init, void *fini, void *loader_fini,
                      void *stack_end) {
    program_main = entry;
    return NEXT(__libc_start_main)(watched_main, argc, argv, init, fini, loader_fini, stack_end);
}

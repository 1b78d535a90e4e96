/* Usage: driver REFERENCE.so BUILD.so...
   For each line `SEED ELEMENT_SIZE` of its input, it calls `k<SEED>` of each library on the same memory. It prints
   `SEED BUILD TRIAL WHAT` for each run that differs from the reference, and last how many trials returned and how many failed a
   check. */
#include "driver.h"
#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

enum { TRIALS = 200, FUEL = 5000, PAGE = 4096, MOST_LIBRARIES = 16 };
enum ending { RETURNED, FAILED, DROPPED, CRASHED };

/* The page after the arena cannot be read. */
struct state {
    struct arrays arrays;
    uint64_t ending, result, observed;
    _Alignas(PAGE) unsigned char arena[ARENA_BYTES];
};

/* `now` is mapped, so its bytes have no declared type. Its address is the same in each process, since a kernel may read the bytes
   of a pointer. */
static struct state *now, start, wanted;
static unsigned char types[ARENA_BYTES];
static sigjmp_buf way_out;
static uint64_t fuel;

static _Noreturn void leave(enum ending ending) {
    now->ending = ending;
    siglongjmp(way_out, 1);
}

static void crashed(int signal) { leave(CRASHED); }

void observe(uint64_t value) { now->observed = (now->observed ^ value) * 0x9e3779b97f4a7c15u + 1; }

void caught(const char *message) {
    now->ending = FAILED;
    while (*message) observe(*message++);
}

/* For -ftrap-function: the first where a trap is part of the program, and the second where it marks undefined behaviour. */
void trapped(uint8_t kind) {
    observe(kind);
    leave(FAILED);
}

_Noreturn void undefined(void) { leave(DROPPED); }

void tick(void) {
    if (fuel-- == 0) undefined();
}

uint64_t input_index(uint64_t index) {
    if (index >= INPUT_LENGTH) undefined();
    return index;
}

/* A byte keeps the type of its first access but a character's, until a store that is meant to change it. */
void *checked_address(void *base, uint64_t index, uint64_t size, int type) {
    uint64_t first = (uintptr_t)base - (uintptr_t)now->arena;
    uint64_t offset = first + index * size;
    if (first >= ARENA_BYTES || index >= ARENA_BYTES || offset > ARENA_BYTES - size || offset % size) undefined();
    if (type == CHARACTER) return now->arena + offset;
    for (uint64_t byte = offset; byte < offset + size; byte++) {
        if (types[byte] != UNTYPED && types[byte] != type && type != RETYPED) undefined();
        types[byte] = type;
    }
    return now->arena + offset;
}

static void run(kernel *kernel, const struct call *call) {
    memcpy(now, &start, sizeof start);
    if (!sigsetjmp(way_out, 0)) now->result = call_kernel(kernel, call);
}

static const char *difference(void) {
    if (now->ending == CRASHED) return "crash";
    if (now->ending != wanted.ending || now->observed != wanted.observed) return "check";
    if (now->result != wanted.result) return "result";
    if (memcmp(now->arena, wanted.arena, ARENA_BYTES) || memcmp(&now->arrays, &wanted.arrays, sizeof wanted.arrays)) return "memory";
    return NULL;
}

static _Noreturn void stop(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void compare(uint64_t seed, uint64_t element_size, kernel **kernels, int count, uint64_t *endings) {
    fill_memory(seed, start.arena, &start.arrays);
    for (int trial = 0; trial < TRIALS; trial++) {
        memcpy(now, &start, sizeof start);
        struct call call = next_trial(now->arena, &now->arrays, element_size);
        memcpy(&start, now, sizeof start);
        /* A build that has spent a second of processor time on one trial will not end. */
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){{1, 0}, {1, 0}}, NULL);
        memset(types, UNTYPED, sizeof types);
        fuel = FUEL;
        run(kernels[0], &call);
        if (now->ending == CRASHED) stop("the reference crashed");
        if (now->ending == DROPPED) continue;
        endings[now->ending]++;
        memcpy(&wanted, now, sizeof wanted);
        for (int build = 1; build < count; build++) {
            run(kernels[build], &call);
            const char *what = difference();
            if (what) printf("%lu %d %d %s\n", seed, build - 1, trial, what);
        }
    }
}

int main(int argc, char **argv) {
    int signals[] = {SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGFPE, SIGVTALRM};
    for (int i = 0; i < 6; i++) sigaction(signals[i], &(struct sigaction){.sa_handler = crashed, .sa_flags = SA_NODEFER}, NULL);
    now = mmap((void *)(1ul << 36), sizeof *now + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (now == MAP_FAILED || mprotect(now + 1, PAGE, PROT_NONE)) stop("cannot map the arena");
    int count = argc - 1;
    if (count > MOST_LIBRARIES) stop("too many libraries");
    void *libraries[MOST_LIBRARIES];
    for (int i = 0; i < count; i++) {
        libraries[i] = dlopen(argv[i + 1], RTLD_NOW);
        if (!libraries[i]) stop(dlerror());
    }
    uint64_t seed, element_size, endings[2] = {0};
    while (scanf("%lu %lu", &seed, &element_size) == 2) {
        char name[32];
        snprintf(name, sizeof name, "k%lu", seed);
        kernel *kernels[MOST_LIBRARIES];
        for (int i = 0; i < count; i++) {
            kernels[i] = (kernel *)dlsym(libraries[i], name);
            if (!kernels[i]) stop(dlerror());
        }
        compare(seed, element_size, kernels, count, endings);
    }
    printf("%lu %lu\n", endings[RETURNED], endings[FAILED]);
}

/* Calls both builds of each kernel on the same memory. It prints the first trial of each in which they differ, and then how
   many trials returned and how many failed a check. */
#include "kernel.h"
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TRIALS = 300, BYTES = 8192, FUEL = 3000 };
enum { RETURNED, FAILED, UNDEFINED };
extern kernel *reference_all[], *ours_all[];

static _Alignas(64) struct state { unsigned char bytes[BYTES]; uint64_t how, result, site, index, length; } now, start, wanted;
static sigjmp_buf way_out;
static uint64_t fuel, seed;

_Noreturn void fail(int site, uint64_t index, uint64_t length) {
    now.how = FAILED, now.site = site, now.index = index, now.length = length;
    siglongjmp(way_out, 1);
}
static void undefined(int signal) { now.how = UNDEFINED; siglongjmp(way_out, 1); }
void shrink(struct view *view) { view->length -= view->length > 3; }
void tick(void) { if (!fuel--) undefined(0); }
void *checked_address(void *base, int64_t index, uint64_t size) {
    uint64_t first = (uintptr_t)base - (uintptr_t)now.bytes, offset = first + index * size;
    if (first >= BYTES || index <= -BYTES || index >= BYTES || offset > BYTES - size || offset % size) undefined(0);
    return now.bytes + offset;
}

static uint64_t below(uint64_t limit) { return ((seed = seed * 6364136223846793005u + 1442695040888963407u) >> 33) % limit; }
static uint64_t number(uint64_t usual) {
    static const uint64_t edges[] = {0, 127, 255, 32767, 65535, 0x7fffffff, 0xffffffff, INT64_MAX, UINT64_MAX};
    return below(8) ? below(usual) : edges[below(9)] + below(7) - 3;
}

static void run(kernel *kernel, struct view **views, uint64_t n, uint64_t m, uint64_t k) {
    now = start, fuel = FUEL;
    if (!sigsetjmp(way_out, 0)) now.result = kernel(views[0], views[1], views[2], n, m, k);
}

int main(void) {
    int signals[] = {SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGFPE, SIGALRM}, judged[2] = {0};
    for (int i = 0; i < 6; i++) sigaction(signals[i], &(struct sigaction){.sa_handler = undefined, .sa_flags = SA_NODEFER}, 0);
    for (int which = 0; ours_all[which]; which++) {
        alarm(20);
        for (int i = 0; i < BYTES; i++) start.bytes[i] = below(4) ? below(256) : below(4);
        for (int trial = 0; trial < TRIALS; trial++) {
            uint64_t n = number(below(4) ? 70 : 300), m = number(9), k = number(6), size = n % 512;
            uint64_t lengths[] = {size, size + k % 8, 2 * size, size * (m % 16), size / 2, 256, 700, 700, 700};
            struct view *views[3];
            for (int i = 0; i < 3; i++) {
                /* Mostly apart, but also the same, overlapping, next to a view or over one. */
                uint64_t places[] = {2048 * i + 2048, 2048, 2048 + 8 * below(12), 8 * below(140), 1024 - size / 8 * 8 + 8 * below(3)};
                uint64_t length = below(16) ? lengths[below(9)] + below(3) - 1 : number(9), place = places[below(3) ? 0 : below(5)];
                struct view view = {length, now.bytes + place, number(4), below(2) ? n : number(9)};
                memcpy(start.bytes + 1024 + 32 * i, &view, sizeof view);
                views[i] = (struct view *)(now.bytes + 1024 + 32 * (below(8) ? i : below(3)));
            }
            run(reference_all[which], views, n, m, k);
            if (now.how == UNDEFINED) continue;
            wanted = now, judged[now.how]++;
            run(ours_all[which], views, n, m, k);
            if (memcmp(&now, &wanted, sizeof now)) {
                printf("%d differs in trial %d: n = %lu, m = %lu, k = %lu\n", which, trial, n, m, k);
                break;
            }
        }
    }
    printf("%d %d\n", judged[RETURNED], judged[FAILED]);
}

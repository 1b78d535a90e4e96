/* Calls a kernel in C, where a failed check jumps out. */
#include "driver.h"

uint64_t call_kernel(kernel *kernel, const struct call *it) {
    return kernel(it->views[0], it->views[1], it->views[2], it->arrays, it->input, it->key, it->slot, it->reused, it->n, it->m, it->k);
}

void fail(uint32_t site, uint64_t index, uint64_t length) {
    observe(site), observe(index), observe(length);
    trapped(255);
}

// Calls a kernel in C++, where a failed check throws. The message of `.at()` has its index and length.
#include "driver.h"
#include <algorithm>

template <class Action> static void each_pair(vectors &owned, arrays &from, Action act) {
    act(owned.u8s, from.u8s), act(owned.u16s, from.u16s), act(owned.u32s, from.u32s), act(owned.u64s, from.u64s);
}

uint64_t call_kernel(kernel *kernel, const call *it) {
    static vectors owned;
    uint64_t result = 0;
    each_pair(owned, *it->arrays, [&](auto &vector, auto *array) { vector.assign(array, array + it->owned_length); });
    owned.u32s.shrink_to_fit();
    try {
        result = kernel(it->views[0], it->views[1], it->views[2], &owned, it->input, it->key, it->slot, it->reused, it->n, it->m, it->k);
    } catch (const std::out_of_range &error) {
        caught(error.what());
    }
    for (uint64_t i = it->owned_length; i < owned.u32s.size(); i++) observe(owned.u32s[i]);
    owned.u32s.resize(it->owned_length);
    each_pair(owned, *it->arrays, [](auto &vector, auto *array) { std::copy(vector.begin(), vector.end(), array); });
    return result;
}

void fail(uint32_t site, uint64_t index, uint64_t length) {
    observe(site), observe(index), observe(length);
    throw std::out_of_range("a view");
}

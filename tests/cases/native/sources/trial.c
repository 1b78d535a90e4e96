/* The inputs of a kernel's trials. They are a function of its seed. */
#include "driver.h"
#include <string.h>

/* The arena has four regions: the views' fields and the slot lie in the first, and each view has one for its data. */
enum { REGION = ARENA_BYTES / 4, FIELDS = REGION - 512, SLOTS = REGION - 128 };

static uint64_t state;
static _Alignas(64) unsigned char inputs[2][8 * INPUT_LENGTH];

static uint64_t below(uint64_t limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % limit;
}

#define PICK(choices) choices[below(sizeof choices / sizeof *choices)]

/* Mostly below `usual`, but also near the end of each type. */
static uint64_t number(uint64_t usual) {
    static const uint64_t edges[] = {0, 127, 255, 32767, 65535, INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX};
    if (below(8)) return below(usual);
    uint64_t edge = PICK(edges);
    return below(2) ? edge + 3 - below(7) : edge - below(70);
}

/* Where a counter starts. LLVM's vector loops often need it to be far from its wrap. */
static uint64_t position(void) { return below(2) ? 0 : number(below(2) ? 6 : 300); }

static void fill(void *memory, uint64_t bytes) {
    for (uint64_t i = 0; i < bytes; i++) ((unsigned char *)memory)[i] = below(4) ? below(256) : below(4);
}

void fill_memory(uint64_t seed, unsigned char *arena, struct arrays *arrays) {
    state = seed;
    fill(arena, ARENA_BYTES);
    fill(arrays, sizeof *arrays);
    fill(inputs, sizeof inputs);
}

/* Elements of up to some number of bits: any such, or all at one end of their range. A few may be far greater. */
static void fill_elements(unsigned char *memory, uint64_t bytes, uint64_t size) {
    uint64_t mask = UINT64_MAX >> (63 - (below(2) ? below(8 * size) : 8 * size - 1 - below(8)));
    uint64_t style = below(5);
    for (uint64_t at = 0; at < bytes; at += size) {
        uint64_t any = (below(1u << 31) << 33 ^ state >> 20) & mask;
        uint64_t elements[] = {any, state >> 63 ? any : ~any, mask, ~mask, any & 15};
        memcpy(memory + at, &elements[style], size);
    }
    for (uint64_t left = below(2) * below(12); left > 0; left--) {
        uint64_t peak = (UINT64_MAX >> (64 - 8 * size + below(3))) + below(2);
        memcpy(memory + below(bytes / size) * size, &peak, size);
    }
}

/* Mostly apart from the others, but also the same, overlapping, ending next to the fields, or over them. Some end
   with the arena, or would pass its end if the loop were not left before. */
static uint64_t data_offset(int which, uint64_t count, uint64_t element_size) {
    if (!below(8)) return ARENA_BYTES - (below(2) ? count : below(count + 1)) * element_size;
    if (below(4)) return REGION * (which + 1);
    uint64_t near = below(40) * element_size;
    uint64_t before = FIELDS - count * element_size;
    uint64_t offsets[] = {REGION, REGION + near, REGION + count * element_size, before, before + near, FIELDS + near};
    return PICK(offsets);
}

struct call next_trial(unsigned char *arena, struct arrays *arrays, uint64_t element_size) {
    struct call call = {.arrays = arrays, .input = inputs[0], .key = inputs[1]};
    call.n = number(below(3) ? 130 : 330);
    call.m = number(9);
    call.k = position();
    uint64_t count = call.n % 400;
    if (!below(8)) count = call.n = below((below(2) ? REGION : 2 * REGION) / element_size);
    if (!below(8)) call.k = call.n + 1 - below(3);
    if (!below(4)) {
        fill_elements(arena + REGION, ARENA_BYTES - REGION, element_size);
        fill_elements(inputs[0], INPUT_LENGTH * element_size, element_size);
    }
    uint64_t lengths[] = {count, count, count, count + call.k % 8, 2 * count, count * (call.m % 16), count / 2, 256, 512, 1024};
    for (int which = 0; which < 3; which++) {
        struct view view;
        memset(&view, 0, sizeof view);
        view.length = below(16) ? PICK(lengths) : number(9);
        if (!below(4)) view.length += below(3) - 1;
        view.data = arena + data_offset(which, count, element_size);
        view.head = position();
        view.cursor = position();
        view.phase = position();
        view.width = below(2) ? call.n : number(9);
        memcpy(arena + FIELDS + sizeof view * which, &view, sizeof view);
        call.views[which] = (struct view *)(arena + FIELDS) + (below(8) ? which : below(3));
    }
    call.owned_length = below(2) ? OWNED_CAPACITY : PICK(lengths) % (OWNED_CAPACITY + 1);
    memcpy(arena + SLOTS, &call.n, sizeof call.n);
    call.slot = below(8) ? (void *)(arena + SLOTS) : (void *)&call.views[0]->length;
    call.reused = below(2) ? call.slot : arena + SLOTS + 8;
    return call;
}

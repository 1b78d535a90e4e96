#include <stddef.h>
#include <stdio.h>

struct box { size_t length; unsigned char *data; int width, height; };
int limit, height = 10;
#define SCALED(x) ((x) * height)
static int halve(struct box *v) { return v->length /= 2, 0; }
unsigned words[200];

/* `maybe` is null if `n` is 0. */
void fields(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (size_t i = 0; i < v->length; i++) v->data[i] += 3;
}

void bound(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (int i = 0; i < *count; i++) {
        out[i] = (unsigned char)i;
    }
}

void image(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (int y = 0; y < v->height; y++)
        for (int x = 0; x < v->width; x++)
            v->data[y * v->width + x] ^= 255;
}

void pointer_only(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (unsigned i = 0; i < n; i++) maybe->data[i] -= 1;
}

void factor(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (size_t i = 0; i < n; i++) out[i] *= maybe->width;
}

void while_loop(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    size_t i = 0;
    while (i < v->length) {
        out[i] ^= 1;
        i++;
    }
}

void unbraced(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    if (n > 1)
        for (size_t i = 0; i < v->length; i++) v->data[i] >>= 1;
    else
        out[0] = 9;
}

void global(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (int i = 0; i < limit; i++) out[i] += 2;
}

void name_taken(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    size_t length = n;
    for (size_t i = 0; i < v->length; i++) out[i] += length;
}

void outer_counter(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    size_t i;
    for (i = 1; i < v->length; i++) v->data[i] |= 4;
    out[0] = i;
}

void short_counter(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (short i = 0; i < (int)n; i++) out[i] += 3;
}

void pairs(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (unsigned i = 0; i < n; i++) words[2 * i] += words[2 * i + 1];
}

void byte_counter(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (unsigned char i = 0; i < (int)n; i++) words[i] ^= 6;
}

void appended(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (unsigned i = 0; i < n; i++) v->data[v->length++] = out[i];
}

void rarely(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (unsigned i = 0; i < v->length; i++)
        if (i < n) out[i] = maybe->data[i];
}

void twice(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (size_t i = 0; i < v->length; i++) out[i] += 1;
    for (size_t i = 0; i < v->length; i++) out[i + 50] ^= 2;
}

void with_macro(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (int i = 0; i < v->height; i++) out[i] += SCALED(i);
}

void starts_with_call(struct box *v, struct box *maybe, unsigned char *out, const int *count, unsigned n) {
    for (size_t i = halve(v); i < v->length; i++) out[i] += 5;
}

#ifdef MAIN
int main(void) {
    void (*volatile kernels[])(struct box *, struct box *, unsigned char *, const int *, unsigned) = {
        fields, bound, image, pointer_only, factor, while_loop, unbraced, global, name_taken, outer_counter,
        short_counter, pairs, byte_counter, appended, rarely, twice, with_macro, starts_with_call,
    };
    const int sizes[] = {0, 1, 2, 5, 40};
    for (size_t which = 0; which < sizeof kernels / sizeof *kernels; which++)
        for (int input = 0; input < 25; input++) {
            unsigned char bytes[600];
            unsigned n = sizes[input / 5], hash = 0;
            int count = limit = sizes[input % 5];
            for (int i = 0; i < 600; i++) bytes[i] = words[i / 3] = 7 * i;
            struct box v = {count, bytes, count, n % 7}, other = {n, bytes + 300, 3, 1};
            kernels[which](&v, n ? &other : 0, bytes + 400, &count, n);
            for (int i = 0; i < 600; i++) hash = 31 * hash + bytes[i] + words[i / 3];
            printf("%u %zu\n", hash, v.length);
        }
}
#endif

/* Given an Ogg Vorbis file, prints each task's name, a hash of its output, and its best time in nanoseconds. */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_VORBIS_HEADER_ONLY
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>
#include <stb/stb_vorbis.h>
#include <stdint.h>
#include <time.h>
#include <xxhash.h>

enum { WIDTH = 384, HEIGHT = 256, BYTES = 3 * WIDTH * HEIGHT, RUNS = 15 };
struct buffer { unsigned char *data; size_t size; };

static void append(void *to, void *data, int size) {
    struct buffer *buffer = to;
    buffer->data = realloc(buffer->data, buffer->size + size);
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
}

static struct buffer decode(struct buffer in) {
    int width, height, channels;
    return (struct buffer){stbi_load_from_memory(in.data, in.size, &width, &height, &channels, 4), BYTES / 3 * 4};
}
static struct buffer resize(struct buffer in) {
    struct buffer out = {malloc(3 * 250 * 300), 3 * 250 * 300};
    stbir_resize_uint8(in.data, WIDTH, HEIGHT, 0, out.data, 250, 300, 0, 3);
    return out;
}
static struct buffer vorbis(struct buffer in) {
    int channels, rate;
    short *samples = 0;
    int count = stb_vorbis_decode_memory(in.data, in.size, &channels, &rate, &samples);
    return (struct buffer){(unsigned char *)samples, sizeof(short) * count * channels};
}
static struct buffer hash(struct buffer in) {
    uint64_t *out = calloc(1, sizeof *out);
    for (size_t size = 1; size <= in.size; size += size / 8 + 1)
        *out += XXH32(in.data, size, 1) + XXH64(in.data, size, 2) + XXH3_64bits(in.data, size);
    return (struct buffer){(unsigned char *)out, sizeof *out};
}

static uint64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

static void measure(const char *name, struct buffer task(struct buffer), struct buffer in) {
    uint64_t best = UINT64_MAX, digest = 0;
    for (int run = 0; run < RUNS; run++) {
        uint64_t start = now();
        struct buffer out = task(in);
        uint64_t took = now() - start;
        if (!out.data) fprintf(stderr, "%s failed\n", name), exit(1);
        if (took < best) best = took;
        for (size_t i = 0; i < out.size; i++) digest = digest * 1099511628211 + out.data[i];
        free(out.data);
    }
    printf("%s %llx %llu\n", name, (unsigned long long)digest, (unsigned long long)best);
}

int main(int count, char **arguments) {
    static unsigned char pixels[BYTES], block[4096];
    static float light[BYTES];
    struct buffer png = {0}, jpeg = {0}, bmp = {0}, tga = {0}, hdr = {0}, sound = {0}, raw = {pixels, BYTES};
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : 0;
    if (!file) return fputs("name an Ogg Vorbis file\n", stderr), 2;
    for (size_t size; (size = fread(block, 1, sizeof block, file));) append(&sound, block, size);
    /* Smooth curves, with a little noise. */
    for (uint32_t i = 0, noise = 1; i < BYTES; i++, noise = noise * 1664525 + 1013904223) {
        uint32_t x = i / 3 % WIDTH, y = i / 3 / WIDTH;
        light[i] = (pixels[i] = (x * x + y * y * (i % 3)) / 300 + (noise >> 30)) / 255.f;
    }
    stbi_write_png_to_func(append, &png, WIDTH, HEIGHT, 3, pixels, 0);
    stbi_write_jpg_to_func(append, &jpeg, WIDTH, HEIGHT, 3, pixels, 90);
    stbi_write_bmp_to_func(append, &bmp, WIDTH, HEIGHT, 3, pixels);
    stbi_write_tga_to_func(append, &tga, WIDTH, HEIGHT, 3, pixels);
    stbi_write_hdr_to_func(append, &hdr, WIDTH, HEIGHT, 3, light);
    measure("png", decode, png);
    measure("jpeg", decode, jpeg);
    measure("bmp", decode, bmp);
    measure("tga", decode, tga);
    measure("hdr", decode, hdr);
    measure("resize", resize, raw);
    measure("vorbis", vorbis, sound);
    measure("xxhash", hash, raw);
}

/* What the driver, the languages' callers and the generated kernels share. prelude.rs and caller.rs repeat it for Rust. */
#include <stdint.h>

enum { ARENA_BYTES = 16384, INPUT_LENGTH = 1024, OWNED_CAPACITY = 200 };

struct view { uint64_t length; void *data; uint64_t head; uint32_t cursor; int32_t width; uint8_t phase; };

/* `end` keeps the last array from being taken for a flexible one, which -fsanitize=bounds does not check. */
struct arrays {
    uint8_t u8s[OWNED_CAPACITY];
    uint16_t u16s[OWNED_CAPACITY];
    uint32_t u32s[OWNED_CAPACITY];
    uint64_t u64s[OWNED_CAPACITY];
    uint64_t end;
};

/* A kernel's arguments. In C++ and Rust it gets vectors of the first `owned_length` elements of the arrays. */
struct call {
    struct view *views[3];
    struct arrays *arrays;
    uint64_t owned_length;
    const void *input, *key;
    void *slot, *reused;
    uint64_t n, m, k;
};

typedef uint64_t kernel(struct view *, struct view *, struct view *, void *owned, const void *input, const void *key,
                        void *slot, void *reused, uint64_t n, uint64_t m, uint64_t k);

/* The type of an access. That of an integer is its size. A byte that is a struct's field does not alias all else, as a character does. */
enum { UNTYPED = 0, CHARACTER = 1, POINTER = 9, BYTE_FIELD, RETYPED };

#ifdef __cplusplus
extern "C" {
#endif

/* From trial.c. */
void fill_memory(uint64_t seed, unsigned char *arena, struct arrays *arrays);
struct call next_trial(unsigned char *arena, struct arrays *arrays, uint64_t element_size);

/* From the language's caller. */
uint64_t call_kernel(kernel *, const struct call *);
__attribute__((noreturn)) void fail(uint32_t site, uint64_t index, uint64_t length);

/* From driver.c. All that is given to the first three is compared. */
void observe(uint64_t value);
void caught(const char *message);
__attribute__((noreturn)) void trapped(uint8_t kind);

/* For the reference build. Each drops the trial rather than let it be undefined or endless. */
void tick(void);
uint64_t input_index(uint64_t index);
void *checked_address(void *base, uint64_t index, uint64_t size, int type);

#ifdef __cplusplus
}

#include <stdexcept>
#include <vector>

struct vectors {
    std::vector<uint8_t> u8s;
    std::vector<uint16_t> u16s;
    std::vector<uint32_t> u32s;
    std::vector<uint64_t> u64s;
};
#endif

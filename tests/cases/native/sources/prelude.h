/* The macros of generated C and C++. With REFERENCE they check what the language leaves undefined. */
#include "driver.h"

struct totals { uint64_t sum, kept; };

#ifdef __cplusplus
struct watched {
    uint64_t sum, kept;
    ~watched() { observe(sum), observe(kept); }
};
#define KERNEL(name, T) extern "C" uint64_t name(PARAMETERS(T, vectors &owned, uint64_t &slot))
#define SLOT slot
#define OWNED(field, index) owned.field.at(index)
#define OWNED_LENGTH(field) (uint64_t)owned.field.size()
#else
#define KERNEL(name, T) uint64_t name(PARAMETERS(T, struct arrays *owned, uint64_t slot[static 1]))
#define SLOT (*slot)
#define OWNED(field, index) owned->field[index]
#define OWNED_LENGTH(field) (uint64_t)OWNED_CAPACITY
#endif

#define PARAMETERS(T, owned, slot) \
    struct view *a, struct view *b, struct view *c, owned, const T *__restrict input, const T *__restrict key, \
    slot, void *reused, uint64_t n, uint64_t m, uint64_t k
#define SLOT_BYTES ({ uint64_t bytes; __builtin_memcpy(&bytes, &SLOT, sizeof bytes); bytes; })

#ifdef NO_STRICT_ALIASING
#define TYPE(type) CHARACTER
#else
#define TYPE(type) type
#endif

#ifdef REFERENCE
#define TICK tick()
#define CHECKED(T, base, index, type) (*(T *)checked_address(base, index, sizeof(T), TYPE(type)))
#define TYPED(place) CHECKED(__typeof__(place), &(place), 0, sizeof(place) == 1 ? BYTE_FIELD : sizeof(place))
#define AT(T, view, index) CHECKED(T, CHECKED(void *, &view->data, 0, POINTER), index, sizeof(T))
#define INPUT(input, index) input[input_index(index)]
#define RETYPE(T, value) CHECKED(T, reused, 0, RETYPED) = (T)value
#else
#define TICK
#define TYPED(place) place
#define AT(T, view, index) ((T *)view->data)[index]
#define INPUT(input, index) input[index]
#ifdef __cplusplus
#define RETYPE(T, value) new (reused) T(value)
#else
#define RETYPE(T, value) *(T *)reused = (T)value
#endif
#endif

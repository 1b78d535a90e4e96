/* What the generated kernels share. The reference build leaves any run that is undefined or does not end. */
#include <stdint.h>

struct view { uint64_t length; void *data; uint32_t position; int32_t width; };
typedef uint64_t kernel(struct view *a, struct view *b, struct view *c, uint64_t n, uint64_t m, uint64_t k);

_Noreturn void fail(int site, uint64_t index, uint64_t length);
void shrink(struct view *);
void tick(void);
void *checked_address(void *base, int64_t index, uint64_t size);

#ifdef REFERENCE
#define NAME(name) reference_##name
#define TICK tick()
#define AT(T, view, index) (*(T *)checked_address((view)->data, index, sizeof(T)))
#else
#define NAME(name) ours_##name
#define TICK
#define AT(T, view, index) (((T *)(view)->data)[index])
#endif

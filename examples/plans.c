#include <stddef.h>

_Noreturn void fail(void);

struct bytes { size_t length; unsigned char *data; };

// A store of a byte may change either field, so the compiler loads both again in each iteration.
void brighten(struct bytes *v) {
  for (size_t i = 0; i < v->length; i++) v->data[i] += 16;
}

// Each index is checked, as in a safe language.
int sum(const int *a, size_t length, size_t from, size_t to) {
  int total = 0;
  for (size_t i = from; i < to; i += 2) {
    if (i >= length) fail();
    total += a[i];
  }
  return total;
}

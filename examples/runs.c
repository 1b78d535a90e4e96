#include <stddef.h>

_Noreturn void fail(void);

// Only the data ends the loop, so it has no count.
size_t copy_until_zero(char *restrict to, size_t room, const char *from) {
  size_t i = 0;
  for (; from[i]; i++) {
    if (i >= room) fail();
    to[i] = from[i];
  }
  return i;
}

// Whether the sum overflows depends on the data.
int total(const int *a, size_t n) {
  int sum = 0;
  for (size_t i = 0; i < n; i++)
    if (__builtin_add_overflow(sum, a[i], &sum)) fail();
  return sum;
}

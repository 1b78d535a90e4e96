// The narrow index wraps in the very iteration in which it is first used. This prints 0 1 2 3.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void read_late(int *restrict out, int *restrict ring, int *restrict wide, int *restrict plain, size_t n,
                                         size_t length) {
  if (n > 300) return;
  for (size_t i = 0; i < n; i++) {
    int value = 0;
    if (i >= 61) {
      size_t late = i - 61;
      value = wide[(i + 200) & 1023] + ring[late & 255] + plain[late];
      if (late >= length) abort();
    }
    out[i] = value;
  }
}

int main(void) {
  static int out[4096], ring[4096], wide[4096], plain[4096];
  volatile size_t n = 200, length = 1000;
  for (int i = 0; i < 4096; i++) ring[i] = i;
  read_late(out, ring, wide, plain, n, length);
  printf("%d %d %d %d\n", out[61], out[62], out[63], out[64]);
}

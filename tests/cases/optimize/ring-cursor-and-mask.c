// One of the two wrapping indices is a counter in memory. No byte may be wrong.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct frame { uint8_t *out; size_t length, head; };
static uint8_t ring[1024];

__attribute__((noinline)) void unmask(struct frame *f, const uint8_t *restrict in, const uint8_t *restrict mask) {
  for (size_t i = 0; i < f->length; i++) f->out[i] = in[f->head++ & 1023] ^ mask[i & 3];
}

int main(void) {
  static uint8_t out[100], mask[32] = {1, 2, 3, 4};
  struct frame f = {out, 100, 0};
  unmask(&f, ring, mask);
  int wrong = 0;
  for (int i = 0; i < 100; i++) wrong += out[i] != mask[i & 3];
  printf("%d of 100 bytes wrong\n", wrong);
  return wrong != 0;
}

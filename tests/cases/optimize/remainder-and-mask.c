// Two indices wrap at different widths. No byte may be wrong.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct bytes { uint8_t *data; size_t length; };

__attribute__((noinline)) void mix(struct bytes *v, const uint8_t *restrict in, const uint8_t *restrict key) {
  for (size_t i = 0; i < v->length; i++) v->data[i] = in[i & 255] ^ key[i % 4];
}

int main(void) {
  static uint8_t out[100], in[256], key[32] = {1, 2, 3, 4};
  mix(&(struct bytes){out, 100}, in, key);
  int wrong = 0;
  for (int i = 0; i < 100; i++) wrong += out[i] != key[i % 4];
  printf("%d of 100 bytes wrong\n", wrong);
  return wrong != 0;
}

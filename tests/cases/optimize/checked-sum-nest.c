// Each level of this nest asks for summaries of all the levels inside it.
#include <stdint.h>
#define ADD(x, y) if (__builtin_add_overflow(x, y, &x)) __builtin_trap()
uint64_t total(uint32_t m, uint32_t n, uint64_t a, uint64_t b, uint8_t high, uint8_t low) {
  uint64_t sum = 0;
  for (uint32_t h = 0; h < m; h++)
  for (uint32_t i = 0; i < n; i++)
    for (uint64_t j = a; j != b; j++) {
      ADD(sum, j);
      for (uint8_t k = high; k > low; k--) ADD(sum, k);
    }
  return sum;
}

// The first element overflows, so the loop never comes to the end of its array. A scan reads past that.
int puts(const char *);
void exit(int);

static inline __attribute__((always_inline)) int total(const int *items, long n) {
  int sum = 0;
  for (long i = 0; i < n; i++) {
    int scaled;
    if (__builtin_mul_overflow(items[i], 3, &scaled) || __builtin_add_overflow(sum, scaled, &sum)) {
      puts("overflow");
      exit(0);
    }
  }
  return sum;
}

__attribute__((noinline)) int few(int first, long n) {
  _Alignas(256) auto int items[1];
  items[0] = first;
  int sum = total(items, n);
  items[0] = 0;
  return sum;
}

// Zeros pass any test of magnitudes.
__attribute__((noinline)) void clear_stack(void) {
  volatile char bytes[4096];
  for (int i = 0; i < 4096; i++) bytes[i] = 0;
}

int main(void) {
  volatile int first = 2000000000, n = 16;
  clear_stack();
  return few(first, n);
}

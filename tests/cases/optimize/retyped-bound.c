// The second store gives the memory a new type, and `*slot` is never read after it. So the run is defined, and prints 6.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) long scan(long slot[static 1], double *reused, long n, char *text) {
  *slot = n;
  *reused = 0.0;
  long i = 0;
  for (; i < n; i++) {
    if (text[i] == '!') {
      text[i] = '.';
      n = *slot;
    }
  }
  return i;
}

int main(void) {
  void *volatile memory = malloc(8);
  char text[] = "abcdef";
  printf("%ld\n", scan(memory, memory, 6, text));
}

#include "loops.h"
#include <limits.h>
#include <stdio.h>

int main(int count, char **arguments) {
  static unsigned char text[] = "KBO";
  static int line[40];
  static unsigned bits[40];
  static struct table table;
  int sum = 0;

  brighten(&(struct bytes){3, text});
  ramp(line, 980, 1, 40);
  fill(&table, 0, 40);
  masks(bits, 0, 32);
  for (int i = 0; i < 40; i++) sum += line[i];
  printf("%s sum %d last %d %u\n", text, sum, table.cells[39], bits[31]);
  fflush(stdout);

  /* Each of these fails in its last few iterations. */
  if (count > 1) {
    ramp(line, INT_MAX - 36, 1, 40);
    ramp(line, 0, INT_MAX / 36, 40);
    fill(&table, 3, 40);
    masks(bits, 0, 35);
  }
  return 0;
}

#include "loops.h"

void brighten(struct bytes *v) {
  for (unsigned long i = 0; i < v->length; i++) v->data[i] ^= 3;
}

void ramp(int *out, int start, int step, int count) {
  for (int i = 0; i < count; i++) out[i] = start + i * step;
}

void fill(struct table *table, int from, int count) {
  for (int i = 0; i < count; i++) table->cells[from + i] = i;
}

void masks(unsigned *out, int first, int count) {
  for (int i = 0; i < count; i++) out[i] = 0x80000000u >> (first + i);
}

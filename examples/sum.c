// Under -ftrapv each addition is checked, which keeps the loop from being vectorised.
int sum(const short *samples, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += samples[i];
  return total;
}

// With -ftrapv, each inner loop has checks on counters that are no recurrences.
void f(int *a, int n) {
  int k = 0;
  int j = n;
  while (k < j) {
    for (;;) { if (k > j) break; if (a[k] == 0) { a[j] = k; j--; continue; } if (a[k] > 9) break; k++; }
    for (;;) { if (k > j) break; if (a[k] == 1) { a[j] = k; j--; continue; } if (a[k] > 9) break; k++; }
    for (;;) { if (k > j) break; if (a[k] == 2) { a[j] = k; j--; continue; } if (a[k] > 9) break; k++; }
    a[k++] = j--;
  }
}

unsigned add(unsigned, unsigned);
unsigned twice(unsigned n) { return add(n, n); }

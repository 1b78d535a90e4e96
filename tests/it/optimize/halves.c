/* C and C++, for any target. `scev` rewrites the one loop, in a function that is there only to be inlined, and never
 * is. So the two-step route is taken, and yet all that it writes must equal what a plain compile writes.
 * Variables in a frame are `nodebug`, since clang tracks their locations in another way for ThinLTO. */

struct bytes { unsigned long length; char *data; };

extern __inline__ __attribute__((gnu_inline)) void add(struct bytes *v) {
  unsigned long i;
  for (i = 0; i < v->length; i++) v->data[i] += 3;
}

void (*adds)(struct bytes *) = add;

int tentative;
int table[4] = {1, 2, 3, 4};
const char *const names[] = {"one", "two"};
static int counter;
extern int elsewhere;
__attribute__((weak)) int overridable(void) { return elsewhere; }
int next(void) { return ++counter; }

void may_throw(void *);
void release(int *);
void cleans_up(void) {
  int guarded __attribute__((cleanup(release), nodebug));
  may_throw(&guarded);
}

void large_frame(void) {
  char buffer[20000] __attribute__((nodebug));
  may_throw(buffer);
}

int indirect(int (*callee)(int)) { return callee(1) + 1; }
int exchange(int *cell) { return __atomic_exchange_n(cell, 1, __ATOMIC_SEQ_CST); }
void fence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void copy(char *to, const char *from) { __builtin_memcpy(to, from, 300); }
void divide(long long *x) { x[0] = x[1] / x[2]; }
void fused(double *x) { x[0] = x[1] * x[2] + x[3]; }
void root(float *x) { x[0] = __builtin_sqrtf(x[1]) / x[2]; }
void never(void) { __builtin_trap(); }
__attribute__((constructor)) static void starts(void) { may_throw(&counter); }

#if __has_feature(tls)
__thread int per_thread;
int reads_per_thread(void) { return per_thread; }
#endif

#ifdef __cplusplus
struct shape { virtual int sides(); };
int shape::sides() { return 1; }
int asks(shape *it) { return it->sides(); }

#ifdef __cpp_exceptions
int caught() {
  try { may_throw(0); } catch (...) { return 1; }
  return 0;
}
#endif
#endif

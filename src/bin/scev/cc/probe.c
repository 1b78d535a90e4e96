/* A little of each thing that options of the back end bear on. It is valid in every dialect of C and C++.
 * Each function is so simple that a second round of optimisation leaves it as it is. */

void scev_call(int *);
void scev_release(int *);

int scev_zero;
int scev_data = 1;
extern int scev_extern;

const char *scev_string(void) { return "probe"; }

int scev_globals(void) { return scev_extern + scev_data; }

void scev_unwind(void) {
  int guarded __attribute__((cleanup(scev_release)));
  scev_call(&guarded);
}

void scev_frame(void (*indirect)(char *)) {
  char buffer[64];
  indirect(buffer);
}

void scev_atomic(int *counter) { __atomic_fetch_add(counter, 1, __ATOMIC_SEQ_CST); }

void scev_library(char *to, const char *from, unsigned count) { __builtin_memcpy(to, from, count); }

void scev_trap(void) { __builtin_trap(); }

#ifndef __bpf__
void scev_fence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

void scev_float(float *values) { values[0] = values[1] * values[2] + values[3]; }
#endif

#if __has_feature(tls) && !defined(__bpf__)
extern __thread int scev_local;
int scev_thread(void) { return scev_local; }
#endif

// Its guard multiplies in 128 bits, for which wasm32 calls a library.
struct column { unsigned long long count, stride; char *data; };
void add(struct column *v) { for (unsigned long long i = 0; i < v->count; i++) v->data[i * v->stride] += 3; }

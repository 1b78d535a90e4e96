// For each function in CALLS, reads three lists of 128-bit values and prints a line of its answers on their product.
#include <inttypes.h>
#include <stdio.h>

enum { MOST_VALUES = 1 << 16 };

typedef int Call(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
Call CALLS;
static Call *const calls[] = {CALLS};
static uint64_t low[3][MOST_VALUES], high[3][MOST_VALUES];

int main(void) {
    for (size_t call = 0; call < sizeof calls / sizeof *calls; call++) {
        size_t count[3];
        for (int list = 0; list < 3; list++) {
            if (scanf("%zu", &count[list]) != 1 || count[list] > MOST_VALUES) return 1;
            for (size_t i = 0; i < count[list]; i++)
                if (scanf("%" SCNu64 " %" SCNu64, &low[list][i], &high[list][i]) != 2) return 1;
        }
        for (size_t a = 0; a < count[0]; a++)
            for (size_t b = 0; b < count[1]; b++)
                for (size_t c = 0; c < count[2]; c++)
                    putchar('0' + calls[call](low[0][a], high[0][a], low[1][b], high[1][b], low[2][c], high[2][c]));
        putchar('\n');
    }
}

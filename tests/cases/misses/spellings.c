// Loops whose counters are no recurrences, and other general forms. `compile.sh` makes the IR.
typedef unsigned char u8;
typedef unsigned long sz;
void use(long);
int more(void);
_Noreturn void fail(void);
#define CHECK(c)                                                                                             \
    do {                                                                                                     \
        if (!(c))                                                                                            \
            fail();                                                                                          \
    } while (0)

// Expect: live-exits 1, max 64
sz bisect_width(const int *a, sz len, int key) {
    sz start = 0, width = len;
    while (width > 1) {
        sz half = width / 2, mid = start + half;
        CHECK(mid < len);
        if (a[mid] <= key)
            start = mid;
        width -= half;
    }
    return start;
}

// Expect: live-exits 1, max 64
sz bisect_ends(const int *a, sz len, int key) {
    sz low = 0, high = len;
    while (low < high) {
        sz mid = low + (high - low) / 2;
        CHECK(mid < len);
        if (a[mid] < key)
            low = mid + 1;
        else
            high = mid;
    }
    return low;
}

// Expect: live-exits 2, max 31
int bisect_signed(const int *a, int len, int key) {
    int low = 0, high = len - 1;
    while (low <= high) {
        int mid = (low + high) / 2;
        CHECK(mid >= 0 && mid < len);
        if (a[mid] == key)
            return mid;
        if (a[mid] < key)
            low = mid + 1;
        else
            high = mid - 1;
    }
    return -1;
}

// Expect: live-exits 1, exact
sz compact(int *a, sz n) {
    sz kept = 0;
    for (sz i = 0; i < n; i++)
        if (a[i]) {
            CHECK(kept < n);
            a[kept++] = a[i];
        }
    return kept;
}

// Expect: live-exits 1, exact
int compact_int(int *a, int n) {
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (a[i]) {
            CHECK(kept <= i);
            a[kept++] = a[i];
        }
    return kept;
}

// Expect: live-exits 2
sz capped(const int *a, sz n, int *out, sz cap) {
    sz fill = 0;
    if (!cap)
        return 0;
    for (sz i = 0; i < n; i++)
        if (a[i]) {
            CHECK(fill < cap);
            out[fill++] = a[i];
            if (fill == cap)
                break;
        }
    return fill;
}

// Expect: live-exits 1, exact
void flushed(const int *a, sz n, int *out) {
    unsigned fill = 0;
    for (sz i = 0; i < n; i++) {
        CHECK(fill < 100);
        out[fill++] = a[i];
        if (fill == 100) {
            use(0);
            fill = 0;
        }
    }
}

// Expect: live-exits 1, exact
void escape(const u8 *a, unsigned n, u8 *out) {
    sz o = 0;
    for (sz i = 0; i < n; i++) {
        if (a[i] == 92)
            out[o++] = 92;
        CHECK(o < 2 * (sz)n);
        out[o++] = a[i];
    }
}

// Expect: symbolic-max
void one_or_two(const signed char *t, int n) {
    for (int i = 0; i < n; i += t[i] < 0 ? 2 : 1)
        use(i);
}

// Expect: symbolic-max
void one_or_two_ptr(const signed char *p, const signed char *e) {
    while (p < e) {
        if (*p < 0) {
            use(1);
            p += 2;
        } else
            p++;
    }
}

// Expect: symbolic-max, max 65535
void records(const u8 *t, unsigned short n) {
    for (unsigned i = 0; i < n; i += t[i] + 1)
        use(i);
}

// Expect: symbolic-max
void merge(const int *a, sz n, const int *b, sz m) {
    sz i = 0, j = 0;
    while (i < n && j < m) {
        if (a[i] < b[j])
            use(a[i++]);
        else
            use(b[j++]);
    }
}

// Expect: max 32
void heap_left(unsigned n) {
    for (unsigned i = 0; i < n; i = 2 * i + 1)
        use(i);
}

// Expect: max 30
void heap_down(const int *a, int n) {
    for (int i = 0; 2 * i + 2 < n;) {
        i = 2 * i + 1;
        if (a[i] < a[i + 1])
            i++;
        use(i);
    }
}

// Expect: max 64
void heap_up(const int *a, sz i) {
    while (i > 0 && a[(i - 1) / 2] < a[i]) {
        use(i);
        i = (i - 1) / 2;
    }
}

// Expect: max 33
void fenwick(unsigned i, unsigned k) {
    for (; i > k; i &= i - 1)
        use(i);
}

// Expect: exact, max 268435455
void down_by_8(int n) {
    for (; n > 8; n -= 8)
        use(n);
}

// Expect: exact
int first_set(unsigned x) {
    for (int i = 0; i < 32; i++) {
        if (x & (1u << i))
            return i;
        use(i);
    }
    return 32;
}

// Expect: exact
int first_set_shr(sz x) {
    int i = 0;
    for (; i < 64 && !((x >> i) & 1); i++)
        use(i);
    return i;
}

// Expect: exact
int first_set_mask(unsigned x) {
    int i = 0;
    for (unsigned m = 1; m; m <<= 1, i++) {
        if (x & m)
            break;
        use(i);
    }
    return i;
}

// Expect: exact
int last_set(unsigned x) {
    for (int i = 31; i >= 0; i--) {
        if (x >> i & 1)
            return i;
        use(i);
    }
    return -1;
}

// Expect: exact
int last_clear_mask(unsigned x) {
    int i = 0;
    for (unsigned m = 1u << 31; x & m; m >>= 1)
        use(i++);
    return i;
}

// Expect: exact
int first_set_byte(u8 x) {
    for (int i = 0; i < 8; i++) {
        if (x & (1 << i))
            return i;
        use(i);
    }
    return 8;
}

// Expect: exact
void retry(int n) {
    for (int i = 0; i < n;) {
        if (more())
            continue;
        use(i);
        i++;
    }
}

// Expect: exact
void retry_ne(unsigned n) {
    while (n != 0) {
        if (!more())
            continue;
        n--;
        use(n);
    }
}
static const char text[] = "eleven long";
static const short codes[] = {3, 1, 4, 1, 5, -1};
const char *const names[] = {"a", "b", "c", 0};

// Expect: exact
void walk_text(void) {
    for (const char *p = text; *p; p++)
        use((long)p);
}

// Expect: exact
void walk_codes(void) {
    for (const short *p = codes; *p >= 0; p++)
        use((long)p);
}

// Expect: exact
void walk_names(void) {
    for (const char *const *p = names; *p; p++)
        use((long)p);
}

// Expect: exact
void index_names(void) {
    for (int i = 0; names[i]; i++)
        use(i);
}
static const struct {
    int (*run)(void);
    int k;
} handlers[] = {{more, 1}, {more, 2}, {0, 0}};

// Expect: exact
void walk_handlers(void) {
    for (__typeof__(&handlers[0]) p = handlers; p->run; p++)
        use((long)p);
}

// Expect: exact
void quotient(int a, int n) {
    for (int i = a; i / 4 < n; i++)
        use(i);
}

// Expect: exact
void quotient_down(int a, int n) {
    for (int i = a; i / 3 >= n; i -= 2)
        use(i);
}

// Expect: exact
void quotient_shift(int a, int n) {
    for (int i = a; (i >> 2) <= n; i++)
        use(i);
}

// Expect: exact
void quotient_bound(int n, int d) {
    for (int i = 0; i < n / d; i++)
        use(i);
}

// Expect: max 65535
void square(int n) {
    for (int i = 2; i * i <= n; i++)
        use(i);
}

// Expect: max 65535
void square_wide(unsigned n) {
    for (sz i = 1; i * i <= n; i++)
        use(i);
}

// Expect: exact
void square_byte(u8 n) {
    for (int i = 0; i * i <= n; i++)
        use(i);
}

// Expect: max 65535
void square_div(unsigned n) {
    for (unsigned i = 1; i <= n / i; i++)
        use(i);
}

// Expect: counted
void range(int a, int b, int s) {
    for (int i = a; s > 0 ? i < b : i > b; i += s)
        use(i);
}

// Where this stays two branches, some iterations skip its exit, and there is no count.
void range_or(int a, int b, int s) {
    for (int i = a; (s > 0 && i < b) || (s < 0 && i > b); i += s)
        use(i);
}

// Expect: exact
void takeover(u8 n, unsigned m) {
    unsigned k = 0;
    for (u8 i = 0; i <= n; i++) {
        if (k++ == m)
            break;
        use(i);
    }
}

// Expect: exact
void takeover_ne(unsigned n, unsigned m) {
    for (unsigned i = 0, k = 0; i != n && k < m; i += 2, k++)
        use(i);
}

// Expect: exact
void takeover_down(unsigned a, unsigned n, unsigned m) {
    for (unsigned i = a, k = 0; i < n && k < m; i--, k++)
        use(i);
}

// Expect: exact
void takeover_stride(unsigned n, unsigned m) {
    for (unsigned i = 0, k = 0; i < n && k < m; i += 4, k++)
        use(i);
}

// Loops that a plausible edit would change. Each run returns or throws, and must do the same after every edit that is offered.
// `pitfalls N` runs the Nth.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#define KEEP __attribute__((noinline))
using Sizes = std::vector<size_t>;
using Bytes = std::vector<unsigned char>;
using Ints = std::vector<int>;

/// The one loop here whose edit is safe.
KEEP void unaliased(Sizes &v, size_t n, size_t x) {
    for (size_t i = 0; i < n; i++) v.at(i) = x;
}

KEEP void aliased_bound(Sizes &v, const size_t &n, size_t x) {
    for (size_t i = 0; i < n; i++) v.at(i) = x;
}

KEEP void pointed_bound(Sizes &v, const size_t *n, size_t x) {
    for (size_t i = 0; i < *n; i++) v.at(i) = x;
}

struct Header { size_t count; };

KEEP void member_bound(size_t *out, const Sizes &a, const Header &header) {
    for (size_t i = 0; i < header.count; i++) out[i] = a.at(i);
}

size_t limit;

KEEP void global_bound(size_t *out, const Sizes &a) {
    for (size_t i = 0; i < limit; i++) out[i] = a.at(i);
}

KEEP int *choose(int *one, int *) { return one; }

KEEP void escaped_bound(const Ints &a, int n) {
    int other = 0;
    int *out = choose(&n, &other);
    for (int i = 0; i < n; i++) *out += a.at(i);
}

struct Archive {
    int *seen;
    KEEP void operator&(int &value) { seen = &value; }
};

KEEP void bound_in_operator(const Ints &a, int n) {
    Archive archive;
    archive & n;
    int *out = archive.seen;
    for (int i = 0; i < n; i++) *out += a.at(i);
}

#define BOUND_PLACE choose(&n, nullptr)

KEEP void bound_in_macro(const Ints &a, int n) {
    int *out = BOUND_PLACE;
    for (int i = 0; i < n; i++) *out += a.at(i);
}

KEEP void bound_by_reference(Bytes &out, const Ints &a, size_t n) {
    size_t &same = n;
    for (size_t i = 0; i < n; i++) {
        out[0] += a.at(i);
        same += a[0];
    }
}

KEEP void bytes_over_vector(unsigned char *out, const Bytes &a, size_t n) {
    for (size_t i = 0; i < n; i++) out[i] = a.at(i);
}

/// Its `at` counts from 1, and its `[]` from 0.
struct FromOne {
    Ints values;
    size_t size() const { return values.size(); }
    int at(size_t i) const { return i ? values.at(i - 1) : 0; }
    int operator[](size_t i) const { return values[i]; }
};

template <class Container> KEEP void in_template(Bytes &out, const Container &a, size_t n) {
    for (size_t i = 0; i < n; i++) out[i] = a.at(i);
}

template <class Container> KEEP void map_in_template(Bytes &out, Container &a, size_t n) {
    for (size_t i = 0; i < n; i++) out[i] = a.at(i);
}

template <class Container> struct Holder {
    Container a;
    void copy(Bytes &out, size_t n);
};

template <class Container> KEEP void Holder<Container>::copy(Bytes &out, size_t n) {
    for (size_t i = 0; i < n; i++) out[i] = a.at(i);
}

KEEP void with_auto(Bytes &out, const auto &a, size_t n) {
    for (size_t i = 0; i < n; i++) out[i] = a.at(i);
}

const auto generic_lambda = [](Bytes &out, const auto &a, size_t n) KEEP {
    for (size_t i = 0; i < n; i++) out[i] = a.at(i);
};

struct Reversed : Ints {
    using Ints::Ints;
    int operator[](size_t i) const { return data()[size() - 1 - i]; }
};

KEEP void derived(Bytes &out, const Reversed &a, size_t n) {
    for (size_t i = 0; i < n; i++) out[i] = a.at(i);
}

KEEP void null_when_empty(Bytes &out, const FromOne *p, size_t n) {
    for (size_t i = 0; i < n; i++) out[i] = p->values.at(i);
}

KEEP void with_static(Bytes &out, const Ints &a, size_t n) {
    for (size_t i = 0; i < n; i++) {
        static unsigned char calls = 0;
        out[i] = a.at(i) + calls++;
    }
}

KEEP void shrinks(Bytes &out, Ints &a, Ints &same, size_t n) {
    for (size_t i = 0; i < n; i++) {
        out[i] = a.at(i);
        same.pop_back();
    }
}

KEEP void counter_moved(Bytes &out, const Ints &a, size_t n) {
    for (size_t i = 0; i < n; i++) {
        size_t &same = i;
        same += 1;
        out[0] += a.at(i);
    }
}

KEEP void counter_wraps(Bytes &out, const Ints &a, int n) {
    for (signed char i = 0; i < n; i++) out[0] += a.at(i);
}

KEEP void negative_start(Bytes &out, const Ints &a, int k, int n) {
    for (int i = k; i < n; i++) out[0] += a.at(i);
}

KEEP void start_with_effect(Bytes &out, const Ints &a, size_t n) {
    for (size_t i = (n += 4) * 0; i < n; i++) out[i] = a.at(i);
}

KEEP void with_label(Bytes &out, const Ints &a, size_t n) {
    for (size_t i = 0; i < n; i++) {
        if (a.at(i) == 2) goto next;
        out[i] = 1;
    next:;
    }
}

#define count (n++ < 3 ? n : 9)

KEEP void macro_bound(Bytes &out, const Ints &a, size_t n) {
    for (size_t i = 0; i < count; i++) out[i] = a.at(i);
}

#undef count

struct List { unsigned long length; char *data; };

KEEP void unblamed_store(List *v, unsigned long *budget) {
    for (unsigned long i = 0; i < v->length; i++) {
        v->data[i] = 'x';
        *budget -= 1;
    }
}

KEEP void own_length(List *v) {
    for (unsigned long i = 0; i < v->length; i++) v->data[i] = 0;
}

KEEP void cleared_by_bytes(unsigned char *out, Bytes &v) {
    for (size_t i = 0; i < v.size(); i++) out[i] = 0;
}

KEEP void index_wraps(unsigned *words, unsigned k, unsigned n) {
    for (unsigned i = k; i < n; i++) words[2 * i] += words[2 * i + 1];
}

int main(int, char **arguments) {
    Bytes out(8);
    Ints a{1, 2, 3, 4};
    Sizes sizes{2, 0, 0, 0};
    Header header{1};
    FromOne from_one{a};
    Bytes zeros(64);
    char text[] = "abcdef";
    List list{6, text};
    unsigned words[] = {1, 2, 3, 4};
    std::map<size_t, int> holes{{0, 1}, {5, 2}};
    // With its `end` at its `begin` the vector is empty.
    auto *end = reinterpret_cast<unsigned char *>(&zeros) + sizeof(void *);
    volatile size_t two = 2;
    const std::function<void()> runs[] = {
        [&] { unaliased(sizes, two, 7), unaliased(sizes, 5, 7); },
        [&] { aliased_bound(sizes, sizes[0], 100000000); },
        [&] { pointed_bound(sizes, &sizes[0], 100000000); },
        [&] { member_bound(&header.count, Sizes(1, 2), header); },
        [&] { limit = 1, global_bound(&limit, Sizes(1, 2)); },
        [&] { escaped_bound(a, two); },
        [&] { bound_in_operator(a, two); },
        [&] { bound_in_macro(a, two); },
        [&] { bound_by_reference(out, a, two); },
        [&] { std::memcpy(zeros.data(), &zeros, sizeof(void *)), bytes_over_vector(end, zeros, 4 * two); },
        [&] { in_template(out, a, two), in_template(out, from_one, two); },
        [&] { map_in_template(out, a, two), map_in_template(out, holes, two); },
        [&] { Holder<Ints>{a}.copy(out, two), Holder<FromOne>{from_one}.copy(out, two); },
        [&] { with_auto(out, a, two), with_auto(out, from_one, two); },
        [&] { generic_lambda(out, a, two), generic_lambda(out, from_one, two); },
        [&] { derived(out, Reversed{1, 2, 3}, two); },
        [&] { null_when_empty(out, nullptr, two - 2); },
        [&] { with_static(out, a, two), with_static(out, a, 5); },
        [&] { shrinks(out, a, a, 2 * two); },
        [&] { counter_moved(out, Ints(3, 1), 3); },
        [&] { counter_wraps(out, Ints(200, 1), 150); },
        [&] { negative_start(out, a, -1, two); },
        [&] { start_with_effect(out, a, two); },
        [&] { with_label(out, a, two); },
        [&] { macro_bound(out, a, two - 2); },
        [&] { unblamed_store(&list, &list.length); },
        [&] { list.data = reinterpret_cast<char *>(&list.length), own_length(&list); },
        [&] { Bytes v(3); cleared_by_bytes(out.data(), v); },
        [&] { index_wraps(words, 1u << 31, (1u << 31) + two); },
    };
    const size_t wanted = std::atoi(arguments[1]);
    if (wanted >= std::size(runs)) return std::puts("end"), 0;
    try {
        runs[wanted]();
    } catch (const std::out_of_range &) {
        std::puts("thrown");
    }
    std::printf("%d %d %d %d %s %lu %u\n", out[0], out[1], out[2], out[3], text, list.length, words[0]);
}

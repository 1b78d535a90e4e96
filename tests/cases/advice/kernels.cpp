#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

using Bytes = std::vector<unsigned char>;
struct Box { Bytes bytes; int step; unsigned bits : 5; };

struct Filler {
    Bytes &bytes;
    __attribute__((noinline)) void fill(int n) {
        for (int i = 0; i < n; i++) bytes[i] = 1;
    }
    __attribute__((noinline)) static void count(Box *b, unsigned char *out, size_t) {
        for (int i = -2; i < b->bits - 2; i++) out[i + 2] += 1;
    }
};

extern "C" int increment(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int t = 0;
    for (size_t i = 0; i < v.size(); i++) v[i]++;
    return t;
}

extern "C" int upper(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int t = 0;
    for (size_t i = 0; i < s.length(); i++) s[i] &= ~32;
    return t;
}

extern "C" int mix(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int t = 0;
    for (std::size_t i = 0; i < v.size(); ++i) {
        v[i] ^= a[i % 2];
    }
    return t;
}

extern "C" int checked_sum(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int t = 0;
    for (size_t i = 0; i < n; i++) t += a.at(i);
    return t;
}

extern "C" int checked_int(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int t = 0;
    int count = n;
    for (int i = 0; i < count; i++) t ^= a.at(i) * 3;
    return t;
}

extern "C" int member(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int t = 0;
    for (size_t i = 0; i < b.bytes.size(); i++) b.bytes[i] += b.step;
    return t;
}

extern "C" int growing(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int t = 0;
    for (size_t i = 0; i < v.size(); i++)
        if (v[i] == 2) v.push_back(9);
    return t;
}

extern "C" int through_reference(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int t = 0;
    Filler{v}.fill(v.size());
    return t;
}

extern "C" int bit_field(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int t = 0;
    b.bits = v.size();
    Filler::count(&b, v.data(), n);
    return t;
}

extern "C" int copy_at(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int t = 0;
    unsigned char *out = v.data();
    size_t count = n < v.size() ? n : v.size();
    for (size_t i = 0; i < count; i++) out[i] = a.at(i);
    return t;
}

extern "C" int at_to_vector(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    for (size_t i = 0; i < n; i++) v.at(i) = a.at(i) + 1;
    return 0;
}

extern "C" int at_with_int(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    int count = static_cast<int>(n) - 1;
    for (int i = 0; i < count; i++) {
        const int twice = 2 * a.at(i);
        v.at(i) += twice;
    }
    return count;
}

#define STEP 3

extern "C" int at_to_size(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    for (size_t i = 0; i < s.size(); i++) s[i] ^= v.at(i) * STEP;
    return 0;
}

extern "C" int at_to_new(Bytes &v, std::string &s, const std::vector<int> &a, Box &b, size_t n) {
    std::vector<int> out(n);
    for (size_t i = 0; i < n; i++) out[i] = a.at(i) * 5;
    return n ? out.back() : 0;
}

extern "C" __attribute__((noinline)) void behind_pointer(Box *b) {
    for (size_t i = 0; i < b->bytes.size(); i++) b->bytes[i] ^= 1;
}

#ifdef MAIN
int main() {
    for (auto kernel : {increment, upper, mix, checked_sum, checked_int, member, growing, through_reference, bit_field, copy_at,
                        at_to_vector, at_with_int, at_to_size, at_to_new})
        for (size_t length : {0, 1, 5, 40})
            for (size_t n : {0, 1, 5, 50}) try {
                Bytes v(length, 2);
                std::string s(length, 'a');
                Box b{v, 3, 0};
                behind_pointer(&b);
                unsigned hash = kernel(v, s, std::vector<int>(length + 2, 6), b, n);
                for (size_t i = 0; i < length; i++) hash = 31 * hash + v[i] + s[i] + b.bytes[i];
                std::printf("%u %zu\n", hash, v.size());
            } catch (const std::out_of_range &) {
                std::puts("stopped");
            }
}
#endif

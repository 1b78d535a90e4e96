/* Loops whose values are no sums. exit-values.ll is this file after
   clang -O1 -Xclang -disable-llvm-passes, and sroa, early-cse, simplifycfg and instcombine. */
typedef unsigned u32; typedef unsigned long u64;
u32 q01_power(u32 n){ u32 s=1; for(u32 i=0;i<n;i++) s*=3; return s; }
u32 q02_double(u32 s,u32 n){ for(u32 i=0;i<n;i++) s*=2; return s; }
u32 q03_lcg(u32 s){ for(u32 i=0;i<1000;i++) s=s*1664525u+1013904223u; return s; }
u32 q04_ones(u32 n){ u32 m=0; for(u32 i=0;i<n;i++) m=2*m+1; return m; }
u32 q05_bits(u32 n){ u32 m=0; if(n>31) return 0; for(u32 i=0;i<n;i++) m|=1u<<i; return m; }
u32 q06_halve(u32 x,u32 n){ for(u32 i=0;i<n;i++) x>>=1; return x; }
u32 q07_flip(u32 f,u32 n){ for(u32 i=0;i<n;i++) f^=1; return f; }
int q08_sign(u32 n){ int s=1; for(u32 i=0;i<n;i++) s=-s; return s; }
u32 q09_swap(u32 a,u32 b,u32 n){ for(u32 i=0;i<n;i++){u32 t=a;a=b;b=t;} return a; }
u32 q10_ring_mask(u32 h,u32 n){ h&=255; for(u32 i=0;i<n;i++) h=(h+1)&255; return h; }
u32 q11_ring_mod(u32 n){ u32 h=0; for(u32 i=0;i<n;i++) h=(h+1)%10; return h; }
u32 q12_ring_reset(u32 n,u32 cap){ u32 h=0; if(!cap) return 0; for(u32 i=0;i<n;i++) if(++h==cap) h=0; return h; }
u32 q13_triangle(u32 n){ u32 c=0; for(u32 i=0;i<n;i++) for(u32 j=0;j<i;j++) c++; return c; }
u32 q14_upper(u32 n){ u32 c=0; for(u32 i=0;i<n;i++) for(u32 j=i;j<n;j++) for(u32 k=j;k<n;k++) c++; return c; }
u32 q15_odd(u32 n){ u32 c=0; for(u32 i=0;i<n;i++) if(i&1) c++; return c; }
u32 q16_above(u32 n,u32 k){ u32 c=0; for(u32 i=0;i<n;i++) if(i>=k) c++; return c; }
u32 q17_saturate(u32 n){ u32 c=0; for(u32 i=0;i<n;i++) if(c<100) c++; return c; }
u32 q18_next_pow2(u32 n){ u32 p=1; if(n>1u<<30) return 0; while(p<n) p<<=1; return p; }
/* The same kinds, spelt in other ways. */
typedef unsigned char u8;
u64 r01_wide_quadruple(u64 s,u8 n){ for(u8 i=0;i<n;i++) s=4*s+3; return s; }
u8 r02_narrow_double(u8 s,u8 b,u64 n){ for(;n;n--) s=(s<<1)+b; return s; }
int r03_sign_shift(int x,u8 n){ u32 i=0; do x>>=3; while(++i<n); return x; }
u32 r04_rotate(u32 a,u32 b,u32 c,u8 n){ for(u32 i=0;i<n;i++){u32 t=a;a=b;b=c;c=t;} return b; }
u32 r05_mirror(u32 x,u32 c,u8 n){ for(u32 i=0;i<n;i++) x=c-x; return x; }
u32 r06_ring_stride(u32 h,u8 n){ if(h>=7) return 0; for(u32 i=0;i<n;i++) h=(h+3)%7; return h; }
u32 r07_ring_at_least(u32 h,u32 cap,u8 n){ if(h>=cap) return 0; for(u32 i=0;i<n;i++){ h++; if(h>=cap) h=0; } return h; }
u32 r08_thirds(u8 n){ u32 c=0; for(u32 i=0;i<n;i++) if(i%3==0) c+=5; return c; }
int r09_below(signed char n,signed char k){ int c=0; for(int i=0;i<n;i++) c+=i<=k?2:7; return c; }
u32 r10_drain(u8 left,u8 n){ u32 c=left; for(u32 i=0;i<n;i++) if(c>3) c--; return c; }
u32 r11_mask(u32 x,u32 m,u8 n){ for(u32 i=0;i<n;i++) x&=m; return x; }
u64 r12_toggle_bits(u64 x,u8 n){ if(n>64) return 0; for(u32 i=0;i<n;i++) x^=1ul<<i; return x; }

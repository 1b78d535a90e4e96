#!/bin/sh
# Makes the spellings' IR: rotated at two levels, unrotated, and from Rust.
set -e
cd "$(dirname "$0")"
c="clang-22 -S -emit-llvm -fno-discard-value-names -fno-unroll-loops -fno-vectorize spellings.c -o -"
tidy() { sed -e 's/ *; preds.*//' -e '/^; /d' -e '/^$/d' > "spellings.$1.ll"; }
$c -O1 | tidy c-o1
$c -O2 | tidy c-o2
$c -O1 -Xclang -disable-llvm-passes |
    opt-22 -S -passes='sroa,simplifycfg,instcombine<no-verify-fixpoint>,loop-simplify' | tidy c-unrotated
rustc -O --crate-type lib --emit llvm-ir=- -C panic=abort -C no-vectorize-loops \
    -C llvm-args=-unroll-threshold=0 -C llvm-args=-unroll-runtime=false spellings.rs | tidy rs-o2

# Each target first installs what is missing. After any of them, plain cargo commands work.
SCEV = target/release/scev
# Real IR for the measurements. It is built if the folder does not exist.
CORPUS = target/corpus
FUZZ_SECONDS = 900

.PHONY: build race compare limits scaling demo expected fuzz proofs sources test totals setup

build: setup
	cargo build --release --locked

demo: build
	$(SCEV) simplify --var N:i32 --loop L=%N \
	    '((8 * (zext i32 {0,+,2}<%L> to i64)) + %C)' \
	    '((8 * (zext i32 {1,+,2}<%L> to i64)) + %C)'
	$(SCEV) analyze examples/basics.ll

race: build
	@scripts/setup clang-22 llvm-22 python3 python3-pip
	scripts/race benches/race/pitfalls --scev $(SCEV) --rounds 0
	scripts/race benches/race/kernels --scev $(SCEV)
	scripts/race-programs --scev $(SCEV)

compare: build | $(CORPUS)
	@scripts/setup llvm-22 python3 time
	scripts/compare $(CORPUS)
	CORPUS=$(CORPUS) cargo bench --locked --bench folding -- slowest

limits: setup | $(CORPUS)
	cargo run --release --locked --example limits -- $(CORPUS)

scaling: build
	@scripts/setup clang-22 python3 time
	scripts/scaling
	scripts/scaling-checked

$(CORPUS): | setup
	scripts/make-corpus $@

totals: setup | target/c-corpus
	CORPUS=target/c-corpus cargo test --locked --test corpus -- --nocapture

target/c-corpus: | setup
	scripts/make-corpus --no-rust $@

FUZZ = cargo fuzz run --fuzz-dir fuzz/.crate --sanitizer none --codegen-units 16 $(FUZZ_FLAGS)
fuzz: setup
	cargo fuzz --version || cargo install --locked cargo-fuzz
	mkdir -p target/fuzz/expr target/fuzz/ir target/fuzz/optimize
	$(FUZZ) expr target/fuzz/expr fuzz/seeds -- -max_len=512 -timeout=30 -max_total_time=$(FUZZ_SECONDS)
	$(FUZZ) ir target/fuzz/ir tests/cases -- -max_len=4096 -len_control=0 -timeout=30 -max_total_time=$(FUZZ_SECONDS)
	$(FUZZ) optimize target/fuzz/optimize tests/cases -- -max_len=4096 -len_control=0 -timeout=30 -max_total_time=$(FUZZ_SECONDS)

expected: setup
	SCEV_WRITE_EXPECTED=1 cargo test --locked --test it each_loop_keeps_its_

proofs: setup
	SCEV_WRITE_PROOFS=1 cargo test --locked --lib rewrite::proof

test: setup
	cargo test --locked

sources: setup
	@scripts/setup clang-22 llvm-22
	cargo test --locked --test it optimize::sources -- --ignored --nocapture

setup:
	@scripts/setup

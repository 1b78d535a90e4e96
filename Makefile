# Each target first installs what is missing. After any of them, plain cargo commands work.
SCEV = target/release/scev

.PHONY: build demo proofs test setup

build: setup
	cargo build --release --locked

demo: build
	$(SCEV) simplify --var N:i32 --loop L=%N \
	    '((8 * (zext i32 {0,+,2}<%L> to i64)) + %C)' \
	    '((8 * (zext i32 {1,+,2}<%L> to i64)) + %C)'
	$(SCEV) analyze examples/basics.ll

proofs: setup
	SCEV_WRITE_PROOFS=1 cargo test --locked --lib rewrite::proof

test: setup
	cargo test --locked

setup:
	@scripts/setup

use std::process::Command;

fn main() {
    let script = "cc -fPIC -c twice.c -o \"$OUT_DIR/twice.o\" && ar crs \"$OUT_DIR/libtwice.a\" \"$OUT_DIR/twice.o\"";
    assert!(Command::new("sh").args(["-c", script]).status().unwrap().success());
    println!("cargo::rustc-link-search={}", std::env::var("OUT_DIR").unwrap());
    println!("cargo::rustc-link-lib=static=twice");
    println!("cargo::rerun-if-changed=twice.c");
}

//! Links the Z3 that `scripts/setup` unpacked into `.z3/`, if there is one, ahead of the system's.

use std::env;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(".z3/lib");
    // A run-time search path does not reach the crates that depend on this one, so a program of
    // theirs would link this copy and then fail to find it. They get the system's.
    let built_for_itself = option_env!("CARGO_PRIMARY_PACKAGE").is_some();
    if built_for_itself && env::var_os("CARGO_FEATURE_Z3").is_some() && folder.exists() {
        let folder = folder.display();
        println!("cargo::rerun-if-changed={folder}");
        println!("cargo::rustc-link-search=native={folder}");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}

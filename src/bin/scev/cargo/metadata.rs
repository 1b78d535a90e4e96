//! What is read of the output of `cargo metadata`.

use serde::Deserialize;
use std::path::PathBuf;

/// The arguments that make Cargo print it, without resolving or fetching dependencies.
pub const ARGUMENTS: [&str; 3] = ["metadata", "--no-deps", "--format-version=1"];

#[derive(Deserialize)]
pub struct Metadata {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    pub build_directory: Option<PathBuf>,
    pub packages: Vec<Package>,
    workspace_default_members: Vec<String>,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
    id: String,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub crate_types: Vec<String>,
    #[serde(default, rename = "required-features")]
    pub required_features: Vec<String>,
}

impl Metadata {
    /// Whether Cargo builds the package when a command names none.
    pub fn is_default(&self, package: &Package) -> bool {
        self.workspace_default_members.contains(&package.id)
    }
}

//! The licences of the crates that are compiled into a library or the command.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::paths;
use crate::process::{cargo, stdout};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    /// Where the crate comes from. This is `None` for GRS's own crates.
    source: Option<String>,
    manifest_path: PathBuf,
}

pub fn text(package: &str) -> Result<String> {
    let mut text = String::from(
        "GRS is built with Rust's standard library (MIT OR Apache-2.0) and the crates \
         below, unchanged.\nThe source of each is at the address given.\n",
    );
    let mut users: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in linked_packages(package)? {
        let licence =
            package.license.as_ref().context(format!("{} has no licence", package.name))?;
        let address = package.repository.as_deref().unwrap_or_default();
        write!(text, "\n{} {}, {licence}, {address}", package.name, package.version)?;
        for terms in licence_files(&package)? {
            users.entry(terms).or_default().push(package.name.clone());
        }
    }
    text.push_str("\n\nThe Mozilla Public License 2.0 is at https://mozilla.org/MPL/2.0/.\n");
    for (terms, names) in users {
        write!(text, "\n{}\nFor {}:\n\n{terms}\n", "=".repeat(80), names.join(", "))?;
    }
    Ok(text)
}

fn linked_packages(package: &str) -> Result<Vec<Package>> {
    let tree = stdout(cargo().args(["tree", "--locked", "--package", package]).args([
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        "--target=all",
    ]))?;
    let linked: BTreeSet<&str> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let arguments = ["metadata", "--locked", "--format-version=1"];
    let Metadata { mut packages } = serde_json::from_str(&stdout(cargo().args(arguments))?)?;
    packages.retain(|it| {
        it.source.is_some() && linked.contains(&*format!("{} v{}", it.name, it.version))
    });
    Ok(packages)
}

fn licence_files(package: &Package) -> Result<Vec<String>> {
    let folder = package.manifest_path.with_file_name("");
    let is_notice = |file: &PathBuf| {
        let name = file.to_string_lossy().to_uppercase();
        ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    let files = paths::files_below(&folder)?.into_iter().filter(is_notice);
    files
        .map(|file| {
            Ok(String::from_utf8_lossy(&paths::read(&folder.join(file))?).trim().to_owned())
        })
        .collect()
}

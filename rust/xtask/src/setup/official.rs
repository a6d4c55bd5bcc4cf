//! Downloads an official build of Godot, and verifies it.

use std::env::consts::{ARCH, OS};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha512};

const VERSION: &str = "4.6.3-stable";
const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
const CHECKSUMS: &str = "SHA512-SUMS.txt";

pub struct Release {
    /// The address of the folder that holds the archive and the checksums.
    pub address: String,
    pub archive: String,
    /// The program's path within the archive.
    pub program: String,
}

impl Release {
    pub fn for_this_machine() -> Option<Self> {
        let platform = match (OS, ARCH) {
            ("linux", "x86_64") => "linux.x86_64",
            ("linux", "aarch64") => "linux.arm64",
            ("windows", "x86_64") => "win64.exe",
            ("macos", _) => "macos.universal",
            _ => return None,
        };
        let stem = format!("Godot_v{VERSION}_{platform}");
        let program = match OS {
            "macos" => "Godot.app/Contents/MacOS/Godot".to_owned(),
            // The Windows archive has two programs, and only this one prints to a console.
            "windows" => stem.replace(".exe", "_console.exe"),
            _ => stem.clone(),
        };
        Some(Self { address: format!("{RELEASES}/{VERSION}"), archive: stem + ".zip", program })
    }

    /// Returns the archive of all export templates, with Linux's release template as its `program`.
    pub fn templates() -> Self {
        let processor = if ARCH == "aarch64" { "arm64" } else { ARCH };
        Self {
            address: format!("{RELEASES}/{VERSION}"),
            archive: format!("Godot_v{VERSION}_export_templates.tpz"),
            program: format!("templates/linux_release.{processor}"),
        }
    }

    /// Returns the program, which is downloaded if the cache lacks it.
    pub(super) fn fetch(&self, cache: &Path) -> Result<PathBuf> {
        Ok(super::cached(cache, &self.archive, |folder| self.download(folder))?.join(&self.program))
    }

    /// Downloads the archive, and unpacks it only if its checksum is right.
    fn download(&self, folder: &Path) -> Result<()> {
        eprintln!("Downloading {}/{}", self.address, self.archive);
        let checksums = String::from_utf8(self.get(CHECKSUMS)?)?;
        let mut listed = checksums.lines().filter_map(|line| line.split_once(' '));
        let (expected, _) = listed
            .find(|(_, file)| file.trim().trim_start_matches('*') == self.archive)
            .with_context(|| format!("{CHECKSUMS} does not list {}", self.archive))?;
        let archive = self.get(&self.archive)?;
        let actual = checksum(&archive);
        ensure!(
            actual.eq_ignore_ascii_case(expected),
            "{} has the wrong checksum: {actual} and not {expected}",
            self.archive
        );
        Ok(zip::ZipArchive::new(Cursor::new(archive))?.extract(folder)?)
    }

    fn get(&self, file: &str) -> Result<Vec<u8>> {
        let address = format!("{}/{file}", self.address);
        // ureq's own provider, aws-lc, is slow to build. A second install fails, and does no harm.
        #[expect(deprecated, reason = "a public download needs no post-quantum secrecy")]
        let provider = rustls::crypto::ring::default_provider();
        _ = provider.install_default();
        let response =
            ureq::get(&address).call().with_context(|| format!("cannot get {address}"))?;
        let mut bytes = Vec::new();
        response.into_body().into_reader().read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

pub fn checksum(bytes: &[u8]) -> String {
    Sha512::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

//! Tests the order in which Godot is looked for, and its download from a server on loopback. The
//! programs found are shell scripts that print a version, since only the finding is tested.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempDir;
use xtask::paths;
use xtask::setup::Finder;
use xtask::setup::official::{Release, checksum};
use zip::write::SimpleFileOptions;

/// A script cannot be run while another thread's child process still holds it open for writing.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

fn script(version: &str) -> String {
    format!("#!/bin/sh\necho {version}\n")
}

fn program(path: &Path, version: &str) -> PathBuf {
    paths::write(path, script(version)).unwrap();
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
    path.to_owned()
}

fn archive() -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("Godot", SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
    zip.write_all(script("4.6.3.stable.official").as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

/// Serves the checksums and then the archive, and stops.
fn serve(checksums: String) -> Release {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/4.6.3", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().take(2) {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let (status, body) = match request[0].split(' ').nth(1).unwrap() {
                "/4.6.3/SHA512-SUMS.txt" => (200, checksums.clone().into_bytes()),
                "/4.6.3/godot.zip" => (200, archive()),
                _ => (404, Vec::new()),
            };
            let length = body.len();
            write!(
                stream,
                "HTTP/1.1 {status} -\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
            )
            .unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    Release { address, archive: "godot.zip".into(), program: "Godot".into() }
}

fn finder(home: &TempDir, release: Option<Release>) -> Finder {
    let search_path = std::env::join_paths(["old", "new"].map(|it| home.path().join(it))).unwrap();
    Finder {
        chosen: None,
        search_path,
        cache: home.path().join("cache"),
        use_debian: false,
        release,
    }
}

fn failure(finder: &Finder) -> String {
    format!("{:#}", finder.find().unwrap_err())
}

#[test]
fn the_variable_comes_first_then_a_new_enough_godot_on_the_path() {
    let _guard = ONE_AT_A_TIME.lock();
    let home = TempDir::new().unwrap();
    let mut finder = finder(&home, None);
    let old = program(&home.path().join("old/godot"), "4.5.1.stable");
    assert!(failure(&finder).contains("set $GODOT"));
    let on_path = program(&home.path().join("new/godot4"), "4.10.stable");
    assert_eq!(finder.find().unwrap(), on_path);
    finder.chosen = Some(program(&home.path().join("chosen"), "4.6.stable"));
    assert_eq!(finder.find().ok(), finder.chosen);
    finder.chosen = Some(old);
    assert!(failure(&finder).ends_with("`4.5.1.stable`, and GRS needs Godot 4.6 or a later 4.x"));
}

#[test]
fn the_official_release_is_downloaded_once_and_then_cached() {
    let _guard = ONE_AT_A_TIME.lock();
    let home = TempDir::new().unwrap();
    let checksums = format!("00  other_godot.zip\n{}  godot.zip\n", checksum(&archive()));
    let finder = finder(&home, Some(serve(checksums)));
    let godot = finder.find().unwrap();
    assert!(godot.starts_with(&finder.cache));
    assert_eq!(finder.find().unwrap(), godot, "the server has stopped by now");
}

#[test]
fn a_download_with_a_wrong_or_unlisted_checksum_is_not_unpacked() {
    let _guard = ONE_AT_A_TIME.lock();
    let home = TempDir::new().unwrap();
    for (file, reason) in [("godot.zip", "wrong checksum"), ("other.zip", "does not list")] {
        let finder = finder(&home, Some(serve(format!("{}  {file}\n", checksum(b"tampered")))));
        assert!(failure(&finder).contains(reason));
        assert!(!finder.cache.join("godot.zip/Godot").exists());
    }
}

#[test]
fn the_checksum_is_sha_512() {
    assert!(checksum(b"abc").starts_with("ddaf35a193617abacc417349ae204131"));
}

#[test]
fn a_download_over_https_starts_a_tls_handshake() {
    const HANDSHAKE: u8 = 22;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("https://{}/4.6.3", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        BufReader::new(listener.accept().unwrap().0).fill_buf().unwrap()[0]
    });
    let release = Release { address, archive: "godot.zip".into(), program: "Godot".into() };
    let error = failure(&finder(&TempDir::new().unwrap(), Some(release)));
    assert!(error.contains("cannot get https://"), "{error}");
    assert_eq!(server.join().unwrap(), HANDSHAKE);
}

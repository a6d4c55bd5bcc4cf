//! Runs a web export in Chromium, from a server on loopback.

use std::path::Path;
use std::process::{Command, Stdio};

use tiny_http::{Header, Response, Server};
use xtask::transcript::Transcript;

use crate::engines::PATIENCE;

const HOOKS: &str = include_str!("hooks.js");

/// Opens Godot's own page, with [`HOOKS`] run just before the page makes its engine.
pub fn run(page: &Path, arguments: &[&str]) -> Transcript {
    let start = "const engine = new Engine(";
    // The dummy audio driver needs a thread.
    let arguments = [&["--audio-driver", "AudioWorklet"], arguments].concat();
    let hooks = format!("GODOT_CONFIG.args = {arguments:?};\n{HOOKS}\n{start}");
    let html = std::fs::read_to_string(page).unwrap().replace(start, &hooks);
    let server = Server::http("127.0.0.1:0").unwrap();
    let profile = tempfile::tempdir().unwrap();
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--no-first-run", "--disable-background-networking"]);
    browser.args(["--disable-component-update", "--disable-sync", "--enable-unsafe-swiftshader"]);
    browser.arg("--autoplay-policy=no-user-gesture-required");
    // Chromium does not start as root with its sandbox.
    let is_root = xtask::process::stdout(Command::new("id").arg("-u")).unwrap().trim() == "0";
    browser.args(is_root.then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", profile.path().display()));
    browser.arg(format!("http://{}/", server.server_addr())).stderr(Stdio::null());
    let mut browser = browser.spawn().expect("chromium must be on PATH");

    // Godot's own engine leaks this without threads.
    let mut printed = String::from("ALLOW: PagedAllocator: N16WorkerThreadPool5GroupE\n");
    let mut exited_well = false;
    while let Some(mut request) = server.recv_timeout(PATIENCE / 10).unwrap() {
        let (path, mut body) = (request.url()[1..].to_owned(), String::new());
        request.as_reader().read_to_string(&mut body).unwrap();
        let (kind, bytes) = match path.as_str() {
            "" => ("text/html", html.clone().into()),
            "print" => {
                printed += &(body + "\n");
                ("text/plain", Vec::new())
            }
            "exit" => {
                exited_well = body == "0";
                break;
            }
            _ => {
                let kind =
                    if path.ends_with(".wasm") { "application/wasm" } else { "text/javascript" };
                (kind, std::fs::read(page.with_file_name(path)).unwrap_or_default())
            }
        };
        let kind = Header::from_bytes("Content-Type", kind).unwrap();
        request.respond(Response::from_data(bytes).with_header(kind)).unwrap();
    }
    browser.kill().unwrap();
    browser.wait().unwrap();
    Transcript::new(exited_well, &printed)
}

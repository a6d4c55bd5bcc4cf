//! Tests the files that `cargo xtask package --all` makes.

use std::path::PathBuf;

use xtask::platform::{PLATFORMS, System};
use xtask::process::{run, stdout};
use xtask::product::Product;
use xtask::{addon, cross, package, paths};

use crate::ZIP;
use crate::engines::Engine;
use crate::libraries::{self, Image};
use crate::scratch::Scratch;

/// Checks that each image runs wherever Godot's own builds do, and needs no library that the system
/// lacks.
fn check_reach(images: &[Image]) {
    for image in images {
        let own: &[&str] = match image.system {
            "linux" => {
                &["libc.so", "libm.so", "libdl.so", "libpthread.so", "libgcc_s.so", "ld-linux"]
            }
            "windows" => {
                &["api-ms-win-", "kernel32.", "ntdll.", "bcryptprimitives.", "ws2_32.", "userenv."]
            }
            "macos" => &["/usr/lib/libSystem.", "/usr/lib/libiconv."],
            _ => &["env", "GOT.", "wasi_snapshot_preview1"],
        };
        assert_eq!(image.is_signed, image.system == "macos");
        let is_foreign = |name: &&String| !own.iter().any(|start| name.starts_with(start));
        assert_eq!(Vec::from_iter(image.imports.iter().filter(is_foreign)), [""; 0]);
    }
    let reach = Vec::from_iter(images.iter().map(|it| (it.processor, it.oldest_system)));
    match images[0].system {
        "linux" => assert!(reach[0].1 <= (2, 28), "{reach:?}"),
        "macos" => assert_eq!(reach, [("x86_64", (10, 12)), ("arm64", (11, 0))]),
        _ => assert_eq!(reach.len(), 1),
    }
}

#[test]
fn each_library_is_what_the_extension_says_and_players_get_a_small_one() {
    let project = Scratch::with_addon_from(&ZIP);
    let libraries = libraries::check(&project.folder.join(addon::FOLDER));
    let desktops = ["linux.x86_64", "linux.arm64", "windows.x86_64", "macos"];
    let expected = desktops.into_iter().flat_map(|it| [it.to_owned(), format!("{it}.editor")]);
    let expected = Vec::from_iter(expected.chain(["web.wasm32.nothreads".into()]));
    assert_eq!(Vec::from_iter(libraries.iter().map(|it| it.tags.clone())), expected);
    for libraries::Library { tags, bytes, images } in libraries {
        check_reach(&images);
        println!("{tags}: {} bytes", bytes.len());
        assert!(tags.ends_with("editor") || bytes.len() / images.len() < 11_000_000, "{tags}");
        if tags.starts_with("web") {
            let mut packed = Vec::new();
            brotli::BrotliCompress(&mut &bytes[..], &mut packed, &Default::default()).unwrap();
            println!("{} bytes with Brotli", packed.len());
            assert!(packed.len() < 1_900_000);
        }
    }
}

/// Unpacks the command that lies beside the zip.
fn command(platform: &str, file: &str) -> (Scratch, PathBuf) {
    let scratch = Scratch::without_addon();
    scratch.unzip(&ZIP.with_file_name(package::command_zip(platform)));
    let program = scratch.folder.join(file);
    (scratch, program)
}

#[test]
fn each_desktop_has_a_command() {
    for platform in PLATFORMS.into_iter().filter(|it| it.system.is_desktop()) {
        let (_scratch, program) = command(platform.name, &platform.system.program_file("grs"));
        let images = libraries::images(&paths::read(&program).unwrap());
        check_reach(&images);
        let name =
            format!("{}-{}", images[0].system, images[0].processor.replace("arm64", "aarch64"));
        assert!(name.starts_with(platform.name), "{name}");
    }
}

/// Returns all that a session prints, and the database that it builds.
fn use_command(platform: &str, engine: Option<Engine>) -> (String, String) {
    let (scratch, program) =
        command(platform, if engine == Some(Engine::Windows) { "grs.exe" } else { "grs" });
    let folder = if engine == Some(Engine::Windows) { "game\\talk" } else { "game/talk" };
    scratch.write("game/project.godot", "");
    scratch.write("game/text/fr.po", "broken");
    let grs = |arguments: &[&str]| {
        let mut command =
            engine.map_or(std::process::Command::new(&program), |it| it.emulated(program.clone()));
        command.current_dir(&scratch.folder).env("WINEPREFIX", scratch.folder.join("home"));
        stdout(command.args(arguments).arg(folder)).unwrap()
    };
    let mut printed = grs(&["new", "--csv"]);
    scratch.write(
        "game/talk/more.csv",
        "name,concept,criteria,response\nOdd,idle,health<1 health>2,Hm.\n",
    );
    for arguments in [&["check"][..], &["build"], &["lines"], &["simulate", "--seed", "3"]] {
        printed += &grs(arguments);
    }
    (printed, scratch.read("game/talk/talk.tres"))
}

#[test]
fn the_command_prints_and_builds_the_same_on_windows() {
    let ours = use_command("linux-x86_64", None);
    assert!(ours.0.contains("game/talk/more.csv") && ours.0.contains("text/fr.po"), "{}", ours.0);
    assert_eq!(use_command("windows-x86_64", Some(Engine::Windows)), ours);
}

#[test]
fn the_command_prints_and_builds_the_same_on_arm64() {
    assert_eq!(
        use_command("linux-aarch64", Some(Engine::Arm64)),
        use_command("linux-x86_64", None)
    );
}

#[test]
fn the_phones_libraries_compile() {
    for platform in PLATFORMS.into_iter().filter(|it| !System::WITHOUT_SDK.contains(&it.system)) {
        let check = cross::cargo(platform.system, "check", Product::Runtime, platform.targets[0]);
        run(&mut check.unwrap()).unwrap();
    }
}

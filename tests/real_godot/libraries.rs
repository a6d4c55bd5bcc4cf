//! Reads the libraries of an unpacked addon, and holds them to its `.gdextension`.

use goblin::mach::load_command::CommandVariant;
use goblin::mach::{Mach, MachO, SingleArch};
use goblin::{Object, elf, pe};
use sha2::{Digest, Sha256};
use wasmparser::Payload;

/// One processor's part of a library or a program, in the words of Godot's feature tags.
#[derive(Debug, Default)]
pub struct Image {
    pub system: &'static str,
    pub processor: &'static str,
    /// The libraries that the image needs.
    pub imports: Vec<String>,
    pub exports: Vec<String>,
    /// The oldest glibc or macOS that the image runs on.
    pub oldest_system: (u32, u32),
    pub is_signed: bool,
}

fn owned<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().map(str::to_owned).collect()
}

fn read_elf(file: &elf::Elf) -> Image {
    let needs = file.verneed.iter().flatten();
    let versions = needs.flat_map(|it| Vec::from_iter(it.iter().map(|it| it.vna_name)));
    let glibc = |name| {
        file.dynstrtab.get_at(name)?.strip_prefix("GLIBC_2.")?.split('.').next()?.parse().ok()
    };
    let defined = file.dynsyms.iter().filter(|it| it.st_shndx != 0);
    Image {
        system: "linux",
        processor: match file.header.e_machine {
            elf::header::EM_X86_64 => "x86_64",
            elf::header::EM_AARCH64 => "arm64",
            _ => "other",
        },
        imports: owned(file.libraries.iter().copied()),
        exports: owned(defined.filter_map(|it| file.dynstrtab.get_at(it.st_name))),
        oldest_system: (2, versions.filter_map(glibc).max().unwrap_or_default()),
        is_signed: false,
    }
}

fn read_pe(file: &pe::PE) -> Image {
    let is_x86_64 = file.header.coff_header.machine == pe::header::COFF_MACHINE_X86_64;
    Image {
        system: "windows",
        processor: if is_x86_64 { "x86_64" } else { "other" },
        imports: file.libraries.iter().map(|it| it.to_lowercase()).collect(),
        exports: owned(file.exports.iter().filter_map(|it| it.name)),
        ..Image::default()
    }
}

/// macOS kills a process that maps a page whose hash is not the one in the signature.
fn check_signature(file: &[u8], start: usize) {
    let number = |at: usize| u32::from_be_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    let directory = start + number(start + 16);
    assert_eq!((number(directory), number(directory + 32)), (0xfade_0c02, start));
    let hashes = file[directory + number(directory + 16)..].chunks(32);
    let mut pages = file[..start].chunks(1 << file[directory + 39]).zip(hashes);
    assert!(pages.all(|(page, hash)| Sha256::digest(page)[..] == *hash));
}

fn read_mach(file: &MachO, bytes: &[u8]) -> Image {
    let processor = match file.header.cputype {
        goblin::mach::cputype::CPU_TYPE_X86_64 => "x86_64",
        goblin::mach::cputype::CPU_TYPE_ARM64 => "arm64",
        _ => "other",
    };
    let (mut version, mut signature) = (u32::MAX, None);
    for command in &file.load_commands {
        match command.command {
            CommandVariant::BuildVersion(it) => version = it.minos,
            CommandVariant::VersionMinMacosx(it) => version = it.version,
            CommandVariant::CodeSignature(it) => signature = Some(it.dataoff as usize),
            _ => {}
        }
    }
    signature.inspect(|&start| check_signature(bytes, start));
    let exports = file.exports().unwrap();
    Image {
        system: "macos",
        processor,
        // The first library in the list is the file itself.
        imports: owned(file.libs[1..].iter().copied()),
        exports: owned(exports.iter().filter_map(|it| it.name.strip_prefix('_'))),
        oldest_system: (version >> 16, version >> 8 & 0xff),
        is_signed: signature.is_some(),
    }
}

fn read_wasm(bytes: &[u8]) -> Image {
    let mut image = Image { system: "web", ..Image::default() };
    for payload in wasmparser::Parser::new(0).parse_all(bytes) {
        match payload.unwrap() {
            // Only a side module has this section.
            Payload::CustomSection(it) if it.name() == "dylink.0" => image.processor = "wasm32",
            Payload::ExportSection(all) => {
                image.exports = owned(all.into_iter().map(|it| it.unwrap().name))
            }
            Payload::ImportSection(all) => {
                for import in all.into_iter().map(Result::unwrap) {
                    // Godot's usual web engine has neither exceptions nor shared memory.
                    let is_lacking = match import.ty {
                        wasmparser::TypeRef::Tag(_) => true,
                        wasmparser::TypeRef::Memory(memory) => memory.shared,
                        _ => import.name.starts_with("invoke_"),
                    };
                    assert!(!is_lacking, "{import:?}");
                    image.imports.push(import.module.to_owned());
                }
            }
            _ => {}
        }
    }
    image
}

pub fn images(bytes: &[u8]) -> Vec<Image> {
    match Object::parse(bytes).unwrap() {
        Object::Elf(file) => vec![read_elf(&file)],
        Object::PE(file) => vec![read_pe(&file)],
        Object::Mach(Mach::Binary(file)) => vec![read_mach(&file, bytes)],
        Object::Mach(Mach::Fat(all)) => {
            let parts =
                all.arches().unwrap().into_iter().zip(&all).map(|(part, file)| match file {
                    Ok(SingleArch::MachO(file)) => read_mach(&file, part.slice(bytes)),
                    other => panic!("{other:?}"),
                });
            parts.collect()
        }
        _ => vec![read_wasm(bytes)],
    }
}

pub struct Library {
    /// The library's feature tags, such as `linux.arm64.editor`.
    pub tags: String,
    pub bytes: Vec<u8>,
    pub images: Vec<Image>,
}

/// Returns the addon's libraries. Checks that each is what its line in the `.gdextension` says, and
/// that none is unlisted.
pub fn check(addon: &std::path::Path) -> Vec<Library> {
    let extension = std::fs::read_to_string(addon.join("grs.gdextension")).unwrap();
    let lines = extension.lines().filter_map(|line| line.split_once(" = "));
    let lines = Vec::from_iter(lines.map(|(key, value)| (key, value.trim_matches('"'))));
    let (_, entry) = lines.iter().find(|(key, _)| *key == "entry_symbol").unwrap();
    let mut libraries = Vec::new();
    for (tags, file) in lines.iter().filter(|(_, file)| file.starts_with("bin/")) {
        let Ok(bytes) = std::fs::read(addon.join(file)) else { continue };
        let (images, has) = (images(&bytes), |tag| tags.split('.').any(|it| it == tag));
        for image in &images {
            assert!(
                has(image.system) && (has(image.processor) || has("macos")),
                "{file}: {image:?}"
            );
            assert!(image.exports.iter().any(|it| it == entry), "{file}: {image:?}");
        }
        // Only the editor's library may hold a view's class, the workbook writer or the help.
        for part in ["GrsStudio", "docProps/app.xml", "<brief_description>"] {
            let is_inside = bytes.windows(part.len()).any(|it| it == part.as_bytes());
            assert_eq!(is_inside, has("editor"), "{part} in {file}");
        }
        libraries.push(Library { tags: (*tags).to_owned(), bytes, images });
    }
    assert_eq!(libraries.len(), xtask::paths::files_below(&addon.join("bin")).unwrap().len());
    libraries
}

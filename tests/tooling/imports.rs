//! The importer and the Godot crate each list their modules in the order of their imports.

use std::path::Path;

use xtask::paths;

/// Returns each use of a module that stands in a later paragraph of `lib.rs` than its user does.
fn imports_from_below(package: &str) -> Vec<String> {
    let source = paths::root().join("rust").join(package).join("src");
    let read = |file: &Path| std::fs::read_to_string(source.join(file)).unwrap().replace('\r', "");
    let lib = read("lib.rs".as_ref());
    let rank = |name: &str| lib.split("\n\n").position(|it| it.contains(&format!("mod {name};")));
    let (mut found, mut uses) = (Vec::new(), 0);
    for file in paths::files_below(&source).unwrap() {
        let top = file.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let Some(own) = rank(top) else { continue };
        for path in read(&file).split("crate::").skip(1) {
            let list = path.strip_prefix('{').and_then(|it| it.split(';').next());
            for head in list.map_or(vec![path], |it| it.split(',').map(str::trim).collect()) {
                let name =
                    head.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap();
                uses += usize::from(rank(name).is_some());
                if rank(name) > Some(own) {
                    found.push(format!("{} uses {name}", file.display()));
                }
            }
        }
    }
    assert!(uses > 100);
    found
}

#[test]
fn a_module_uses_only_those_that_are_listed_above_it() {
    assert_eq!(imports_from_below("grs-import"), [""; 0]);
    assert_eq!(imports_from_below("grs-godot"), [""; 0]);
}

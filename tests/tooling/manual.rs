use grs_import::Code;
use xtask::paths;

fn page(name: &str) -> String {
    std::fs::read_to_string(paths::root().join(name)).unwrap()
}

#[test]
fn every_diagnostic_is_described_with_its_severity() {
    let page = page("docs/diagnostics.md");
    let (errors, warnings) = page.split_once("## Warnings").unwrap();
    for code in Code::ALL {
        let section = if code.severity().as_str() == "error" { errors } else { warnings };
        assert!(section.contains(&format!("| `{}` |", code.as_str())), "{code:?}");
    }
}

#[test]
fn the_references_example_compiles_without_a_warning() {
    let page = page("docs/sheets.md");
    let blocks = page.split("```csv ").skip(1).map(|block| block.split("```").next().unwrap());
    let sheets: String =
        blocks.map(|block| format!("== {}", block.replacen(".csv", "", 1))).collect();
    let compiled = grs_tests::compile(&sheets);
    assert_eq!(grs_tests::all_places(&compiled), [""; 0]);
    assert!(compiled.database.unwrap().rules.len() > 2);
}

fn pages() -> Vec<String> {
    let names =
        std::fs::read_dir(paths::root().join("docs")).unwrap().map(|it| it.unwrap().file_name());
    let pages =
        names.map(|name| format!("docs/{}", name.display())).filter(|it| it.ends_with(".md"));
    pages.chain(["README.md".into(), "CHANGELOG.md".into()]).collect()
}

#[test]
fn every_column_is_in_the_manual() {
    let is_for_users = |name: &String| name.starts_with("docs") && !name.contains("architecture");
    let manual: String = pages().into_iter().filter(is_for_users).map(|it| page(&it)).collect();
    for kind in grs_import::sheet_kinds() {
        for column in kind.columns() {
            let header = format!("`{}`", column.header);
            assert!(manual.contains(&header), "no page describes {header} of {}", kind.title());
        }
    }
}

#[test]
fn every_page_with_a_sheet_or_a_script_is_run_by_a_test() {
    let in_godot = page("tests/real_godot/package.rs");
    let runners =
        in_godot.clone() + &page("tests/command/manual.rs") + &page("tests/tooling/manual.rs");
    for name in pages() {
        let text = page(&name);
        assert!(!text.contains("```gdscript") || in_godot.contains(&name), "{name}");
        assert!(!text.contains("```csv") || runners.contains(&name), "{name}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    };
    for name in pages() {
        let (text, own) = (page(&name), paths::root().join(&name));
        let links = text.split("](").skip(1).filter_map(|it| Some(it.split_once(')')?.0));
        for link in links.filter(|it| !it.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { own.clone() } else { own.with_file_name(file) };
            assert!(target.exists(), "{name}: {link}");
            let has_heading = || {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines().any(|it| it.starts_with('#') && anchor(it) == heading)
            };
            assert!(heading.is_empty() || has_heading(), "{name}: {link}");
        }
    }
}

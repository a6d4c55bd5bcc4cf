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

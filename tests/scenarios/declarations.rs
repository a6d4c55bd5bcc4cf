//! What must hold of every sheet's declaration, so that a slip in a new one fails here.

use std::collections::BTreeSet;

use grs_import::{Choices, MemoryFolder, sheet_kind, sheet_kinds};

#[test]
fn a_file_with_a_sheets_title_and_all_its_columns_is_that_sheet() {
    for kind in sheet_kinds() {
        let name = format!("{}.csv", kind.title());
        let header = Vec::from_iter(kind.columns().iter().map(|it| it.header)).join(",");
        let files = [("barks.csv", "name,who,concept"), (name.as_str(), header.as_str())];
        assert_eq!(
            sheet_kind(&MemoryFolder(&files), &name).map(|it| it.title()),
            Some(kind.title())
        );
        assert_eq!(grs_tests::all_places(&grs_import::compile(&MemoryFolder(&files))), [""; 0]);
    }
}

#[test]
fn a_games_own_table_with_an_everyday_column_is_no_sheet() {
    for column in "size range speaker price level colour damage health count icon volume".split(' ')
    {
        let header = format!("name,{column}");
        let files = [("barks.csv", "name,who,concept"), ("weapons.csv", header.as_str())];
        assert_eq!(sheet_kind(&MemoryFolder(&files), "weapons.csv").map(|it| it.title()), None);
    }
}

#[test]
fn titles_and_headers_are_unique_and_can_be_stored() {
    let titles = BTreeSet::from_iter(sheet_kinds().iter().map(|it| it.title()));
    assert_eq!(titles.len(), sheet_kinds().len());
    for kind in sheet_kinds() {
        let mut headers = BTreeSet::new();
        for column in kind.columns() {
            let header = column.header;
            assert!(headers.insert(header), "{} has `{header}` twice", kind.title());
            // The stored text takes any other field for one of the game's own.
            let is_plain = header.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
            assert!(is_plain && !header.starts_with("x_"), "`{header}` may have only a to z and _");
            assert!(column.note.ends_with('.'), "`{header}` needs a note that is a sentence");
            if let Choices::NamesOf(title) = column.choices {
                assert!(titles.contains(title), "`{header}` offers the names of no sheet");
            }
        }
    }
}

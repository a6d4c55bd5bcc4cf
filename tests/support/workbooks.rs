//! Builds workbooks from XML, so that a test can state exactly what is in one.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// Styles for a cell's `s` attribute.
pub const PERCENT: u8 = 1;
pub const DATE: u8 = 2;
pub const TIME: u8 = 3;
pub const CURRENCY: u8 = 4;

const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="&quot;$&quot;0.00"/></numFmts>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="16"/><xf numFmtId="20"/><xf numFmtId="164"/></cellXfs>
    </styleSheet>"#;
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub fn zipped(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        let options = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(name.as_ref(), options).expect("the names differ");
        zip.write_all(bytes.as_ref()).expect("it is in memory");
    }
    zip.finish().expect("it is in memory").into_inner()
}

/// Builds an `.xlsx` file. Each tab is its name and the XML inside its `<worksheet>`.
pub fn xlsx(tabs: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    zipped(&xlsx_parts(tabs))
}

/// Returns the files that [`xlsx`] zips, each with its name.
pub fn xlsx_parts(tabs: &[(&str, impl AsRef<[u8]>)]) -> Vec<(String, Vec<u8>)> {
    let (mut sheets, mut relations, mut entries) = (String::new(), String::new(), Vec::new());
    for ((name, xml), number) in tabs.iter().zip(1..) {
        sheets +=
            &format!(r#"<sheet name="{}" sheetId="{number}" r:id="r{number}"/>"#, escaped(name));
        relations += &format!(
            r#"<Relationship Id="r{number}" Type="{RELATIONS}/worksheet" Target="worksheets/sheet{number}.xml"/>"#
        );
        let xml = [b"<worksheet>", xml.as_ref(), b"</worksheet>"].concat();
        entries.push((format!("xl/worksheets/sheet{number}.xml"), xml));
    }
    let top = format!(
        r#"<Relationship Id="r1" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#
    );
    let parts = [
        ("_rels/.rels", format!("<Relationships>{top}</Relationships>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{relations}</Relationships>")),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{sheets}</sheets></workbook>"#),
        ),
        ("xl/styles.xml", STYLES.to_owned()),
    ];
    entries.extend(parts.map(|(name, xml)| (name.to_owned(), xml.into_bytes())));
    entries
}

/// Builds an `.ods` file. Each tab is its name and the XML inside its `<table:table>`.
pub fn ods(tabs: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut content = b"<office:document-content><office:body><office:spreadsheet>".to_vec();
    for (name, xml) in tabs {
        content.extend(format!(r#"<table:table table:name="{}">"#, escaped(name)).bytes());
        content.extend_from_slice(xml.as_ref());
        content.extend(b"</table:table>");
    }
    content.extend(b"</office:spreadsheet></office:body></office:document-content>");
    zipped(&[("content.xml", content)])
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// Turns comma-separated lines into `.xlsx` rows. A cell that starts with `<c` is XML already.
pub fn xlsx_rows(text: &str) -> String {
    let cell = |cell: &str| match cell {
        "" => "<c/>".to_owned(),
        _ if cell.starts_with("<c") => cell.to_owned(),
        _ => format!(r#"<c t="inlineStr"><is><t>{}</t></is></c>"#, escaped(cell)),
    };
    format!("<sheetData>{}</sheetData>", rows(text, "row", cell))
}

/// Turns comma-separated lines into `.ods` rows. A cell that starts with `<table:` is XML already.
pub fn ods_rows(text: &str) -> String {
    rows(text, "table:table-row", |cell| match cell {
        "" => "<table:table-cell/>".to_owned(),
        _ if cell.starts_with("<table:") => cell.to_owned(),
        _ => format!("<table:table-cell><text:p>{}</text:p></table:table-cell>", escaped(cell)),
    })
}

fn rows(text: &str, tag: &str, cell: impl Fn(&str) -> String) -> String {
    let cells = |row: &str| row.trim_start().split(',').map(&cell).collect::<String>();
    text.lines().map(|row| format!("<{tag}>{}</{tag}>", cells(row))).collect()
}

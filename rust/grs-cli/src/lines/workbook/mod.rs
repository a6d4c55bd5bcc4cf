//! Writes ids into an `.xlsx` workbook.
//!
//! A library that reads a workbook into a model of its own drops what that model lacks, such as
//! grouped rows and sparklines. So only the new cells are put in, and all else is copied as it is.

mod tab;
mod xml;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{Cursor, Read, Write};

use grs_import::NewCell;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use xml::Part;

const ODD: &str = "it is laid out in an unusual way; save it once from your spreadsheet program";

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

/// One part's link to another.
struct Relation {
    id: String,
    kind: String,
    target: String,
}

impl Package<'_> {
    fn part(&mut self, name: &str) -> Outcome<Part> {
        let mut text = String::new();
        self.0.by_name(name).map_err(|_| ODD)?.read_to_string(&mut text).map_err(|_| ODD)?;
        Ok(Part::parse(text.trim_start_matches('\u{feff}').to_owned())?)
    }

    fn relations(&mut self, of: &str) -> Vec<Relation> {
        let (folder, name) = of.split_at(of.rfind('/').map_or(0, |it| it + 1));
        let Ok(part) = self.part(&format!("{folder}_rels/{name}.rels")) else { return Vec::new() };
        let relation = |it: &xml::Element| {
            let target = it.get("Target")?;
            let mut path = Vec::new();
            for step in if target.starts_with('/') { "" } else { folder }
                .split('/')
                .chain(target.split('/'))
            {
                match step {
                    "" | "." => {}
                    ".." => _ = path.pop(),
                    _ => path.push(step),
                }
            }
            let kind = it.get("Type")?.rsplit('/').next()?.to_owned();
            Some(Relation { id: it.get("Id")?.to_owned(), kind, target: path.join("/") })
        };
        part.all("Relationship").filter_map(relation).collect()
    }

    /// Returns the new text of each part that changes.
    fn edited(&mut self, cells: &[NewCell]) -> Outcome<BTreeMap<String, String>> {
        if self.0.index_for_name("content.xml").is_some() {
            return Err("GRS does not write to .ods files; save it as .xlsx, or copy the ids that `grs lines` shows".into());
        }
        let top =
            self.relations("").into_iter().find(|it| it.kind == "officeDocument").ok_or(ODD)?;
        let (book, tabs, mut changed) =
            (self.part(&top.target)?, self.relations(&top.target), BTreeMap::new());
        for cells in cells.chunk_by(|a, b| a.tab == b.tab).map(Vec::from_iter) {
            let listed = book.all("sheet").find(|it| it.get("name") == Some(&cells[0].tab));
            let name = &tabs
                .iter()
                .find(|tab| listed.and_then(|it| it.get("id")) == Some(&tab.id))
                .ok_or(ODD)?
                .target;
            let part = self.part(name)?;
            changed.insert(name.clone(), part.edited(tab::of_tab(&part, &cells)?).ok_or(ODD)?);
            for Relation { target, .. } in
                self.relations(name).into_iter().filter(|it| it.kind == "table")
            {
                let table = self.part(&target)?;
                changed.extend(
                    tab::of_table(&table, &cells).and_then(|it| Some((target, table.edited(it)?))),
                );
            }
        }
        Ok(changed)
    }
}

/// Returns the workbook's new bytes, or says why it cannot be written.
pub fn with_cells(bytes: &[u8], cells: &[NewCell]) -> Outcome<Vec<u8>> {
    let mut package = Package(ZipArchive::new(Cursor::new(bytes))?);
    let changed = package.edited(cells)?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..package.0.len() {
        let part = package.0.by_index_raw(index)?;
        match changed.get_key_value(&*String::from_utf8_lossy(part.name_raw())) {
            Some((name, text)) => {
                writer.start_file(name, SimpleFileOptions::default())?;
                writer.write_all(text.as_bytes())?;
            }
            None => writer.raw_copy_file(part)?,
        }
    }
    Ok(writer.finish()?.into_inner())
}

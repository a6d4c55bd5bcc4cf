//! Packs an `.xlsx` file again, without the things that the format allows and calamine refuses.

use std::io::{Read, Write};
use std::ops::Range;

use encoding_rs::UTF_8;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use rawzip::ZipArchiveWriter;

use super::archive::{Archive, entry};
use super::cells::damaged;
use crate::diagnostic::Fault;

/// Returns a zip of the workbook's XML parts, each in UTF-8. A part may be in UTF-16 too.
pub(super) fn for_calamine(archive: &mut Archive) -> Result<Vec<u8>, Fault> {
    // The `zip` crate's writer would bring its compressors into the library that players download.
    let mut packed = ZipArchiveWriter::new(Vec::new());
    for index in 0..archive.len() {
        let mut part = entry(archive, index)?;
        let name = String::from_utf8_lossy(part.name_raw()).into_owned();
        if ![".xml", ".rels"].iter().any(|it| name.to_ascii_lowercase().ends_with(it)) {
            continue;
        }
        let mut bytes = Vec::new();
        part.read_to_end(&mut bytes).map_err(damaged)?;
        let xml = UTF_8.decode(&bytes).0;
        let (file, settings) = packed.new_file(name.as_str()).start().map_err(damaged)?;
        let (mut writer, mut copied) = (settings.wrap(file), 0);
        for gap in refused(&xml).into_iter().chain(Some(xml.len()..xml.len())) {
            writer.write_all(&xml.as_bytes()[copied..gap.start]).map_err(damaged)?;
            copied = gap.end;
        }
        writer.finish().and_then(|(file, sizes)| file.finish(sizes)).map_err(damaged)?;
    }
    packed.finish().map_err(damaged)
}

/// Returns where a part has something that calamine may refuse, and that says nothing about a cell.
/// Broken XML ends the search, and calamine reports it if the part is of use.
fn refused(xml: &str) -> Vec<Range<usize>> {
    let (mut reader, mut found) = (Reader::from_str(xml), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        let start = reader.buffer_position() as usize;
        let is_refused = match reader.read_event() {
            // The declaration names the encoding that the part had.
            Ok(Event::Decl(_)) => true,
            Ok(Event::Start(tag)) => match tag.local_name().as_ref() {
                "sheetData" | "sst" => return found,
                // A tab's size is only a hint, and some programs give it as rows alone.
                "dimension" => reader.read_to_end(tag.name()).is_ok(),
                "sheet" if has_no_part(&tag) => reader.read_to_end(tag.name()).is_ok(),
                _ => false,
            },
            Ok(Event::Eof) | Err(_) => return found,
            Ok(_) => false,
        };
        found.extend(is_refused.then(|| start..reader.buffer_position() as usize));
    }
}

/// Excel lists the macro modules of an old workbook as tabs that refer to no part.
fn has_no_part(sheet: &BytesStart) -> bool {
    let mut attributes = sheet.attributes().flatten();
    !attributes.any(|it| it.key.local_name().as_ref() == "id" && !it.value.is_empty())
}

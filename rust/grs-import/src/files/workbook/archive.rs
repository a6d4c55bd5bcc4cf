//! Checks that a workbook's zip unpacks to no more than the limits allow, before anything parses
//! it.

use std::io::{Cursor, Read};

use zip::read::ZipFile;
use zip::{ZipArchive, ZipReadOptions};

use super::cells::damaged;
use crate::diagnostic::{Code, Fault};
use crate::limits;
use crate::table::raw::{too_long_a_cell, too_many_bytes, too_many_rows};

/// How `.xls` files start, and `.xlsx` files that have a password.
const COMPOUND_FILE: [u8; 4] = [0xd0, 0xcf, 0x11, 0xe0];
/// An XML parser holds a whole text at once. This is far more than any cell within the limit.
const LONGEST_TEXT: usize = 16 * 1024 * 1024;

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<Archive<'_>, Fault> {
    if !bytes.starts_with(b"PK") {
        return Err(not_a_zip(bytes));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.decompressed_size().is_some_and(|size| size > limits::BYTES.into()) {
        return Err(too_many_bytes());
    }
    // The sizes that a zip states need not be true.
    let mut room = limits::BYTES;
    let mut buffer = vec![0; 64 * 1024];
    for index in 0..archive.len() {
        let mut entry = entry(&mut archive, index)?;
        if entry.name_raw() == b"encrypted-package" {
            return Err(locked());
        }
        let mut tally = entry.name_raw().ends_with(b".xml").then(Tally::default);
        while let length @ 1.. = entry.read(&mut buffer).map_err(damaged)? {
            room = room.checked_sub(length as u64).ok_or_else(too_many_bytes)?;
            tally.as_mut().map_or(Ok(()), |tally| tally.add(&buffer[..length]))?;
        }
    }
    Ok(archive)
}

/// Opens a file of the zip by its directory alone, as spreadsheet programs do. The copy of a header
/// that stands before the file may differ, in its time for example.
pub(super) fn entry<'a, 'b>(
    archive: &'a mut Archive<'b>,
    index: usize,
) -> Result<ZipFile<'a, Cursor<&'b [u8]>>, Fault> {
    let options = ZipReadOptions::new().enforce_header_consistency(false);
    archive.by_index_with_options(index, options).map_err(damaged)
}

/// Counts a tab's filled rows by its closing tags only, which is ten times as quick as parsing. It
/// never counts too much; what it misses is found when the cells are read.
#[derive(Default)]
struct Tally {
    /// How many bytes have passed since the last tag.
    text_length: usize,
    filled_rows: u32,
    row_is_filled: bool,
    unfinished: Vec<u8>,
}

impl Tally {
    fn add(&mut self, more: &[u8]) -> Result<(), Fault> {
        const LONGEST_TAG: usize = "</table:table-row>".len();
        let last_tag = memchr::memrchr(b'<', more);
        self.text_length = last_tag.map_or(self.text_length + more.len(), |at| more.len() - at);
        if self.text_length > LONGEST_TEXT {
            return Err(too_long_a_cell());
        }
        let mut xml = std::mem::take(&mut self.unfinished);
        xml.extend_from_slice(more);
        let ends = memchr::memmem::find_iter(&xml, b"</").map(|at| &xml[at + 2..]);
        for tag in ends {
            let is_any = |names: &[&str]| names.iter().any(|name| tag.starts_with(name.as_bytes()));
            if is_any(&["v>", "t>", "text:p>"]) {
                self.row_is_filled = true;
            } else if is_any(&["row>", "table:table-row>"]) {
                self.filled_rows += u32::from(std::mem::take(&mut self.row_is_filled));
            } else if is_any(&["table:table>"]) {
                self.filled_rows = 0;
            }
            if self.filled_rows > limits::ROWS {
                return Err(too_many_rows());
            }
        }
        let cut_off = xml.iter().rev().take(LONGEST_TAG).take_while(|&&byte| byte != b'>').count();
        self.unfinished = xml.split_off(xml.len() - cut_off);
        Ok(())
    }
}

fn not_a_zip(bytes: &[u8]) -> Fault {
    let (cause, help) = match bytes {
        _ if bytes.starts_with(&COMPOUND_FILE) => return locked(),
        [] => ("this file is empty", "save or download it again"),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            ("this is only Git LFS's pointer to the workbook", "run `git lfs pull`")
        }
        _ => (
            "this file is named like a workbook, but is not a workbook",
            "if it is CSV, end its name in .csv",
        ),
    };
    Fault::new(Code::BadWorkbook, cause).help(help)
}

pub(super) fn locked() -> Fault {
    Fault::new(Code::BadWorkbook, "this workbook has a password, or is in the old .xls format")
        .help("save it as .xlsx or .ods with no password")
}

//! A folder whose files stay as they were when they were first read.

use std::cell::RefCell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::folder::Folder;
use crate::limits;

/// A file's bytes and its length, which is greater if the file is past the limit.
type File = (Rc<[u8]>, u64);

pub(crate) struct Snapshot<'a, F> {
    folder: &'a F,
    files: RefCell<FxHashMap<String, File>>,
}

impl<'a, F> Snapshot<'a, F> {
    pub fn of(folder: &'a F) -> Self {
        Self { folder, files: RefCell::default() }
    }
}

impl<F: Folder> Folder for Snapshot<'_, F> {
    fn path(&self) -> String {
        self.folder.path()
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        self.folder.file_names()
    }

    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)> {
        let mut files = self.files.borrow_mut();
        if !files.contains_key(file_name) {
            let ((file, stated), mut bytes) = (self.folder.open(file_name)?, Vec::new());
            file.take(limits::BYTES).read_to_end(&mut bytes)?;
            let length = stated.max(bytes.len() as u64);
            files.insert(file_name.to_owned(), (bytes.into(), length));
        }
        let (bytes, length) = files[file_name].clone();
        Ok((Cursor::new(bytes), length))
    }

    fn was_sheet(&self, file_name: &str) -> bool {
        self.folder.was_sheet(file_name)
    }

    fn source_language(&self) -> String {
        self.folder.source_language()
    }

    fn database_name(&self) -> String {
        self.folder.database_name()
    }
}

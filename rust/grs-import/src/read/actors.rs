//! A row of an actors sheet, whose columns belong to the layers.

use grs_core::Name;
use grs_core::database::Character;

use super::Draft;
use crate::diagnostic::Report;
use crate::sheet::Record;

impl<'a> Draft<'a> {
    pub(super) fn add_actor(&mut self, name: Name, row: Record<'a>, report: &mut Report) {
        let mind = self.mind.temperament(row, report);
        let story = self.remains(&name, row, report);
        self.database.actors.push(Character { name, mind, story });
    }
}

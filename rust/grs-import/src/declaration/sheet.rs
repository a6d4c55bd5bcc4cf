//! How one kind of sheet is read and stored.

use grs_core::database::{Character, Database};

use crate::codec::{Decoder, Defined, Writer};
use crate::diagnostic::{Fault, Report};
use crate::draft::Draft;
use crate::schema::{Column, SheetSpec};
use crate::table::{Block, Record, Sheet};

pub(crate) trait SheetImport: Sync {
    fn spec(&self) -> &'static SheetSpec;

    /// Returns the columns that layers add to those of the spec.
    fn added_columns(&self) -> Vec<&'static Column> {
        Vec::new()
    }

    /// Whether the readers of other sheets need this one's definitions.
    fn is_read_first(&self) -> bool {
        false
    }

    /// Adds a named row, and the nameless rows under it, to the draft.
    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report);

    /// Adds all of a sheet's rows to the draft.
    fn read_sheet<'a>(&self, draft: &mut Draft<'a>, sheet: &'a Sheet, report: &mut Report) {
        sheet.blocks(report).iter().for_each(|block| self.read(draft, block, report));
    }

    /// Does what has to wait until every sheet has been read.
    fn finish(&self, _draft: &mut Draft, _report: &mut Report) {}

    /// Sorts the definitions, so that reordering a sheet's rows leaves the stored text as it was.
    fn sort(&self, database: &mut Database);

    /// Returns the words that the sheet's lines start with in the stored text.
    fn keywords(&self) -> &'static [&'static str];

    /// Writes the definitions as lines of the stored text.
    fn encode(&self, database: &Database, out: &mut Writer);

    /// Reads back one line that starts with one of the keywords.
    fn decode(&self, keyword: &str, line: &mut Decoder) -> Result<(), Fault>;

    /// Checks a decoded database for what a bad merge can leave: a name twice, or not at all.
    fn verify(&self, database: &Database, defined: &Defined) -> Result<(), Fault>;
}

/// The columns that a layer adds to the actors sheet. They fill the layer's part of a
/// [`Character`].
pub(crate) trait ActorColumns: Sync {
    fn columns(&self) -> &'static [&'static Column];

    fn read<'a>(
        &self,
        actor: &mut Character,
        draft: &mut Draft<'a>,
        row: Record<'a>,
        report: &mut Report,
    );

    fn encode(&self, actor: &Character, out: &mut Writer);

    fn decode(&self, actor: &mut Character, line: &mut Decoder);

    fn verify(&self, _actor: &Character, _defined: &Defined) -> Result<(), Fault> {
        Ok(())
    }
}

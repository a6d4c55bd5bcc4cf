//! A game's own `x_` columns.

use std::collections::{BTreeMap, btree_map};
use std::ops::Deref;
use std::sync::Arc;

type Cells = BTreeMap<String, String>;

/// A row's `x_` cells, by header. The type is one word wide, since every rule, group and line has
/// one and few have any cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extra(Option<Arc<Cells>>);

impl Extra {
    pub fn insert(&mut self, header: String, cell: String) {
        Arc::make_mut(self.0.get_or_insert_default()).insert(header, cell);
    }
}

impl Deref for Extra {
    type Target = Cells;

    fn deref(&self) -> &Cells {
        static NONE: Cells = Cells::new();
        self.0.as_deref().unwrap_or(&NONE)
    }
}

/// Of two cells with one header, the later stays.
impl FromIterator<(String, String)> for Extra {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(cells: I) -> Self {
        let mut extra = Self::default();
        cells.into_iter().for_each(|(header, cell)| extra.insert(header, cell));
        extra
    }
}

impl<'a> IntoIterator for &'a Extra {
    type Item = (&'a String, &'a String);
    type IntoIter = btree_map::Iter<'a, String, String>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

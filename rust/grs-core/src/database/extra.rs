//! A game's own `x_` columns.

use std::borrow::Cow;
use std::collections::{BTreeMap, btree_map};
use std::ops::Deref;
use std::sync::Arc;

type Cells = BTreeMap<String, String>;

/// A row's `x_` cells, by header. The type is one word wide, since every rule, group and line has
/// one and few have any cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extra(Option<Arc<Cells>>);

impl Extra {
    /// Returns a header in lower case and with `_` between its words, so that `X Walk-Speed` is
    /// `x_walk_speed`.
    pub fn key(header: &str) -> Cow<'_, str> {
        if header.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'_')) {
            return header.into();
        }
        let words = header.split(|it: char| it.is_whitespace() || it == '_' || it == '-');
        Vec::from_iter(words.filter(|word| !word.is_empty())).join("_").to_lowercase().into()
    }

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

/// Of two cells whose headers have one [key](Extra::key), the later stays.
impl FromIterator<(String, String)> for Extra {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(cells: I) -> Self {
        let (mut by_key, mut extra) = (BTreeMap::new(), Self::default());
        by_key.extend(cells.into_iter().map(|cell| (Self::key(&cell.0).into_owned(), cell)));
        by_key.into_values().for_each(|(header, cell)| extra.insert(header, cell));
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

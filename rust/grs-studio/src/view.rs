//! The data that the editor draws: text in tones, and rows of it. It is never read as markup.

use std::fmt::Display;

use grs_core::Name;
use grs_import::Plain;
use serde::Serialize;

/// The most characters in a span. Laying out more in one piece would make a list slow.
const LONGEST_TEXT: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Faint,
    Strong,
    Title,
    /// Text that is spelt as it would be in a sheet.
    Code,
    Good,
    Doubtful,
    Bad,
}

/// A row's icon.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Error,
    Warning,
    Winner,
    Held,
    Failed,
    Neutral,
    Blocked,
    Waiting,
    Interrupted,
    Chance,
    Speech,
    Actor,
    World,
    Dictionary,
}

/// The target of a click on a span.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Link {
    Rule {
        name: Name,
    },
    Criterion {
        name: Name,
    },
    Fact {
        name: Name,
    },
    Concept {
        name: Name,
    },
    Speaker {
        name: Name,
    },
    Feeling {
        judge: Name,
        subject: Name,
    },
    /// A row of a sheet, or one cell if `column` has its letters.
    Row {
        folder: String,
        sheet: String,
        row: u32,
        column: String,
    },
    /// The moment in the story's Playground after this many steps.
    Step {
        count: usize,
    },
    Graph {
        name: String,
    },
    /// Another shape of the same graph.
    Shape {
        index: usize,
    },
}

#[derive(Clone, Debug, Serialize)]
pub struct Span {
    pub text: String,
    pub tone: Tone,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<Link>,
}

impl Tone {
    pub fn of(self, text: impl Display) -> Span {
        let text = text.to_string();
        let text = match text.char_indices().nth(LONGEST_TEXT) {
            Some((end, _)) => format!("{}…", Plain(&text[..end])),
            None => Plain(&text).to_string(),
        };
        Span { text, tone: self, link: None }
    }
}

impl Span {
    pub fn to(self, link: impl Into<Option<Link>>) -> Self {
        Self { link: link.into(), ..self }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Paragraph {
    pub indent: u8,
    /// Whether there is a gap above the paragraph.
    pub is_apart: bool,
    pub spans: Vec<Span>,
}

impl Paragraph {
    pub fn of(spans: impl IntoIterator<Item = Span>) -> Self {
        Self { spans: spans.into_iter().collect(), ..Self::default() }
    }

    pub fn indented(self) -> Self {
        Self { indent: self.indent + 1, ..self }
    }

    pub fn apart(self) -> Self {
        Self { is_apart: true, ..self }
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }
}

impl From<Span> for Paragraph {
    fn from(span: Span) -> Self {
        Self::of([span])
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// The key identifies the row among its siblings, and stays the same when the view is redrawn.
    pub key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
    /// If there are fewer cells than columns, the last cell spans the remaining columns.
    pub cells: Vec<Span>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Row>,
    pub is_open: bool,
    /// The index of the cell that can be edited, and its unshortened text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<(usize, String)>,
}

impl Row {
    pub fn new(
        key: impl Display,
        mark: impl Into<Option<Mark>>,
        cells: impl IntoIterator<Item = Span>,
    ) -> Self {
        Self {
            key: key.to_string(),
            mark: mark.into(),
            cells: cells.into_iter().collect(),
            children: Vec::new(),
            is_open: false,
            field: None,
        }
    }
}

/// The first rows of a list, up to the limit that was asked for.
#[derive(Debug, Default, Serialize)]
pub struct Listing {
    pub rows: Vec<Row>,
    /// How many rows the whole list has.
    pub total: usize,
}

impl Listing {
    /// Makes rows of the first `limit` items, and only counts the rest.
    pub fn of<T>(
        items: impl IntoIterator<Item = T>,
        limit: usize,
        row: impl FnMut(T) -> Row,
    ) -> Self {
        let mut items = items.into_iter().fuse();
        let rows: Vec<Row> = items.by_ref().take(limit).map(row).collect();
        Self { total: rows.len() + items.count(), rows }
    }
}

/// The words typed in a search field. All of them must be found, whatever their case.
pub struct Words(Vec<String>);

impl Words {
    pub fn new(typed: &str) -> Self {
        Self(searchable(typed).split_whitespace().map(str::to_owned).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether every word is in one of the texts, which must come from [`searchable`].
    pub fn are_in(&self, texts: &[&str]) -> bool {
        self.0.iter().all(|word| texts.iter().any(|text| text.contains(word)))
    }

    pub fn are_in_cells(&self, cells: &[Span]) -> bool {
        self.is_empty() || {
            let texts: Vec<String> = cells.iter().map(|cell| searchable(&cell.text)).collect();
            self.are_in(&texts.iter().map(String::as_str).collect::<Vec<_>>())
        }
    }
}

/// Folds a text's case and straightens its quotes, since a spreadsheet curls the apostrophes that a
/// search field leaves straight.
pub fn searchable(text: &str) -> String {
    let folded = grs_core::fold(text);
    match folded.is_ascii() {
        true => folded,
        false => {
            grs_core::dotless::merged(&folded).replace(['‘', '’'], "'").replace(['“', '”'], "\"")
        }
    }
}

//! The examples that a new folder can start from, and how several share one set of sheets.

use grs_import::{SheetKind, sheet_kinds};

/// One example, which works by itself and beside any of the others.
pub struct Start {
    pub name: &'static str,
    pub description: &'static str,
    /// The title and the CSV text of each of its sheets.
    sheets: &'static [(&'static str, &'static str)],
}

macro_rules! start {
    ($name:literal, $description:literal, [$($sheet:literal),*]) => {
        Start {
            name: $name,
            description: $description,
            sheets: &[$(($sheet, include_str!(concat!("../../starters/", $name, "/", $sheet, ".csv")))),*],
        }
    };
}

/// A workbook's tabs are in the order in which these name them, with the tests last.
pub static STARTS: [Start; 6] = [
    start!(
        "barks",
        "Barks: lines that answer what happens",
        ["rules", "responses", "criteria", "concepts", "facts", "tests"]
    ),
    start!(
        "banter",
        "Banter: a conversation among several speakers",
        ["conversations", "rules", "actors", "tests"]
    ),
    start!(
        "talk",
        "A talk with choices, an item and a quest",
        ["dialog", "quests", "items", "stocks", "verbs", "tests"]
    ),
    start!(
        "mind",
        "A mind that answers typed text",
        ["lexicon", "questions", "rules", "actors", "tests"]
    ),
    start!(
        "social",
        "Factions, deeds and gossip",
        ["factions", "affinities", "deeds", "rules", "tests"]
    ),
    start!("performer", "Behaviours that objects offer", ["behaviours", "rules", "tests"]),
];

pub struct Sheet {
    pub kind: &'static SheetKind,
    /// The header, and then the rows.
    pub rows: Vec<Vec<String>>,
}

/// Returns the starts' sheets, with those of one kind merged.
pub fn sheets(starts: &[&Start]) -> Vec<Sheet> {
    let mut sheets: Vec<Sheet> = Vec::new();
    let chosen = STARTS.iter().filter(|it| starts.iter().any(|start| start.name == it.name));
    for &(title, text) in chosen.flat_map(|start| start.sheets) {
        if sheets.iter().all(|it| it.kind.title() != title) {
            let kind = sheet_kinds().iter().find(|it| it.title() == title);
            sheets.extend(kind.map(|kind| Sheet { kind, rows: vec![Vec::new()] }));
        }
        sheets.iter_mut().filter(|it| it.kind.title() == title).for_each(|it| it.add(text));
    }
    sheets.sort_by_key(|it| it.kind.title() == "tests");
    sheets
}

impl Sheet {
    fn add(&mut self, csv: &str) {
        let mut reader = csv::Reader::from_reader(csv.as_bytes());
        let headers = reader.headers().cloned().unwrap_or_default();
        for header in &headers {
            if self.position(header).is_none() {
                let place = self.position("notes").unwrap_or(self.rows[0].len());
                self.rows.iter_mut().for_each(|row| row.insert(place, String::new()));
                header.clone_into(&mut self.rows[0][place]);
            }
        }
        let places = Vec::from_iter(headers.iter().filter_map(|it| self.position(it)));
        for record in reader.records().flatten() {
            // A character has one row, whichever examples it is in.
            let is_same = |row: &Vec<String>| !row[0].is_empty() && row[0] == record[0];
            let row = self.rows.iter().position(is_same).unwrap_or_else(|| {
                self.rows.push(vec![String::new(); self.rows[0].len()]);
                self.rows.len() - 1
            });
            for (cell, &place) in record.iter().zip(&places).filter(|it| !it.0.is_empty()) {
                cell.clone_into(&mut self.rows[row][place]);
            }
        }
    }

    fn position(&self, header: &str) -> Option<usize> {
        self.rows[0].iter().position(|it| it == header)
    }
}

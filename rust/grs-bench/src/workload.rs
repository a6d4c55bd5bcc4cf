//! A workload is a database, and the queries to put to it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use grs_core::database::{Database, Listed};
use grs_core::supplied::CONCEPT;
use grs_core::{Name, Value};
use grs_import::{DiskFolder, Folder, stored};
use serde::Deserialize;
use xtask::paths;

pub struct Workload {
    pub database: Database,
    pub queries: Vec<Sample>,
}

#[derive(Clone)]
pub struct Sample {
    pub concept: Name,
    /// The query's facts, including `who`.
    pub facts: Vec<(Name, Value)>,
    /// The rules that tie for the win, if the file says.
    pub best: Option<Vec<String>>,
}

impl Sample {
    /// Returns the query's facts, and its concept as one more.
    pub fn all_facts(&self) -> impl Iterator<Item = (Name, Value)> {
        self.facts.iter().cloned().chain([(CONCEPT.clone(), Value::Text(self.concept.clone()))])
    }
}

#[derive(Deserialize)]
struct Line {
    concept: String,
    facts: serde_json::Map<String, serde_json::Value>,
    best: Option<Vec<String>>,
}

impl Workload {
    pub fn read(folder: &Path) -> Result<Self> {
        let text = String::from_utf8(paths::read(&folder.join("queries.jsonl"))?)?;
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let queries = lines.map(|(line, number)| {
            sample(line).with_context(|| format!("queries.jsonl, line {number}"))
        });
        let queries: Vec<Sample> = queries.collect::<Result<_>>()?;
        anyhow::ensure!(!queries.is_empty(), "queries.jsonl is empty");
        Ok(Self { database: compile(&DiskFolder(folder.to_owned()))?, queries })
    }
}

pub fn compile(folder: &impl Folder) -> Result<Database> {
    let compiled = grs_import::compile_without_lints(folder);
    compiled.into_result().map_err(|errors| anyhow!("{}", Listed(&errors, "\n")))
}

fn sample(line: &str) -> Result<Sample> {
    let Line { concept, facts, best } = serde_json::from_str(line)?;
    let fact = |(name, value): (String, serde_json::Value)| {
        let value = match (value.as_str(), value.as_bool(), value.as_i64(), value.as_f64()) {
            (Some(text), ..) => Value::text(text),
            (_, Some(flag), ..) => Value::Bool(flag),
            (.., Some(whole), _) => Value::Int(whole),
            (.., Some(number)) => Value::Float(number),
            _ => bail!("`{name}` is neither a number nor a text"),
        };
        Ok((Name::new(&name), value))
    };
    Ok(Sample {
        concept: Name::new(&concept),
        facts: facts.into_iter().map(fact).collect::<Result<_>>()?,
        best,
    })
}

/// Turns a database into sheets, each with its title and its rows. It reads the stored form, whose
/// cells are in the sheets' notation.
pub fn sheets(database: &Database) -> Vec<(&'static str, Vec<Vec<String>>)> {
    let text = stored::encode(database);
    let mut sheets: BTreeMap<&str, Vec<BTreeMap<&str, &str>>> = BTreeMap::new();
    for line in text.lines() {
        let mut fields = line.split('\t');
        let (keyword, title) = fields.next().and_then(|it| it.split_once(' ')).unwrap_or_default();
        let (sheet, column) = match keyword {
            "fact" => ("facts", "name"),
            "concept" => ("concepts", "name"),
            "criterion" => ("criteria", "name"),
            "rule" => ("rules", "name"),
            "group" => ("responses", "name"),
            "line" => ("responses", "response"),
            _ => continue,
        };
        let cells = fields.filter_map(|field| field.split_once(": ")).chain([(column, title)]);
        sheets.entry(sheet).or_default().push(cells.collect());
    }
    let table = |rows: Vec<BTreeMap<&str, &str>>| {
        let headers: std::collections::BTreeSet<&str> =
            rows.iter().flat_map(|it| it.keys().copied()).collect();
        let cells = |row: &BTreeMap<&str, &str>| {
            headers.iter().map(|it| row.get(it).copied().unwrap_or_default().to_owned()).collect()
        };
        let header = headers.iter().map(|it| it.to_string()).collect();
        std::iter::once(header).chain(rows.iter().map(cells)).collect()
    };
    sheets.into_iter().map(|(title, rows)| (title, table(rows))).collect()
}

pub fn write_csv(database: &Database, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    for (title, rows) in sheets(database) {
        let mut writer = csv::Writer::from_path(folder.join(format!("{title}.csv")))?;
        rows.iter().try_for_each(|row| writer.write_record(row))?;
        writer.flush()?;
    }
    Ok(())
}

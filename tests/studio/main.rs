//! Tests what the editor's views say, without Godot. `real_godot` tests that they are shown.
#![cfg(test)]

mod browsing;
mod conversations;
mod debugging;
mod feelings;
mod graphs;
mod playing;
mod problems;
mod projects;
mod stories;

use std::sync::Arc;

use grs_studio::project::Project;
use grs_studio::view::{Listing, Paragraph, Row};

const ALL: usize = usize::MAX;

const YARD: &str = "name,who,concept,criteria,flags,cooldown,applyactor,applyworld,response,then
    EmHit,Em,hit,,,,hits:++1,,Hey!,
    EmHitBadly,Em,hit,Hurt hits>=1,,,,,\"That hurt, {attacker}.\",any saw_hit 0.5
    BoHit,Bo,hit,map=“harbour”,,,,alarm:true:5,It’s cold!,
    BoSaw,Bo,saw_hit,,,,,,Are you all right?,from thanks
    EmThanks,Em,thanks,,norepeat,,,,I'll live.,self nobody_answers
    AnyoneIdle,,idle,!Hurt,,,,,Quiet today.,
    ,,,,,,,,Still quiet.,
    == criteria
    name,fact,match
    Hurt,health,<30";

fn update(project: &mut Project, folder: &str, sheets: &str) {
    let compiled = grs_tests::compile(sheets);
    let contents = compiled.database.map(|database| (Arc::new(database), compiled.sources));
    project.update(folder, contents, &compiled.diagnostics);
}

fn project(sheets: &str) -> Project {
    let mut project = Project::default();
    update(&mut project, "res://talk", sheets);
    project
}

fn line(row: &Row) -> String {
    let cells: Vec<&str> = row.cells.iter().map(|cell| cell.text.as_str()).collect();
    cells.join(" | ")
}

fn lines(rows: &[Row]) -> Vec<String> {
    rows.iter().map(line).collect()
}

fn keys(listing: &Listing) -> Vec<&str> {
    listing.rows.iter().map(|row| row.key.as_str()).collect()
}

fn texts(paragraphs: &[Paragraph]) -> Vec<String> {
    paragraphs.iter().map(Paragraph::text).collect()
}

//! Writes a run's findings as one web page that needs no script and no network. `html!` escapes
//! every value that it is given.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::findings::{Findings, clock, worded};

const STYLE: &str = include_str!("report.css");
const BARS: usize = 12;
const COLUMNS: u32 = 60;
/// The most transcript rows on the page. More would make it too heavy for a browser.
const TRANSCRIPT_ROWS: usize = 20_000;
/// A table with more rows than this starts folded.
const OPEN_ROWS: usize = 25;

/// Whether the report may be written to this path. A mistyped path must not overwrite a sheet.
pub fn may_write(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    extension == "html" || extension == "htm" || !path.is_file()
}

pub fn page(run: &Findings) -> String {
    let heard = run.lines - run.never_heard.len();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (run.title) ": simulated play" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (run.title) ": simulated play" }
                p.faint { (run.summary()) }
                @for problem in &run.problems { p.problem { (problem) } }
                nav {
                    (tile("never", format!("{heard} of {}", run.lines), "lines were heard"))
                    (tile("often", run.heard_too_often.len().to_string(), "heard too often"))
                    (tile("silence", run.silences.len().to_string(), "concepts met silence"))
                    (tile("transcript", run.responses.to_string(), "responses played"))
                }
                (charts(run))
                (tables(run))
            }
        }
    };
    page.into_string()
}

fn tile(anchor: &str, figure: String, label: &str) -> Markup {
    html! { a href={ "#" (anchor) } { strong { (figure) } (label) } }
}

fn charts(run: &Findings) -> Markup {
    let mut by_speaker: BTreeMap<&str, usize> =
        run.actors.iter().map(|it| (it.as_str(), 0)).collect();
    run.transcript
        .iter()
        .filter(|it| it.is_response())
        .for_each(|entry| *by_speaker.entry(&entry.who).or_default() += 1);
    let mut speakers: Vec<_> =
        by_speaker.into_iter().map(|(who, count)| (who, vec![count])).collect();
    speakers.sort_by_key(|(_, counts)| Reverse(counts[0]));
    let lines: Vec<_> =
        run.heard.iter().map(|it| (it.line.text.as_str(), vec![it.times])).collect();
    let concepts = run.concepts.iter().map(|it| {
        let outcomes = &it.outcomes;
        (
            it.concept.as_str(),
            vec![outcomes.answered, outcomes.silent, outcomes.refused + outcomes.lost_odds],
        )
    });
    html! {
        div.charts {
            (timeline(run))
            (bars("Responses by speaker", &[], &speakers))
            (bars("The most heard lines", &[], &lines))
            (bars("Queries by concept", &["answered", "silence", "busy, cooling down or lost odds"], &concepts.collect::<Vec<_>>()))
        }
    }
}

fn timeline(run: &Findings) -> Markup {
    let step = run.minutes.div_ceil(COLUMNS);
    let mut counts = vec![0_usize; run.minutes.div_ceil(step) as usize];
    for entry in run.transcript.iter().filter(|it| it.is_response()) {
        let column = ((entry.time / 60.0) as usize / step as usize).min(counts.len() - 1);
        counts[column] += 1;
    }
    let most = counts.iter().copied().max().unwrap_or_default().max(1);
    html! {
        figure {
            figcaption { "Responses over time" }
            p.faint { "At most " (most) " in " @if step == 1 { "a minute" } @else { (step) " minutes" } }
            svg role="img" aria-label="Responses over time" preserveAspectRatio="none"
                viewBox={ "0 0 " (counts.len()) " " (most) } {
                @for (column, count) in counts.iter().enumerate() {
                    rect x=(column) y=(most - count) width="0.8" height=(count) {
                        title { "Minute " (column * step as usize) ": " (count) }
                    }
                }
            }
            div.axis.faint { span { "0" } span { (run.minutes) " minutes" } }
        }
    }
}

/// Draws a bar chart. Each row has a count for each part of the legend, or one if there is no
/// legend.
fn bars(title: &str, legend: &[&str], rows: &[(&str, Vec<usize>)]) -> Markup {
    let total = |counts: &[usize]| counts.iter().sum::<usize>();
    let most = rows.iter().map(|(_, counts)| total(counts)).max().unwrap_or_default().max(1);
    html! {
        figure {
            figcaption { (title) @if rows.len() > BARS { span.faint { " (" (BARS) " of " (rows.len()) ")" } } }
            @if !legend.is_empty() {
                p.faint { @for (part, label) in legend.iter().enumerate() { i class={ "key part" (part) } {} (label) } }
            }
            div.bars {
                @for (label, counts) in rows.iter().take(BARS) {
                    span.label title=(label) { (label) }
                    span.bar {
                        @for (part, count) in counts.iter().enumerate() {
                            i class={ "part" (part) } title=(count)
                                style={ "width:" (format!("{:.2}", *count as f64 * 100.0 / most as f64)) "%" } {}
                        }
                    }
                    span.count { (total(counts)) }
                }
            }
        }
    }
}

fn tables(run: &Findings) -> Markup {
    let never = run.never_heard.iter().map(|it| {
        let line = &it.line;
        [
            worded(&line.r#type, &line.text),
            line.group.clone(),
            line.location.to_string(),
            it.reason.into(),
        ]
    });
    let often = run.heard_too_often.iter().map(|it| {
        let gap = format!("{:.0} s", it.shortest_gap.unwrap_or_default());
        [it.line.text.clone(), it.line.location.to_string(), it.times.to_string(), gap]
    });
    let silences = run.silences.iter().map(|it| {
        let outcomes = &it.outcomes;
        let actors: Vec<&str> = outcomes.silent_actors.iter().map(String::as_str).collect();
        let times = format!("{} of {}", outcomes.silent, outcomes.asked);
        [it.concept.clone(), times, actors.join(", "), outcomes.example.clone().unwrap_or_default()]
    });
    let transcript = run.transcript.iter().take(TRANSCRIPT_ROWS).map(|it| {
        let (reply, cut) = (
            if it.is_follow_up { "↳ " } else { "" },
            if it.interrupted { " [cut off]" } else { "" },
        );
        let text = format!("{reply}{}{cut}", worded(&it.r#type, &it.text));
        [clock(it.time), it.who.clone(), text, it.concept.clone(), it.rule.clone()]
    });
    let conversations = run.conversations.iter().map(|(name, it)| {
        let [started, paused, completed, lost] =
            [it.started, it.paused, it.completed, it.lost].map(|it| it.to_string());
        [name.to_string(), started, paused, completed, lost]
    });
    let behaviours = run.behaviours.iter().map(|(name, it)| {
        let [started, done, stopped, failed] =
            [it.started, it.done, it.stopped, it.failed].map(|it| it.to_string());
        [name.to_string(), started, done, stopped, failed]
    });
    let too_often = format!("Heard more than {} times an hour", run.too_often);
    let is_cut = run.transcript.len() > TRANSCRIPT_ROWS;
    html! {
        (table("never", "Never heard", ["Line", "Group", "Where", "Why"], never.collect()))
        (table("often", &too_often, ["Line", "Where", "Times", "Shortest gap"], often.collect()))
        (table("silence", "Concepts that met silence", ["Concept", "Times", "Who was asked", "The first time"], silences.collect()))
        @if !run.conversations.is_empty() {
            (table("conversations", "Conversations", ["Conversation", "Started", "Paused", "Completed", "Ended early"], conversations.collect()))
        }
        @if !run.behaviours.is_empty() {
            (table("behaviours", "Behaviours", ["Behaviour", "Started", "Done", "Stopped", "Failed"], behaviours.collect()))
        }
        (table("transcript", if is_cut { "The start of the transcript" } else { "Transcript" },
            ["Time", "Who", "Line", "Concept", "Rule"], transcript.collect()))
    }
}

fn table<const N: usize>(
    anchor: &str,
    title: &str,
    headers: [&str; N],
    rows: Vec<[String; N]>,
) -> Markup {
    html! {
        details open[rows.len() <= OPEN_ROWS] {
            summary { (title) span.faint { " (" (rows.len()) ")" } }
            // A browser unfolds the table that a link points into.
            div id=(anchor) {
                @if rows.is_empty() { p.faint { "None." } } @else {
                    table {
                        tr { @for header in headers { th { (header) } } }
                        @for row in &rows { tr { @for cell in row { td { (cell) } } } }
                    }
                }
            }
        }
    }
}

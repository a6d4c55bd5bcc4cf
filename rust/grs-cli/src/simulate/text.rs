//! Prints a run's findings. The transcript comes first, so that the findings stay on screen.

use super::findings::{Findings, clock, worded};
use crate::output::{BAD, DOUBTFUL, FAINT, GOOD, Page, Report, STRONG, counted};

const ITEMS_SHOWN: usize = 15;

impl Report for Findings {
    fn write(&self, page: &mut Page) {
        for entry in &self.transcript {
            page.line(format!(
                "{:>6}  {}{} ({}): {}{}",
                clock(entry.time),
                if entry.is_follow_up { "  " } else { "" },
                entry.who,
                entry.concept,
                worded(&entry.r#type, &entry.text),
                if entry.interrupted { " [cut off]" } else { "" },
            ));
        }
        let title =
            format!("Never heard: {} of {}", self.never_heard.len(), counted(self.lines, "line"));
        list(page, &title, &self.never_heard, |it| {
            format!(
                "{}: {} ({})",
                it.line.location,
                worded(&it.line.r#type, &it.line.text),
                it.reason
            )
        });
        let count = counted(self.heard_too_often.len(), "line");
        let title = format!("Heard more than {} times an hour: {count}", self.too_often);
        list(page, &title, &self.heard_too_often, |it| {
            let gap = it.shortest_gap.unwrap_or_default();
            format!(
                "{}: {} ({} times, as little as {gap:.0} s apart)",
                it.line.location, it.line.text, it.times
            )
        });
        let title = format!("Met silence: {}", counted(self.silences.len(), "concept"));
        list(page, &title, &self.silences, |it| {
            let (outcomes, example) =
                (&it.outcomes, it.outcomes.example.as_deref().unwrap_or_default());
            format!(
                "{}: {} of {} times, first for {example}",
                it.concept, outcomes.silent, outcomes.asked
            )
        });
        if !self.conversations.is_empty() {
            let lost = Vec::from_iter(self.conversations.iter().filter(|(_, it)| it.lost > 0));
            let title = format!(
                "Ended early: {} of {} that started",
                lost.len(),
                counted(self.conversations.len(), "conversation")
            );
            list(page, &title, &lost, |(name, it)| {
                format!("{name}: {} of {} times", it.lost, it.started)
            });
        }
        if !self.behaviours.is_empty() {
            let idle = Vec::from_iter(
                self.behaviours.iter().filter(|(_, it)| it.started == 0 || it.failed > 0),
            );
            let title = format!(
                "Never acted out, or failed: {} of {}",
                idle.len(),
                counted(self.behaviours.len(), "behaviour")
            );
            list(page, &title, &idle, |(name, it)| match it.started {
                0 => format!("{name}: nobody took it up"),
                started => format!("{name}: failed {} of {started} times", it.failed),
            });
        }
        self.problems.iter().for_each(|problem| page.heading(BAD, format!("Problem: {problem}")));
        page.heading(STRONG, self.summary());
        self.html.iter().for_each(|file| page.styled(GOOD, format!("Wrote {file}")));
    }
}

impl Findings {
    pub fn summary(&self) -> String {
        format!(
            "{} with {}, seed {}: {}, {}",
            counted(self.minutes as usize, "minute"),
            counted(self.actors.len(), "actor"),
            self.seed,
            counted(self.events, "event"),
            counted(self.responses, "response"),
        )
    }
}

fn list<T>(page: &mut Page, title: &str, items: &[T], describe: impl Fn(&T) -> String) {
    page.heading(if items.is_empty() { GOOD } else { DOUBTFUL }, title);
    items.iter().take(ITEMS_SHOWN).for_each(|item| page.line(format!("  {}", describe(item))));
    if let Some(more @ 1..) = items.len().checked_sub(ITEMS_SHOWN) {
        page.styled(FAINT, format!("  ... and {more} more, which --html and --format json list"));
    }
}

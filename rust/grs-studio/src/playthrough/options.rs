//! Finds an option by its text, and says why the others are not on offer.

use grs_core::layer::Who;
use grs_core::{Explanation, Name, Response, RuleReport, pacing};
use grs_story::Offered;

use super::{Action, Playthrough};
use crate::headless_host::Observer;
use crate::view::searchable;

/// An option of the present node that cannot be chosen.
pub struct HiddenOption {
    /// The option's text as the sheet has it.
    pub text: String,
    pub why: String,
    pub report: RuleReport,
}

/// Returns a line's text as the sheet has it, with its placeholders.
pub fn sheet_text(response: &Response) -> &str {
    response.line.as_ref().map_or(&response.text, |(group, index)| &group.lines[*index].text)
}

/// Whether two texts differ only in case, in spaces and in the shape of their quotes.
pub fn is_same_text(one: &str, other: &str) -> bool {
    one == other || searchable(one).split_whitespace().eq(searchable(other).split_whitespace())
}

/// Whether a writer could mean this line by the text: as in the sheet, as shown, or by its id.
pub fn is_meant(response: &Response, text: &str) -> bool {
    let written = sheet_text(response);
    let texts = [written, &pacing::without_tags(written), &response.text, response.id.as_str()];
    texts.iter().any(|it| is_same_text(it, text))
}

impl<A: Observer> Playthrough<A> {
    pub fn options(&self) -> Vec<Offered> {
        self.look(|story| story.options())
    }

    /// Returns the step that chooses the option with this rule, if it is on offer and not locked.
    pub fn choice_of(&self, rule: &Name) -> Option<Action> {
        let open = Vec::from_iter(self.options().into_iter().filter(|it| it.locked.is_none()));
        let place = open.iter().position(|it| it.rule == *rule)?;
        let text = sheet_text(&open[place]).trim().to_owned();
        let nth = open[..place].iter().filter(|it| is_meant(it, &text)).count();
        Some(Action::Choose { text, nth })
    }

    pub fn explain_options(&self) -> Option<Explanation> {
        let npc = Who::Named(self.position()?.npc);
        self.look(|story| story.explain_node(&npc, None, true)).ok()
    }

    /// Returns the text of a rule's first line, as the sheet has it.
    fn text_of(&self, rule: &Name) -> Option<String> {
        let mut groups = self.host.databases().rev().flat_map(|it| &it.groups);
        Some(groups.find(|it| it.name == *rule)?.lines.first()?.text.clone())
    }

    /// Returns the options that are hidden or locked, in the order of their rows.
    pub fn hidden_options(&self) -> Vec<HiddenOption> {
        let (offered, Some(explanation)) = (self.options(), self.explain_options()) else {
            return Vec::new();
        };
        let hidden = |report: &RuleReport| {
            let why = match offered.iter().find(|it| it.rule == report.name) {
                Some(option) if option.locked.is_none() => return None,
                _ if !explanation.best.contains(&report.name) => explanation.verdict(report),
                Some(_) => "the party cannot pay for it".to_owned(),
                None => "it holds now, but did not when the options were offered".to_owned(),
            };
            Some(HiddenOption { text: self.text_of(&report.name)?, why, report: report.clone() })
        };
        let mut hidden = Vec::from_iter(explanation.rules.iter().filter_map(hidden));
        hidden.sort_by_key(|it| it.report.source.row);
        hidden
    }

    /// Finds a hidden or locked option by its text in the sheet, or by what a locked one shows.
    pub fn closed_option(&self, text: &str) -> Option<HiddenOption> {
        let locked =
            self.options().into_iter().find(|it| it.locked.is_some() && is_meant(it, text));
        let is_it = |it: &HiddenOption| {
            is_same_text(&it.text, text)
                || locked.as_ref().is_some_and(|shown| shown.rule == it.report.name)
        };
        self.hidden_options().into_iter().find(is_it)
    }

    pub fn find_option(&self, text: &str, nth: usize) -> Result<Offered, String> {
        let open = Vec::from_iter(self.options().into_iter().filter(|it| it.locked.is_none()));
        if let Some(option) = open.iter().filter(|it| is_meant(it, text)).nth(nth) {
            return Ok(option.clone());
        }
        let Some(position) = self.position() else {
            return Err(format!("“{text}” cannot be chosen, since no talk is going on"));
        };
        let count = open.iter().filter(|it| is_meant(it, text)).count();
        Err(match self.closed_option(text) {
            _ if count > 0 => format!("only {count} of the options that are open say “{text}”"),
            Some(hidden) => format!("“{text}” cannot be chosen: {}", hidden.why),
            None => {
                let texts = Vec::from_iter(open.iter().map(|it| format!("“{}”", it.text)));
                let (npc, node, texts) = (position.npc, position.node, texts.join(", "));
                format!("{npc}'s node `{node}` offers no “{text}”, but {texts}")
            }
        })
    }
}

//! Finds nodes that no talk reaches, and talks that cannot end.

use grs_core::Name;
use grs_core::database::story::{Dialog, Node, Step, Way};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dialog::{self, OPTION};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::schema::{COOLDOWN, FLAGS};
use crate::sheets::rules::CRITERIA;
use crate::table::Record;

struct Flow<'a>(&'a Draft<'a>);

pub(super) fn check(draft: &Draft, report: &mut Report) {
    for dialog in &draft.database.story.dialogs {
        Flow(draft).check(dialog, report);
    }
}

/// Returns the starts, and all that the links lead to from them.
pub(super) fn reachable<'a>(
    starts: impl IntoIterator<Item = &'a Name>,
    links: impl Iterator<Item = (&'a Name, &'a Name)>,
) -> FxHashSet<&'a Name> {
    let mut onward: FxHashMap<&Name, Vec<&Name>> = FxHashMap::default();
    links.for_each(|(from, to)| onward.entry(from).or_default().push(to));
    let (mut open, mut reached) = (Vec::from_iter(starts), FxHashSet::default());
    while let Some(name) = open.pop() {
        reached.insert(name);
        open.extend(onward.remove(name).into_iter().flatten());
    }
    reached
}

impl Flow<'_> {
    fn row(&self, step: &Step) -> Option<Record<'_>> {
        self.0.row_of_made_rule(&step.rule)
    }

    /// Whether the row matches at every visit.
    fn is_certain(&self, step: &Step) -> bool {
        let is_once = |flags: &str| flags.to_ascii_lowercase().contains("norepeat");
        self.row(step).is_some_and(|row| {
            row.first_filled(&[CRITERIA, COOLDOWN]).is_none()
                && !row.text(FLAGS).is_some_and(is_once)
        })
    }

    fn comes_to_options(&self, node: &Node) -> bool {
        node.lines.iter().any(|line| line.way == Way::Stays)
            || !node.lines.iter().any(|line| self.is_certain(line))
    }

    /// Whether a talk may end at this node, by a row that ends it or because no option is left.
    fn may_end(&self, node: &Node) -> bool {
        node.steps().any(|step| step.way == Way::Ends)
            || (self.comes_to_options(node) && !node.options.iter().any(|it| self.is_certain(it)))
    }

    fn check(&self, dialog: &Dialog, report: &mut Report) -> Option<()> {
        let nodes = &self.0.outline(&dialog::SPEC, &dialog.npc)?.part_names;
        let links = || {
            dialog.nodes.iter().flat_map(|node| {
                node.steps().filter_map(move |step| match &step.way {
                    Way::Next(next) => Some((&node.name, next)),
                    Way::Stays | Way::Ends => None,
                })
            })
        };
        let opening = &dialog.nodes.first()?.name;
        let reached = reachable([opening], links());
        let ends = dialog.nodes.iter().filter(|node| self.may_end(node)).map(|node| &node.name);
        let can_end = reachable(ends, links().map(|(from, to)| (to, from)));
        let mut is_trap_reported = false;
        for node in &dialog.nodes {
            let (place, shown) = (*nodes.defined.get(&node.name)?, Shown(node.name.as_str()));
            if !reached.contains(&node.name) {
                let cause = format!(
                    "no talk that opens at {} comes to the node {shown}",
                    Shown(opening.as_str())
                );
                let help = "name it under a row's `next`; if the game opens a talk there, write `unreachable` under `allow`";
                report.add(place, Fault::new(Code::Unreachable, cause).help(help));
            }
            if node.steps().next().is_none() {
                report.add(
                    place,
                    Fault::new(
                        Code::EmptyResponse,
                        format!("the node {shown} has no line and no option"),
                    ),
                );
            }
            if !can_end.contains(&node.name) && !std::mem::replace(&mut is_trap_reported, true) {
                let cause = format!("once a talk has come to the node {shown}, nothing ends it");
                report.add(
                    place,
                    Fault::new(Code::EndlessTalk, cause)
                        .help("give a line or an option `yes` under `ends`"),
                );
            }
            if let Some(row) = node
                .options
                .first()
                .filter(|_| !self.comes_to_options(node))
                .and_then(|it| self.row(it))
            {
                let cause = format!(
                    "every line of the node {shown} leads away, so its options are never offered"
                );
                let fault = Fault::new(Code::Unreachable, cause)
                    .help("clear that line's `next` and `ends`");
                report.add(row.place(OPTION), fault);
            }
        }
        Some(())
    }
}

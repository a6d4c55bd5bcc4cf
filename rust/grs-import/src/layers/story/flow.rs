//! Finds nodes and rows that no talk reaches, and talks that cannot end.

use std::hash::Hash;

use grs_core::Name;
use grs_core::database::story::{Dialog, Node, Speaker, Step, Way};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dialog::{self, OPTION, SPEAKER};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::schema::{COOLDOWN, FLAGS};
use crate::sheets::responses::RESPONSE;
use crate::sheets::rules::CRITERIA;
use crate::table::Record;

struct Flow<'a>(&'a Draft<'a>);

/// Returns the starts, and all that the links lead to from them.
pub(super) fn reachable<T: Copy + Eq + Hash>(
    starts: impl IntoIterator<Item = T>,
    links: impl Iterator<Item = (T, T)>,
) -> FxHashSet<T> {
    let mut onward: FxHashMap<T, Vec<T>> = FxHashMap::default();
    links.for_each(|(from, to)| onward.entry(from).or_default().push(to));
    let (mut open, mut reached) = (Vec::from_iter(starts), FxHashSet::default());
    while let Some(name) = open.pop() {
        reached.insert(name);
        open.extend(onward.remove(&name).into_iter().flatten());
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
            row.text(CRITERIA).or(row.text(COOLDOWN)).is_none()
                && !row.text(FLAGS).is_some_and(is_once)
        })
    }

    /// Returns the position of the first of these rows in order that no talk gets past.
    fn way_out(&self, npc: &Name, rows: &[Step]) -> Option<usize> {
        let is_there = |it: &Speaker| it.name().is_none_or(|name| name == npc);
        rows.iter().position(|it| {
            it.way != Way::Stays && self.is_certain(it) && it.speaker.as_ref().is_some_and(is_there)
        })
    }

    fn comes_to_options(&self, npc: &Name, node: &Node) -> bool {
        let stays = |it: &Step| it.way == Way::Stays && self.way_out(npc, &it.following).is_none();
        self.way_out(npc, &node.leading).is_none()
            && (node.lines.iter().any(stays) || !node.lines.iter().any(|it| self.is_certain(it)))
    }

    /// Whether a talk may end at this node, by a row that ends it or because no option is left.
    fn may_end(&self, npc: &Name, node: &Node) -> bool {
        node.steps().any(|step| step.way == Way::Ends)
            || (self.comes_to_options(npc, node)
                && !node.options.iter().any(|it| self.is_certain(it)))
    }

    fn check_rows(&self, npc: &Name, node: &Node, report: &mut Report) {
        let shown = Shown(node.name.as_str());
        let first_option = node.options.first().filter(|_| !self.comes_to_options(npc, node));
        if let Some(row) = first_option.and_then(|it| self.row(it)) {
            let cause = format!(
                "every line of the node {shown} leads away, so its options are never offered"
            );
            let fault =
                Fault::new(Code::Unreachable, cause).help("clear that line's `next` and `ends`");
            report.add(row.place(OPTION), fault);
        }
        let runs = node.lines.iter().map(|it| (&it.following, None));
        for (rows, after) in runs.chain([(&node.leading, node.lines.first())]) {
            let unsaid = self.way_out(npc, rows).and_then(|last| rows.get(last + 1).or(after));
            if let Some(row) = unsaid.and_then(|it| self.row(it)) {
                let cause = "a row above always leads away, so this one is never said";
                let fault = Fault::new(Code::Unreachable, cause)
                    .help("move that row's `next` or `ends` to the last line");
                report.add(row.place(RESPONSE), fault);
            }
        }
        // Writers leave out the speaker when the npc answers someone, as in a play.
        for pair in node.lines.windows(2).filter(|it| it.iter().all(|it| self.is_certain(it))) {
            let is_meant_to_follow =
                pair[0].following.len() > pair[1].following.len() && pair[0].way == Way::Stays;
            if let Some(row) = self.row(&pair[1]).filter(|_| is_meant_to_follow) {
                let cause = "this line has no speaker, so it is said at random in place of the lines above it";
                let help =
                    format!("to say it after them, write {} under `speaker`", Shown(npc.as_str()));
                report.add(row.place(SPEAKER), Fault::new(Code::SuspectCell, cause).help(help));
            }
        }
    }
}

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let (flow, dialogs) = (Flow(draft), &draft.database.story.dialogs);
    let nodes =
        || dialogs.iter().flat_map(|dialog| dialog.nodes.iter().map(move |it| (&dialog.npc, it)));
    let links = |with_calls: bool| {
        nodes().flat_map(move |(npc, node)| {
            let calls = move |step: &Step| usize::from(!with_calls && step.call.is_some());
            let addresses = node.steps().flat_map(move |step| step.addresses().skip(calls(step)));
            addresses.map(move |to| ((npc, &node.name), (to.npc.as_ref().unwrap_or(npc), &to.node)))
        })
    };
    let openings = dialogs.iter().filter_map(|it| Some((&it.npc, &it.nodes.first()?.name)));
    let reached = reachable(openings, links(true));
    let ends =
        nodes().filter(|(npc, node)| flow.may_end(npc, node)).map(|(npc, it)| (npc, &it.name));
    let can_end = reachable(ends, links(false).map(|(from, to)| (to, from)));
    for Dialog { npc, nodes } in dialogs {
        let Some(outline) = draft.outline(&dialog::SPEC, npc) else { continue };
        let trap = nodes.iter().find(|it| !can_end.contains(&(npc, &it.name))).map(|it| &it.name);
        for node in nodes {
            let Some(&place) = outline.part_names.defined.get(&node.name) else { continue };
            let shown = Shown(node.name.as_str());
            if !reached.contains(&(npc, &node.name)) {
                let opening = Shown(nodes[0].name.as_str());
                let cause = format!("no talk that opens at {opening} comes to the node {shown}");
                let help = "name it under a row's `next`; if the game opens a talk there, write `unreachable` under `allow`";
                report.add(place, Fault::new(Code::Unreachable, cause).help(help));
            }
            if node.steps().next().is_none() {
                let cause = format!("the node {shown} has no line and no option");
                report.add(place, Fault::new(Code::EmptyResponse, cause));
            }
            if trap == Some(&node.name) {
                let cause = format!("once a talk has come to the node {shown}, nothing ends it");
                let help = "give a line or an option `yes` under `ends`";
                report.add(place, Fault::new(Code::EndlessTalk, cause).help(help));
            }
            flow.check_rows(npc, node, report);
        }
    }
}

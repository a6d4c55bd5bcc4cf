//! Finds the npc of each node that a `next` or a `call` names.

use grs_core::Name;
use grs_core::database::Listed;
use grs_core::database::story::{Address, Way};
use rustc_hash::FxHashMap;

use super::SPEC;
use super::columns::CALL;
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::draft::Draft;
use crate::layers::story::parts::NEXT;

const MOST_LISTED: usize = 5;

/// The npcs that have each node.
type Owners = FxHashMap<Name, Vec<Name>>;

pub(super) fn resolve(draft: &mut Draft, report: &mut Report) {
    let (mut dialogs, mut owners) =
        (std::mem::take(&mut draft.database.story.dialogs), Owners::default());
    for dialog in &dialogs {
        for node in &dialog.nodes {
            owners.entry(node.name.clone()).or_default().push(dialog.npc.clone());
        }
    }
    for dialog in dialogs.iter_mut().filter(|_| !draft.is_lost(&SPEC)) {
        for node in &mut dialog.nodes {
            node.change_steps(|step| {
                let Some(row) = draft.row_of_made_rule(&step.rule) else { return };
                let next = if let Way::Next(next) = &mut step.way { Some(next) } else { None };
                for (address, column) in [(step.call.as_mut(), CALL), (next, NEXT)] {
                    let Some(address) = address else { continue };
                    settle(address, &dialog.npc, (draft, &owners), row.place(column), report);
                }
            });
        }
    }
    draft.database.story.dialogs = dialogs;
}

/// Reads `Lise` or `Lise.advice` as the address that it was meant to be.
fn with_npc(draft: &Draft, written: &Name) -> Option<String> {
    let (npc, node) = written.as_str().split_once(['.', '/']).unwrap_or((written.as_str(), "NODE"));
    draft.outline(&SPEC, &npc.into()).map(|_| format!("{npc}:{node}"))
}

fn settle(
    address: &mut Address,
    own: &Name,
    (draft, owners): (&Draft, &Owners),
    place: Place,
    report: &mut Report,
) {
    let npc = address.npc.as_ref().unwrap_or(own);
    let Some(nodes) = draft.outline(&SPEC, npc).map(|it| &it.part_names) else {
        return draft.names(&SPEC).expect(npc, place, report);
    };
    // A node that is switched off must not hand the talk to a stranger with a node of that name.
    let is_meant = address.npc.is_some()
        || nodes.has(&address.node)
        || nodes.switched_off.contains(&address.node);
    match owners.get(&address.node).filter(|_| !is_meant).map(Vec::as_slice) {
        None => match with_npc(draft, &address.node).filter(|_| !is_meant) {
            Some(meant) => {
                let cause = format!("{own} has no node {}", Shown(address.node.as_str()));
                let help = format!("for another npc's node, write {}", Shown(&meant));
                report.add(place, Fault::new(Code::UnknownNode, cause).help(help));
            }
            None => nodes.expect(&address.node, place, report),
        },
        Some([only]) => address.npc = Some(only.clone()),
        Some(several) => {
            let (node, listed) =
                (Shown(address.node.as_str()), &several[..several.len().min(MOST_LISTED)]);
            let cause = format!(
                "{own} has no node {node}, and several others have: {}",
                Listed(listed, ", ")
            );
            let meant = format!("{}:{}", several[0], address.node);
            let help = format!("say whose it is, as in {}", Shown(&meant));
            report.add(place, Fault::new(Code::UnknownNode, cause).help(help));
        }
    }
    address.npc.take_if(|npc| npc == own);
}

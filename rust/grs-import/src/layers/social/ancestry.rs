//! Finds parents that go round in a circle, or on for too long.

use grs_core::Name;
use grs_core::database::social::Faction;
use grs_social::MOST_ANCESTORS;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Fault, Shown};

type Parents<'a> = FxHashMap<&'a Name, &'a [Name]>;

/// Returns each fault with the position of its faction. A cycle is reported once, and too many
/// ancestors only once in all.
pub(super) fn faults(factions: &[Faction]) -> Vec<(usize, Fault)> {
    let parents: Parents = factions.iter().map(|it| (&it.name, &it.parents[..])).collect();
    let (mut faults, mut is_past_limit) = (Vec::new(), false);
    for (place, Faction { name, .. }) in factions.iter().enumerate() {
        match cycle_from(name, &parents) {
            Ok(cycle) if cycle.iter().min() == Some(&name) => {
                let names = cycle.iter().chain([&name]).map(|it| Shown(it.as_str()).to_string());
                let path = Vec::from_iter(names).join(" is in ");
                let fault = Fault::new(Code::ParentCycle, format!("the parents go round: {path}"));
                faults
                    .push((place, fault.help("nobody can be their own ancestor, so take one out")));
            }
            Err(TooMany) if !std::mem::replace(&mut is_past_limit, true) => {
                let cause =
                    format!("{} has more than {MOST_ANCESTORS} ancestors", Shown(name.as_str()));
                faults.push((place, Fault::new(Code::Limit, cause)));
            }
            _ => {}
        }
    }
    faults
}

struct TooMany;

/// Returns the shortest chain of parents from `start` back to itself, or an empty list if there is
/// none.
fn cycle_from<'a>(start: &'a Name, parents: &Parents<'a>) -> Result<Vec<&'a Name>, TooMany> {
    // Each ancestor has the position of the child that it was reached from.
    let (mut line, mut next) = (vec![(start, None)], 0);
    while let Some(&(child, _)) = line.get(next) {
        for parent in parents.get(child).copied().unwrap_or_default() {
            if parent == start {
                let back = std::iter::successors(Some(next), |&place| line[place].1);
                let mut cycle = Vec::from_iter(back.map(|place| line[place].0));
                cycle.reverse();
                return Ok(cycle);
            } else if line.iter().all(|&(known, _)| known != parent) {
                line.push((parent, Some(next)));
            }
            if line.len() > MOST_ANCESTORS + 1 {
                return Err(TooMany);
            }
        }
        next += 1;
    }
    Ok(Vec::new())
}

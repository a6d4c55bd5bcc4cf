//! Finds groups that draw from themselves, or through too many others.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Group, Listed};
use crate::{Name, limits};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NestingProblem {
    /// The groups of the cycle in order, with the first repeated at the end.
    #[error("these groups draw from each other in a circle: {}", Listed(.0, " -> "))]
    Cycle(Vec<Name>),
    #[error("groups may be nested at most {} deep, and `{outer}` goes deeper", limits::GROUP_DEPTH)]
    TooDeep { outer: Name, inner: Name },
}

impl NestingProblem {
    /// Returns a group at fault, and the group that its offending line names.
    pub fn link(&self) -> (&Name, &Name) {
        match self {
            Self::Cycle(names) => (&names[0], &names[1]),
            Self::TooDeep { outer, inner } => (outer, inner),
        }
    }
}

#[derive(Clone, Copy)]
enum Mark {
    Unseen,
    /// The group is at this index on the path being walked.
    Open(usize),
    Deep(usize),
}

/// Finds cycles and chains that are too deep. The walk does not recurse, since a sheet may chain a
/// million groups.
pub fn nesting_problems(groups: &[Arc<Group>]) -> Vec<NestingProblem> {
    if groups.iter().flat_map(|group| &group.lines).all(|line| line.inner_group().is_none()) {
        return Vec::new();
    }
    let places: FxHashMap<&Name, usize> = groups.iter().map(|g| &g.name).zip(0..).collect();
    let inner_of = |group: &Arc<Group>| -> Vec<usize> {
        group.lines.iter().filter_map(|line| places.get(&line.inner_group()?).copied()).collect()
    };
    let inners: Vec<Vec<usize>> = groups.iter().map(inner_of).collect();
    let name = |place: usize| groups[place].name.clone();
    let mut marks = vec![Mark::Unseen; groups.len()];
    let mut problems = Vec::new();

    for root in 0..groups.len() {
        if !matches!(marks[root], Mark::Unseen) {
            continue;
        }
        marks[root] = Mark::Open(0);
        let mut path = vec![(root, inners[root].iter())];
        while let Some((outer, remaining)) = path.last_mut() {
            let outer = *outer;
            match remaining.next().map(|&inner| (inner, marks[inner])) {
                Some((inner, Mark::Unseen)) => {
                    marks[inner] = Mark::Open(path.len());
                    path.push((inner, inners[inner].iter()));
                }
                Some((_, Mark::Open(start))) => {
                    let shown = path[start..].iter().take(limits::GROUP_DEPTH);
                    let circle = std::iter::once(outer).chain(shown.map(|&(place, _)| place));
                    problems.push(NestingProblem::Cycle(circle.map(name).collect()));
                }
                Some((_, Mark::Deep(_))) => {}
                None => {
                    let depths = inners[outer].iter().filter_map(|&inner| match marks[inner] {
                        Mark::Deep(depth) => Some((depth, inner)),
                        Mark::Unseen | Mark::Open(_) => None,
                    });
                    let (depth, inner) = depths.max().unwrap_or((0, outer));
                    if depth == limits::GROUP_DEPTH {
                        problems.push(NestingProblem::TooDeep {
                            outer: name(outer),
                            inner: name(inner),
                        });
                    }
                    marks[outer] = Mark::Deep(depth + 1);
                    path.pop();
                }
            }
        }
    }
    problems
}

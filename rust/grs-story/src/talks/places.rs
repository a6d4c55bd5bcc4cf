//! Where a talk is in the sheets, and where each row takes it. Heard and unheard talks move alike.

use grs_core::database::story::{Address, Dialog, Node, Step, Way};
use grs_core::layer::Exact;
use grs_core::{Engine, Name, Problem};

use super::Visit;
use super::cut_short::has_criteria;
use super::state::{Next, Return, Row, Talk};
use crate::definitions::StoryLayer;
use crate::state::key;
use crate::{MOST_NESTED_CALLS, names};

/// A row with a speaker, among the rows that are said in order with it.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    /// The line that the rows follow, or `None` for a node's leading rows.
    pub head: Option<&'a Step>,
    rows: &'a [Step],
    index: usize,
}

/// The rows of which one fires next.
#[derive(Clone, Copy)]
pub(super) enum Due<'a> {
    Best,
    Row(Run<'a>),
    Option(&'a Step),
}

/// Returns the name under which a talk that opened with `home` knows a node.
pub(super) fn node_key(home: &Name, npc: &Name, node: &Name) -> Name {
    if npc == home { node.clone() } else { Name::new(&format!("{npc}:{node}")) }
}

impl StoryLayer {
    /// Finds a node by the name under which a talk that opened with `home` knows it.
    pub(super) fn place(&self, home: &Name, key: &Name) -> Option<(&Dialog, &Node)> {
        let Address { npc, node } = Address::of(key);
        let dialog = self.dialogs.get(npc.as_ref().unwrap_or(home))?;
        Some((dialog, dialog.node(&node)?))
    }
}

impl<'a> Run<'a> {
    fn all(node: &'a Node) -> impl Iterator<Item = Self> {
        let following =
            node.lines.iter().map(|it| Self { head: Some(it), rows: &it.following, index: 0 });
        following.chain([Self { head: None, rows: &node.leading, index: 0 }])
    }

    /// Returns this row and those after it.
    pub fn rest(&self) -> &'a [Step] {
        self.rows.get(self.index..).unwrap_or_default()
    }

    pub fn at_end(self) -> Self {
        Self { index: self.rows.len(), ..self }
    }

    /// Whether the node's options come straight after the rows.
    pub fn comes_to_options(&self, node: &Node) -> bool {
        self.head.map_or(node.lines.is_empty(), |head| head.way == Way::Stays)
    }
}

impl Row {
    /// Finds the row again. A patch may have reworded any of the rows that it is known by.
    pub(super) fn find<'a>(&self, node: &'a Node) -> Option<Run<'a>> {
        let beside = |rule: &Name, offset| {
            Run::all(node).find_map(|run| {
                Some(Run {
                    index: run.rows.iter().position(|it| it.rule == *rule)? + offset,
                    ..run
                })
            })
        };
        let has_head = |run: &Run| match (&self.head, run.head) {
            (Some(saved), Some(head)) => saved.0 == head.rule || node.lines.len() == 1,
            (saved, head) => saved.is_none() && head.is_none(),
        };
        beside(&self.rule.0, 0).or_else(|| beside(&self.after.as_ref()?.0, 1)).or_else(|| {
            Some(Run { index: self.index.0 as usize, ..Run::all(node).find(has_head)? })
        })
    }
}

impl<'a> Due<'a> {
    pub fn concept(&self) -> &'static Name {
        match self {
            Self::Best => &names::SAY,
            Self::Row(_) => &names::SPEECH,
            Self::Option(_) => &names::OPTION,
        }
    }

    pub fn steps(&self, node: &'a Node) -> &'a [Step] {
        match self {
            Self::Best => &node.lines,
            Self::Row(run) => run.rest().get(..1).unwrap_or_default(),
            Self::Option(step) => std::slice::from_ref(step),
        }
    }
}

impl Talk {
    /// Returns the name of the npc whose node the talk is at.
    pub fn present_npc(&self) -> Name {
        Address::of(&self.node.0).npc.unwrap_or_else(|| self.npc_name().clone())
    }

    /// Returns the lines that are due, or `None` if the talk has come to its options or its end.
    pub(super) fn due<'a>(&self, node: &'a Node) -> Option<Due<'a>> {
        match &self.next {
            Next::Line if !node.leading.is_empty() => Run::all(node).last().map(Due::Row),
            Next::Line | Next::Best => Some(Due::Best),
            // Rows that a patch has taken out leave the talk at its node's options.
            Next::Row(row) => row.find(node).map(Due::Row),
            Next::Options | Next::End => None,
        }
    }

    fn key_of(&self, visit: &Visit, address: &Address) -> Exact<Name> {
        Exact(node_key(
            self.npc_name(),
            address.npc.as_ref().unwrap_or(&visit.dialog.npc),
            &address.node,
        ))
    }

    fn take(&mut self, visit: &Visit, way: &Way) {
        self.next = match way {
            Way::Stays => Next::Options,
            Way::Ends => Next::End,
            Way::Next(address) => {
                (self.node, self.roll) = (self.key_of(visit, address), None);
                // A called node that leads back to its caller has ended the call by that.
                let call = self.returns.iter().position(|it| it.caller == self.node);
                self.returns.truncate(call.unwrap_or(usize::MAX));
                Next::Line
            }
        };
    }

    /// Goes to the row, or on from the run if it has no row left.
    pub(super) fn go_to(&mut self, visit: &Visit, run: Run) {
        match (run.rest().first(), run.head) {
            (Some(row), head) => {
                let before = run.index.checked_sub(1).map(|it| &run.rows[it]);
                let [after, head] = [before, head].map(|it| it.map(|step| key(&step.rule)));
                let index = Exact(u32::try_from(run.index).unwrap_or(u32::MAX));
                self.next = Next::Row(Row { rule: key(&row.rule), after, head, index });
            }
            (None, Some(head)) => self.take(visit, &head.way),
            (None, None) if visit.node.lines.is_empty() => self.next = Next::Options,
            (None, None) => self.next = Next::Best,
        }
    }

    /// Moves past the step that has fired, or past all that were due if none has. Returns a problem if
    /// the step's call is left out.
    pub(super) fn pass(
        &mut self,
        visit: &Visit,
        due: Due,
        fired: Option<&Step>,
    ) -> Option<Problem> {
        let caller = self.node.clone();
        match (due, fired) {
            (Due::Row(run), step) if step.is_none_or(|it| it.way == Way::Stays) => {
                self.go_to(visit, Run { index: run.index + 1, ..run });
            }
            (Due::Best, Some(head)) => {
                self.go_to(visit, Run { head: Some(head), rows: &head.following, index: 0 });
            }
            (_, step) => self.take(visit, step.map_or(&Way::Stays, |it| &it.way)),
        }
        let call = fired?.call.as_ref()?;
        if self.returns.len() >= MOST_NESTED_CALLS {
            return Some(Problem::OfLayer(format!(
                "{}'s node `{}` did not call `{call}`, since calls may lie at most {MOST_NESTED_CALLS} deep.",
                visit.dialog.npc, visit.node.name
            )));
        }
        let called = self.key_of(visit, call);
        self.returns.push(Return {
            caller,
            node: std::mem::replace(&mut self.node, called),
            roll: self.roll.take(),
            next: std::mem::replace(&mut self.next, Next::Line),
            passed: Exact(u32::try_from(self.path.passed.len()).unwrap_or(u32::MAX)),
        });
        None
    }

    /// Moves past a row whose speaker is away. If that row is its node's only way on, the talk takes
    /// it all the same, so that nobody's absence ends a story early.
    pub(super) fn pass_absent(&mut self, visit: &Visit, run: Run, is_unconditional: bool) {
        match run.rest() {
            [last]
                if is_unconditional
                    && run.comes_to_options(visit.node)
                    && visit.node.options.is_empty() =>
            {
                self.take(visit, &last.way);
            }
            _ => _ = self.pass(visit, Due::Row(run), None),
        }
    }

    /// Ends the innermost call. Returns whether there was one.
    pub(super) fn come_back(&mut self) -> bool {
        let Some(Return { node, roll, next, passed, .. }) = self.returns.pop() else {
            return false;
        };
        (self.node, self.roll, self.next) = (node, roll, next);
        self.path.passed.truncate(passed.0 as usize);
        true
    }
}

pub(super) fn is_unconditional(engine: &Engine, run: &Run) -> bool {
    run.rest().first().is_some_and(|row| !has_criteria(engine, row))
}

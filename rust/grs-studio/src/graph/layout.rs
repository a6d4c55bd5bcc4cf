//! Lays a graph out as a tree that grows to the right.
//!
//! Each box stands beside the shortest way to it. Any other way to it names it in its label in place
//! of a line, so no two lines cross and no two shapes overlap, however large the graph is.

use std::collections::VecDeque;

use grs_core::Name;
use serde::Serialize;
use unicode_width::UnicodeWidthChar;

use super::Vertex;
use crate::view::{Link, Span, Tone};

/// The width of a shape, and of the gap beside it, in the widths of an average letter.
const WIDTH: usize = 32;
const GAP: usize = 7;
/// The most lines that one text takes. A tooltip shows the rest.
const MOST_LINES: usize = 3;
/// The height that a shape needs besides its lines, with the gap below it, in lines.
const MARGIN: f32 = 1.0;

#[derive(Debug, Serialize)]
pub struct Graph {
    pub shapes: Vec<Shape>,
    /// The width of every shape, in letters.
    pub width: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ShapeKind {
    Node,
    /// A box for what the graph does not show, such as another npc's node.
    Elsewhere,
    Label,
}

#[derive(Debug, Serialize)]
pub struct Shape {
    pub kind: ShapeKind,
    /// The left edge in letters, and the top edge in lines.
    pub x: usize,
    pub y: f32,
    pub lines: Vec<Span>,
    /// The shape's texts in full.
    pub tooltip: String,
    /// The index of the shape from which a line leads to this one.
    pub parent: Option<usize>,
    /// For a label that names its box, this is that box's index.
    pub jump: Option<usize>,
    /// The rules of the rows that the shape shows.
    pub rules: Vec<Name>,
}

/// Breaks a text into lines at its spaces, or anywhere if it has none.
fn wrapped(span: &Span) -> Vec<Span> {
    let (mut lines, mut rest) = (Vec::new(), span.text.trim());
    while !rest.is_empty() {
        let mut width = 0;
        let overflow = rest.char_indices().find(|(_, letter)| {
            width += letter.width().unwrap_or_default();
            width > WIDTH
        });
        let (end, is_last) =
            (overflow.map_or(rest.len(), |it| it.0), lines.len() + 1 == MOST_LINES);
        let space = rest[..end].rfind(' ').filter(|_| overflow.is_some_and(|it| it.1 != ' '));
        let (line, more) = rest.split_at(space.unwrap_or(end));
        let dots = if is_last && !more.is_empty() { "…" } else { "" };
        lines.push(Span { text: format!("{line}{dots}"), ..span.clone() });
        rest = if is_last { "" } else { more.trim_start() };
    }
    lines
}

impl Shape {
    fn new(kind: ShapeKind, texts: &[Span], parent: Option<usize>) -> Self {
        let tooltip = Vec::from_iter(texts.iter().map(|it| it.text.as_str())).join("\n");
        Self {
            kind,
            x: 0,
            y: 0.0,
            lines: texts.iter().flat_map(wrapped).collect(),
            tooltip,
            parent,
            jump: None,
            rules: Vec::new(),
        }
    }
}

/// The first vertex is the root. Any vertex that it does not lead to starts a tree of its own below.
pub(super) fn arrange(vertices: Vec<Vertex>) -> Graph {
    let (mut shapes, mut shape_of) = (Vec::new(), vec![None; vertices.len()]);
    let boxed = |vertex: usize, parent| {
        let Vertex { kind, texts, rules, .. } = &vertices[vertex];
        Shape { rules: rules.clone(), ..Shape::new(*kind, texts, parent) }
    };
    for root in 0..vertices.len() {
        let mut open = VecDeque::from_iter(shape_of[root].is_none().then_some(root));
        shape_of[root].get_or_insert_with(|| {
            shapes.push(boxed(root, None));
            shapes.len() - 1
        });
        while let Some(vertex) = open.pop_front() {
            for way in &vertices[vertex].ways {
                let jump = way.to.and_then(|to| Some((to, shape_of[to]?)));
                let name = jump.map(|(to, shape)| {
                    Tone::Plain
                        .of(format!("→ {}", vertices[to].texts[0].text))
                        .to(Link::Shape { index: shape })
                });
                let label = Shape::new(
                    ShapeKind::Label,
                    &Vec::from_iter(way.texts.iter().cloned().chain(name)),
                    shape_of[vertex],
                );
                shapes.push(Shape {
                    jump: jump.map(|it| it.1),
                    rules: Vec::from_iter(way.rule.clone()),
                    ..label
                });
                if let Some(to) = way.to.filter(|_| jump.is_none()) {
                    shape_of[to] = Some(shapes.len());
                    shapes.push(boxed(to, Some(shapes.len() - 1)));
                    open.push_back(to);
                }
            }
        }
    }
    place(&mut shapes);
    Graph { shapes, width: WIDTH }
}

/// Gives each shape a band as high as all that grows from it. A parent comes before its children.
fn place(shapes: &mut [Shape]) {
    let mut below = vec![0.0_f32; shapes.len()];
    let mut heights = Vec::from_iter(shapes.iter().map(|it| it.lines.len() as f32 + MARGIN));
    for (index, shape) in shapes.iter().enumerate().rev() {
        heights[index] = heights[index].max(below[index]);
        shape.parent.into_iter().for_each(|parent| below[parent] += heights[index]);
    }
    let (mut next_root, mut next_child) = (0.0, vec![0.0; shapes.len()]);
    for index in 0..shapes.len() {
        let parent = shapes[index].parent;
        let top = parent.map_or(&mut next_root, |it| &mut next_child[it]);
        let y = std::mem::replace(top, *top + heights[index]);
        (shapes[index].x, shapes[index].y) = (parent.map_or(0, |it| shapes[it].x + WIDTH + GAP), y);
        next_child[index] = y;
    }
}

use std::fmt::Write;

use grs_studio::graph::{self, Graph, ShapeKind};
use grs_studio::view::Link;

use crate::stories::FORGE;
use crate::*;

fn drawn(sheets: &str, key: &str) -> Graph {
    graph::graph(project(sheets).library(), key).unwrap()
}

fn shapes(graph: &Graph) -> Vec<String> {
    graph.shapes.iter().map(|it| it.tooltip.replace('\n', " / ")).collect()
}

#[test]
fn a_talk_has_its_criteria_and_effects_on_its_ways_and_each_text_leads_to_its_cell() {
    assert_eq!(keys(&graph::list(project(FORGE).library(), "", ALL)), ["talk:Marta", "quest:coal"]);
    let graph = drawn(FORGE, "talk:Marta");
    let expected = [
        "start / Evening.",
        "Any work? / if quest.coal=\"none\"",
        "work / I need coal.",
        "Here is coal. / Good. / if quest.coal=\"open\" / take coal; quest coal done / else locked / ends the talk",
        "A favour? / Anything. / if affinity>20 / only once",
        "Bye. / ends the talk",
        "I'll go. / quest coal / ends the talk",
        "Not now. / → start",
    ];
    assert_eq!(shapes(&graph), expected);
    let cell = |span: &grs_studio::view::Span| match &span.link {
        Some(Link::Row { row, column, .. }) => format!("{column}{row}"),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        Vec::from_iter(graph.shapes[3].lines.iter().map(cell)),
        ["E4", "F4", "C4", "H4", "G4", "K4"]
    );
    assert_eq!(graph.shapes[7].lines[1].link, Some(Link::Shape { index: 0 }));
}

#[test]
fn a_quest_shows_the_rows_that_start_it_and_move_it_on() {
    let expected = [
        "coal / Coal",
        "by Marta, work: “I'll go.”",
        "fetch / Find coal.",
        "if has.coal>0",
        "bring / Bring it.",
        "by Marta, start: “Here is coal.” / give coin 5 / the quest is done",
    ];
    assert_eq!(shapes(&drawn(FORGE, "quest:coal")), expected);
}

#[test]
fn five_hundred_nodes_with_loops_have_no_shapes_that_overlap() {
    let mut sheet = "npc,node,say,option,next,ends\n".to_owned();
    for node in 0..500 {
        writeln!(
            sheet,
            "Sage,n{node},{},,,\n,,,Bye.,,yes",
            "長い話 and more ".repeat(node % 9 + 1)
        )
        .unwrap();
        for next in [node * 2 + 1, node * 2 + 2, node * 7 + 3] {
            writeln!(sheet, ",,,To {next}.,n{},", next % 500).unwrap();
        }
    }
    let graph = drawn(&sheet, "talk:Sage");
    assert_eq!(graph.shapes.iter().filter(|it| it.kind == ShapeKind::Node).count(), 500);
    let mut shapes = Vec::from_iter(&graph.shapes);
    shapes.sort_by(|a, b| a.x.cmp(&b.x).then(a.y.total_cmp(&b.y)));
    for pair in shapes.windows(2) {
        let is_below = pair[0].y + (pair[0].lines.len() as f32) < pair[1].y;
        assert!(
            pair[0].x + graph.width < pair[1].x || (pair[0].x == pair[1].x && is_below),
            "{pair:?}"
        );
    }
}

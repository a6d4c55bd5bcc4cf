//! Searching, a rule's page, and the graph of its follow-ups.

use grs_studio::browse::{self, Chain, NodeKind, Search};
use grs_studio::view::Link;

use crate::{ALL, YARD, keys, lines, project, texts, update};

fn search(fields: serde_json::Value) -> Search {
    serde_json::from_value(fields).unwrap()
}

macro_rules! found {
    ($sheets:expr, $($field:ident: $text:expr),*) => {{
        let wanted = search(serde_json::json!({$(stringify!($field): $text),*}));
        browse::search(project($sheets).library(), &wanted, ALL)
    }};
}

fn chain(sheets: &str, rule: &str) -> Chain {
    let project = project(sheets);
    browse::chain(project.library(), browse::find(project.library(), rule).unwrap())
}

fn arrows(chain: &Chain) -> Vec<String> {
    let title = |node: usize| &chain.nodes[node].title;
    chain.edges.iter().map(|&(from, to)| format!("{} > {}", title(from), title(to))).collect()
}

#[test]
fn with_no_search_the_rules_are_in_the_order_of_their_rows() {
    let found = browse::search(project(YARD).library(), &Search::default(), 2);
    assert_eq!(
        lines(&found.listing.rows),
        ["EmHit | Em · hit | Hey!", "EmHitBadly | Em · hit | That hurt, {attacker}."]
    );
    assert_eq!((found.listing.total, texts(&found.summary)), (6, vec!["6 rules".into()]));
}

#[test]
fn a_speaker_finds_its_own_rules_and_then_those_for_anyone() {
    assert_eq!(keys(&found!(YARD, speaker: "bo").listing), ["BoHit", "BoSaw", "AnyoneIdle"]);
    assert_eq!(keys(&found!(YARD, speaker: "Stranger").listing), ["AnyoneIdle"]);
    let all_but_bo = "name,concept,criteria,response\nNotBo,hi,who!=“Bo”,Hi";
    assert_eq!(found!(all_but_bo, speaker: "Bo").listing.total, 0);
    assert_eq!(found!(all_but_bo, speaker: "Em").listing.total, 1);
}

#[test]
fn a_whole_name_means_itself_and_part_of_one_means_all_that_have_it() {
    assert_eq!(keys(&found!(YARD, concept: "hit").listing), ["EmHit", "EmHitBadly", "BoHit"]);
    assert_eq!(found!(YARD, concept: "hi").listing.total, 4);
    assert_eq!(keys(&found!(YARD, concept: "hit", speaker: "Bo").listing), ["BoHit"]);
}

#[test]
fn text_is_found_in_any_case_and_with_either_apostrophe_and_shows_the_line_that_has_it() {
    assert_eq!(keys(&found!(YARD, text: "COLD it's").listing), ["BoHit"]);
    assert_eq!(keys(&found!(YARD, text: "i’ll").listing), ["EmThanks"]);
    assert_eq!(
        lines(&found!(YARD, text: "still").listing.rows),
        ["AnyoneIdle | anyone · idle | Still quiet."]
    );
    assert_eq!(keys(&found!(YARD, text: "badly").listing), ["EmHitBadly"]);
}

#[test]
fn a_fact_finds_the_rules_that_test_write_or_show_it() {
    let ways = |fact: &str| -> Vec<String> {
        let rows = found!(YARD, fact: fact).listing.rows;
        rows.iter().map(|row| format!("{} {}", row.key, row.cells[1].text)).collect()
    };
    assert_eq!(ways("hits"), ["EmHit writes it", "EmHitBadly tests it"]);
    assert_eq!(ways("health"), ["EmHitBadly tests it", "AnyoneIdle tests it"]);
    assert_eq!(ways("attacker"), ["EmHitBadly shows it"]);
    assert_eq!(ways("alarm"), ["BoHit writes it"]);
}

#[test]
fn a_criterion_is_defined_above_the_rules_that_use_it() {
    let found = found!(YARD, criterion: "hurt");
    assert_eq!(keys(&found.listing), ["EmHitBadly", "AnyoneIdle"]);
    assert_eq!(texts(&found.summary), ["Hurt is health<30   criteria.csv row 2", "2 rules"]);
}

#[test]
fn lines_that_no_rule_uses_are_found_too() {
    let sheets = "name,concept,response\nSpare,hi,Hi\n== responses\nname,response\nLost,Anybody?";
    let found = found!(sheets, text: "anybody");
    assert_eq!(lines(&found.listing.rows), ["Lost | no rule uses this group | Anybody?"]);
    let project = project(sheets);
    let place = browse::find(project.library(), &found.listing.rows[0].key).unwrap();
    assert!(!browse::page(project.library(), place).can_be_tried);
}

#[test]
fn a_page_has_all_of_a_rule_and_links_to_its_rows() {
    let project = project(YARD);
    let page =
        |rule| browse::page(project.library(), browse::find(project.library(), rule).unwrap());
    let badly = page("emhitbadly");
    assert_eq!(badly.title.text(), "EmHitBadly   rules.csv row 3");
    assert_eq!(
        texts(&badly.asks),
        ["When", "concept=\"hit\"", "who=\"Em\"", "Hurt  health<30", "hits>=1"]
    );
    assert_eq!(texts(&badly.does), ["Says", "•  That hurt, {attacker}.", "then  any saw_hit 0.5"]);
    assert_eq!(texts(&page("BoHit").does)[2..], ["Remembers", "alarm:true:5   on the world"]);
    let idle = page("AnyoneIdle").does;
    let second = idle.iter().flat_map(|it| &it.spans).find(|it| it.text == "Still quiet.");
    let row = Link::Row {
        folder: "res://talk".into(),
        sheet: "rules.csv".into(),
        row: 8,
        column: String::new(),
    };
    assert_eq!(second.unwrap().link, Some(row));
}

#[test]
fn a_later_databases_rule_replaces_its_namesake() {
    let mut project = project(YARD);
    update(&mut project, "res://winter", "name,who,concept,response\nEmHit,Em,hit,Brr!");
    let found = browse::search(project.library(), &Search::default(), ALL);
    assert_eq!(found.summary[1].text(), "A later database replaces 1 rule of res://talk, by name.");
    let found = found.listing;
    assert_eq!((found.total, &lines(&found.rows)[5][..]), (6, "EmHit | Em · hit | Brr!"));
}

#[test]
fn a_chain_runs_both_ways_and_marks_a_query_that_nothing_answers() {
    let chain = chain(YARD, "BoSaw");
    assert_eq!(
        arrows(&chain),
        [
            "BoSaw > thanks",
            "thanks > EmThanks",
            "EmThanks > nobody_answers",
            "EmHitBadly > saw_hit",
            "saw_hit > BoSaw",
        ]
    );
    let columns: Vec<i32> = chain.nodes.iter().map(|node| node.column).collect();
    assert_eq!(columns, [0, 1, 2, 3, -1, -2]);
    assert_eq!(chain.nodes[3].kind, NodeKind::DeadEnd);
}

#[test]
fn a_chain_leaves_out_replies_that_could_not_be_asked() {
    let sheets = "name,who,concept,criteria,response,then
        Ask,Em,ask,,Well?,any reply
        Own,Em,reply,,Me.,
        ToBo,Tom,reply,from=“Bo”,To Bo.,
        ToEm,Tom,reply,from=“Em”,To Em.,";
    assert_eq!(arrows(&chain(sheets, "Ask")), ["Ask > reply", "reply > ToEm"]);
}

#[test]
fn a_circle_is_drawn_once_and_a_crowd_is_counted() {
    let circle = "name,concept,response,then\nPing,ping,a,self pong\nPong,pong,b,self ping";
    assert_eq!(
        arrows(&chain(circle, "Ping")),
        ["Ping > pong", "pong > Pong", "Pong > ping", "ping > Ping"]
    );
    let replies: String = (0..50).map(|it| format!("R{it},reply,x,\n")).collect();
    let crowd =
        chain(&format!("name,concept,response,then\nAsk,ask,a,any reply\n{replies}"), "Ask");
    assert_eq!(crowd.nodes.len(), 8);
    assert_eq!(crowd.nodes[1].body.last().unwrap().text, "and 44 more rules");
}

//! The debugger's graph of feelings, and deeds in the playground.

use grs_studio::debugger::{EVERYONE, FeelingsReport, Graph, Log};
use grs_studio::playground::Playground;
use grs_tests::TestHost;

use crate::{ALL, keys, project, texts};

const TOWN: &str =
    "name,who,concept,response,effects\nShove,Em,bump,,deed hit Sam Em\nSaw,Bo,witnessed,Hey!,
    == factions\nname,parents\ntown,\nEm,town\nBo,town\nSam,
    == affinities\nfrom,to,value\ntown,town,50\n== deeds\nname,impact\nhit,-40";

fn shown(host: &TestHost, centre: &str) -> Log {
    let (mut log, mut recorder) = (Log::default(), grs_studio::debugger::Recorder::default());
    let bytes = host.engine(|engine| {
        recorder.show_web(FeelingsReport::of(engine, centre));
        recorder.take_reports(engine)
    });
    log.receive(&bytes).unwrap();
    log
}

fn arrows(graph: &Graph) -> Vec<String> {
    let name = |place: usize| &graph.nodes[place].name;
    let shaft = |is_inherited| if is_inherited { "..>" } else { "->" };
    let arrows = graph.arrows.iter();
    arrows
        .map(|it| {
            format!(
                "{} {} {} {}",
                name(it.from),
                shaft(it.is_inherited),
                name(it.to),
                it.label.text
            )
        })
        .collect()
}

#[test]
fn everyones_own_feelings_are_drawn_and_for_one_character_the_inherited_too() {
    let host = TestHost::new(TOWN);
    host.deed("hit Sam Em", &[]);
    host.meet("Em", "Bo");
    let log = shown(&host, EVERYONE);
    let graph = log.feelings(EVERYONE).unwrap();
    assert_eq!(
        (arrows(&graph), graph.memberships.len()),
        (vec!["Bo -> Sam -10".into(), "Em -> Sam -40".into()], 2)
    );
    assert_eq!(keys(&log.characters("town", ALL)), [EVERYONE, "Bo", "Em", "town"]);
    assert!(log.feelings("Bo").is_none());

    let log = shown(&host, "Bo");
    assert_eq!(
        arrows(&log.feelings("Bo").unwrap()),
        ["Bo -> Sam -10", "Bo ..> Em +50", "Bo ..> town +50", "Em ..> Bo +50", "town ..> Bo +50"]
    );
    assert_eq!(
        texts(&log.reasons("Bo", "", ""))[..3],
        [
            "Bo  in town",
            "pleasure -10, arousal +5, dominance 0",
            "-10  hit by Sam to Em at 0:00.0, witnessed by Em, who told Bo"
        ]
    );
    assert_eq!(
        texts(&log.reasons("Bo", "Bo", "Sam")),
        [
            "Bo feels -10 about Sam",
            "Certainty 10",
            "0  to begin with",
            "-10  for hit by Sam to Em, witnessed by Em, who told Bo"
        ]
    );
}

#[test]
fn of_a_crowd_those_with_the_strongest_feelings_are_drawn_and_a_game_without_any_says_so() {
    let crowd: String = (0..3000).map(|number| format!("\np{number},town")).collect();
    let host = TestHost::new(&format!("{TOWN}\n== more factions\nname,parents{crowd}"));
    host.deed("hit Sam p2999", &[]);
    let graph = shown(&host, EVERYONE).feelings(EVERYONE).unwrap();
    assert_eq!((graph.nodes.len(), arrows(&graph)), (10, vec!["p2999 -> Sam -40".into()]));
    assert_eq!(graph.remark, "The 10 of 3,004 with the strongest feelings.");
    let barks = shown(&TestHost::new("name,concept\nA,a"), EVERYONE);
    assert_eq!(barks.feelings(EVERYONE).unwrap().remark, "The game has loaded no factions sheet.");
}

#[test]
fn the_playground_tells_what_a_deed_changes_and_who_answers_it() {
    let mut playground = Playground::new(project(TOWN).library().clone(), 1);
    playground.ask("Em", "bump");
    playground.play();
    let transcript = texts(playground.transcript()).join("\n");
    for part in ["Em judges hit by Sam to Em: -40.", "Bo now feels -20 about Sam.", "Hey!"] {
        assert!(transcript.contains(part), "{transcript}");
    }
}

//! Conversations in the playground, the timeline and Browse.

use grs_studio::browse;
use grs_studio::debugger::{Log, TimelineFilter};
use grs_studio::playground::Playground;
use grs_tests::TestHost;

use crate::{ALL, lines, project, texts};

const SQUAD: &str = "name,concept,response,delay
    Hit,hit,Ow!,1
    == concepts
    name,priority
    hit,10
    == conversations
    conversation,concept,criteria,flags,speaker,say,delay,resume,gap
    Soup,banter,,norepeat,Rook,Soup?,1,Anyway.,
    ,,guilt>0,optional,Moss,Sorry.,1,,
    ,,,,Vega,Not me.,1,,0.5
    Watch,banter,any.job=“guard”,,self,All quiet?,1,,
    ,,,,any,All quiet.,1,,";

#[test]
fn the_playground_shows_the_screenplay_and_plays_it_to_the_end() {
    let mut playground = Playground::new(project(SQUAD).library().clone(), 1);
    playground.ask("Rook", "banter");
    assert_eq!(
        texts(&playground.view("", ALL).headline),
        ["Soup wins", "Rook   Soup?", "Moss   Sorry.", "Vega   Not me."]
    );
    playground.play();
    assert_eq!(
        texts(playground.transcript()),
        [
            "0:00.0   “banter”: Soup starts, with Rook, Moss, Vega.",
            "0:00.0   Rook   Soup?   Soup",
            "0:01.0   “banter”: “Sorry.” is skipped, since it needs guilt>0.",
            "0:01.5   Vega   Not me.   Soup",
            "0:02.5   Soup is over."
        ]
    );
    assert_eq!(
        lines(&playground.view("", ALL).rules.rows),
        [
            "Watch | any cannot be cast: Moss fails any.job=\"guard\" (any.job is missing) | says “All quiet?”",
            "Soup | spent | says “Soup?”"
        ]
    );
    playground.set_fact(&"any.job".into(), "guard");
    assert_eq!(texts(&playground.view("", ALL).headline)[0], "Next time:  Watch wins");
}

#[test]
fn the_timeline_tells_each_turn_and_what_cut_the_conversation_off() {
    let host = TestHost::new(SQUAD);
    host.recorder.borrow_mut().set_watched(true);
    let (rook, vega) = (host.actor("Rook"), host.actor("Vega"));
    rook.send("banter");
    host.advance(0.5);
    vega.send("hit");
    (0..100).for_each(|_| host.advance(0.1));
    let reports = host.runtime.with(|engine| host.recorder.borrow_mut().take_reports(engine));
    let mut log = Log::default();
    log.receive(&reports).unwrap();
    assert_eq!(
        lines(&log.timeline(&TimelineFilter::default(), ALL).rows),
        [
            "0:00.0 | Rook | banter | Conversation | Soup starts, with Rook, Vega.",
            "0:00.0 | Rook | ↳ Soup | Interrupted | Soup?",
            "0:00.5 | Vega | hit | Spoke | Ow!",
            "0:00.5 |  | ↳ Soup | Conversation | Soup pauses, since Vega has something else to say.",
            "0:03.5 |  | ↳ Soup | Conversation | Soup picks up again.",
            "0:03.5 | Rook | ↳ Soup | Spoke | Anyway.",
            "0:05.1 | Rook | ↳ Soup | Spoke | Soup?",
            "0:06.1 |  | ↳ Soup | Conversation | “Sorry.” is skipped, since Moss is not in the scene, or is disabled.",
            "0:06.6 | Vega | ↳ Soup | Spoke | Not me.",
            "0:07.6 |  | ↳ Soup | Conversation | Soup is over."
        ]
    );
}

#[test]
fn a_conversations_page_reads_as_its_screenplay() {
    let project = project(SQUAD);
    let page = browse::page(project.library(), browse::find(project.library(), "Soup").unwrap());
    assert_eq!(
        texts(&page.does),
        [
            "Says",
            "Rook   Soup?   lasts 1 s",
            "on resuming   Anyway.",
            "Moss   Sorry.   optional, lasts 1 s",
            "only if  guilt>0",
            "Vega   Not me.   gap 0.5 s, lasts 1 s"
        ]
    );
}

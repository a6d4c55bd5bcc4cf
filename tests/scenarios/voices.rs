//! A reply keeps the priority of the line it answers, and a talk group has one voice.

use grs_tests::TestHost;

const SHEETS: &str = "name,who,concept,response,delay,then
    Down,,downed,Down!,1,any reply\nReply,Doc,reply,Hold on!,2,from thanks\nThanks,,thanks,Thanks.,2,
    Sigh,,sigh,Sigh.,1,Doc stated\nStated,,stated,Hm.,2,\nReload,,reload,Reloading!,1,\nHit,,hit,Ow!,1,
    Dog,,banter,A dog.,2,Doc dog 0.3\nDogs,,dog,Again?,2,
    == concepts\nname,priority\ndowned,50\nsigh,50\nstated,0\nreload,2\nhit,10\nbanter,nopriority";

fn squad(host: &TestHost) -> [grs_tests::Actor<'_>; 3] {
    ["Moth", "Doc", "Brick"].map(|name| host.actor_in(name, "squad"))
}

#[test]
fn a_reply_has_the_priority_of_the_line_it_answers_along_the_whole_chain() {
    let host = TestHost::new(SHEETS);
    let [moth, _, brick] = squad(&host);
    moth.send("downed");
    for _ in 0..4 {
        host.advance(1.1);
        assert!(!brick.send("reload"));
    }
    assert_eq!(host.heard(), ["Down!", "Hold on!", "Thanks."]);
}

#[test]
fn a_reply_interrupts_as_the_line_it_answers_would() {
    let host = TestHost::new(SHEETS);
    let (moth, doc) = (host.actor("Moth"), host.actor("Doc"));
    moth.send("downed");
    host.advance(0.5);
    doc.send("reload");
    host.advance(0.5);
    assert_eq!(host.log()[2..], ["1 end Down!", "1 cut Reloading!", "1 Doc: Hold on!"]);
}

#[test]
fn a_concept_that_states_a_priority_keeps_it_even_if_it_is_zero() {
    let host = TestHost::new(SHEETS);
    let [moth, doc, brick] = squad(&host);
    moth.send("sigh");
    host.advance(1.5);
    assert!(doc.is_busy() && brick.send("reload"));
    host.advance(2.0);
    assert!(
        doc.send("reply") && brick.send("reload"),
        "sent by the game, a reply has no more than 0"
    );
}

#[test]
fn a_saved_follow_up_keeps_the_priority() {
    let sheets = SHEETS.replace("any reply", "any reply 1");
    let (host, later) = (TestHost::new(&sheets), TestHost::new(&sheets));
    squad(&host)[0].send("downed");
    host.advance(1.5);
    let brick = squad(&later)[2];
    let saved = host.engine(|engine| engine.save_state()).unwrap();
    later.engine(|engine| engine.load_state(saved)).unwrap();
    later.advance(1.0);
    assert!(!brick.send("reload"));
    assert_eq!(later.heard(), ["Hold on!"]);
}

#[test]
fn a_members_line_cuts_banter_off_and_its_answer_with_it() {
    let host = TestHost::new(SHEETS);
    let [moth, _, brick] = squad(&host);
    brick.send("banter");
    host.advance(1.0);
    moth.send("hit");
    host.advance(9.0);
    assert_eq!(host.log(), ["0 Brick: A dog.", "1 cut A dog.", "1 Moth: Ow!", "2 end Ow!"]);
}

#[test]
fn banter_waits_for_silence_and_its_answer_is_banter_too() {
    let host = TestHost::new(SHEETS);
    let [moth, doc, brick] = squad(&host);
    assert!(brick.send("banter") && !moth.send("banter"));
    assert!(host.actor("Stranger").send("banter"));
    host.advance(3.0);
    assert!(!doc.is_busy() && !moth.send("banter"));
    host.log();
    assert!(moth.send("reload"));
    assert_eq!(host.log(), ["3 cut Again?", "3 Moth: Reloading!"]);
}

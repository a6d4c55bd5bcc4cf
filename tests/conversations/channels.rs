//! Who hears: channels, and the reach of a talk group.

use grs_core::Outcome;

use super::*;

const RADIO: &str = "name,concept,response,delay,then
    Call,call,Anyone?,1,any copy
    Roll,roll,Report!,1,all here
    Copy,copy,Copy.,1,
    Here,here,Here.,0,
    Mayday,mayday,Mayday!,1,
    Chat,chat,Chat.,1,
    == concepts
    name,priority,channel,wait
    call,1,radio,
    roll,1,radio,
    copy,,radio,
    here,,radio,
    brief,1,radio,
    later,1,radio,10
    mayday,5,radio,
    == actors
    name,channels
    Base,radio
    == conversations
    conversation,concept,speaker,say,delay
    Brief,brief,self,One,1
    ,,any,Two,1
    Later,later,self,Later,1";

fn with_radio<'a>(host: &'a TestHost, name: &str, x: f64) -> Actor<'a> {
    host.actor_with(ActorProfile { channels: vec!["Radio".into()], ..ActorProfile::named(name) })
        .at(x)
}

#[test]
fn a_concept_with_a_channel_is_spoken_on_it_by_an_actor_that_has_it() {
    let host = TestHost::new(RADIO);
    let (rook, cook) = (with_radio(&host, "Rook", 0.0), host.actor("Cook"));
    assert!(!cook.send("call"));
    assert_eq!(cook.explain("call", Vec::new()).outcome, Outcome::OffChannel);
    assert_eq!(
        (rook.reply("copy"), host.last().channel.clone()),
        ("Copy.".into(), Some("radio".into()))
    );
    assert_eq!((rook.reply("chat"), host.last().channel.clone()), ("Chat.".into(), None));
}

#[test]
fn any_all_and_casts_are_those_who_have_the_channel_however_far() {
    let host = TestHost::new(RADIO);
    let rook = with_radio(&host, "Rook", 0.0);
    let _ = (host.actor("Cook").at(1.0), host.actor("Base").at(9000.0));
    let play = |concept| {
        rook.send(concept);
        run(&host, 5.0);
        lines(&host)[1..].join(" ")
    };
    assert_eq!(play("call"), "Base: Copy.");
    with_radio(&host, "Vega", 500.0);
    assert_eq!([play("roll"), play("brief")], ["Vega: Here. Base: Here.", "Vega: Two"]);
}

#[test]
fn one_speaks_on_a_channel_at_a_time_by_priority_and_a_conversation_holds_it_through_its_gaps() {
    let host = TestHost::new(RADIO);
    let [rook, _, moss] =
        [("Rook", 0.0), ("Vega", 100.0), ("Moss", 200.0)].map(|it| with_radio(&host, it.0, it.1));
    rook.send("call");
    assert!(!moss.send("call") && moss.send("mayday"));
    assert_eq!(events(&host), ["0 Rook: Anyone?", "0 cut Anyone?", "0 Moss: Mayday!"]);
    assert!(rook.send("chat") && !rook.send("later"));
    host.advance(5.0);
    assert_eq!(lines(&host), ["Rook: Chat.", "Rook: Later"]);
    rook.send("brief");
    host.advance(1.1);
    assert!(!moss.send("call") && moss.send("mayday"));
    host.advance(10.0);
    assert_eq!(
        events(&host)[2..],
        [
            "6.1 Brief pauses",
            "6.1 Moss: Mayday!",
            "9.1 Brief resumes",
            "9.1 Vega: Two",
            "10.1 Brief completes"
        ]
    );
}

#[test]
fn losing_the_channel_cuts_its_conversation_off() {
    let host = TestHost::new(RADIO);
    let [rook, vega] = [("Rook", 0.0), ("Vega", 100.0)].map(|it| with_radio(&host, it.0, it.1));
    rook.send("brief");
    host.runtime.set_profile(&host, vega.id, ActorProfile::named("Vega"), false);
    run(&host, 10.0);
    assert_eq!(events(&host)[2..], ["0 cut One", "0 Brief pauses"]);
}

#[test]
fn a_talk_group_holds_an_actor_up_only_from_within_its_talk_radius() {
    let host =
        TestHost::new(&sheets(SOUP).replace("name,priority", "name,priority,wait\nsigh,,10"));
    let member = |name, talk_radius, x| {
        host.actor_with(ActorProfile {
            talk_group: "squad".into(),
            talk_radius,
            ..ActorProfile::named(name)
        })
        .at(x)
    };
    let [rook, _, near, far, anywhere] = [
        ("Rook", 5.0, 0.0),
        ("Vega", 5.0, 0.0),
        ("Near", 5.0, 5.0),
        ("Far", 5.0, 50.0),
        ("Anywhere", 0.0, 500.0),
    ]
    .map(|it| member(it.0, it.1, it.2));
    for concept in ["look", "banter"] {
        rook.send(concept);
        assert_eq!(far.explain("look", Vec::new()).outcome, Outcome::WouldFire);
        assert!(
            !near.send("look") && !anywhere.send("look") && far.send("look") && far.send("hit")
        );
        assert!(rook.is_busy(), "one who is not held up cuts nobody off either");
        host.advance(10.0);
    }
    rook.send("banter");
    assert!(!near.send("sigh"));
    near.at(30.0);
    host.log();
    host.advance(1.0);
    assert_eq!(lines(&host), ["Near: Sigh."]);
}

#[test]
fn a_listener_hears_what_is_near_and_what_is_on_its_channels() {
    let host = TestHost::new(RADIO);
    let [rook, me] = [("Rook", 0.0), ("Me", 2000.0)].map(|it| with_radio(&host, it.0, it.1));
    let (far, near) = (host.actor("Far").at(20.0), host.actor("Near").at(3.0));
    let hearers = |concept, radius| {
        rook.reply(concept);
        [me, far, near].map(|it| host.runtime.can_hear(&host, it.id, &host.last(), radius))
    };
    assert_eq!(
        [hearers("chat", None), hearers("copy", None), hearers("chat", Some(25.0))],
        [[false, false, true], [true, false, true], [false, true, true]]
    );
}

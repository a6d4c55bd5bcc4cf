//! Performers in talks and conversations.

use crate::*;

const TALK: &str = "rest,,anim,sit_down,,,get_up,atomic,\n,,wait,5,,,get_up,,\n,,call,get_up,,,,,
    == dialog\nnpc,node,say,option,effects,next,ends
    Ann,start,Yes?,,,,\n,,,Bye,,,yes\n,,,Wave,shock wave,start,\n,,,Stand,stop,start,
    == conversations\nconversation,concept,speaker,say,delay
    Chat,banter,Ann,One,1\n,,Bo,Two,1\n,,Cy,Three,1
    Call,radio,Ann,One,1\n,,Bo,Two,1
    == concepts\nname,channel\nradio,squad";

/// Returns Ann, whom Sam can talk to.
fn npc(host: &TestHost, is_autonomous: bool) -> Actor<'_> {
    let sam = host.actor_with(ActorProfile::named("Sam")).id;
    host.begin_story_with(&[sam]);
    host.performer("Ann", is_autonomous)
}

fn talk(host: &TestHost) {
    host.talk("Ann").unwrap();
    host.listen();
}

#[test]
fn one_who_is_in_a_talk_takes_no_goal_and_looks_at_its_partner() {
    let host = room(TALK);
    npc(&host, true);
    talk(&host);
    host.object("chair", "sit", 2.0);
    host.play(60.0);
    assert_eq!((host.acts(), host.gazes()), (vec![], vec!["0 Ann: Sam (talk)".to_owned()]));
    host.choose("Bye");
    host.play(1.1);
    assert_eq!(deeds(&host), ["Ann: goal sit at chair", "Ann: move"]);
}

#[test]
fn a_walk_halts_for_a_talk_however_long_and_goes_on_afterwards() {
    let host = room(TALK);
    let ann = npc(&host, false);
    host.object("chair", "sit", 2.0);
    ann.set_goal("sit");
    host.play(1.0);
    host.acts();
    talk(&host);
    host.play(99.0);
    assert_eq!(ann.report().remark.unwrap(), "The goal waits until the performer's talk is over.");
    host.choose("Bye");
    host.play(2.0);
    assert_eq!(host.acts(), ["1 Ann: cancel move", "100 Ann: move", "102 Ann: anim sit_down"]);
    assert_eq!(host.problems.take(), NOTHING);
}

#[test]
fn one_who_is_seated_stays_seated_also_through_a_load() {
    let before = room(TALK);
    let ann = npc(&before, false);
    ann.set_goal("rest");
    before.play(2.0);
    talk(&before);
    before.acts();
    before.play(20.0);
    assert_eq!(before.acts(), NOTHING);

    let host = room(TALK);
    let ann = npc(&host, false);
    load(&host, &saved(&before));
    host.play(0.1);
    host.present();
    host.play(20.0);
    assert_eq!(deeds(&host), ["Ann: goal rest", "Ann: wait 5"]);
    assert_eq!(ann.report().cue.unwrap().poses, ["sit_down".into()]);
    host.listen();
    host.choose("Bye");
    assert_eq!(deeds(&host), ["Ann: anim get_up"]);

    // A talk that does not go on after all holds nobody for long.
    let host = room(TALK);
    let ann = host.performer("Ann", false);
    load(&host, &saved(&before));
    host.play(2.0);
    assert_eq!(ann.doing(), "idle");
}

#[test]
fn orders_from_outside_wait_for_the_talks_end() {
    let host = room(TALK);
    let ann = npc(&host, false);
    let bell = host.object("bell", "", 1.0);
    talk(&host);
    ann.shock(bell, 30.0, "wave", 50.0).unwrap();
    host.play(5.0);
    assert_eq!(deeds(&host), NOTHING);
    host.choose("Bye");
    host.play(2.0);
    assert_eq!(deeds(&host), ["Ann: goal wave at bell", "Ann: anim wave", "Ann: wave done"]);
    talk(&host);
    ann.set_goal("wave");
    host.play(5.0);
    assert_eq!(deeds(&host), ["Ann: goal wave"]);
    host.choose("Bye");
    assert_eq!(deeds(&host), ["Ann: anim wave"]);
}

#[test]
fn the_talks_own_effects_are_obeyed_at_once() {
    for (option, after) in
        [("Wave", &["Ann: goal wave", "Ann: anim wave", "Ann: wave done"][..]), ("Stand", &[])]
    {
        let host = room(TALK);
        let ann = npc(&host, true);
        host.object("chair", "sit", 2.0);
        ann.set_goal("sit");
        host.play(4.0);
        talk(&host);
        host.acts();
        host.choose(option);
        host.listen();
        host.play(20.0);
        let stands_up = ["Ann: cancel hold", "Ann: anim get_up", "Ann: sit stopped"];
        assert_eq!(deeds(&host), [&stands_up[..], after].concat());
    }
}

#[test]
fn one_whose_chair_goes_during_a_talk_gets_up() {
    let host = room(TALK);
    let ann = npc(&host, false);
    let chair = host.object("chair", "sit", 2.0);
    ann.set_goal("sit");
    host.play(4.0);
    talk(&host);
    host.acts();
    chair.remove();
    host.play(2.0);
    assert_eq!(deeds(&host), ["Ann: cancel hold", "Ann: anim get_up", "Ann: sit stopped"]);
}

#[test]
fn speakers_in_a_conversation_look_at_each_other_unless_it_is_on_a_channel() {
    let host = room(&format!("{TALK}\n== actors\nname,channels\nAnn,squad\nBo,squad"));
    let [ann, ..] = ["Ann", "Bo", "Cy"].map(|it| host.performer(it, false));
    host.play(0.1);
    assert!(ann.send("radio"));
    host.play(5.0);
    assert_eq!(host.gazes(), NOTHING);
    assert!(ann.send("banter"));
    host.play(5.0);
    let gazes = Vec::from_iter(
        host.gazes().iter().map(|it| it.split_once(' ').unwrap().1.replace(" (conversation)", "")),
    );
    let of = |who: &str| Vec::from_iter(gazes.iter().filter_map(|it| it.strip_prefix(who)));
    assert_eq!(of("Ann: "), ["Bo", "Cy", "ahead"]);
    assert_eq!(of("Bo: "), ["Ann", "Cy", "ahead"]);
    assert_eq!(of("Cy: "), ["Ann", "Bo", "ahead"]);
}

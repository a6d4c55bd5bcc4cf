//! Conversations beside talks, trades and minds.

use super::*;

#[test]
fn a_talk_with_or_by_one_of_the_cast_cuts_it_off_until_the_talk_is_over() {
    let dialog =
        "\n== dialog\nnpc,node,say,option,ends\nVega,start,Yes?,,\n,,,Bye,yes\nGus,start,,Bye,yes";
    for (leader, npc) in [("Sam", "Vega"), ("Vega", "Gus")] {
        let host = game(&format!("{SOUP}{dialog}"));
        let [rook, ..] = enter(&host, ["Rook", "Vega", "Sam", "Gus"]);
        host.begin_story_with(&[host.with_id(leader).id]);
        rook.send("banter");
        host.advance(1.1);
        host.log();
        assert_eq!(host.talk(npc), Ok(()));
        host.advance(18.9);
        assert_eq!(
            Vec::from_iter(events(&host).iter().filter(|it| it.contains("Soup"))),
            ["1.1 Soup pauses"]
        );
        host.choose("Bye");
        host.listen();
        host.advance(10.0);
        assert!(events(&host).contains(&"22 Soup resumes".into()));
    }
}

#[test]
fn a_line_that_cannot_pay_is_skipped_and_one_that_has_paid_is_said_again_for_nothing() {
    let sheet = "conversation,concept,speaker,say,delay,effects
        Row,banter,Rook,Here,1,give coin 1
        ,,Vega,Thanks,1,take coin 1
        ,,Vega,More,1,take coin 1; mark 1
        ,,Rook,No,1,
        == items
        id,name
        coin,Coin";
    let host = game(sheet);
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    host.begin_story_with(&[rook.id]);
    rook.send("banter");
    host.advance(2.0);
    vega.stop();
    host.advance(20.0);
    assert_eq!(
        (host.heard().join(" "), host.performed.take().len()),
        ("Here Thanks Thanks No".into(), 0)
    );
}

#[test]
fn typed_text_can_start_one() {
    let host = game(
        "conversation,concept,criteria,speaker,say,effects
        Row,say,tag.soup>0,self,Soup?,mark 1
        ,,,Vega,You said {text},
        == lexicon
        tag,word
        soup,soup",
    );
    let [rook, _] = enter(&host, ["Rook", "Vega"]);
    rook.with_mind().hears("more soup");
    host.advance(10.0);
    assert_eq!(
        (host.heard().join(" "), host.performed.take().len()),
        ("Soup? You said more soup".into(), 1)
    );
}

#[test]
fn another_actors_fact_may_be_a_layers() {
    let host = TestHost::new(
        "name,concept,response\nA,look,{foe.mood}\n== facts\nname,type\nfoe,actor\n== actors\nname,mood\nVega,35",
    );
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    vega.with_mind();
    assert_eq!(rook.reply_with("look", grs_tests::facts! { foe: "Vega" }), "35");
}

const LAST_WORDS: &str = "conversation,concept,speaker,say,delay,effects
    Die,banter,Rook,Hold on,1,
    ,,Vega,Tell my wife,2,fate shot
    ,,Vega,That I,1,
    ,,Rook,No!,1,
    Other,look,Rook,Alone,1,";

#[test]
fn the_others_go_on_after_a_death_that_a_line_causes_even_through_a_save() {
    for is_saved in [false, true] {
        let host = game(LAST_WORDS);
        let [rook, ..] = enter(&host, ["Rook", "Vega", "Sam"]);
        host.begin_story_with(&[host.with_id("Sam").id]);
        rook.send("banter");
        run(&host, 2.0);
        is_saved.then(|| load(&host, &saved(&host)));
        run(&host, 10.0);
        assert_eq!(host.heard(), ["Hold on", "Tell my wife", "No!"]);
        assert!(events(&host).last().unwrap().ends_with("Die completes"));
    }
}

#[test]
fn any_other_death_ends_it_at_once() {
    let host = game(&format!("{SOUP}\n== deaths\nname,concept,effects\nShot,hit2,fate shot"));
    let [rook, vega, sam] = enter(&host, ["Rook", "Vega", "Sam"]);
    host.begin_story_with(&[sam.id]);
    rook.send("banter");
    rook.stop();
    vega.send("hit2");
    run(&host, 0.5);
    assert_eq!(events(&host).last().unwrap(), "0 Soup is lost");
}

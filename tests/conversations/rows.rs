//! The rows of a conversation: their order, their timing and their cells.

use grs_core::StoreId;
use grs_tests::facts;

use super::*;

#[test]
fn rows_are_said_in_order_with_a_quarter_second_between() {
    let host = game(SOUP);
    let [_, vega] = enter(&host, ["Rook", "Vega"]);
    assert!(vega.send("banter"));
    assert_eq!(events(&host), ["0 Soup starts", "0 Rook: Who had the soup?"]);
    host.advance(10.0);
    assert_eq!(
        events(&host),
        ["1.25 Vega: Not me.", "2.5 Rook: I had plans.", "3.5 Soup completes"]
    );
    assert_eq!(host.performed.take(), ["mark(1)", "mark(2)", "mark(3)"]);
    assert_eq!(host.problems.take(), NOTHING);
}

#[test]
fn a_gap_comes_before_its_line_and_a_negative_one_cuts_in() {
    let host = game(
        "conversation,concept,speaker,say,delay,gap
        Row,banter,Rook,One,2,0.5
        ,,Vega,Two,2,-0.5
        ,,Rook,Three,1,0
        ,,Rook,Four,1,-0.25
        ,,Vega,Five,1,-9",
    );
    let [rook, _] = ["Rook", "Vega"].map(|name| host.actor_in(name, "squad"));
    rook.send("banter");
    host.advance(10.0);
    let expected = [
        "0 Row starts",
        "0.5 Rook: One",
        "2 Vega: Two",
        "2.5 end One",
        "4 end Two",
        "4 Rook: Three",
        "4.75 end Three",
        "4.75 Rook: Four",
        "4.75 Vega: Five",
        "5.75 end Four",
        "5.75 end Five",
        "5.75 Row completes",
    ];
    assert_eq!(host.log(), expected);
}

#[test]
fn a_line_has_the_columns_of_a_response_and_is_its_own_speakers() {
    let host = game(
        r#"conversation,concept,speaker,say,id,audio,delay,responsetype,x_face,applyactor,then
        Row,banter,Rook,"{who} has {ammo}, {Vega.ammo} for {place}.",row.1,res://a.ogg,manual,,glad,led:1,
        ,,Vega,nod,,,,anim,,nodded:1,
        ,,Vega,Yes.,,,1,,,,Rook sigh"#,
    );
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    rook.knowing(facts! { ammo: 3 });
    vega.knowing(facts! { ammo: 8 }).send_with("banter", facts! { place: "the mine" });
    let first = host.last();
    assert_eq!(
        (first.actor, &*first.text, first.id.as_str()),
        (rook.id, "Rook has 3, 8 for the mine.", "row.1")
    );
    assert_eq!(
        (&*first.audio, first.duration, &*first.extra["x_face"]),
        ("res://a.ogg", None, "glad")
    );
    assert_eq!(
        (first.concept.as_str(), first.rule.as_str(), first.is_of_conversation),
        ("banter", "Row", true)
    );
    host.advance(100.0);
    assert_eq!(host.heard().len(), 1);
    rook.finish();
    host.advance(0.25);
    assert_eq!((host.last().kind.as_str(), host.last().extra.len()), ("anim", 0));
    host.advance(5.0);
    assert_eq!(host.heard(), ["nod", "Yes.", "Sigh."]);
    assert!(!host.last().is_of_conversation);
    let written = [rook.fact("led"), vega.fact("led"), vega.fact("nodded")];
    assert_eq!(written, [Some(Value::Int(1)), None, Some(Value::Int(1))]);
}

#[test]
fn a_later_rows_criteria_are_tested_at_its_turn_and_skip_only_that_line() {
    let sheet = "conversation,concept,criteria,speaker,say,delay,gap,applyworld
        Row,banter,,Rook,One,1,,told:1
        ,,night=1,Vega,Dark,1,5,
        ,,told=1 guilt>0,Vega,Sorry,1,,
        ,,,Rook,End,1,,
        ,,night=1,Rook,Good night,1,,";
    for (guilt, expected) in [
        (0, &["1.25 Rook: End", "2.25 Row completes"][..]),
        (1, &["1.25 Vega: Sorry", "2.5 Rook: End", "3.5 Row completes"]),
    ] {
        let host = game(sheet);
        let [rook, vega] = enter(&host, ["Rook", "Vega"]);
        host.set(StoreId::DEFAULT_WORLD, facts! { night: 1 });
        rook.send("banter");
        host.log();
        host.set(StoreId::DEFAULT_WORLD, facts! { night: 0 });
        vega.knowing(facts! { guilt: guilt });
        host.advance(10.0);
        assert_eq!(events(&host), expected);
    }
}

#[test]
fn a_row_can_draw_its_line_from_a_group() {
    let host = game(
        "conversation,concept,speaker,say,responsetype
        Row,banter,Rook,Well?,
        ,,Vega,Shrugs,group
        == responses
        name,flags,response
        Shrugs,sequential norepeat,Maybe.
        ,,Who knows?",
    );
    let [rook, _] = enter(&host, ["Rook", "Vega"]);
    for _ in 0..3 {
        rook.send("banter");
        host.advance(10.0);
    }
    assert_eq!(host.heard(), ["Well?", "Maybe.", "Well?", "Who knows?", "Well?"]);
}

#[test]
fn it_scores_as_a_rule_with_a_who() {
    let rules = "name,who,concept,criteria,response\nPlain,,banter,,Plain\nOwn,Vega,banter,,Own\nMore,Rook,banter,hp<5,More";
    let host = TestHost::new(&format!(
        "{rules}\n== conversations\nconversation,concept,speaker,say\nRow,banter,Rook,One\n,,Vega,Two"
    ));
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    let best = |actor: Actor, facts| {
        actor.explain("banter", facts).best.iter().map(|it| it.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(best(rook, facts! {}), ["Row"]);
    assert_eq!(best(vega, facts! {}), ["Own", "Row"]);
    assert_eq!(best(rook, facts! { hp: 1 }), ["More"]);
    assert_eq!(verdict(rook, "banter", "Row"), "best with score 2");
    vega.remove();
    assert_eq!(rook.reply("banter"), "Plain");
}

#[test]
fn conversations_that_tie_are_equally_likely_whichever_others_lack_a_cast() {
    let rows = [
        "A,banter,self,A\n,,Vega,.",
        "B,banter,self,B\n,,Gone,.",
        "C,banter,self,C\n,,Away,.",
        "D,banter,self,D\n,,any,.",
    ];
    let host = game(&format!("conversation,concept,speaker,say\n{}", rows.join("\n")));
    let [rook, _] = enter(&host, ["Rook", "Vega"]);
    for _ in 0..1000 {
        assert!(rook.send("banter"));
        host.engine(|engine| engine.stop_all());
    }
    let heard = host.heard();
    let times = |text: &str| heard.iter().filter(|it| *it == text).count();
    assert!(times("A") + times("D") == 1000 && times("A").abs_diff(500) < 60, "{}", times("A"));
}

#[test]
fn norepeat_and_cooldown_count_from_the_last_line() {
    let host = game(&with_cell(&with_cell(SOUP, "flags", "norepeat"), "interrupt", "drop"));
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    rook.send("banter");
    host.advance(2.0);
    vega.send("hit");
    host.advance(5.0);
    assert!(rook.send("banter"), "a lost one comes again");
    host.advance(5.0);
    assert_eq!(verdict(rook, "banter", "Soup"), "spent");

    let host = game(&with_cell(SOUP, "cooldown", "10"));
    let [rook, _] = enter(&host, ["Rook", "Vega"]);
    rook.send("banter");
    host.advance(13.4);
    assert!(!rook.send("banter"));
    host.advance(0.1);
    assert!(rook.send("banter"));
}

#[test]
fn only_a_peractor_conversation_is_held_by_two_casts_at_once() {
    for (flags, is_twice) in [("", false), ("peractor", true)] {
        let host = game(&format!(
            "conversation,concept,flags,speaker,say\nRow,banter,{flags},self,One\n,,,any,Two"
        ));
        let [a, b, c, d] = enter(&host, ["A", "B", "C", "D"]);
        let _ = (a.at(0.0), b.at(1.0), c.at(100.0), d.at(101.0));
        assert_eq!((a.send("banter"), c.send("banter")), (true, is_twice));
    }
}

#[test]
fn a_peer_plays_each_line_and_holds_no_floor() {
    let sheet = with_cell(SOUP, "gap", "").replace("denials:++1,", "denials:++1,-0.5");
    let (host, peer) = (game(&sheet), game(&sheet));
    let actors = [&host, &peer].map(|it| ["Rook", "Vega"].map(|name| it.actor_in(name, "squad")));
    actors[0][0].send("banter");
    host.advance(0.6);
    for it in host.responses.take() {
        let (concept, rule, id, via) =
            (it.concept.clone(), it.rule.clone(), it.id.clone(), it.via.clone());
        let line = grs_core::RemoteLine {
            concept,
            rule,
            via,
            id,
            part: it.part,
            facts: Default::default(),
        };
        assert_eq!(peer.runtime.play_remote(&peer, it.actor, &line), Ok(()));
    }
    peer.advance(10.0);
    assert_eq!(events(&peer), ["0 Rook: Who had the soup?", "0 Vega: Not me."]);
    assert!(
        peer.last().is_of_conversation
            && peer.performed.take().is_empty()
            && count(&peer, "denials") == 0
    );
}

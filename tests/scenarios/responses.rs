//! Tests the columns of a response's row.

use grs_core::Value;
use grs_core::database::ResponseKind;
use grs_tests::{Facts, TestHost, compile, facts, places};

use crate::is_near;

fn filled(text: &str, facts: Facts) -> String {
    TestHost::new(&format!("name,concept,response\nA,go,\"{text}\""))
        .actor("em")
        .reply_with("go", facts)
}

fn duration(kind: &str, text: &str, delay: &str) -> Option<f64> {
    let host = TestHost::new(&format!(
        "name,concept,responsetype,response,delay\nA,go,{kind},{text},{delay}"
    ));
    host.actor("em").send("go");
    host.last().duration.map(|time| time.seconds())
}

#[test]
fn the_type_is_say_log_or_the_games_own_word() {
    let host =
        TestHost::new("name,concept,responsetype,response\nA,a,,x\nB,b,LOG,x\nC,c,playAnim,x");
    let em = host.actor("em");
    let kind = |concept| (em.reply(concept), host.last().kind.clone()).1;
    let own = ResponseKind::Custom("playAnim".into());
    assert_eq!(["a", "b", "c"].map(kind), [ResponseKind::Say, ResponseKind::Log, own]);
}

#[test]
fn a_near_miss_of_a_type_gets_a_warning() {
    let compiled =
        compile("name,concept,responsetype,response\nA,a,sya,x\nB,b,anim,x\nC,c,sound,x");
    assert_eq!(places(&compiled), ["unknown-type rules.csv:C2"]);
    assert!(compiled.diagnostics[0].message.ends_with("did you mean `say`?"));
}

#[test]
fn placeholders_take_the_values_of_facts() {
    assert_eq!(filled("Hi {Name}, {n}!", facts! { name: "SaM", n: 3.0 }), "Hi SaM, 3!");
    assert_eq!(
        filled("{a} {b} {c} {d}", facts! { a: 2.5, b: true, c: 0.1 + 0.2, d: f64::from(0.1_f32) }),
        "2.5 1 0.3 0.1"
    );
    assert_eq!(filled("{{x}} {{{x}}} }} { {} a{b", facts! { x: 1 }), "{x} {1} } { {} a{b");
}

#[test]
fn a_placeholder_may_round_its_number() {
    let all = "{n:0} {n:0.0} { n : 0.00 }";
    for (number, expected) in [
        (7.0 / 3.0, "2 2.3 2.33"),
        (2.5, "3 2.5 2.50"),
        (-0.04, "0 0.0 -0.04"),
        (4.0, "4 4.0 4.00"),
        (9.999, "10 10.0 10.00"),
    ] {
        assert_eq!(filled(all, facts! { n: number }), expected);
    }
    assert_eq!(filled("{n:0.0} {m:0}", facts! { n: "far" }), "far {m:0}");
    assert_eq!(filled("{n:0.0}", facts! { n: i64::MAX }), "9223372036854775807.0");
}

#[test]
fn inserted_values_are_never_expanded_or_read_as_tags() {
    let host = TestHost::new("name,concept,response\nA,go,[b]{name}[/b]");
    host.actor("em").send_with("go", facts! { name: "[img]{who}[/img]" });
    assert_eq!(host.last().text, "[b][img]{who}[/img][/b]");
    assert_eq!(host.last().bbcode, "[b][lb]img[rb]{who}[lb]/img[rb][/b]");
}

#[test]
fn placeholders_show_what_the_query_saw_and_not_what_the_rule_wrote() {
    let host = TestHost::new("name,concept,applyactor,response\nA,go,n:++1,{n}");
    assert_eq!(host.actor("em").knowing(facts! { n: 0 }).replies("go", 3), "012");
}

#[test]
fn a_missing_fact_stays_in_place_and_warns_once() {
    let host = TestHost::new("name,concept,response\nA,go,Hi {name}.");
    assert_eq!(host.actor("em").replies("go", 2), "Hi {name}.Hi {name}.");
    assert_eq!(
        host.problems.take(),
        ["a line of the group `A` shows {name}, but the query has no such fact."]
    );
}

#[test]
fn a_blank_delay_is_a_guess_for_speech_and_0_for_the_rest() {
    assert_eq!(duration("say", "Hi", "2.5"), Some(2.5));
    assert_eq!(duration("anim", "wave", ""), Some(0.0));
    assert_eq!(duration("log", "a long line in the log", ""), Some(0.0));
    assert_eq!(duration("say", "It is cold today.", ""), Some(2.02));
    assert_eq!(duration("say", "[b]It is cold today.[/b]", ""), Some(2.02));
    assert_eq!(duration("say", "今日は寒い。", ""), Some(2.08));
}

#[test]
fn a_manual_response_lasts_until_it_is_finished() {
    assert_eq!(duration("say", "Hi", "Manual"), None);
    let host =
        TestHost::new("name,concept,response,delay,then\nA,go,a,manual,self next\nB,next,b,,");
    let em = host.actor("em");
    em.send("go");
    host.advance(1000.0);
    assert!(em.is_busy());
    em.finish();
    host.advance(0.0);
    assert_eq!(host.log(), ["0 em: a", "1000 end a", "1000 em: b"]);
}

#[test]
fn odds_are_a_percentage() {
    for (odds, chance) in [("25", 0.25), ("25%", 0.25), ("0", 0.0), ("", 1.0)] {
        let host = TestHost::new(&format!("name,concept,response,odds\nA,go,a,{odds}"));
        assert!(
            is_near(host.actor("em").replies("go", 2000).matches('a').count(), 2000, chance),
            "{odds}"
        );
    }
}

#[test]
fn a_failed_roll_sends_nothing_tries_no_other_rule_and_uses_up_nothing() {
    let host = TestHost::new(
        "name,concept,criteria,flags,applyworld,responses\nA,go,x=missing,norepeat,n:++1,G\nB,go,,,,H
         == responses\nname,flags,response,odds,resaydelay\nG,sequential norepeat,a,2,9\n,,b,,\nH,,weaker,,
         == concepts\nname,cooldown\ngo,100",
    );
    let em = host.actor("em");
    let failures = (0..2000).take_while(|_| !em.send("go")).count();
    assert!(failures > 0);
    assert_eq!(host.heard(), ["a"]);
    assert_eq!(host.world_fact("n"), Some(Value::Int(1)));
}

#[test]
fn numbers_out_of_range_are_errors() {
    let compiled =
        compile("name,concept,response,delay,odds,resaydelay,weight\nA,go,a,-1,101,1e10,0");
    assert_eq!(
        places(&compiled),
        ["D2", "E2", "F2", "G2"].map(|it| format!("bad-number rules.csv:{it}"))
    );
}

#[test]
fn a_line_is_keyed_by_its_id_or_by_its_group_and_text_never_by_its_row() {
    let ids = |rows: &str| {
        let host = TestHost::new(&format!(
            "name,concept,responses\nR,go,G\n== responses\nname,flags,response,id\nG,sequential,,\n{rows}"
        ));
        let em = host.actor("em");
        (0..4).map(|_| (em.reply("go"), host.last().id.to_string()).1).collect::<Vec<_>>()
    };
    // Saves hold these keys, so they are fixed for good.
    let [hi, bye] = ["g:d0d5c6c62cb6", "g:5087433a9c85"];
    assert_eq!(ids(",,Hi,\n,,Bye,\n,,Hi,\n,,Yo,em_01"), [hi, bye, &format!("{hi}:2"), "em_01"]);
    assert_eq!(ids("\n,,Yo!,em_01\n,,Bye,\n,,Hi,\n,,Hi,"), ["em_01", bye, hi, &format!("{hi}:2")]);
    assert_eq!(
        places(&compile("name,who,response,id\nA,em,a,x\nB,em,b,X")),
        ["duplicate-id rules.csv:D3"]
    );
}

#[test]
fn audio_and_own_columns_reach_the_game() {
    let host = TestHost::new(
        "name,concept,responses,x_camera,x_face\nR,go,G,close,calm
         == responses\nname,response,audio,x_face,x_Volume,x_blank\nG,,,,low,\n,Hi,res://hi.ogg,sad,,",
    );
    host.actor("em").send("go");
    let expected = [("x_Volume", "low"), ("x_camera", "close"), ("x_face", "sad")];
    assert_eq!(*host.last().extra, expected.map(|(a, b)| (a.to_owned(), b.to_owned())).into());
    assert_eq!(host.last().audio, "res://hi.ogg");
}

//! Tests the playground's form, verdicts and transcript.

use grs_studio::playground::{Holder, Playground};

use crate::{ALL, YARD, lines, project, texts, update};

fn asking(sheets: &str, speaker: &str, concept: &str) -> Playground {
    let mut playground = Playground::new(project(sheets).library().clone(), 1);
    playground.ask(speaker, concept);
    playground
}

fn form(playground: &Playground) -> Vec<String> {
    let fields = playground.view("", ALL).fields;
    fields.iter().map(|field| format!("{}={}", field.fact, field.text)).collect()
}

fn headline(playground: &Playground) -> Vec<String> {
    texts(&playground.view("", ALL).headline)
}

#[test]
fn the_form_has_only_the_facts_that_this_speakers_rules_for_the_concept_use() {
    assert_eq!(form(&asking(YARD, "Em", "hit")), ["attacker=", "health=", "hits="]);
    assert_eq!(form(&asking(YARD, "Bo", "hit")), ["map="]);
    assert!(form(&asking(YARD, "Bo", "saw_hit")).is_empty());
}

#[test]
fn the_winner_and_the_near_misses_follow_what_is_typed() {
    let mut playground = asking(YARD, "Em", "hit");
    playground.set_fact(&"health".into(), "12");
    let rules = playground.view("", ALL).rules.rows;
    assert_eq!(
        lines(&rules),
        [
            "EmHit | wins, score 2 | says “Hey!”",
            "EmHitBadly | needs hits>=1 | says “That hurt, {attacker}.”",
            "BoHit | for Bo | says “It’s cold!”",
        ]
    );
    let terms = lines(&rules[1].children);
    assert_eq!(terms[0], "hits | hits>=1 | missing | ");
    assert_eq!(terms[3], "Hurt | health<30 | 12 | the world");

    playground.set_fact(&"hits".into(), "1");
    playground.set_fact(&"attacker".into(), "Sam");
    assert_eq!(headline(&playground), ["EmHitBadly wins", "That hurt, Sam."]);
    playground.set_fact(&"health".into(), " ");
    assert_eq!(headline(&playground)[0], "EmHit wins");
}

#[test]
fn it_says_why_nothing_can_fire() {
    let why = |speaker, concept| headline(&asking(YARD, speaker, concept))[1].clone();
    assert_eq!(why("Bo", "hit"), "The nearest is BoHit: needs map=\"harbour\" (map is missing).");
    assert_eq!(why("Bo", "thanks"), "Every rule for thanks is for another speaker.");
    assert_eq!(why("Bo", "thnaks"), "The sheets name no concept thnaks; did you mean thanks?");
}

#[test]
fn a_value_is_read_as_the_rules_want_it_and_one_of_the_wrong_type_is_pointed_out() {
    let sheets = "name,concept,criteria,response\nA,hi,room=“101” hp<5,Hi";
    let mut playground = asking(sheets, "", "hi");
    playground.set_fact(&"room".into(), "101");
    playground.set_fact(&"hp".into(), "low");
    let problems: Vec<_> =
        playground.view("", ALL).fields.into_iter().map(|it| it.problem).collect();
    assert_eq!(problems, ["This is text, and the rules want a number.", ""]);
    playground.set_fact(&"hp".into(), "4");
    assert_eq!(headline(&playground)[0], "A wins");
    assert_eq!(playground.offers(&"room".into()), ["101"]);
}

#[test]
fn playing_unfolds_memory_and_replies_and_a_fresh_start_keeps_only_what_was_typed() {
    let mut playground = asking(YARD, "Em", "hit");
    playground.set_fact(&"health".into(), "12");
    playground.set_fact(&"attacker".into(), "Sam");
    playground.play();
    assert_eq!(form(&playground), ["attacker=Sam", "health=12", "hits=1"]);
    assert_eq!(headline(&playground)[0], "Next time:  EmHitBadly wins");
    playground.play();
    let untimed = |text: String| text.split_once("   ").map_or(text.clone(), |it| it.1.to_owned());
    assert_eq!(
        texts(playground.transcript()).into_iter().map(untimed).collect::<Vec<_>>(),
        [
            "Em   Hey!   EmHit",
            "Em remembers hits = 1.",
            "Em   That hurt, Sam.   EmHitBadly",
            "Bo   Are you all right?   BoSaw",
            "Em   I'll live.   EmThanks",
            "“nobody_answers”: No rule could fire for Em.",
        ]
    );
    playground.ask("Em", "thanks");
    assert_eq!(
        lines(&playground.view("", ALL).rules.rows),
        ["EmThanks | spent | says “I'll live.”"]
    );

    playground.ask("Em", "hit");
    playground.start_afresh();
    assert_eq!(form(&playground), ["attacker=Sam", "health=12", "hits="]);
    assert!(playground.transcript().is_empty());
}

#[test]
fn each_variant_plays_before_any_comes_again() {
    let mut playground = asking(YARD, "", "idle");
    playground.play();
    playground.play();
    let said = texts(playground.transcript()).concat();
    assert!(said.contains("Quiet today.") && said.contains("Still quiet."), "{said}");
}

#[test]
fn waiting_lets_a_memory_run_out() {
    let mut playground = asking(YARD, "Bo", "hit");
    playground.set_fact(&"map".into(), "harbour");
    playground.play();
    playground.wait(10.0);
    let transcript = texts(playground.transcript());
    assert_eq!(transcript[1], "The world remembers alarm = true for 5 s.");
    assert_eq!(transcript[3], "0:05.0   The world forgets alarm.");
}

#[test]
fn a_facts_holder_decides_whether_those_who_reply_see_it() {
    let sheets = "name,who,concept,criteria,response,then
        Ask,Em,ask,night=1,Dark?,any reply\nYes,Bo,reply,night=1,Yes.,";
    for (holder, is_seen) in [(Holder::World, true), (Holder::Speaker, false)] {
        let mut playground = asking(sheets, "Em", "ask");
        playground.set_fact(&"night".into(), "1");
        playground.set_holder(&"night".into(), holder);
        playground.play();
        assert_eq!(texts(playground.transcript())[1].contains("Yes."), is_seen);
    }
}

#[test]
fn endless_replies_and_lines_that_only_the_game_ends_do_not_hold_it_up() {
    let sheets = "name,concept,response,delay,then\nA,a,Again,manual,self b\nB,b,More,0,self a";
    let mut playground = asking(sheets, "Em", "a");
    playground.play();
    let transcript = texts(playground.transcript());
    assert_eq!(transcript.last().unwrap(), "Stopped after 60 queries: the replies go on.");
    assert_eq!(transcript.len(), 61);
}

#[test]
fn taking_a_rule_sets_up_a_query_that_it_matches() {
    let sheets = format!(
        "{YARD}\n== more\nname,who,concept,criteria,response
        Odd,Tom,odd,from=“Em” randomnum<2 lit=true hp>2.5 hp<3 mood!=“calm” a>0,x"
    );
    let project = project(&sheets);
    for entry in &project.library().entries {
        let mut playground = Playground::new(project.library().clone(), 1);
        playground.take_rule(&entry.name);
        assert_eq!(headline(&playground)[0], format!("{} wins", entry.name));
    }
}

#[test]
fn an_edit_to_the_sheets_keeps_the_question_and_the_facts() {
    let mut project = project(YARD);
    let mut playground = Playground::new(project.library().clone(), 1);
    playground.ask("Bo", "hit");
    playground.set_fact(&"map".into(), "harbour");
    update(&mut project, "res://talk", &YARD.replace("It’s cold!", "Edited."));
    playground.follow(project.library());
    assert_eq!(headline(&playground), ["BoHit wins", "Edited."]);
}

const MIND: &str = "name,who,concept,criteria,flags,response,applyactor,effects
    Hello,Bo,say,tag.hello>=0.5 tag.gift=0 mood>20,,Hello {from}.,,ask Pet
    Answer,Bo,say,answer=exists,first,A {slot.answer}!,mem.pet:{slot.answer}:3t,
    Silence,Bo,say,tag.empty>0,,Well?,,
    Many,Bo,say,mem.pet>3 value.count>0,,Many.,,
    Unknown,,,dodge=“unknown”,last,Hm?,,
    Idle,Bo,idle,mood>0,,Dum.,,
    == lexicon\ntag,word,weight\nhello,yo,0.2\n,hello,\ncat,cat,0.5\ngift,,
    == questions\nname,response,expect\nPet,Any pets?,cat
    == actors\nname,likes,faces\nBo,cat:20,calm:0 glad:60";

#[test]
fn typed_text_shows_its_tags_and_leaves_only_the_other_facts_in_the_form() {
    let mut playground = asking(MIND, "Bo", "say");
    playground.type_text("Hello, cat!");
    assert_eq!(playground.view("", ALL).tags, "Tags: hello 1 (\"hello\"), cat 0.5 (\"cat\")");
    assert_eq!(headline(&playground), ["Hello wins", "Hello Player."]);
    assert_eq!(form(&playground), ["from=", "mem.pet=", "mood=", "tag.gift=", "value.count="]);
    playground.set_fact(&"mood".into(), "10");
    assert_eq!(headline(&playground)[0], "No rule can fire");
    playground.ask("Bo", "idle");
    assert_eq!(playground.view("", ALL).text, None);
}

#[test]
fn playing_typed_text_unfolds_the_question_the_answer_and_the_mood() {
    let mut playground = asking(MIND, "Bo", "say");
    for text in ["hello", "a cat"] {
        playground.type_text(text);
        playground.play();
    }
    let untimed = |text: String| text.split_once("   ").map_or(text.clone(), |it| it.1.to_owned());
    assert_eq!(
        texts(playground.transcript()).into_iter().map(untimed).collect::<Vec<_>>(),
        [
            "Player types “hello”   Tags: hello 1 (\"hello\")",
            "Bo   Hello Player.   Hello",
            "Effect: ask \"Pet\"",
            "Bo   Any pets?   Pet",
            "Player types “a cat”   Tags: cat 1 (\"cat\")",
            "Bo   A cat!   Answer",
            "Bo remembers mem.pet = \"cat\" for 3 turns.",
            "The mood moves by +20 to 70, and the face is glad.",
        ]
    );
    playground.set_fact(&"value.count".into(), "1");
    assert_eq!(headline(&playground)[0], "Next time:  The mind cannot react");
}

#[test]
fn taking_a_minds_rule_types_a_text_that_it_matches() {
    let project = project(MIND);
    for (rule, text) in
        [("Hello", "hello"), ("Silence", ""), ("Unknown", "something"), ("Answer", "something")]
    {
        let mut playground = Playground::new(project.library().clone(), 1);
        playground.ask("Bo", "idle");
        playground.take_rule(&rule.into());
        assert_eq!(playground.view("", ALL).text.as_deref(), Some(text));
        assert_eq!(headline(&playground)[0], format!("{rule} wins"));
    }
}

#[test]
fn taking_a_rule_for_a_negated_tag_types_a_negation_that_reaches_no_other_word() {
    for (negator, text) in [("not,negates", "not cat, tea"), ("no,negates_before", "cat no, tea")] {
        let project = project(&format!(
            "name,who,concept,criteria,response\nTea,Bo,say,tag.not_cat>0 tag.tea>0,Good.
            == lexicon\ntag,word,match\ncat,cat,\ntea,tea,\nnegation,{negator}"
        ));
        let mut playground = Playground::new(project.library().clone(), 1);
        playground.take_rule(&"Tea".into());
        assert_eq!(playground.view("", ALL).text.as_deref(), Some(text));
        assert_eq!(headline(&playground)[0], "Tea wins");
    }
}

#[test]
fn a_live_stimulus_is_told_with_its_text_and_goes_to_the_playground() {
    let host = grs_tests::TestHost::new(MIND);
    let bo = host.actor("Bo").with_mind();
    bo.hears("hello");
    host.recorder.borrow_mut().set_watched(true);
    bo.hears("my cat");
    let mut log = grs_studio::debugger::Log::default();
    log.receive(&host.engine(|engine| host.recorder.borrow_mut().take_reports(engine))).unwrap();
    let story = texts(&log.detail(0, 0, "", ALL).unwrap().headline);
    assert_eq!(story[1..4], ["Ann types “my cat”", "Tags: cat 1 (\"cat\")", "A cat!"]);

    let (snapshot, _, notes) = log.for_playground(0, 0, |_| true).unwrap();
    let mut playground = Playground::new(project(MIND).library().clone(), 1);
    playground.take_snapshot(snapshot, notes);
    assert_eq!(playground.view("", ALL).text.as_deref(), Some("my cat"));
    assert_eq!(headline(&playground), ["Answer wins", "A cat!"]);
}

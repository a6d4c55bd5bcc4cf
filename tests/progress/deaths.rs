//! Deaths among namesakes, and in the middle of a talk.

use grs_core::layer::Who;

use crate::*;

const SHEETS: &str = "name,who,concept,response,effects
    Hi,Guard,hi,Halt.,\nShoot,Bo,shoot,,fate shot Ada
    == dialog\nnpc,node,say,option,reply,effects,next,ends
    Ada,start,Welcome.,,,,shop,
    ,shop,What will it be?,,,,,
    ,,,Tonic,Here.,give tonic,,
    ,,,Stab,Argh.,fate stabbed,last,
    ,,,Poison,Ugh.,poison,last,
    ,last,Tell my mother.,,,,,yes
    == items\nid,name\ntonic,Tonic\n== actors\nname,carries\nGuard,tonic\n== verbs\nname\npoison";

fn kill(host: &TestHost, who: impl Into<Who>) {
    host.story(|story| story.kill(&who.into(), &"shot".into(), true)).unwrap();
}

#[test]
fn killing_one_namesake_kills_that_one_whether_or_not_they_are_remembered() {
    for (is_remembered, first) in [(false, 0), (true, 0), (true, 1)] {
        let host = game(SHEETS, &["Sam"]);
        let spawn = || if is_remembered { enter(&host, "Guard") } else { host.actor("Guard") };
        let guards = [spawn(), spawn(), spawn()];
        let alive = saved(&host);
        kill(&host, guards[first].id);
        assert_eq!(host.told(), ["fate Guard#1 shot", "remove Guard#1", "body Guard#1 at "]);
        assert_eq!(host.story(|story| story.actor(&"Guard#1".into())), Ok(Some(guards[first].id)));
        assert_eq!(guards.map(|it| it.reply("hi").is_empty()), [0, 1, 2].map(|it| it == first));

        load(&host, &alive);
        host.present();
        assert_eq!(
            (host.told(), guards[first].reply("hi")),
            (vec!["restore Guard#1".into()], "Halt.".into())
        );
        for guard in guards {
            kill(&host, guard.id);
            guard.remove();
        }
        let bodies = Vec::from_iter(
            saved(&host)["layers"]["story"]["deaths"].as_object().unwrap().keys().cloned(),
        );
        host.take(&bodies[0], "tonic").unwrap();
        assert_eq!(
            Vec::from_iter(bodies.iter().map(|it| host.contents(it))),
            ["", "tonic:1", "tonic:1"]
        );
        assert_eq!(spawn().reply("hi"), "Halt.");
    }
}

#[test]
fn one_who_died_alone_is_dead_in_a_scene_that_overlaps() {
    let host = game(SHEETS, &["Sam", "Guard"]);
    let old = host.with_id("Guard");
    kill(&host, "Guard");
    let new = enter(&host, "Guard");
    assert_eq!(new.reply("hi"), "");
    old.remove();
    assert_eq!(new.reply("hi"), "");
}

fn in_the_shop() -> TestHost {
    let host = game(SHEETS, &["Sam", "Ada", "Bo"]);
    host.talk("Ada").unwrap();
    host.listen();
    host.told();
    host
}

#[test]
fn a_talk_ends_as_the_game_or_another_rule_kills_its_npc_or_its_listener() {
    let deaths: [fn(&TestHost); 3] =
        [|it| kill(it, "Ada"), |it| kill(it, "Sam"), |it| _ = it.with_id("Bo").send("shoot")];
    for die in deaths {
        let host = in_the_shop();
        die(&host);
        let told = host.told();
        assert!(
            told[0] == "end Ada" && told[1].starts_with("fate") && host.options().is_empty(),
            "{told:?}"
        );
    }
}

#[test]
fn a_death_by_another_rule_lets_the_present_line_finish() {
    let host = game(SHEETS, &["Sam", "Ada", "Bo"]);
    host.talk("Ada").unwrap();
    host.with_id("Bo").send("shoot");
    assert!(host.story(|story| story.is_talking()));
    host.advance(60.0);
    assert_eq!(
        (host.heard(), host.story(|story| story.is_talking())),
        (vec!["Welcome.".into()], false)
    );
}

#[test]
fn one_who_dies_by_the_talks_own_effect_or_verb_has_its_last_words() {
    for option in ["Stab", "Poison"] {
        let host = in_the_shop();
        on_verb(&host, |host| kill(host, "Ada"));
        host.choose(option);
        host.advance(60.0);
        assert_eq!(host.told()[1..3], ["line: Tell my mother.", "end Ada"]);
    }
}

#[test]
fn a_save_as_the_talk_ends_still_owes_the_news_of_the_death() {
    let before = in_the_shop();
    before.choose("Stab");
    let saves = Rc::new(RefCell::new(Vec::new()));
    let own = Rc::clone(&saves);
    before.script.replace(Some(Rc::new(move |host, _| {
        if host.told().contains(&"end Ada".into()) {
            own.borrow_mut().push(saved(host));
        }
    })));
    before.advance(60.0);
    let host = game(SHEETS, &["Sam", "Ada"]);
    load(&host, &saves.borrow()[0]);
    host.present();
    assert_eq!(host.told()[0], "fate Ada stabbed");
}

#[test]
fn forgetting_the_dead_takes_the_body_away_and_restores_only_one_who_stays() {
    for (stays, event) in [(true, "restore Ada"), (false, "remove Ada")] {
        let host = game(SHEETS, &["Sam", "Ada"]);
        let ada = host.with_id("Ada");
        kill(&host, "Ada");
        host.told();
        host.engine(|engine| engine.forget(&"Ada".into()));
        if !stays {
            ada.remove();
        }
        host.present();
        assert_eq!(host.told(), [event]);
    }
}

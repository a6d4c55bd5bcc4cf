use crate::{HOSTILE, WorkDir, each, heard};

const RULES: &str = "name,who,concept,criteria,flags,response,then,applyworld,delay
EmIdle,Em,idle,,,Quiet today.
EmHurt,Em,idle,health<30 map=“sea” gold>$price,norepeat,Glub.,any rescue,sunk:1
Rescue,Bo,rescue,rope=true,,Catch!,,,manual
Sunk,Em,idle,sunk=1,norepeat,That was close.
Never,Em,idle,sunk=2,,Twice now.
Wave,,wave,,,One
,,,,,Two
";

#[test]
fn it_reports_a_transcript_lines_never_heard_lines_heard_too_often_and_silence() {
    let work_dir = WorkDir::with(&[("rules.csv", RULES)]);
    let run = work_dir.json("simulate --too-often 100", 0);
    assert_eq!(each(&run["never_heard"], "text"), ["Twice now."]);
    assert_eq!(each(&run["never_heard"], "reason"), ["its rule never fired"]);
    assert_eq!(each(&run["heard_too_often"], "text"), ["Quiet today."]);
    assert_eq!(each(&run["silences"], "concept"), ["idle"]);
    assert_eq!(each(&run["silences"], "silent_actors"), ["[\"Bo\"]"]);

    let texts = each(&run["transcript"], "text");
    assert_eq!(
        run["heard_too_often"][0]["times"],
        texts.iter().filter(|it| *it == "Quiet today.").count()
    );
    let call = texts.iter().position(|it| it == "Glub.").unwrap();
    assert_eq!(
        (&*texts[call + 1], run["transcript"][call + 1]["is_follow_up"].as_bool()),
        ("Catch!", Some(true))
    );
    // Bo goes on after his `manual` line, and the hour is filled.
    assert!(each(&run["transcript"], "who")[call + 2..].contains(&"Bo".to_owned()));
    assert!(
        (3500.0..3600.0).contains(&run["transcript"][texts.len() - 1]["time"].as_f64().unwrap())
    );
}

#[test]
fn a_seed_gives_one_run() {
    let work_dir = WorkDir::with(&[("rules.csv", RULES)]);
    let [a, b, c] = [7, 7, 8]
        .map(|seed| work_dir.json(&format!("simulate --seed {seed}"), 0)["transcript"].take());
    assert!(a == b && a != c);
}

#[test]
fn the_cast_the_events_and_the_facts_can_be_chosen() {
    let work_dir = WorkDir::with(&[("rules.csv", RULES)]);
    let run = work_dir
        .json("simulate --who Em --concept idle --fact health=100 --minutes 10 --rate 12", 0);
    assert!((100..140).contains(&run["events"].as_u64().unwrap()));
    assert!(each(&run["transcript"], "text").iter().all(|it| it == "Quiet today."));
    work_dir.expect("simulate --concept idel", 2, &["did you mean `idle`?"]);
    work_dir.expect("simulate --fact helth=1", 2, &["did you mean `health`?"]);
    work_dir.expect("simulate --rate 0", 2, &[]);
}

#[test]
fn follow_ups_without_end_are_reported_with_a_reason() {
    for (then, reason) in
        [("all a 0.01", "a loop was dropped"), ("self a 0.02", "the run was stopped")]
    {
        let work_dir = WorkDir::with(&[(
            "rules.csv",
            &format!("name,concept,response,delay,then\nA,a,a,0,{then}"),
        )]);
        let run = work_dir.json("simulate --who a,b,c --no-transcript", 0);
        assert!(run["problems"].to_string().contains(reason), "{}", run["problems"]);
    }
}

#[test]
fn the_page_has_charts_and_shows_a_writers_text_as_text() {
    let work_dir = WorkDir::with(&[("rules.csv", &format!("{RULES},,,,,{HOSTILE} & \"x\""))]);
    work_dir.expect("simulate --html out/report.html", 0, &["Wrote out/report.html"]);
    let page = work_dir.read("out/report.html");
    assert_eq!((page.matches("<figure>").count(), page.matches("<rect").count()), (4, 60));
    assert!(
        page.contains("&lt;script&gt;alert(1)")
            && page.contains("&amp; &quot;x&quot;")
            && page.contains("Twice now.")
    );
    assert!(!page.contains("<script") && !page.contains("http:") && !page.contains("https:"));
    work_dir.expect("simulate --html rules.csv", 2, &["is not a web page"]);
}

#[test]
fn a_comparison_between_two_facts_is_staged_too() {
    let work_dir = WorkDir::with(&[(
        "rules.csv",
        "name,concept,criteria,response\nB,hit,hp<$max hp>10,x\nC,idle,foe=$who,y",
    )]);
    let run = work_dir.json("simulate --concept hit", 0);
    assert!(
        run["concepts"][0]["answered"].as_u64().unwrap() * 4 > run["events"].as_u64().unwrap() * 2
    );
}

#[test]
fn a_fact_that_is_only_copied_stands_for_itself() {
    let rules = "name,who,concept,criteria,applyactor,response\n\
                 Hit,Em,hit,,foe:{attacker},Ow.\nGrudge,Em,idle,foe=exists,,Curse {foe}.\n";
    let run = WorkDir::with(&[("rules.csv", rules)]).json("simulate", 0);
    assert_eq!(heard(&run), ["Curse {attacker}.", "Ow."]);
}

#[test]
fn a_staged_deed_has_a_doer_and_a_typed_insult_is_one() {
    let rules = "name,who,concept,criteria,response,effects\n\
                 Rude,Em,say,tag.rude>0,Hey!,deed insult {from} {who}\n\
                 Saw,Bo,witnessed,is_target=true,{doer}'s {deed} hit {target}.,\n\
                 Met,Bo,meet,,Hello {from}.,\n";
    let work_dir = WorkDir::with(&[
        ("rules.csv", rules),
        ("lexicon.csv", "tag,word\nrude,fool\n"),
        ("factions.csv", "name,parents\nEm,\nBo,\n"),
        ("deeds.csv", "name,impact\ninsult,-20\n"),
    ]);
    let run = work_dir.json("simulate", 0);
    assert_eq!(heard(&run), ["Em's insult hit Bo.", "Hello Em.", "Hey!"]);
    assert_eq!(run["problems"], serde_json::json!([]));
}

#[test]
fn performers_act_out_behaviours_and_their_writes_change_what_is_said() {
    let work_dir = WorkDir::with(&[
        (
            "behaviours.csv",
            "name,responsetype,response,applyactor\nsit,anim,sit_down,rested:true\n,hold,,",
        ),
        (
            "rules.csv",
            "name,who,concept,criteria,response\nRested,Em,idle,rested=true,That's better.",
        ),
    ]);
    let run = work_dir.json("simulate --minutes 5", 0);
    assert_eq!(heard(&run), ["That's better.", "sit"]);
    assert!(run["behaviours"]["sit"]["started"].as_u64().unwrap() > 1, "{}", run["behaviours"]);
}

#[test]
fn a_behaviour_for_two_finds_a_partner_even_if_its_invitation_is_in_a_call() {
    for greet in ["greet,invite,shake,", "greet,call,ask,\nask,invite,shake,"] {
        let behaviours = format!("name,responsetype,response,exit\n{greet}\nshake,anim,shake,");
        let rules = "name,who,concept,response\nA,Em,idle,Hm.\nB,Bo,idle,Ho.";
        let work_dir = WorkDir::with(&[("behaviours.csv", &behaviours), ("rules.csv", rules)]);
        let run = work_dir.json("simulate --minutes 5", 0);
        for behaviour in ["greet", "shake"] {
            let done = run["behaviours"][behaviour]["done"].as_u64();
            assert!(done > Some(0), "{greet}: {}", run["behaviours"]);
        }
    }
}

#[test]
fn a_talk_group_lets_one_member_answer_a_call_to_all() {
    let rules = "name,who,concept,response,then\nCall,Em,call,Ready?,all ready\nAl,Al,ready,Yes.,\nBo,Bo,ready,Aye.,";
    let work_dir = WorkDir::with(&[("rules.csv", rules)]);
    let answers = |more: &str| {
        let run = work_dir.json(&format!("simulate --minutes 10 --rate 0.5{more}"), 0);
        let concepts = each(&run["transcript"], "concept");
        let count = |concept| concepts.iter().filter(|it| *it == concept).count();
        count("ready") as f64 / count("call") as f64
    };
    assert_eq!([answers(""), answers(" --talk-group squad=Al,Bo")], [2.0, 1.0]);
    work_dir.expect("simulate --talk-group squad=Al,Bob", 2, &["Bob"]);
    work_dir.write("actors.csv", "name,talk_group\nAl,squad\nBo,squad");
    assert_eq!(answers(""), 1.0);
}

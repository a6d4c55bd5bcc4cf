//! Tests which response of a group plays.

use grs_tests::{TestHost, compile, places};

use crate::is_near;

fn sheets(rows: &str) -> String {
    format!(
        "name,concept,responses\nR,go,G\n== responses\nname,flags,response,weight,resaydelay,responsetype\n{rows}"
    )
}

fn replies(rows: &str, count: usize) -> String {
    TestHost::new(&sheets(rows)).actor("em").replies("go", count)
}

fn sorted(text: &[u8]) -> Vec<u8> {
    let mut letters = text.to_vec();
    letters.sort_unstable();
    letters
}

#[test]
fn each_response_plays_once_a_round_and_never_twice_running() {
    let heard = replies("G,,a\n,,b\n,,c", 600).into_bytes();
    assert!(heard.chunks(3).all(|round| sorted(round) == b"abc"));
    assert!(heard.windows(2).all(|pair| pair[0] != pair[1]));
    assert_eq!(heard.chunks(3).collect::<std::collections::BTreeSet<_>>().len(), 6);
    assert_eq!(replies("G,,a", 3), "aaa");
}

#[test]
fn a_round_is_drawn_by_weight() {
    let host = TestHost::new(&sheets("G,,a,3\n,,b"));
    let em = host.actor("em");
    let opens_with_a = |_: &usize| {
        host.engine(|engine| engine.reset());
        em.reply("go") == "a"
    };
    assert!(is_near((0..2000).filter(opens_with_a).count(), 2000, 0.75));
}

#[test]
fn a_new_round_starts_when_only_played_responses_are_available() {
    let heard = replies("G,,a\n,,b\n,,c,,100", 41);
    assert_eq!((heard.matches('c').count(), heard.matches('-').count()), (1, 0));
    let host = TestHost::new(&sheets("G,first,a,,10\n,,b"));
    let em = host.actor("em");
    assert_eq!(em.replies("go", 4), "abbb");
    host.advance(10.0);
    assert_eq!(em.replies("go", 2), "ab");
}

#[test]
fn permitrepeats_draws_independently_by_weight() {
    let heard = replies("G,permitrepeats\n,,a,0.3\n,,b,0.1", 2000);
    assert!(is_near(heard.matches('a').count(), 2000, 0.75));
    assert!(heard.contains("bb"));
}

#[test]
fn sequential_goes_top_to_bottom_and_skips_what_is_unavailable() {
    assert_eq!(replies("G,sequential,a\n,,b\n,,c", 7), "abcabca");
    assert_eq!(replies("G,sequential,a\n,norepeat,b\n,,c,,100\n,,d", 8), "abcdadad");
    assert_eq!(replies("G,sequential last,a\n,,b\n,first,c", 6), "cbacba");
}

#[test]
fn a_norepeat_group_has_one_round() {
    assert_eq!(sorted(replies("G,norepeat,a\n,,b\n,,c", 5).as_bytes()), b"--abc");
    assert_eq!(replies("G,sequential norepeat\n,,a\n,,b", 4), "ab--");
    let independent = replies("G,permitrepeats norepeat,a,20\n,,b", 200);
    assert!(independent.contains("aa") && independent.trim_end_matches('-').ends_with('b'));
    assert!(independent.ends_with('-'));
}

#[test]
fn a_group_is_shared_unless_peractor() {
    let turns = |rows: &str| {
        let host = TestHost::new(&sheets(rows));
        let (em, bo) = (host.actor("em"), host.actor("bo"));
        [em, bo, em, bo, em, bo].map(|actor| actor.replies("go", 1)).concat()
    };
    assert_eq!(turns("G,sequential,a\n,,b\n,,c"), "abcabc");
    assert_eq!(turns("G,sequential peractor,a\n,,b\n,,c"), "aabbcc");
    assert_eq!(turns("G,peractor\n,norepeat,a"), "aa----");
    assert_eq!(turns("G,peractor,a,,10"), "aa----");
}

#[test]
fn first_and_last_open_and_close_every_round() {
    let heard = replies("G\n,last,z\n,,m\n,,n\n,first,a", 200).into_bytes();
    assert!(heard.chunks(4).all(|round| round == b"amnz" || round == b"anmz"));
}

#[test]
fn an_opener_that_comes_back_in_mid_round_waits_for_the_next() {
    let host = TestHost::new(&sheets("G,first,a,,10\n,,m\n,last,z"));
    let em = host.actor("em");
    assert_eq!(em.replies("go", 4), "amzm");
    host.advance(10.0);
    assert_eq!(em.replies("go", 3), "zam");
}

#[test]
fn a_norepeat_response_plays_once_ever() {
    assert_eq!(replies("G,,a\n,norepeat,b", 20).matches('b').count(), 1);
}

#[test]
fn on_a_named_row_first_and_last_are_the_responses_and_the_rest_the_groups() {
    assert_eq!(replies("G,last norepeat,a\n,,b", 3), "ba-");
    assert_eq!(places(&compile(&sheets("G,first\n,,a"))), ["bad-flag responses.csv:B2"]);
    assert_eq!(places(&compile(&sheets("G,,a\n,peractor,b"))), ["bad-flag responses.csv:B3"]);
}

#[test]
fn resaydelay_counts_from_the_start_of_the_response() {
    let host = TestHost::new("name,concept,response,delay,resaydelay\nA,go,a,4,5");
    let em = host.actor("em");
    em.send("go");
    host.advance(4.999);
    assert!(!em.send("go"));
    host.advance(0.001);
    assert!(em.send("go"));
}

#[test]
fn a_group_response_draws_from_the_group_it_names() {
    assert_eq!(
        replies("G,sequential,a\n,,inner,,,group\nInner,sequential norepeat,x\n,,y", 7),
        "axayaaa"
    );
    assert_eq!(replies("G,,Inner,,,group\nInner,norepeat,x", 2), "x-");
}

#[test]
fn an_outer_line_lends_what_the_inner_one_leaves_blank() {
    let host = TestHost::new(
        "name,concept,responsetype,response,delay,then,x_a,x_b\nR,go,group,Inner,7,self outer,1,1\nO,outer,log,o\nI,inner,log,i
         == responses\nname,response,then,x_b\nInner,x,self inner,2",
    );
    host.actor("em").send("go");
    assert_eq!(Vec::from_iter(host.last().extra.values()), ["1", "2"]);
    host.advance(7.0);
    assert_eq!(host.log(), ["0 em: x", "7 end x", "7 em: i", "7 end i", "7 em: o", "7 end o"]);
}

#[test]
fn a_cycle_of_groups_is_an_error() {
    let compiled = compile(&sheets("G,,a\n,,H,,,group\nH,,G,,,group\nSelf,,Self,,,group"));
    assert_eq!(places(&compiled), ["group-cycle responses.csv:C4", "group-cycle responses.csv:C5"]);
    assert!(compiled.diagnostics[0].message.ends_with("H -> G -> H"));
}

#[test]
fn what_can_have_no_effect_gets_a_warning() {
    let compiled =
        compile(&sheets("G\nH,permitrepeats first,a\nI,sequential permitrepeats,a\n,last\n,,,2"));
    assert_eq!(
        places(&compiled),
        [
            "empty-group responses.csv:A2",
            "ignored-flag responses.csv:B3",
            "ignored-flag responses.csv:B4",
            "ignored-flag responses.csv:B5",
            "empty-response responses.csv:C6"
        ]
    );
    assert_eq!(replies("G", 1), "-");
}

#[test]
fn spent_lines_stay_spent_when_the_sheet_is_edited() {
    let host = TestHost::new(&sheets("G,sequential norepeat,a\n,,b\n,,c"));
    let em = host.actor("em");
    assert_eq!(em.replies("go", 2), "ab");
    host.load("game", &sheets("g,sequential norepeat,new\n,,b\n,,c\n,,a"));
    assert_eq!(em.replies("go", 3), "cnew-");
}

//! Words that negate others.

use grs_tests::{TestHost, all_places, compile};

use crate::matching::found;

const LEXICON: &str = "not,not|no|never|don't|can't,,negates\n,but,,ends_negation
    hungry,hungry,,typos\nfood,pizza|soup,,endings";

fn tags<const N: usize>(more: &str, texts: [&str; N]) -> [String; N] {
    let names = |tags: String| {
        Vec::from_iter(tags.split(", ").filter_map(|it| it.split(' ').next())).join(" ")
    };
    found(&format!("{LEXICON}\n{more}"), texts).map(names)
}

#[test]
fn a_negated_word_gives_its_not_tag_in_place_of_its_own() {
    let texts =
        ["not hungry", "I'm NOT really very hungry", "nooot hungryyy", "never, never hungry"];
    assert_eq!(found(LEXICON, texts), ["not_hungry 1 (\"hungry\")"; 4]);
    assert_eq!(
        found(LEXICON, ["dont want no pizzas", "not hungyr", "hungry", "not at all"]),
        [
            "not_food 0.8 (\"pizza\")",
            "not_hungry 0.6 (\"hungry\")",
            "hungry 1 (\"hungry\")",
            "none"
        ]
    );
}

#[test]
fn a_contraction_is_one_word_and_a_dash_ends_a_negation() {
    let texts = [
        "I don't think I'm hungry",
        "not sure you’re hungry",
        "not that she'll hungry",
        "not-hungry",
    ];
    assert_eq!(tags("", texts), ["not_hungry"; 4]);
    assert_eq!(tags("", ["no - pizza", "no--pizza"]), ["food"; 2]);
}

#[test]
fn a_word_may_negate_both_ways() {
    let more = "nicht,nicht,,negates negates_before\ntired,müde,,";
    assert_eq!(tags(more, ["nicht müde", "müde bin ich nicht"]), ["not_tired"; 2]);
}

#[test]
fn without_a_row_that_negates_nothing_is_negated() {
    assert_eq!(found("hungry,hungry,,", ["not hungry"]), ["hungry 1 (\"hungry\")"]);
}

#[test]
fn a_negation_ends_at_punctuation_at_a_boundary_word_and_after_three_words() {
    let texts = [
        "No, pizza",
        "no... pizza",
        "no\npizza",
        "not that but pizza",
        "not sure if we have pizza",
        "pizza or not",
    ];
    assert_eq!(tags("", texts), ["food"; 6]);
    assert_eq!(
        tags("", ["not pizza, soup", "not hungry but soup"]),
        ["not_food food", "not_hungry food"]
    );
}

#[test]
fn a_listed_phrase_keeps_its_own_meaning() {
    let more = "yes,why not,,\nkind,thank you|can't thank you enough,,\nrefuse,no,,";
    assert_eq!(
        tags(more, ["why not pizza", "I can't thank you enough", "no no no"]),
        ["yes food", "kind", "refuse"]
    );
}

#[test]
fn a_word_may_negate_what_comes_before_it_or_in_a_script_without_spaces() {
    let more = "nicht,nicht|ない,,negates_before\n,不,,negates\nlikes,mag|好き|喜欢,,";
    assert_eq!(
        tags(
            more,
            ["Ich mag das nicht", "好きじゃない", "我不太喜欢", "好き、ないよ", "nicht mag"]
        ),
        ["not_likes", "not_likes", "not_likes", "likes", "likes"]
    );
}

#[test]
fn a_not_tag_may_have_words_of_its_own() {
    let texts = ["full", "full and not hungry", "not full"];
    assert_eq!(tags("not_hungry,full,,", texts), ["not_hungry", "not_hungry", "hungry"]);
}

#[test]
fn rules_likes_and_questions_take_a_not_tag() {
    let host = TestHost::new(&format!(
        "name,concept,criteria,response,effects
        Ask,say,tag.hungry>0,,ask Dish\nNo,say,tag.not_food>0,No {{slot.not_food}} then.,
        Yes,say,answer=exists,{{slot.answer}}!,
        == lexicon\ntag,word,weight,match\n{LEXICON}
        == actors\nname,likes\nMimi,food:10 not_food:-5
        == questions\nname,response,expect\nDish,What will it be?,food"
    ));
    let mimi = crate::mimi(&host);
    mimi.hears("hungry");
    let [refusal, answer] = ["not soup", "pizza"].map(|text| mimi.hears(text));
    assert_eq!((&refusal.lines[0][..], refusal.delta), ("No soup then.", -5.0));
    assert_eq!((&answer.lines[0][..], answer.delta), ("pizza!", 10.0));
}

#[test]
fn a_tag_that_can_never_be_found_is_reported() {
    let places = |criteria: &str, lexicon: &str| {
        all_places(&compile(&format!(
            "name,concept,criteria,response\nA,say,{criteria},Hi\n== lexicon\ntag,word,weight,match\n{lexicon}"
        )))
    };
    assert_eq!(places("tag.not_hungry>0", "hungry,hungry,,"), ["unknown-tag rules.csv:C2"]);
    assert_eq!(places("tag.not_hngry>0", LEXICON), ["unknown-tag rules.csv:C2"]);
    assert_eq!(places("tag.not>0", LEXICON), ["suspect-cell rules.csv:C2"]);
    assert_eq!(places("tag.not_hungry>0", LEXICON), crate::NOTHING);
}

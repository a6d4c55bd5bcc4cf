//! A script that is written without spaces, and in several forms.

use grs_core::Value;
use grs_mind::Stimulus;
use grs_tests::TestHost;

use crate::matching::found;
use crate::rule;

#[test]
fn a_word_is_found_anywhere_in_any_kana_and_however_it_is_drawn_out() {
    let texts = ["うちのネコはかわいい", "ﾈｺ!", "ねーこー", "子猫です", "ね、こ", "いぬ"];
    let cat = |slot| format!("猫 1 (\"{slot}\")");
    let expected = [cat("ねこ"), cat("ねこ"), cat("ねこ"), cat("猫"), cat("ねこ"), "none".into()];
    assert_eq!(found("猫,ねこ｜猫,,", texts), expected);
    assert_eq!(
        found("麺,ラーメン,,", ["らぁめん", "らーーめん〜", "ﾗｰﾒﾝ"]).map(|it| it != "none"),
        [false, true, true]
    );
}

#[test]
fn an_acrostic_may_start_on_any_line() {
    let poem = "あさがきて\nネムいけど\nこんにちは";
    assert_eq!(found("猫,ねこ,,", [poem]), ["acrostic_猫 1 (\"ねこ\")"]);
}

#[test]
fn a_character_asks_hears_the_answer_and_brings_it_up_later() {
    let host = TestHost::new(
        "name,who,concept,criteria,flags,response,applyactor,effects
        挨拶,ミミ,say,tag.挨拶>0,,{from}さん、こんにちは！,,ask 好物
        答え,ミミ,say,answer=exists,first,{slot.answer}ね。覚えたよ。,mem.好物:{slot.answer},mood 5
        思い出,ミミ,say,tag.recall>0,,{slot.recall}、好きだったよね。,,
        繰り返し,ミミ,say,dodge=“repeat”,first,さっきも聞いたよ。,,
        == lexicon\ntag,word,weight\n挨拶,こんにちは|おはよう,\n食べ物,ラーメン|寿司,0.5
        == questions\nname,response,expect\n好物,好きな食べ物は？,食べ物
        == actors\nname,likes,faces\nミミ,食べ物:20,泣き 普通 笑顔",
    );
    let mimi = host.actor("ミミ").with_mind();
    let hears = |text| mimi.react(&Stimulus::say("太郎", text));
    let greeting = hears("コンニチハ〜！");
    assert_eq!(greeting.lines, ["太郎さん、こんにちは！", "好きな食べ物は？"]);
    assert_eq!(greeting.face.as_str(), "普通");
    let answer = hears("やっぱりらーめんかな");
    assert_eq!((&answer.lines[0][..], answer.mood), ("ラーメンね。覚えたよ。", 75.0));
    assert_eq!(
        (answer.face.as_str(), mimi.fact("mem.好物")),
        ("笑顔", Some(Value::text("ラーメン")))
    );
    assert_eq!(hears("昼はﾗｰﾒﾝにした").lines, ["ラーメン、好きだったよね。"]);
    assert_eq!(rule(&hears("昼はラーメンにした。")), "繰り返し");
}

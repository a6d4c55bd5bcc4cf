//! Measures what a whole reaction to a long text costs, as the lexicon grows.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use grs_import::MemoryFolder;
use grs_mind::{Limits, Stimulus};
use grs_studio::headless_host::HeadlessHost;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::table;

const SIZES: [usize; 2] = [100, 10_000];
const WORDS_PER_TAG: usize = 20;
/// How many different words the texts draw on. Players type many words that are in no lexicon.
const VOCABULARY: usize = 30_000;
const FIRST_KANJI: u32 = 0x4e00;
const NEGATORS: usize = 10;
const RULES: usize = 5;
const TEXTS: usize = 200;
const PASSES: usize = 40;

struct Language {
    title: &'static str,
    /// The syllables that words are made of, between spaces.
    syllables: &'static str,
    /// How many kanji there are. If there are any, half of the syllables are kanji instead.
    kanji: u32,
    lengths: std::ops::Range<usize>,
    between_words: &'static [&'static str],
}

const LANGUAGES: [Language; 2] = [
    Language {
        title: "Latin letters",
        syllables: "a e i o u an ar at be ca co de di en er es fo ga he in is it la le li lo ma me mo \
                    na ne no on or pa pe ra re ri ro se si so st ta te th ti to un ve wa we",
        kanji: 0,
        lengths: 2..5,
        between_words: &[" ", " ", " ", " ", ", ", ". "],
    },
    Language {
        title: "Kana and kanji",
        syllables: "あ い う え お か が き く け こ さ し じ す せ そ た だ ち つ て と な に ね の は ば ひ ふ ま み \
                    む め も や よ ら り る れ ろ わ ん カ ス ト ラ ル ン",
        kanji: 1000,
        lengths: 2..6,
        between_words: &["", "は", "が", "を", "の", "、", "！"],
    },
];

pub fn run() -> Result<()> {
    let headers = ["Text", "100 words", "Tags found", "10,000 words", "Tags found", "Against 100"];
    table::start("A reaction to 400 characters", &headers);
    let [latin, japanese] = &LANGUAGES;
    let cases = [
        (latin, ""),
        (japanese, ""),
        (latin, "endings"),
        (latin, "typos"),
        (latin, "endings typos"),
    ];
    for (language, matching) in cases {
        let mut random = Pcg32::seed_from_u64(7);
        let words = language.vocabulary(&mut random);
        let texts: Vec<String> = (0..TEXTS).map(|_| language.text(&words, &mut random)).collect();
        let hosts = [host(&words[..SIZES[0]], matching)?, host(&words[..SIZES[1]], matching)?];
        // The sizes take turns, so that other load on the machine affects both alike.
        let mut best = [(f64::INFINITY, 0.0); 2];
        for _ in 0..PASSES {
            for (host, best) in hosts.iter().zip(&mut best) {
                let (time, tags) = pass(host, &texts)?;
                *best = (time.min(best.0), tags);
            }
        }
        let [small, large] =
            best.map(|(time, tags)| (format!("{time:.1} µs"), format!("{tags:.1}")));
        let ratio = format!("{:.2}×", best[1].0 / best[0].0);
        let title = match matching {
            "" => language.title.to_owned(),
            _ => format!("{}, with `{matching}` and negation", language.title),
        };
        table::row(&[&title, &small.0, &small.1, &large.0, &large.1, &ratio]);
    }
    Ok(())
}

impl Language {
    fn vocabulary(&self, random: &mut Pcg32) -> Vec<String> {
        let (syllables, mut words) =
            (Vec::from_iter(self.syllables.split_whitespace()), BTreeSet::new());
        while words.len() < VOCABULARY {
            let length = random.random_range(self.lengths.clone());
            let syllable = |_| match self.kanji > 0 && random.random() {
                true => char::from_u32(FIRST_KANJI + random.random_range(0..self.kanji))
                    .map(String::from),
                false => syllables.choose(random).map(|&it| it.to_owned()),
            };
            words.insert((0..length).filter_map(syllable).collect::<String>());
        }
        let mut words = Vec::from_iter(words);
        words.shuffle(random);
        words
    }

    fn text(&self, words: &[String], random: &mut Pcg32) -> String {
        let mut next = || Some(words.choose(random)?.clone() + self.between_words.choose(random)?);
        let pieces = std::iter::from_fn(&mut next).flat_map(|it| Vec::from_iter(it.chars()));
        pieces.take(Limits::default().characters).collect()
    }
}

/// Makes a host whose lexicon has these words. The rules and the likes are the same for every size.
/// With any `matching`, every row has it, and the first few words negate.
fn host(words: &[String], matching: &str) -> Result<HeadlessHost> {
    let rows = words.iter().enumerate().map(|(at, word)| {
        let matching = if at < NEGATORS && !matching.is_empty() { "negates" } else { matching };
        format!("t{},{word},{matching}\n", at / WORDS_PER_TAG)
    });
    let rules =
        (0..RULES).map(|tag| format!("R{tag},say,tag.t{tag}>=0.5,,About {{slot.t{tag}}}.\n"));
    let files = [
        ("lexicon.csv", format!("tag,word,match\n{}", String::from_iter(rows))),
        (
            "rules.csv",
            format!(
                "name,concept,criteria,flags,response\nDodge,say,,last,Hm?\n{}",
                String::from_iter(rules)
            ),
        ),
        ("actors.csv", "name,likes,faces\nBo,t0:5 t1:-5 t2:1 repeat:-1,sad calm glad\n".to_owned()),
    ];
    let database =
        grs_import::compile(&MemoryFolder(&files)).database.context("the sheets have errors")?;
    Ok(HeadlessHost::new(Arc::new(database), 1, ())?)
}

/// Reacts to every text, and returns the mean microseconds and the mean number of tags.
fn pass(host: &HeadlessHost, texts: &[String]) -> Result<(f64, f64)> {
    let (actor, start, mut tags) = (host.actor(&"Bo".into()), Instant::now(), 0);
    for text in texts {
        let reaction =
            grs_mind::react(&host.runtime, host, actor, &Stimulus::say("Ann", black_box(text)));
        ensure!(reaction.lines.len() == 1, "a text got no answer");
        tags += reaction.tags.len();
    }
    let count = texts.len() as f64;
    Ok((start.elapsed().as_secs_f64() * 1e6 / count, tags as f64 / count))
}

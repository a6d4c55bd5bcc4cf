//! The `criteria` column of a rule.

use grs_core::Name;
use grs_core::database::{Condition, Reference, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pattern::SIGN_STARTS;
use super::words::{split_where, unquoted};
use super::{Decimals, Parser, Spaces, full_width, length_of_braces, name, split_list};
use crate::diagnostic::{Code, Fault, Shown};

/// The terms that have been parsed, by their text and by how that text writes fractions.
pub(crate) type KnownTerms<'a> = FxHashMap<(&'a str, Decimals), Term>;

impl Parser {
    /// A term that draws no remark is parsed once, and shared by all the rules that have it.
    pub fn terms<'a>(
        &mut self,
        text: &'a str,
        known: &mut KnownTerms<'a>,
        is_criterion: impl Fn(&Name) -> bool,
    ) -> Result<Vec<Term>, Fault> {
        let (mut terms, first_fault) = (SmallVec::<[Term; 24]>::new(), self.faults.len());
        for item in split_list(text) {
            if let Some(term) = known.get(&(item, self.decimals)) {
                terms.push(term.clone());
                continue;
            }
            let plain = full_width::signs(item);
            let is_as_written = plain == item || self.is_sound_as_written(item, &is_criterion);
            let text = if is_as_written { item } else { &plain };
            if let Some(fault) = badly_separated(text) {
                // `health < 30` is one mistake, not three.
                self.faults.truncate(first_fault);
                return Err(fault);
            }
            let faults = self.faults.len();
            let term = self.term(text);
            terms.extend(self.recover(term));
            if let Some(term) = terms.last().filter(|_| self.faults.len() == faults) {
                known.insert((item, self.decimals), term.clone());
            }
        }
        Ok(terms.drain(..).collect())
    }

    /// Whether a term's full-width signs belong to its names. `体力＜３０` may well name a criterion.
    fn is_sound_as_written(&self, text: &str, is_criterion: impl Fn(&Name) -> bool) -> bool {
        match Self::new(self.decimals).term(text) {
            _ if self.decimals == Decimals::Stored => true,
            Ok(Term::Named(references)) => references.iter().all(|it| is_criterion(&it.criterion)),
            Ok(Term::InPlace(condition)) => {
                let fact = condition.fact.as_str();
                // A name in Japanese may end in `！`, but one in ASCII would not.
                !fact.ends_with(['＜', '＞']) && !fact.strip_suffix('！').is_some_and(str::is_ascii)
            }
            Err(_) => false,
        }
    }

    fn term(&mut self, text: &str) -> Result<Term, Fault> {
        if text.starts_with('{') {
            let (sum, pattern) = text.split_at(length_of_braces(text));
            let subject = self.subject(sum)?;
            if !pattern.starts_with(SIGN_STARTS) {
                let fault = Fault::new(Code::BadTerm, format!("{} tests nothing", Shown(text)));
                return Err(fault.help("put a test straight after the braces, as in `{= a + b}>3`"));
            }
            return Ok(Term::InPlace(subject(self.pattern(pattern)?).into()));
        }
        // A `!` that opens a name negates it; any other sign makes this a test of a fact.
        let is_sign = |&(at, sign): &(usize, &str)| {
            sign != "!"
                || !text[..at].trim_end_matches('!').rsplit('|').next().is_some_and(str::is_empty)
        };
        match text.match_indices(SIGN_STARTS).find(is_sign) {
            Some((at, _)) => self.in_place(text, &text[..at], &text[at..]),
            None => text.split('|').map(reference).collect::<Result<_, _>>().map(Term::Named),
        }
    }

    fn in_place(&mut self, text: &str, fact: &str, pattern: &str) -> Result<Term, Fault> {
        let mixed = |help: &str| {
            let cause = format!(
                "{} mixes a test of a fact with named criteria or other facts",
                Shown(text)
            );
            Err(Fault::new(Code::BadTerm, cause).help(help))
        };
        if fact.starts_with('!') {
            let cause = format!("`!` cannot stand before a test of a fact, as in {}", Shown(text));
            return Err(Fault::new(Code::BadTerm, cause).help("use `!=`, or the opposite range"));
        }
        // Quotes are never lost in the middle of a cell, so here a bare word is a criterion.
        let mut later_sides = split_where(pattern, |_, character| character == '|').skip(1);
        if fact.contains('|') || later_sides.any(is_bare_word) {
            return mixed("give the test a name in a criteria sheet, or put text in \"quotes\"");
        }
        let fact = name(fact, Spaces::Refused)?;
        Ok(Term::InPlace(Condition::new(fact, self.pattern(pattern)?).into()))
    }
}

fn badly_separated(item: &str) -> Option<Fault> {
    let mut after_commas = split_where(item, |_, character| character == ',').skip(1);
    let (cause, help) = if item.starts_with(['=', '<', '>', '|', ','])
        || item.starts_with("!=")
        || (item.ends_with(['=', '<', '>', '|', '!']) && !item.ends_with("{="))
    {
        ("is only part of a term", "write each term without spaces: `health<30`, `IsEm|IsBo`")
    } else if after_commas.any(|it| it.is_empty() || (is_bare_word(it) && it.contains(SIGN_STARTS)))
    {
        ("has a comma between terms", "separate them with spaces only: `health<30 armor>2`")
    } else {
        return None;
    };
    Some(Fault::new(Code::BadTerm, format!("{} {cause}", Shown(item))).help(help))
}

fn is_bare_word(side: &str) -> bool {
    let word = side.trim_start_matches('!').split(',').next().unwrap_or_default();
    let is_keyword = |keyword: &&str| word.eq_ignore_ascii_case(keyword);
    word.starts_with(char::is_alphabetic)
        && !["missing", "exists", "true", "false"].iter().any(is_keyword)
}

fn reference(text: &str) -> Result<Reference, Fault> {
    let (negated, rest) = text.strip_prefix('!').map_or((false, text), |rest| (true, rest));
    if unquoted(rest).is_some() {
        let fault = Fault::new(Code::BadTerm, format!("{} tests no fact", Shown(text)));
        return Err(fault.help("write a fact before it, as in `map=\"old town\"`"));
    }
    Ok(Reference { criterion: name(rest, Spaces::Refused)?, negated })
}

use std::cell::OnceCell;

use godot::prelude::*;
use grs_core::database::Tier;
use grs_core::{CheckReport, Explanation, RuleReport, TermReport};

use crate::convert;

/// Describes what a query would do, and why.
///
/// `GrsActor.explain()` returns an explanation. Print it for a few readable lines, or read its
/// properties in a test or a tool.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init)]
pub struct GrsExplanation {
    /// What would become of the query: `would_fire`, `would_wait`, `no_match`, `busy`,
    /// `cooling_down`, `off_channel`, `paused` or `disabled`. An explanation from a `GrsMind` can
    /// also have `error`.
    #[var(get, no_set)]
    outcome: PhantomVar<GString>,

    /// The sorted names of the rules that tie for the best score. The list is filled even when the
    /// actor is busy. From `GrsStory.explain_options()`, it lists every option that would be
    /// offered.
    #[var(get, no_set)]
    best: PhantomVar<PackedStringArray>,

    /// A dictionary for each rule that could answer the concept. The rules that match come first,
    /// and then the nearest misses. Each has `rule`, `file`, `row`, `tier`, `score`, `matches`,
    /// `blocked` (why the rule cannot fire, or empty), `cast` (the actor's name for each part of a
    /// conversation) and `terms`.
    ///
    /// `terms` has a dictionary for each of the rule's criteria, with `term`, `required`, `held`
    /// (whether it was true), `score`, and the `fact` that decided it with that fact's `value` and
    /// `source`. For a term with alternatives, such as `Hurt|Tired`, `checks` describes each side.
    #[var(get, no_set)]
    rules: PhantomVar<Array<VarDictionary>>,

    explanation: Explanation,
    /// The value of `rules` is made when first asked for, since a concept may have thousands of
    /// rules.
    rule_entries: OnceCell<Array<VarDictionary>>,
}

#[godot_api]
impl IRefCounted for GrsExplanation {
    fn to_string(&self) -> GString {
        (&self.explanation.to_string()).into()
    }
}

#[godot_api]
impl GrsExplanation {
    #[func]
    fn get_outcome(&self) -> GString {
        self.explanation.outcome.code().into()
    }

    #[func]
    fn get_best(&self) -> PackedStringArray {
        self.explanation.best.iter().map(convert::string).collect()
    }

    #[func]
    fn get_rules(&self) -> Array<VarDictionary> {
        let rules = &self.explanation.rules;
        self.rule_entries.get_or_init(|| rules.iter().map(rule_entry).collect()).clone()
    }
}

impl GrsExplanation {
    pub fn create(explanation: Explanation) -> Gd<Self> {
        Gd::from_object(Self {
            outcome: PhantomVar::default(),
            best: PhantomVar::default(),
            rules: PhantomVar::default(),
            explanation,
            rule_entries: OnceCell::new(),
        })
    }
}

fn rule_entry(rule: &RuleReport) -> VarDictionary {
    vdict! {
        "rule" => rule.name.as_str(),
        "file" => &*rule.source.sheet,
        "row" => rule.source.row,
        "tier" => match rule.rank.tier {
            Tier::First => "first",
            Tier::Plain => "plain",
            Tier::Last => "last",
        },
        "score" => rule.rank.score.points(),
        "matches" => rule.misses().next().is_none(),
        "blocked" => rule.block.as_ref().map(ToString::to_string).unwrap_or_default(),
        "cast" => &VarDictionary::from_iter(rule.cast.iter().map(|(part, actor)| (part.as_str().to_variant(), actor.as_str().to_variant()))),
        "terms" => &rule.terms.iter().map(|it| term_entry(it)).collect::<Array<_>>(),
    }
}

fn term_entry(term: &TermReport) -> VarDictionary {
    let deciding = term.checks.iter().find(|check| check.held).or(term.checks.first());
    let mut entry = deciding.map(check_entry).unwrap_or_default();
    entry.set("term", term.written.as_str());
    entry.set("required", term.required);
    entry.set("score", term.weight.unwrap_or_default().points());
    entry.set("checks", &term.checks.iter().map(check_entry).collect::<Array<_>>());
    entry
}

fn check_entry(check: &CheckReport) -> VarDictionary {
    let (fact, found) = check.facts.first().map(|(fact, found)| (fact, found.as_ref())).unzip();
    let (value, origin) = found.flatten().map(|(value, origin)| (value, origin.code())).unzip();
    vdict! {
        "test" => check.condition.as_str(),
        "negated" => check.negated,
        "held" => check.held,
        "fact" => &fact.map(convert::string).unwrap_or_default(),
        "value" => &convert::variant(value),
        "source" => origin.unwrap_or("missing"),
    }
}

//! The facts that rules can read.

use grs_core::layer::{FactRequest, after};
use grs_core::{Name, Value, supplied};

use crate::Settings;
use crate::names::{self, AFFINITY, CERTAINTY, EMOTIONS, IN, KNOWS};
use crate::society::{Id, Society};

struct Reader<'a> {
    society: &'a Society,
    request: FactRequest<'a>,
    own: Id,
}

pub(crate) fn fact(request: FactRequest, fact: &Name) -> Option<Value> {
    let reader = || {
        let society = Society::of(request.engine)?;
        Some(Reader { society, request, own: society.find_actor(request.engine, request.actor)? })
    };
    // Every fact of the actor's queries passes here, and most are not the layer's.
    let text = fact.folded();
    let read: fn(&Reader, &Name) -> Option<Value> = match text
        .find('.')
        .map_or(text, |dot| &text[..=dot])
    {
        "affinity" | AFFINITY => |it, fact| it.feeling(AFFINITY, fact).map(|it| Value::Float(it.0)),
        "certainty" | CERTAINTY => {
            |it, fact| it.feeling(CERTAINTY, fact).map(|it| Value::Float(it.1))
        }
        "power_gap" => |it, _| it.power_gap(),
        IN => |it, fact| Some(Value::Bool(it.is_in(fact).unwrap_or_default())),
        KNOWS => |it, fact| Some(Value::Bool(it.knows(fact).unwrap_or_default())),
        other if EMOTIONS.contains(&other) => |it, fact| it.emotion(fact),
        _ => return None,
    };
    read(&reader()?, fact)
}

impl Reader<'_> {
    /// Resolves a name inside a fact's name. Returns `None` for a party, such as `doer`, that the
    /// query lacks, and `Some(None)` for someone whom the society does not know.
    fn someone(&self, name: &Name) -> Option<Option<Id>> {
        if !names::is_party(name) {
            return Some(names::find_spaced(name, |it| self.society.find(it)));
        }
        let value = match self.request.query?.brings(name)? {
            Value::Text(text) => text,
            number => Name::new(&number.to_string()),
        };
        Some(
            self.society.find_who(
                self.request.engine,
                &crate::characters::meant(self.request, name, value),
            ),
        )
    }

    /// Returns the affinity for whoever the fact names, and its certainty.
    fn feeling(&self, prefix: &str, fact: &Name) -> Option<(f64, f64)> {
        let subject =
            self.someone(&after(prefix, fact).unwrap_or_else(|| supplied::FROM.clone()))?;
        let reading =
            subject.map(|subject| self.society.read(self.own, subject)).unwrap_or_default();
        Some((reading.value(), reading.certainty))
    }

    fn power_gap(&self) -> Option<Value> {
        let gap =
            self.someone(&supplied::FROM)?.map(|other| self.society.power_gap(self.own, other));
        Some(Value::Float(gap.or(self.society[self.own].attributes.power).unwrap_or_default()))
    }

    fn emotion(&self, fact: &Name) -> Option<Value> {
        let (engine, part) =
            (self.request.engine, EMOTIONS.iter().position(|&it| it == fact.folded())?);
        let emotion =
            self.society.emotion(self.own, engine.clock(), Settings::of(engine).half_life);
        Some(Value::Float(emotion[part]))
    }

    fn is_in(&self, fact: &Name) -> Option<bool> {
        let (faction, member) = names::split(IN, fact, |it| self.society.find(it))?.ok()?;
        let member = member.map_or(Some(self.own), |name| self.someone(&name)?)?;
        Some(self.society.is_in(member, faction))
    }

    fn knows(&self, fact: &Name) -> Option<bool> {
        let (kind, doer) = names::split(KNOWS, fact, |it| self.society.find_kind(it))?.ok()?;
        let doer = doer.map_or(Some(None), |name| self.someone(&name)?.map(Some))?;
        let is_by = |other| doer.is_none_or(|doer| self.society.is_in(other, doer));
        let mut known = self.society.known(self.own, self.request.engine.clock());
        Some(known.any(|memory| memory.deed.kind == kind && is_by(memory.deed.doer)))
    }
}

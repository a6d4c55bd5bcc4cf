//! Text that compares without regard to case, accent encoding or outer spaces.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use caseless::Caseless;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use crate::{ActorId, dotless};

/// Marks a name that points to one actor.
const POINTS: u32 = 1 << 31;
/// Marks a name that has a Turkish `ı` or `İ`.
const TURKISH: u32 = 1 << 30;
const LENGTH: u32 = !(POINTS | TURKISH);

/// One actor among its namesakes.
#[derive(PartialEq)]
pub struct Pointee {
    /// The actor, which is [`ActorId::NOBODY`] in a name from a save.
    pub actor: ActorId,
    /// The id by which the same character is found in a later scene.
    pub memory_id: Option<Name>,
}

/// A name or a text value. It keeps its spelling for display and is cheap to clone and hash.
///
/// Names are not interned, so text that a game makes up at run time is freed with its last use.
#[derive(Clone)]
pub struct Name {
    /// The name as written; then, if folding changes it, a space and the folded form. A name that
    /// points to one actor always has both, and then the actor's memory id and number.
    spellings: Arc<str>,
    /// The highest bits are [`POINTS`] and [`TURKISH`].
    written_length: u32,
    /// The hash of the folded form. It is stored inline, so that telling two names apart reads no
    /// other memory.
    hash: u32,
}

/// Returns the form in which names and text values are compared.
pub fn fold(text: &str) -> String {
    let text = text.trim();
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_no_break_space = |c| matches!(c, '\u{a0}' | '\u{2007}' | '\u{202f}');
    let spaced = text.chars().map(|c| if is_no_break_space(c) { ' ' } else { c });
    spaced.nfd().default_case_fold().nfc().collect()
}

impl Name {
    pub fn new(written: &str) -> Self {
        let written = &written[..written.floor_char_boundary(LENGTH as usize)];
        let is_folded = written.bytes().all(|it| it.is_ascii_graphic() && !it.is_ascii_uppercase());
        let folded = (!is_folded).then(|| fold(written)).filter(|folded| folded != written);
        let compared = folded.as_deref().unwrap_or(written);
        let merged = (!is_folded && !compared.is_ascii() && dotless::is_in(compared))
            .then(|| dotless::merged(compared));
        Self {
            hash: FxBuildHasher.hash_one(merged.as_deref().unwrap_or(compared)) as u32,
            written_length: written.len() as u32 | merged.map_or(0, |_| TURKISH),
            spellings: folded
                .map_or_else(|| written.into(), |it| [written, " ", &it].concat().into()),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.spellings[..(self.written_length & LENGTH) as usize]
    }

    pub fn folded(&self) -> &str {
        if self.written_length & POINTS != 0 {
            return self.pointer_parts().map_or("", |[folded, ..]| folded);
        }
        self.spellings.get((self.written_length & LENGTH) as usize + 1..).unwrap_or(&self.spellings)
    }

    /// Returns this name, pointing to one actor among those who share it. The result still compares
    /// and prints as the plain name, so it can stand wherever a text can.
    pub fn pointing_to(&self, pointee: &Pointee) -> Self {
        let id = pointee.memory_id.as_ref().map_or("", Self::as_str).replace('\0', "");
        let spellings = format!("{self} {}\0{id}\0{}", self.folded(), pointee.actor.0);
        Self { spellings: spellings.into(), written_length: self.written_length | POINTS, ..*self }
    }

    /// Returns the one actor that the name points to, or `None` if any namesake will do.
    pub fn pointee(&self) -> Option<Pointee> {
        let [_, id, number] =
            (self.written_length & POINTS != 0).then(|| self.pointer_parts())??;
        Some(Pointee {
            actor: ActorId(number.parse().ok()?),
            memory_id: (!id.is_empty()).then(|| id.into()),
        })
    }

    #[cold]
    fn pointer_parts(&self) -> Option<[&str; 3]> {
        let (rest, number) = self.spellings.get(self.as_str().len() + 1..)?.rsplit_once('\0')?;
        rest.rsplit_once('\0').map(|(folded, id)| [folded, id, number])
    }

    pub fn is_empty(&self) -> bool {
        self.folded().is_empty()
    }

    #[cold]
    fn cmp_turkish(&self, other: &Self) -> Ordering {
        let [own, others] = [self, other].map(|name| dotless::merged(name.folded()));
        own.cmp(&others).then_with(|| dotless::compare_dots(self.as_str(), other.as_str()))
    }
}

impl From<&str> for Name {
    fn from(written: &str) -> Self {
        Self::new(written)
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        // Equal names are nearly always spelt alike, which is quicker to see.
        let is_spelt_alike = || {
            Arc::ptr_eq(&self.spellings, &other.spellings)
                || (self.written_length == other.written_length
                    && self.spellings == other.spellings)
        };
        self.hash == other.hash && (is_spelt_alike() || self.cmp(other).is_eq())
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        if (self.written_length | other.written_length) & TURKISH != 0 {
            return self.cmp_turkish(other);
        }
        self.folded().cmp(other.folded())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::new(&String::deserialize(deserializer)?))
    }
}

/// The facts that GRS itself supplies.
pub mod supplied {
    use once_cell::sync::Lazy;

    use super::Name;
    use crate::database::FactKind;

    pub static CONCEPT: Lazy<Name> = Lazy::new(|| "concept".into());
    pub static WHO: Lazy<Name> = Lazy::new(|| "who".into());
    pub static RANDOMNUM: Lazy<Name> = Lazy::new(|| "randomnum".into());
    pub static FROM: Lazy<Name> = Lazy::new(|| "from".into());
    pub static FROM_DISTANCE: Lazy<Name> = Lazy::new(|| "from_distance".into());
    pub static SPEAKERS_NEARBY: Lazy<Name> = Lazy::new(|| "speakers_nearby".into());
    pub static SECONDS_SILENT: Lazy<Name> = Lazy::new(|| "seconds_silent".into());

    /// GRS does not supply this fact, but translations may use it whether or not a sheet names it.
    pub static GENDER: Lazy<Name> = Lazy::new(|| "gender".into());

    pub fn all() -> [(&'static Name, FactKind); 7] {
        [
            (&CONCEPT, FactKind::Text),
            (&WHO, FactKind::Text),
            (&RANDOMNUM, FactKind::Number),
            (&FROM, FactKind::Text),
            (&FROM_DISTANCE, FactKind::Number),
            (&SPEAKERS_NEARBY, FactKind::Number),
            (&SECONDS_SILENT, FactKind::Number),
        ]
    }

    pub fn includes(fact: &Name) -> bool {
        all().iter().any(|(name, _)| *name == fact)
    }
}

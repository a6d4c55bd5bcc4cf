//! Wraps the Social layer's calls to take names.

use grs_social::{DeedReport, Settings, View, Who};

use crate::TestHost;

impl TestHost {
    /// Configures the layer as a `GrsSocial` does, with the default concept `think`.
    pub fn begin_thinking(&self) {
        let settings = Settings { think_concept: "think".into(), ..Settings::default() };
        self.engine(|engine| grs_social::configure(engine, settings));
    }

    pub fn report(&self, report: &DeedReport) -> Result<usize, String> {
        self.runtime
            .direct(self, |context| grs_social::report_deed(context, report))
            .expect("nothing nests")
    }

    /// Reports a deed written as `KIND DOER TARGET`. Returns how many characters have judged it.
    pub fn deed_among(&self, deed: &str, witnesses: Option<&[&str]>) -> Result<usize, String> {
        let mut words = deed.split(' ');
        self.report(&DeedReport {
            kind: words.next().unwrap_or_default().into(),
            doer: words.next().unwrap_or_default().into(),
            target: words.next().map(Who::from),
            witnesses: witnesses.map(|names| names.iter().map(|&name| name.into()).collect()),
        })
    }

    pub fn deed(&self, deed: &str, witnesses: &[&str]) -> usize {
        self.deed_among(deed, Some(witnesses)).expect("its names are known")
    }

    /// Reports a deed whose witnesses are the actors nearby.
    pub fn open_deed(&self, deed: &str) -> usize {
        self.deed_among(deed, None).expect("its names are known")
    }

    pub fn meet(&self, one: &str, other: &str) -> usize {
        let met = self.runtime.direct(self, |it| grs_social::meet(it, &one.into(), &other.into()));
        met.expect("nothing nests").expect("both are known")
    }

    pub fn broadcast(&self, crier: &str, faction: &str) -> usize {
        self.engine(|it| grs_social::broadcast(it, &crier.into(), &faction.into()))
            .expect("both are known")
    }

    pub fn society<T>(&self, look: impl FnOnce(&mut View) -> Result<T, String>) -> T {
        self.engine(|engine| View::with(engine, look)).expect("the names are known")
    }

    pub fn affinity(&self, judge: &str, subject: &str) -> f64 {
        self.society(|view| view.affinity(&judge.into(), &subject.into()))
    }

    pub fn why(&self, judge: &str, subject: &str) -> grs_social::Why {
        self.society(|view| view.why(&judge.into(), &subject.into()))
    }

    pub fn emotion(&self, who: &str) -> [f64; 3] {
        self.society(|view| view.emotion(&who.into()))
    }

    /// Returns how many deeds a character itself remembers.
    pub fn memories(&self, who: &str) -> usize {
        self.society(|view| view.memories(&who.into())).len()
    }
}

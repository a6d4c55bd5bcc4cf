//! The only list of layers, and all that follows from it: the sheets, their columns and the
//! keywords of the stored text.

use std::sync::LazyLock;

use grs_core::Name;
use grs_core::layer::{FactFamily, LayerKind};

use crate::declaration::{LayerImport, SheetImport};
use crate::draft::Draft;
use crate::layers::{mind, performer, social, story};
use crate::schema::{Schema, SheetKind};
use crate::sheets::{self, actors::Actors};

/// Every layer that GRS has. A new one goes last, since its sheets are stored in this order.
pub(crate) const LAYER_IMPORTS: &[&dyn LayerImport] =
    &[&mind::Mind, &social::Social, &story::Story, &performer::Performer];

/// Every layer's facts and verbs, for a `Runtime`.
pub static LAYERS: LazyLock<Vec<&LayerKind>> =
    LazyLock::new(|| LAYER_IMPORTS.iter().map(|layer| layer.kind()).collect());

static ACTORS: LazyLock<Actors> =
    LazyLock::new(|| Actors(LAYER_IMPORTS.iter().filter_map(|it| it.actor_columns()).collect()));

/// Every kind of sheet: the core's, and then each layer's.
pub(crate) static SHEETS: LazyLock<Vec<&dyn SheetImport>> = LazyLock::new(|| {
    let of_layers = LAYER_IMPORTS.iter().flat_map(|layer| layer.sheets()).copied();
    let core = sheets::CORE.iter().copied().chain([&*ACTORS as &dyn SheetImport]);
    core.chain(of_layers).collect()
});

/// The kinds in the schema are in the same order as [`SHEETS`].
pub(crate) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::new(SHEETS.iter().map(|it| SheetKind::new(it.spec(), it.added_columns())).collect())
});

pub(crate) fn import_of(kind: &SheetKind) -> Option<&'static dyn SheetImport> {
    SHEETS.iter().copied().find(|sheet| kind.is(sheet.spec()))
}

/// Returns every kind of sheet, with its columns.
pub fn sheet_kinds() -> &'static [SheetKind] {
    &SCHEMA.kinds
}

/// The layers that a folder has sheets or effects of.
pub(crate) struct LayersInUse(Vec<&'static dyn LayerImport>);

impl LayersInUse {
    pub fn of(draft: &Draft) -> Self {
        let is_used = |layer: &&dyn LayerImport| {
            layer.sheets().iter().any(|sheet| draft.has_sheet(sheet.spec()))
                || layer.kind().is_used_by(&draft.database)
        };
        Self(LAYER_IMPORTS.iter().copied().filter(is_used).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static dyn LayerImport> {
        self.0.iter().copied()
    }

    /// Returns the layer that supplies a fact, and the family that the fact belongs to.
    pub fn supplier(&self, fact: &Name) -> Option<(&'static dyn LayerImport, &'static FactFamily)> {
        self.iter().find_map(|layer| Some((layer, layer.kind().family(fact)?)))
    }

    pub fn families(&self) -> impl Iterator<Item = &'static FactFamily> {
        self.iter().flat_map(|layer| layer.kind().facts)
    }
}

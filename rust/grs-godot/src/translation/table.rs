//! Reads one of Godot's `Translation` resources.

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::Translation;
use godot::prelude::*;
use grs_core::template::whole_number_like;

pub(super) struct Table {
    pub language: Arc<str>,
    translation: Gd<Translation>,
    /// An optimised table has no plurals, and gives its plain entries for any context.
    is_optimised: bool,
    has_scripted_plurals: bool,
    /// How many entries the table had when it was searched for plurals, and those entries if any
    /// has them.
    entries: RefCell<Option<(i32, Option<VarDictionary>)>>,
}

impl Table {
    pub fn new(translation: Gd<Translation>) -> Self {
        Self {
            language: translation.get_locale().to_string().into(),
            is_optimised: translation.is_class("OptimizedTranslation"),
            has_scripted_plurals: translation.has_method("_get_plural_message"),
            entries: RefCell::default(),
            translation,
        }
    }

    pub fn text(
        &self,
        (context, key): (&StringName, &StringName),
        count: Option<&dyn Fn() -> Option<String>>,
    ) -> Option<String> {
        if self.is_optimised && !context.is_empty() {
            return None;
        }
        let first = self.translation.get_message_ex(key).context(context).done();
        let first = Some(first).filter(|it| !it.is_empty())?;
        let count = count.filter(|_| !self.is_optimised && self.is_plural(context, key));
        let form = count.and_then(|count| count()).map(|count| {
            self.translation
                .get_plural_message_ex(key, key, whole_number_like(&count, &self.language))
                .context(context)
                .done()
        });
        Some(form.filter(|it| !it.is_empty()).unwrap_or(first).to_string())
    }

    /// Godot prints an error if it is asked for a plural form of an entry that has none, and no
    /// method tells which entries have them.
    fn is_plural(&self, context: &StringName, key: &StringName) -> bool {
        let (count, mut known) = (self.translation.get_message_count(), self.entries.borrow_mut());
        known.take_if(|it| it.0 != count);
        let (_, entries) = known.get_or_insert_with(|| {
            let has_any = self.translation.get_translated_message_list().len() > count as usize;
            (count, has_any.then(|| self.translation.get("messages").try_to().ok()).flatten())
        });
        let forms = entries.as_ref().and_then(|it| it.get(&varray![context, key]));
        let forms = forms.and_then(|it| it.try_to::<godot::builtin::AnyArray>().ok());
        self.has_scripted_plurals || forms.is_some_and(|it| it.len() > 1)
    }
}

//! A value whose copies share their memory until one of them changes.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// A save copies every actor's state while the game waits, so that copy must cost next to nothing.
#[derive(Clone, Default)]
pub(crate) struct Shared<T>(Arc<T>);

impl<T: Clone> Shared<T> {
    pub fn into_inner(self) -> T {
        Arc::unwrap_or_clone(self.0)
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}

impl<T: FromIterator<I>, I> FromIterator<I> for Shared<T> {
    fn from_iter<All: IntoIterator<Item = I>>(items: All) -> Self {
        Self(Arc::new(T::from_iter(items)))
    }
}

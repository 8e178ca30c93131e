//! How a response shows the masking every piece of text that it took from a log.

use super::excerpt::Excerpt;
use crate::store::SessionKey;

/// Something in a response that the masking has to know about.
pub enum Field<'r> {
    Text(&'r mut String),
    /// What a file holds, or a patch of it. The file's name may tell that its values are secrets.
    FileContent {
        path: &'r str,
        text: &'r mut String,
    },
    Excerpt(&'r mut Excerpt),
    /// A session whose words the response holds. Its secrets are masked all through the response.
    Session(SessionKey),
}

/// A response, or a part of one. Structs get this from the `maskable!` macro.
pub trait Maskable {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field));
}

impl Maskable for String {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        visit(Field::Text(self));
    }
}

impl Maskable for Excerpt {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        visit(Field::Excerpt(self));
    }
}

impl Maskable for SessionKey {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        visit(Field::Session(*self));
    }
}

impl<T: Maskable> Maskable for Option<T> {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        if let Some(inner) = self {
            inner.each_field(visit);
        }
    }
}

impl<T: Maskable> Maskable for Vec<T> {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        self.iter_mut().for_each(|item| item.each_field(visit));
    }
}

/// Implements [`Maskable`] for a struct: `maskable!(Hit { title, snippet } except { time })`.
///
/// Every field must be in one list or the other. So a new field does not compile until someone has
/// decided whether it can hold text from a log.
macro_rules! maskable {
    ($name:ident { $($masked:ident),* $(,)? } $(except { $($plain:ident),* $(,)? })?) => {
        impl $crate::query::Maskable for $name {
            fn each_field(&mut self, _visit: &mut dyn FnMut($crate::query::Field)) {
                let $name { $($masked,)* $($($plain: _,)*)? } = self;
                $($crate::query::Maskable::each_field($masked, _visit);)*
            }
        }
    };
}
pub(crate) use maskable;

//! Many things at once: the cases of a program, and the submissions of a class.

mod class;
mod failures;
mod shard;
mod submission;

use anyhow::Result;

pub use class::Class;
pub use shard::Shard;
pub use submission::Grader;

use crate::build::{self, Builder, HeaderSet, Recipe};
use crate::parallel::map;

/// Precompiles the headers that will pay for themselves in building `items`.
///
/// `with_recipe` hands an item's recipe, if it has one, to the function that it is given.
pub fn share_headers<T: Sync>(
    builder: &Builder,
    items: &[T],
    with_recipe: impl Fn(&T, &mut dyn FnMut(&Recipe)) + Sync + Send,
) -> Result<()> {
    let wishes: Vec<Option<HeaderSet>> = map(items, |item| {
        let mut wish = None;
        with_recipe(item, &mut |recipe| wish = builder.header_wish(recipe));
        Ok(wish)
    })?;
    let chosen = build::worthwhile_headers(wishes.iter().flatten().cloned().collect());
    map(&chosen, |set| {
        let is_served = |(_, wish): &(&T, &Option<HeaderSet>)| {
            wish.as_ref().is_some_and(|wish| set.serves(wish))
        };
        if let Some((item, _)) = items.iter().zip(&wishes).find(is_served) {
            // Without it the builds are only slower.
            with_recipe(item, &mut |recipe| _ = builder.precompile(set, recipe));
        }
        Ok(())
    })?;
    Ok(())
}

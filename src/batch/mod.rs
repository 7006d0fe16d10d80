//! Many things at once: the cases of a program, and the submissions of a class.

mod audience;
mod cases;
mod class;
mod failures;
mod hand_in;
mod inspect;
mod parts;
mod second_opinion;
mod submission;

use anyhow::Result;

pub use audience::Audience;
pub use class::ClassGrader;
pub use hand_in::HandInGrader;
pub use submission::Grader;

use crate::build::{self, Builder, HeaderSet, Recipe};
use crate::panics::catch_panic;
use crate::parallel::map;

/// Makes the precompiled headers and class archives that will pay for themselves in building `items`.
///
/// `with_recipes` hands each of an item's recipes to the function that it is given.
pub fn prepare_shortcuts<T: Sync>(
    builder: &Builder,
    items: &[T],
    with_recipes: impl Fn(&T, &mut dyn FnMut(&Recipe)) + Sync + Send,
) -> Result<()> {
    // Without them the builds are only slower, so a failure here is passed over.
    let visit = |item: &T, take: &mut dyn FnMut(&Recipe)| {
        _ = catch_panic(|| {
            with_recipes(item, take);
            Ok(())
        });
    };
    let wanted = map(items, |item| {
        let (mut wishes, mut is_java) = (Vec::new(), false);
        visit(item, &mut |recipe| {
            wishes.extend(builder.header_wish(recipe));
            is_java |= builder.wants_class_archives(recipe);
        });
        Ok((wishes, is_java))
    })?;
    let (wishes, is_java): (Vec<Vec<HeaderSet>>, Vec<bool>) = wanted.into_iter().unzip();
    let mut in_java =
        items.iter().zip(is_java).filter_map(|(item, is_java)| is_java.then_some(item));
    if let Some(item) = in_java.nth(build::FEWEST_FOR_ARCHIVES - 1) {
        let mut is_done = false;
        visit(item, &mut |recipe| {
            if !is_done && builder.wants_class_archives(recipe) {
                is_done = true;
                _ = builder.make_class_archives(recipe);
            }
        });
    }
    let chosen = build::worthwhile_headers(wishes.iter().flatten().cloned().collect());
    map(&chosen, |set| {
        let is_served =
            |(_, wishes): &(&T, &Vec<HeaderSet>)| wishes.iter().any(|it| set.serves(it));
        let Some((item, _)) = items.iter().zip(&wishes).find(is_served) else { return Ok(()) };
        let mut is_done = false;
        visit(item, &mut |recipe| {
            if !is_done && builder.header_wish(recipe).is_some_and(|wish| set.serves(&wish)) {
                is_done = true;
                _ = builder.precompile(set, recipe);
            }
        });
        Ok(())
    })?;
    Ok(())
}

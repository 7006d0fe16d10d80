//! Listing a zip. Its entries stay packed until they are needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use zip::ZipArchive;

use super::{Lister, Refusal};
use crate::intake::member::{Location, Member, Storage};
use crate::intake::tree::{Blob, Content, Place};
use crate::text;

/// No link's target is longer.
const LINK_BYTES: u64 = 4096;

impl Lister<'_> {
    pub(super) fn zip(&mut self, mut storage: Box<dyn Storage>) -> Result<(), Refusal> {
        let doubled = self.survey(&mut storage)?;
        let zip = ZipArchive::new(storage).map_err(|error| self.damaged(error))?;
        let metadata = zip.metadata();
        let zip = Arc::new(Mutex::new(zip));
        for index in 0..metadata.len() {
            let entry = metadata.entry(index).map_err(|error| self.damaged(error))?;
            let name = entry.name().map_err(|error| self.damaged(error))?;
            let member = Member(Location::Zip { zip: zip.clone(), index, maker: self.maker });
            let blob = Blob { size: entry.size(), place: Place::Archive(member) };
            let content = if entry.is_symlink() && blob.size <= LINK_BYTES {
                Content::Link(text::decode(&blob.read(&name).map_err(Refusal::Unreadable)?), None)
            } else {
                Content::File(blob)
            };
            self.insert(&name, content)?;
        }
        doubled.iter().try_for_each(|name| self.insert(name, Content::Twice))
    }

    /// Checks the limits before the whole list is in memory. Returns the names that stand for two
    /// different files, of which `ZipArchive` would show only one.
    fn survey(&mut self, storage: &mut Box<dyn Storage>) -> Result<Vec<String>, Refusal> {
        let listing =
            zip::unstable::read::ZipIterable::try_new(storage, zip::read::Config::default());
        let mut listing = listing.map_err(|error| self.damaged(error))?;
        let (mut checksums, mut doubled) = (HashMap::new(), Vec::new());
        for entry in listing.files().map_err(|error| self.damaged(error))? {
            let entry = entry.map_err(|error| self.damaged(error))?;
            let name = entry.name().map_err(|error| self.damaged(error))?.into_owned();
            if entry.encrypted() {
                return Err(self.unreadable("is encrypted; zip it again without a password"));
            }
            self.budget.spend(&name, entry.size()).map_err(Refusal::Hostile)?;
            let earlier = checksums.insert(name.replace('\\', "/"), entry.crc32());
            if earlier.is_some_and(|earlier| earlier != entry.crc32()) {
                doubled.push(name);
            }
        }
        Ok(doubled)
    }
}

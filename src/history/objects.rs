//! Finds an object by its id, loose or in a pack.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::ZlibDecoder;

use super::budget::{Budget, LONGEST_DELTA_CHAIN};
use super::delta;
use super::folder::Folder;
use super::pack::{self, Form};

/// Of SHA-1 or of SHA-256.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub Vec<u8>);

impl Id {
    pub fn parse(hex: &str) -> Option<Self> {
        let byte = |at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
        let bytes = (0..hex.len()).step_by(2).map(byte);
        matches!(hex.len(), 40 | 64).then(|| bytes.collect::<Option<_>>().map(Self))?
    }

    pub fn hex(&self) -> String {
        self.0.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn short(&self) -> String {
        self.hex()[..7].to_owned()
    }
}

pub type Bytes = Rc<Vec<u8>>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Address<'a> {
    Loose(Id),
    /// The path of the pack's index, and an offset in the pack.
    Packed(&'a str, usize),
}

pub struct Objects<'a> {
    folder: &'a Folder<'a>,
    pub budget: Budget,
    /// Packs and their indexes.
    files: HashMap<String, Bytes>,
    unpacked: HashMap<Address<'a>, Bytes>,
}

impl<'a> Objects<'a> {
    pub fn new(folder: &'a Folder<'a>, budget: Budget) -> Self {
        Self { folder, budget, files: HashMap::new(), unpacked: HashMap::new() }
    }

    /// The content, without the header that gives its kind and size.
    pub fn read(&mut self, id: &Id) -> Result<Bytes> {
        self.unpack(id).with_context(|| format!("cannot read the object {}", id.short()))
    }

    fn unpack(&mut self, id: &Id) -> Result<Bytes> {
        let mut deltas = Vec::new();
        let mut address = self.address(id)?;
        let mut bytes = loop {
            self.budget.spend(0)?;
            ensure!(deltas.len() <= LONGEST_DELTA_CHAIN, "its chain of deltas is too long");
            if let Some(bytes) = self.unpacked.get(&address) {
                break bytes.clone();
            }
            let (bytes, base) = self.stored(&address, id.0.len())?;
            match base {
                Some(base) => deltas.push((std::mem::replace(&mut address, base), bytes)),
                None => _ = self.unpacked.insert(address.clone(), Rc::new(bytes)),
            }
        };
        for (address, delta) in deltas.into_iter().rev() {
            bytes = Rc::new(delta::apply(&bytes, &delta, &mut self.budget)?);
            self.unpacked.insert(address, bytes.clone());
        }
        Ok(bytes)
    }

    fn address(&mut self, id: &Id) -> Result<Address<'a>> {
        if self.folder.0.contains_key(&*loose_path(id)) {
            return Ok(Address::Loose(id.clone()));
        }
        for path in self.folder.paths_below("objects/pack/").filter(|it| it.ends_with(".idx")) {
            self.budget.spend(0)?;
            if let Some(offset) = pack::offset_of(&self.file(path)?, id) {
                return Ok(Address::Packed(path, offset));
            }
        }
        bail!("it is missing")
    }

    /// What is at an address, and the address of its base if it is a delta.
    fn stored(
        &mut self,
        at: &Address<'a>,
        id_length: usize,
    ) -> Result<(Vec<u8>, Option<Address<'a>>)> {
        let (index, offset) = match *at {
            Address::Loose(ref id) => return Ok((self.loose(id)?, None)),
            Address::Packed(index, offset) => (index, offset),
        };
        let pack = self.file(&format!("{}pack", index.trim_end_matches("idx")))?;
        let entry = pack::entry(&pack, offset, id_length).context("its pack is damaged")?;
        let bytes = inflate(ZlibDecoder::new(entry.packed), entry.size, &mut self.budget)?;
        let base = match entry.form {
            Form::Whole => None,
            Form::DeltaOfOffset(offset) => Some(Address::Packed(index, offset)),
            Form::DeltaOfId(id) => Some(self.address(&id)?),
        };
        Ok((bytes, base))
    }

    fn loose(&mut self, id: &Id) -> Result<Vec<u8>> {
        const LONGEST_HEADER: u64 = 32;
        let packed = self.folder.read(&loose_path(id), &mut self.budget)?.unwrap_or_default();
        let mut stream = BufReader::new(ZlibDecoder::new(&packed[..]));
        let mut header = Vec::new();
        stream.by_ref().take(LONGEST_HEADER).read_until(0, &mut header).context("it is damaged")?;
        let size =
            || str::from_utf8(&header).ok()?.strip_suffix('\0')?.split_once(' ')?.1.parse().ok();
        inflate(stream, size().context("it is damaged")?, &mut self.budget)
    }

    fn file(&mut self, path: &str) -> Result<Bytes> {
        if !self.files.contains_key(path) {
            let bytes = self.folder.read(path, &mut self.budget)?.context("its pack is missing")?;
            self.files.insert(path.to_owned(), Rc::new(bytes));
        }
        Ok(self.files[path].clone())
    }
}

fn loose_path(id: &Id) -> String {
    let hex = id.hex();
    format!("objects/{}/{}", &hex[..2], &hex[2..])
}

fn inflate(stream: impl Read, size: usize, budget: &mut Budget) -> Result<Vec<u8>> {
    budget.spend_on_object(size)?;
    let mut bytes = Vec::with_capacity(size);
    // One byte more reaches the checksum, and shows a size that lies.
    stream.take(size as u64 + 1).read_to_end(&mut bytes).context("it is damaged")?;
    ensure!(bytes.len() == size, "it is damaged");
    Ok(bytes)
}

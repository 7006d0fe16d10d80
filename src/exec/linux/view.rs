//! With namespaces: a private root folder that holds only what a run may see.
//!
//! It is a read-only skeleton of empty folders with the readable paths mounted on it, and one
//! small file system in memory for all that the run may write.

use std::ffi::{CString, OsString};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::access::{Access, Rule};
use super::sys;
use crate::exec::folder::BLOCK;

pub const WORK: &str = "/run/casegrade";
pub const TEMPORARY: &str = "/tmp";
pub const WRITABLE: [&str; 3] = [WORK, TEMPORARY, "/dev/shm"];
pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
const STREAMS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];
const PLAIN: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// Done once: parts this mount namespace from the host's, and shows only our own processes.
pub fn prepare(stage: &Path) -> Result<()> {
    mount::mount_change("/", MountPropagationFlags::DOWNSTREAM | MountPropagationFlags::REC)
        .context("cannot make mounts private")?;
    mount::mount("proc", "/proc", "proc", PLAIN | MountFlags::NOEXEC, c"hidepid=2")
        .context("cannot mount /proc")?;
    mount::mount("tmpfs", stage, "tmpfs", PLAIN, c"mode=700").context("cannot mount a tmpfs")?;
    // Some systems allow all of the above and refuse only this.
    mount::mount_bind(stage, stage).context("cannot bind a folder")
}

pub struct View {
    base: PathBuf,
    pub root: PathBuf,
    skeleton: PathBuf,
    store: PathBuf,
    capacity: u64,
    /// The real folders behind `WRITABLE`.
    pub writable: Vec<PathBuf>,
    /// Names in those folders on which something readable is mounted.
    pub mount_points: [Vec<OsString>; 3],
    /// Links in those folders that lead to something readable, each with its target.
    links: Vec<(PathBuf, PathBuf)>,
}

impl View {
    /// `base` is an empty folder. `make` creates a folder that the run owns.
    pub fn new(
        base: &Path,
        mut access: Access,
        make: impl Fn(&Path) -> io::Result<()>,
    ) -> Result<Self> {
        mount::mount("tmpfs", base, "tmpfs", PLAIN, c"mode=700")?;
        let store = base.join("store");
        let mut view = Self {
            base: base.to_owned(),
            root: base.join("root"),
            skeleton: base.join("skeleton"),
            writable: ["work", "tmp", "shm"].map(|name| store.join(name)).into(),
            store,
            capacity: 0,
            mount_points: Default::default(),
            links: Vec::new(),
        };
        [&view.root, &view.skeleton, &view.store].into_iter().try_for_each(fs::create_dir)?;
        mount::mount("tmpfs", &view.store, "tmpfs", PLAIN, c"size=1m,nr_inodes=1m,mode=700")?;
        view.writable.iter().try_for_each(|folder| make(folder))?;
        view.furnish()?;
        for folder in ["/", "/run", "/dev", TEMPORARY, "/dev/shm"] {
            access.split(Path::new(folder));
        }
        for (path, rule) in access.borders().filter(|(path, _)| !is_furniture(path)) {
            match view.apply(path, rule) {
                // What is gone, or closed to the user too, needs neither showing nor hiding.
                Err(_) if path.symlink_metadata().is_err() => {}
                result => result.with_context(|| format!("cannot mount {}", path.display()))?,
            }
        }
        for (link, target) in access.links.iter().filter(|(link, _)| !is_furniture(link)) {
            view.link(link, target)?;
        }
        view.restore_links()?;
        Ok(view)
    }

    fn furnish(&self) -> io::Result<()> {
        bind_read_only(&self.skeleton, &self.root, NO_DEVICES)?;
        bind_read_only(Path::new("/proc"), &self.mount_point("/proc".as_ref(), true)?, NO_DEVICES)?;
        for device in DEVICES.map(Path::new).into_iter().filter(|device| device.exists()) {
            bind_read_only(device, &self.mount_point(device, false)?, 0)?;
        }
        for (link, target) in STREAMS {
            symlink(target, under(&self.skeleton, link.as_ref()))?;
        }
        for (real, seen) in self.writable.iter().zip(WRITABLE) {
            mount::mount_bind(real, self.mount_point(seen.as_ref(), true)?)?;
        }
        Ok(())
    }

    fn apply(&mut self, path: &Path, rule: Rule) -> io::Result<()> {
        let is_folder = path.metadata()?.is_dir();
        let target = self.mount_point(path, is_folder)?;
        self.reach(path, is_folder)?;
        let source = match (rule, is_folder) {
            (Rule::Hidden, true) => under(&self.skeleton, path),
            // A device cannot be opened on this mount.
            (Rule::Hidden, false) => DEVICES[0].into(),
            _ => path.to_owned(),
        };
        bind_read_only(&source, &target, NO_DEVICES)
    }

    fn link(&mut self, link: &Path, target: &Path) -> io::Result<()> {
        if link.parent().is_some_and(|parent| WRITABLE.map(Path::new).contains(&parent)) {
            self.links.push((under(&self.root, link), target.to_owned()));
            return Ok(());
        }
        self.mount_point(link.parent().unwrap_or(link), true)?;
        self.reach(link, false)?;
        symlink(target, under(&self.skeleton, link))
    }

    /// Makes `path` in the skeleton, and returns where it shows.
    fn mount_point(&self, path: &Path, is_folder: bool) -> io::Result<PathBuf> {
        let point = under(&self.skeleton, path);
        fs::create_dir_all(if is_folder { &point } else { point.parent().unwrap_or(&point) })?;
        if !is_folder {
            File::create(&point)?;
        }
        Ok(under(&self.root, path))
    }

    /// A writable folder covers the skeleton, so the branch that leads to `path` is mounted in it.
    fn reach(&mut self, path: &Path, is_folder: bool) -> io::Result<()> {
        for (seen, names) in WRITABLE.into_iter().zip(&mut self.mount_points) {
            let first = path.strip_prefix(seen).ok().and_then(|below| below.iter().next());
            let Some(name) = first.filter(|name| !names.iter().any(|known| known == name)) else {
                continue;
            };
            names.push(name.to_owned());
            let branch = Path::new(seen).join(name);
            let point = under(&self.root, &branch);
            if is_folder || branch != path {
                fs::create_dir(&point)?;
            } else {
                File::create(&point)?;
            }
            bind_read_only(&under(&self.skeleton, &branch), &point, NO_DEVICES)?;
        }
        Ok(())
    }

    /// Emptying the writable folders takes these away.
    pub fn restore_links(&self) -> io::Result<()> {
        self.links.iter().try_for_each(|(link, target)| symlink(target, link))
    }

    /// Lets the writable folders hold this many bytes in all.
    pub fn resize(&mut self, capacity: u64) -> Result<()> {
        if capacity != self.capacity {
            let inodes = capacity / BLOCK + self.mount_points.iter().flatten().count() as u64;
            let options = CString::new(format!("size={capacity},nr_inodes={inodes}"))?;
            mount::mount_remount(&self.store, PLAIN, options).context("cannot size the tmpfs")?;
            self.capacity = capacity;
        }
        Ok(())
    }

    /// The bytes in use, and the same for the number of entries at one block each.
    pub fn usage(&self) -> io::Result<[u64; 2]> {
        let found = rustix::fs::statvfs(&self.store)?;
        Ok([
            (found.f_blocks - found.f_bfree) * found.f_bsize,
            (found.f_files - found.f_ffree) * BLOCK,
        ])
    }
}

impl Drop for View {
    fn drop(&mut self) {
        let _ = mount::unmount(&self.base, UnmountFlags::DETACH);
    }
}

/// Whether the view has its own version of this path.
fn is_furniture(path: &Path) -> bool {
    path.starts_with("/proc")
        || path.starts_with(WORK)
        || path.starts_with("/dev") && !path.starts_with("/dev/shm")
}

fn under(folder: &Path, absolute: &Path) -> PathBuf {
    folder.join(absolute.strip_prefix("/").unwrap_or(absolute))
}

const NO_DEVICES: u64 = libc::MOUNT_ATTR_NODEV;

fn bind_read_only(source: &Path, target: &Path, attributes: u64) -> io::Result<()> {
    mount::mount_bind_recursive(source, target)?;
    let path = sys::c_path(target)?;
    let wanted = [libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID | attributes, 0, 0, 0];
    // SAFETY: the path is a C string, and `wanted` has the layout and size of `mount_attr`.
    let result = sys::checked(unsafe {
        let (here, deep, size) = (libc::AT_FDCWD, libc::AT_RECURSIVE, size_of_val(&wanted));
        libc::syscall(libc::SYS_mount_setattr, here, path.as_ptr(), deep, wanted.as_ptr(), size)
    });
    match result {
        Err(error) if error.raw_os_error() == Some(libc::ENOSYS) => {
            rebind_read_only(source, target, attributes)
        }
        result => result.map(drop),
    }
}

/// Before Linux 5.12 only one mount at a time can be made read-only, so inner ones are left out.
fn rebind_read_only(source: &Path, target: &Path, attributes: u64) -> io::Result<()> {
    mount::unmount(target, UnmountFlags::DETACH)?;
    mount::mount_bind(source, target)?;
    // These bits mean the same to `statvfs` and `mount`, and a user may not clear them.
    let locked = rustix::fs::statvfs(target)?.f_flag.bits() as u32;
    let mut flags = MountFlags::from_bits_truncate(locked) & (PLAIN | MountFlags::NOEXEC);
    if attributes & NO_DEVICES != 0 {
        flags |= MountFlags::NODEV;
    }
    let flags = flags | MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID;
    Ok(mount::mount_remount(target, flags, c"")?)
}

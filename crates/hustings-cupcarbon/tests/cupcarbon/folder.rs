//! A scratch project to read.

use std::fs;
use std::path::{Path, PathBuf};

use hustings_cupcarbon::project::Project;
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A project of version 5.0 with one sensor, whose id is 1.
    pub(crate) fn new() -> Self {
        let folder = Self::empty();
        folder.cup("field.cup", "IoT 5.0", 2).device("sensor_1", 1, 1, "");
        folder
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn cup(&self, name: &str, version: &str, zoom: u8) -> &Self {
        self.write(name, format!("CupCarbon v. {version}\n---\nname:field\nzoom:{zoom}\n"))
    }

    /// `more` starts at line 7.
    pub(crate) fn device(&self, file: &str, kind: u32, id: u32, more: impl AsRef<[u8]>) -> &Self {
        let start = format!(
            "Title\n---\ndevice_type:{kind}\ndevice_id:{id}\ndevice_longitude:3\ndevice_latitude:36\n"
        );
        self.write(format!("config/nodes/{file}"), [start.as_bytes(), more.as_ref()].concat())
    }

    pub(crate) fn settings(&self, lines: &str) -> &Self {
        self.write("config/simulationParams.cfg", lines)
    }

    #[track_caller]
    pub(crate) fn open(&self) -> Project {
        Project::open(self.0.path()).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_refused(&self, fragments: &[&str]) {
        let message = Project::open(self.0.path()).unwrap_err().to_string().replace('\\', "/");
        for fragment in fragments {
            assert!(message.contains(fragment), "{message:?} lacks {fragment:?}");
        }
    }
}

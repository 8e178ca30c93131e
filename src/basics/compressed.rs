//! Files that are compressed with Zstandard, as an agent's older logs may be.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::path::has_extension;

pub fn is_compressed(path: &Path) -> bool {
    has_extension(path, "zst")
}

/// The name that the file at `path` would have if it were not compressed.
pub fn uncompressed_name(path: &Path) -> PathBuf {
    if is_compressed(path) { path.with_extension("") } else { path.to_owned() }
}

/// The content of the file at `path`, given a reader of its bytes on disk.
pub fn unpacked<'r>(path: &Path, on_disk: impl Read + 'r) -> io::Result<Box<dyn Read + 'r>> {
    if !is_compressed(path) {
        return Ok(Box::new(on_disk));
    }
    Ok(Box::new(Frames { current: Some(frame_at(BufReader::new(on_disk))?) }))
}

/// A reader of every frame in a file. The library stops after the first, and each append makes another.
struct Frames<R: BufRead> {
    current: Option<StreamingDecoder<R, FrameDecoder>>,
}

fn frame_at<R: BufRead>(source: R) -> io::Result<StreamingDecoder<R, FrameDecoder>> {
    StreamingDecoder::new(source).map_err(|_| io::Error::other("it is not Zstandard data"))
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.current {
            let count = frame.read(buffer)?;
            if count > 0 || buffer.is_empty() || frame.get_mut().fill_buf()?.is_empty() {
                return Ok(count);
            }
            self.current = self.current.take().map(|ended| frame_at(ended.into_inner())).transpose()?;
        }
        Ok(0)
    }
}

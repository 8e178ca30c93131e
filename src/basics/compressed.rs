//! Files that are compressed with Zstandard, as an agent's older logs may be.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::path::has_extension;

/// A small file must not take all memory, so one that unpacks to more than both of these is refused.
const ANY_FILE_MAY_REACH_MIB: u64 = 32;
const GREATEST_RATIO: u64 = 1000;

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
    Ok(Box::new(Frames { current: Some(frame_at(BufReader::new(on_disk))?), packed_before: 0, unpacked: 0 }))
}

/// A reader of every frame in a file. The library stops after the first, and each append makes another.
struct Frames<R: BufRead> {
    current: Option<StreamingDecoder<R, FrameDecoder>>,
    /// The size on disk of the frames before the current one.
    packed_before: u64,
    /// How many bytes have been given out.
    unpacked: u64,
}

fn frame_at<R: BufRead>(source: R) -> io::Result<StreamingDecoder<R, FrameDecoder>> {
    StreamingDecoder::new(source).map_err(|_| io::Error::other("it is not Zstandard data"))
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.current {
            let count = frame.read(buffer)?;
            let packed = self.packed_before + frame.decoder.bytes_read_from_source();
            self.unpacked += count as u64;
            if self.unpacked > (ANY_FILE_MAY_REACH_MIB << 20).max(packed * GREATEST_RATIO) {
                return Err(io::Error::other(format!(
                    "it unpacks to over {ANY_FILE_MAY_REACH_MIB} MiB and over {GREATEST_RATIO} times its size, which is the limit"
                )));
            }
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            // The library works the checksum out, but leaves the comparison to its caller.
            let stored = frame.decoder.get_checksum_from_data();
            if stored.is_some() && stored != frame.decoder.get_calculated_checksum() {
                return Err(io::Error::other("it is damaged: its Zstandard checksum does not match"));
            }
            if frame.get_mut().fill_buf()?.is_empty() {
                return Ok(0);
            }
            self.packed_before = packed;
            self.current = self.current.take().map(|ended| frame_at(ended.into_inner())).transpose()?;
        }
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A frame of `blocks` times 128 KiB of the letter x. Each block takes four bytes.
    fn frame_of_runs(blocks: usize) -> Vec<u8> {
        let (header, block, last_block) = ([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38], [2, 0, 0x10, b'x'], [3, 0, 0x10, b'x']);
        [&header[..], &block.repeat(blocks - 1), &last_block].concat()
    }

    fn unpacked_size(packed: &[u8]) -> io::Result<u64> {
        io::copy(&mut unpacked(Path::new("log.zst"), packed)?, &mut io::sink())
    }

    #[test]
    fn expansion_is_limited_over_all_the_frames_of_a_file() {
        assert_eq!(unpacked_size(&frame_of_runs(8).repeat(2)).unwrap(), 2 << 20);
        let error = unpacked_size(&frame_of_runs(8).repeat(100_000)).unwrap_err();
        assert!(error.to_string().contains("limit"), "{error}");
    }

    #[test]
    fn a_wrong_checksum_in_any_frame_is_an_error() {
        let whole = ruzstd::encoding::compress_to_vec(&b"pears"[..], ruzstd::encoding::CompressionLevel::Uncompressed);
        let changed = Vec::from_iter(whole.iter().map(|&byte| if byte == b'p' { b'b' } else { byte }));
        assert_eq!(unpacked_size(&whole.repeat(2)).unwrap(), 10);
        for frames in [[&whole[..], &changed], [&changed, &whole]] {
            assert!(unpacked_size(&frames.concat()).unwrap_err().to_string().contains("checksum"));
        }
    }
}

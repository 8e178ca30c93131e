//! Bytes into chunks of whole lines, through one buffer per thread.
//!
//! Files are read and not mapped, because a mapped file that is truncated kills the process.

use std::cell::Cell;
use std::io::{self, Read};

/// A longer line is skipped as damaged, so that one bad file cannot take all memory.
pub const LINE_LIMIT_MIB: usize = 256;
/// Many readers stop after a line or two, so the first read is small.
const FIRST_READ: usize = 8 << 10;
/// Small enough to stay in the processor's cache while the chunk is searched and parsed.
const FULL_READ: usize = 128 << 10;

thread_local! {
    static SPARE_BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// One stretch of the input.
pub enum Chunk<'b> {
    /// Whole lines. Only the last line of the input can lack its newline.
    Lines(&'b [u8]),
    /// One line over the limit, which has been skipped.
    Oversized { bytes: u64 },
}

/// Cuts an input into chunks at line ends.
pub struct Chunks<R> {
    source: R,
    limit: usize,
    buffer: Vec<u8>,
    /// `buffer[start..end]` has been read but not handed out.
    start: usize,
    end: usize,
    read_size: usize,
}

impl<R: Read> Chunks<R> {
    pub fn new(source: R, limit: usize) -> Self {
        Chunks { source, limit, buffer: SPARE_BUFFER.take(), start: 0, end: 0, read_size: FIRST_READ }
    }

    pub fn next(&mut self) -> io::Result<Option<Chunk<'_>>> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let mut searched = 0;
        loop {
            if let Some(newline) = memchr::memrchr(b'\n', &self.buffer[searched..self.end]) {
                self.start = searched + newline + 1;
                return Ok(Some(Chunk::Lines(&self.buffer[..self.start])));
            }
            if self.end > self.limit {
                return Ok(Some(Chunk::Oversized { bytes: self.skip_line()? }));
            }
            searched = self.end;
            if self.fill()? == 0 {
                self.start = self.end;
                let last_line = &self.buffer[..self.end];
                return Ok(if last_line.is_empty() { None } else { Some(Chunk::Lines(last_line)) });
            }
        }
    }

    /// Drops the line that fills the buffer, and gives its whole length.
    fn skip_line(&mut self) -> io::Result<u64> {
        self.buffer = Vec::new();
        let mut skipped = 0;
        loop {
            skipped += self.end as u64;
            self.end = 0;
            if self.fill()? == 0 {
                return Ok(skipped);
            }
            if let Some(newline) = memchr::memchr(b'\n', &self.buffer[..self.end]) {
                self.start = newline + 1;
                return Ok(skipped + self.start as u64);
            }
        }
    }

    /// Never holds more than the limit and one byte, so a line that fits here is within it.
    fn fill(&mut self) -> io::Result<usize> {
        let wanted = (self.end + self.read_size).min(self.limit + 1);
        if self.buffer.len() < wanted {
            self.buffer.resize(wanted, 0);
        }
        self.read_size = (self.read_size * 4).min(FULL_READ);
        let count = self.source.read(&mut self.buffer[self.end..wanted])?;
        self.end += count;
        Ok(count)
    }
}

impl<R> Drop for Chunks<R> {
    fn drop(&mut self) {
        // One long line should not cost its memory for the rest of the scan.
        if self.buffer.len() <= 8 * FULL_READ {
            SPARE_BUFFER.set(std::mem::take(&mut self.buffer));
        }
    }
}

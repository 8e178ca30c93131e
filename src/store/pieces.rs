//! Reading one large file on all cores.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use rayon::prelude::*;

use super::read::is_plain_utf8;
use super::{LogFile, Run, Store};
use crate::agent::{Next, Report};
use crate::basics::compressed::is_compressed;
use crate::model::Event;

/// A piece has about this many bytes. A smaller file is over before the other cores run out of work.
const PIECE_BYTES: u64 = 8 << 20;

impl Store {
    /// Folds every event of `file`, into one value for each piece of it, in order. Most files are one piece.
    /// An event's line is counted from the start of its piece, so this is for a fold that only counts.
    pub fn fold_in_pieces<T: Send>(
        &self,
        run: &Run,
        file: &LogFile,
        start: impl Fn() -> T + Sync,
        see: impl Fn(&mut T, &dyn Event) + Sync,
    ) -> (Vec<T>, Report) {
        let may_be_cut = self[file.key.session].agent.has_independent_records() && file.version.is_none();
        if may_be_cut
            && file.disk.bytes > 2 * PIECE_BYTES
            && !is_compressed(file.path())
            && let Ok(Some((values, report))) = self.fold_each_piece(run, file, &start, &see)
        {
            run.note(file.path(), &report);
            return (values, report);
        }
        let mut value = start();
        let report = self.read(run, file, |event| {
            see(&mut value, event);
            Next::EveryLine
        });
        (vec![value], report)
    }

    /// It is `None` if the file's bytes are not its text, so that it cannot be cut.
    fn fold_each_piece<T: Send>(
        &self,
        run: &Run,
        file: &LogFile,
        start: &(impl Fn() -> T + Sync),
        see: &(impl Fn(&mut T, &dyn Event) + Sync),
    ) -> io::Result<Option<(Vec<T>, Report)>> {
        let mut source = File::open(file.path())?;
        if !is_plain_utf8(&mut source)? {
            return Ok(None);
        }
        let fold = |edges: &[u64]| -> io::Result<(T, Report)> {
            let mut source = File::open(file.path())?;
            source.seek(SeekFrom::Start(edges[0]))?;
            let mut value = start();
            let report = self.cursor(file).read(source.take(edges[1] - edges[0]), &mut |event| {
                see(&mut value, event);
                Next::EveryLine
            })?;
            run.advance(edges[1] - edges[0]);
            Ok((value, report))
        };
        let pieces =
            edges(source, file.disk.bytes)?.par_windows(2).with_max_len(1).map(fold).collect::<io::Result<Vec<_>>>()?;
        let (mut values, mut whole) = (Vec::new(), Report::default());
        for (value, report) in pieces {
            values.push(value);
            whole.append(report);
        }
        Ok(Some((values, whole)))
    }
}

/// Where each piece starts, which is after a line end, and then where the last one ends.
fn edges(source: File, bytes: u64) -> io::Result<Vec<u64>> {
    let mut source = BufReader::new(source);
    let mut edges = Vec::new();
    let mut next = 0;
    while next < bytes {
        edges.push(next);
        source.seek(SeekFrom::Start(next + PIECE_BYTES))?;
        next += PIECE_BYTES + source.skip_until(b'\n')? as u64;
    }
    edges.push(bytes);
    Ok(edges)
}

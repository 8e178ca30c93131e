//! A set of damaged lines that takes bounded memory.

/// This many lines of a file are remembered by their numbers. Further ones are only counted.
const LINES_LISTED: usize = 1000;

/// Some lines of one file: how many they are, and which the first ones are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DamagedLines {
    /// The numbers of the first ones, in order.
    pub listed: Vec<u64>,
    pub count: u64,
    last: u64,
}

impl DamagedLines {
    /// `line` must come after all that were added before.
    pub(super) fn add(&mut self, line: u64) {
        if self.listed.len() < LINES_LISTED {
            self.listed.push(line);
        }
        self.count += 1;
        self.last = line;
    }

    /// The same lines, with `lines_before` more in front of them.
    pub(super) fn shifted(&self, lines_before: u64) -> DamagedLines {
        let listed = self.listed.iter().map(|line| line + lines_before).collect();
        DamagedLines { listed, count: self.count, last: self.last + lines_before }
    }

    /// Adds what another read of the same file met. That read either went on from this one, or went over the same lines.
    pub(super) fn include(&mut self, other: &DamagedLines) {
        let goes_on = other.listed.first().is_some_and(|&first| first > self.last);
        self.listed.extend(&other.listed);
        self.listed.sort_unstable();
        self.listed.dedup();
        self.count =
            if goes_on { self.count + other.count } else { self.count.max(other.count).max(self.listed.len() as u64) };
        self.listed.truncate(LINES_LISTED);
        self.last = self.last.max(other.last);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_past_the_listed_ones_are_counted_once_however_often_they_are_read() {
        let tally = |lines: std::ops::Range<u64>| {
            let mut tally = DamagedLines::default();
            lines.for_each(|line| tally.add(line));
            tally
        };
        let mut all = tally(1..3001);
        for (read, count) in [(1..11, 3000), (1..3001, 3000), (3001..5001, 5000), (1..5001, 5000)] {
            all.include(&tally(read));
            assert_eq!((all.count, all.listed.len()), (count, LINES_LISTED));
        }
    }
}

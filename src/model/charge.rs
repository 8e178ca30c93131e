//! The tokens that API calls were billed for.

use std::ops::AddAssign;

use serde::Serialize;

use crate::basics::time::Time;

/// Counts of tokens, by the rate that each is billed at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tokens {
    /// Input that was neither read from the cache nor written to it.
    pub input: u64,
    pub output: u64,
    pub cache_write_5m: u64,
    pub cache_write_1h: u64,
    pub cache_read: u64,
}

impl Tokens {
    pub fn cache_writes(&self) -> u64 {
        self.cache_write_5m + self.cache_write_1h
    }

    /// All that the model was given to read.
    pub fn prompt(&self) -> u64 {
        self.input + self.cache_writes() + self.cache_read
    }

    pub fn all(&self) -> u64 {
        self.prompt() + self.output
    }

    /// What is left without `other`. Cache writes are compared in all, since not every record splits them.
    pub fn less(self, other: Tokens) -> Tokens {
        let writes = self.cache_writes().saturating_sub(other.cache_writes());
        let one_hour = self.cache_write_1h.saturating_sub(other.cache_write_1h).min(writes);
        Tokens {
            input: self.input.saturating_sub(other.input),
            output: self.output.saturating_sub(other.output),
            cache_write_5m: writes - one_hour,
            cache_write_1h: one_hour,
            cache_read: self.cache_read.saturating_sub(other.cache_read),
        }
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Tokens) {
        self.input += other.input;
        self.output += other.output;
        self.cache_write_5m += other.cache_write_5m;
        self.cache_write_1h += other.cache_write_1h;
        self.cache_read += other.cache_read;
    }
}

/// How soon a call was to be served, which multiplies its price.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tier {
    #[default]
    Standard,
    Fast,
    Ultrafast,
    /// It may wait, and costs less.
    Flex,
    /// The log names a tier that cclog does not know.
    Unknown,
}

/// Work that is priced at one model's rates. `Name` is the kind of string that holds the model's id.
#[derive(Clone, Debug, Default)]
pub struct Charge<Name> {
    pub model: Name,
    pub tokens: Tokens,
    pub web_searches: u32,
    pub tier: Tier,
    /// Whether it had to be served in one region, which costs more.
    pub is_regional: bool,
    /// Whether it adds up several calls, so that the size of its prompt says nothing of theirs.
    pub is_sum: bool,
}

impl<Name> Charge<Name> {
    fn with_name<Other>(self, convert: &mut impl FnMut(Name) -> Other) -> Charge<Other> {
        let Charge { model, tokens, web_searches, tier, is_regional, is_sum } = self;
        Charge { model: convert(model), tokens, web_searches, tier, is_regional, is_sum }
    }
}

/// All that one API call was billed for.
#[derive(Clone, Debug)]
pub struct Bill<Name> {
    pub main: Charge<Name>,
    /// Work that was done on the way to the reply, and is billed outside its totals.
    pub extras: Box<[Charge<Name>]>,
    /// Until the log says that the reply is finished, its output figure may be a placeholder.
    pub is_final: bool,
}

impl<Name> Bill<Name> {
    /// The finished bill that has just this charge.
    pub fn of(main: Charge<Name>) -> Bill<Name> {
        Bill { main, extras: Box::default(), is_final: true }
    }

    /// The main charge, and then any extra ones.
    pub fn charges(&self) -> impl Iterator<Item = &Charge<Name>> {
        std::iter::once(&self.main).chain(&self.extras)
    }

    /// The same bill with its models' ids in another kind of string, so that it can outlive its event.
    pub fn with_names<Other>(self, mut convert: impl FnMut(Name) -> Other) -> Bill<Other> {
        Bill {
            main: self.main.with_name(&mut convert),
            extras: self.extras.into_iter().map(|extra| extra.with_name(&mut convert)).collect(),
            is_final: self.is_final,
        }
    }

    /// Of two reports of one reply, keeps the one with more output, or else the finished one.
    pub fn merge(&mut self, other: &mut Bill<Name>) {
        if (other.main.tokens.output, other.is_final) > (self.main.tokens.output, self.is_final) {
            std::mem::swap(self, other);
        }
        self.is_final |= other.is_final;
    }
}

/// All that a client has been billed for since some time. It includes calls that its log has no other trace of.
#[derive(Clone, Debug)]
pub struct RunningTotal {
    /// When the count began. A resume or a fork that goes on with the count keeps this time.
    pub since: Time,
    /// There is one for each model.
    pub charges: Vec<Charge<String>>,
}

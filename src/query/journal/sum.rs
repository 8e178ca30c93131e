//! Adding work up.

use super::response::Figures;
use crate::basics::time::{Clock, Day, MINUTE};
use crate::query::active_time::ActiveTime;

/// Figures that can still be added to. Active time stays in stretches, since two sessions can overlap.
#[derive(Default)]
pub struct Sum {
    pub active: ActiveTime,
    pub prompts: u64,
    pub commits: u64,
    pub cost_usd: f64,
    pub is_lower_bound: bool,
}

impl Sum {
    pub fn include(&mut self, other: &Sum) {
        self.active.include(&other.active);
        self.prompts += other.prompts;
        self.commits += other.commits;
        self.cost_usd += other.cost_usd;
        self.is_lower_bound |= other.is_lower_bound;
    }

    pub fn figures(&self) -> Figures {
        Figures {
            active_seconds: self.active.seconds(),
            prompts: self.prompts,
            commits: self.commits,
            cost_usd: self.cost_usd,
            is_lower_bound: self.is_lower_bound,
        }
    }

    /// About how many minutes of each hour of `day` were active. A stretch counts for at least one.
    pub fn minutes_by_hour(&self, day: Day, clock: &Clock) -> [u32; 24] {
        let mut minutes = [0; 24];
        for stretch in self.active.apart() {
            let mut time = stretch.end;
            while time >= stretch.start && clock.day(time) == day {
                minutes[clock.hour(time)] += 1;
                time = time.plus(-MINUTE);
            }
        }
        minutes
    }
}

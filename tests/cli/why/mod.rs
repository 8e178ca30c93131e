//! `why`.

mod stories;
pub mod with_git;

pub const BASE: &str = "def charge(order):\n";
pub const RETRY: &str = "    retry_with_backoff(order, attempts=3)\n";
pub const LIMIT: &str = "    enforce_daily_limit(order.customer)\n";

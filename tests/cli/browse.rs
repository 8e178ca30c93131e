//! `cclog browse` as a program. Its screens and keys are tested in `src/browser/tests`.

use crate::support::*;

#[test]
fn without_a_terminal_it_points_to_find() {
    let output = Sandbox::with(&[&Log::new(1).chat()]).run(&["browse", "pears"]).expect(2);
    assert_eq!(output.says("needs a terminal").says("cclog find").out, "");
}

#[test]
fn json_is_refused_and_not_ignored() {
    Sandbox::with(&[&Log::new(1).chat()]).run(&["browse", "--json"]).expect(2).says("no JSON").says("cclog find");
}

//! Telling by its wording whether a text gives a reason, or only says what is being done. In English and Japanese.

use std::sync::LazyLock;

use regex::Regex;

use crate::basics::text::pattern;

/// Words that are common where someone gives a reason, weighs a choice or names a problem. They only raise a score.
static REASONING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?i-u: \b (?: because | since | so | instead | rather\ than | otherwise | reason | avoids? | avoiding | prevents? | ensures?
              | safer | simpler | due\ to | in\ order\ to | which\ means | this\ means | that\ way | this\ way | no\ longer | would | trade-?off
              | the\ fix | why | caus(?:e[ds]?|ing) | problem | issue | bug | wrong | incorrect(?:ly)? | fails? | breaks? | risk | silently
              | should(?:n't)? | must | never | can't | cannot | doesn't | won't | but ) \b )
        | ため | ので | から[、。で] | 原因 | 理由 | 問題 | 代わり | ではなく | 防[ぐぎ止] | 避け | ように | しまう | べき | 必要 | リスク | ないと | つまり | 目的",
    )
});
/// Words that state a cause or a purpose.
static CAUSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?i-u: \b (?: because | since | so\ (?:that|we|i|it|the|they|you|this) | otherwise | the\ reason | due\ to | in\ order\ to
              | to\ (?:avoid|prevent|ensure|keep) | avoids | prevents | ensures | safer | (?:which|this|that)\ (?:means|keeps) | th(?:at|is)\ way
              | trade-?off | that's\ why | caus(?:e[ds]?|ing) | the\ (?:problem|issue|bug|risk)\ (?:is|was) ) \b | ,\ so\b )
        | ため | ので | から[、で] | だから | 原因 | 理由は | 防[ぐぎ] | 避け | しま[ういっ] | ないと",
    )
});
/// Words that say what is wrong.
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?i-u: \b (?: problem | bug | wrong | incorrect(?:ly)? | inconsisten(?:t|cy) | fail(?:s|ed|ing) | breaks? | broken | silently
              | brittle | fragile | lacks? | missing | lost | leaks? | shouldn't | can't | cannot | doesn't | don't\ want | won't ) \b )
        | 問題 | べき | リスク | 失敗 | できない | バグ",
    )
});
/// Sentences that only announce the next step, or offer one.
static NARRATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^[[:punct:]\ ]* (?i-u: (?: good | great | perfect | excellent | ok | okay | done | now | next | first | then | finally | also | and ) \b [,!.]? \ * )*
            (?: $ | (?i-u: let\ me | let's | i'll | i\ will | i'm\ going\ to | i\ (?:also\ )?need\ to ) | (?i-u: update | add | run | fix | remove | check ) \  .* :$ )
        | ^(?i-u:now)\ (?: .*:$ | (?i-u: add | create | fix | implement | remove | run | update | write )\  )
        | ^(?i-u: (?:now\ )? i\ (?:now\ )? (?: have | understand )\ [a-z\ ]* (?: context | picture | understanding ) [a-z\ ]* [.!] ) $
        | ^(?i-u: want\ me\ to | would\ you\ like | should\ i | shall\ i | do\ you\ want )\ .*\?$
        | ^(?: では | 次に | まず | 続いて | それでは | 最後に ) .* ます[。:：]?$ | (?: 確認 | 編集 | 実行 ) します[。:：]?$",
    )
});

/// What a passage is there for, going by its heading or its first words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SectionKind {
    /// It is headed like "Problem" or "Context".
    Motive,
    /// It is a step of the work, or a list of what was done.
    Account,
    Unknown,
}

/// How often `text` uses the wording of a reason or a problem.
pub fn reason_words(text: &str) -> usize {
    REASONING.find_iter(text).count()
}

pub fn states_a_cause(sentence: &str) -> bool {
    CAUSE.is_match(sentence)
}

pub fn states_a_complaint(sentence: &str) -> bool {
    COMPLAINT.is_match(sentence)
}

pub fn section_of(passage: &str) -> SectionKind {
    static MOTIVE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i-u:context|problem|background|why|motivation|cause|rationale|bug|issue)|背景|目的|原因|理由|問題|課題",
        )
    });
    static ACCOUNT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u:summary|changes|implemented|files|verification|tests)|変更|完了|検証|サマリ"));
    static STEP: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:Now |(?:Step|Task|Phase) [0-9])"));
    /// A heading's first words say what it is.
    const OPENING: usize = 24;
    let heading: String = passage.split_once(":\n").map_or("", |(heading, _)| heading).chars().take(OPENING).collect();
    if STEP.is_match(passage) {
        SectionKind::Account
    } else if MOTIVE.is_match(&heading) {
        SectionKind::Motive
    } else if ACCOUNT.is_match(&heading) {
        SectionKind::Account
    } else {
        SectionKind::Unknown
    }
}

/// "I'll use a queue" only says what comes next, unless it goes on to say why.
pub fn is_narration(sentence: &str) -> bool {
    static GOES_ON: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u:\b(?:so|instead|rather than|which)\b)|ように"));
    NARRATION.is_match(sentence.trim()) && !states_a_cause(sentence) && !GOES_ON.is_match(sentence)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_tells_a_motive_from_an_account_of_the_work() {
        assert_eq!(section_of("The problem:\nThe bank is slow."), SectionKind::Motive);
        assert_eq!(section_of("変更内容:\n再試行を追加"), SectionKind::Account);
        assert_eq!(section_of("Step 2: Fix the bug:\nAdd a retry."), SectionKind::Account);
        assert_eq!(section_of("The problem is the bank."), SectionKind::Unknown);
    }
}

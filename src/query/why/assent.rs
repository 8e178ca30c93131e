//! Telling a go-ahead from a request. Length cannot: `端数を直して` is six characters and a whole request.

use std::sync::LazyLock;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use crate::basics::spelling;
use crate::basics::text::pattern;

/// A prompt narrower than this, in columns, usually leans on what came before.
pub const TERSE: usize = 60;

/// Words that assent, point back, pick an option, or ask for a commit. A go-ahead has at least one.
const ANCHORS: &str = r"
    (?-u:\b) (?: o?k+(?:ay)? | y(?:es|ep|eah?|up|a)? | no(?:pe)? | sure | fine | good | great | cool | nice | perfect | right | alright
      | correct | exactly | absolutely | definitely | indeed | awesome | excellent | agreed? | approved? | confirm(?:ed)? | lgtm | sgtm | sense
      | please | pls | thanks? | thx | go\ (?:ahead|on|for|with) | (?:^|s\ )go | proceed | continue | carry\ on | going | resume | next | again
      | commit | push | pr | it | that | this | them | these | those | so | all | both | everything | rest | first | second | third
      | option | plan | approach | idea | suggest(?:ions?|ed) | propos(?:al|ed) | recommend(?:ation|ed) | implement | apply | [a-e] | [0-9] ) (?-u:\b)
    | はい | うん | ええ | いいえ | おけ | オッケー | オーケー | 了解 | りょうかい | 承知 | 承認 | (?:わ|分)か(?:りました|った) | どうぞ | ありがとう
    | よろしく | 宜しく | よろ | お願い | おねがい | 頼[むみ] | お?(?:任|まか)せ | いい | 良[いさ] | よ[いさ] | 大丈夫 | 問題(?:な[いし]|ありません) | ぜひ | もちろん
    | それ | これ | そちら | その | この | そう | 全部 | 全て | すべて | 両方 | 進め | すすめ | 続け | つづけ | 続き | 続行 | 再開 | やっ | やり | やろう
    | (?:い|行)(?:き|こう) | 直し | 実装 | 実行 | 修正 | 対応 | 適用 | 反映 | コミット | プッシュ | 提案 | [\x{1f000}-\x{1faff}\x{2705}] | ^\+1";

/// Words that add no subject of their own.
const FILLER: &str = r"
    (?-u:\b) (?: sounds | looks | seems | makes? | works? | go | ahead | keep | on | do | try | retry | start | ship | use | fix(?:es)? | address | add
      | update | change[sd]? | one | thing | s | is | as | let | lets | us | we | i | you | your | me | can | could | like | the | and | then | now | with
      | for | to | just | too | also | of | course | up | why | not ) (?-u:\b)
    | じゃあ | では | ございます | 方針 | 方向 | 内容 | 案 | 番 | まま | 通り | とおり | ください | 下さい | いたし | ましょう | ました | ます | です | [しておでをもねよのー]
    | [[:punct:][:space:]&&[^\#]] | [\u2000-\u303f\ufe0f]";

/// Whether a prompt only assents, picks an option or asks for a commit.
pub fn is_go_ahead(prompt: &str) -> bool {
    static ANCHOR: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?x){ANCHORS}")));
    static NOTHING_ELSE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?x)^(?:{ANCHORS}|{FILLER})*$")));
    if prompt.width() > 2 * TERSE {
        return false;
    }
    let prompt = spelling::usual(prompt).to_lowercase();
    (ANCHOR.is_match(&prompt) && NOTHING_ELSE.is_match(&prompt))
        || (answers_yes(&prompt) && prompt.width() <= TERSE / 2)
}

/// Whether a request is hard to understand without the one before it.
pub fn leans_back(request: &str) -> bool {
    request.width() < TERSE || answers_yes(request)
}

fn answers_yes(prompt: &str) -> bool {
    static YES: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:(?i-u:(?:yes|yeah|yep)\b)|はい|うん)"));
    YES.is_match(prompt)
}

/// "continue" resumes work and approves no proposal.
pub fn is_nudge(go_ahead: &str) -> bool {
    ["continue", "resume", "keep going", "again", "続", "再開"]
        .iter()
        .any(|word| go_ahead.to_lowercase().contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn go_aheads() {
        let english = "ok|Yes, do it!|sounds good, let's go with option 2|commit and push please|sure thing|that is fine|go|1 and 3|yes, as proposed|👍";
        let japanese = "はい|ＯＫです|その方針でお願いします|わかりました|お任せします|それで行こう|提案通りでお願いします|2で|はい、それで直して";
        for prompt in english.split('|').chain(japanese.split('|')) {
            assert!(is_go_ahead(prompt), "{prompt}");
        }
    }

    #[test]
    fn short_requests() {
        for prompt in "fix the login|ok, add logging|端数を直して|use redis|add a cab|fix #4|use 8080|change it to 30|add retry|use Go|もとに直して".split('|') {
            assert!(!is_go_ahead(prompt), "{prompt}");
        }
    }
}

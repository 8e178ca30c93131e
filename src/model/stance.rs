//! Telling a go-ahead or a "no" from a request. Length cannot: `端数を直して` is six characters and a whole request.

use std::sync::LazyLock;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use crate::basics::spelling;
use crate::basics::text::pattern;

/// A prompt narrower than this, in columns, usually leans on what came before.
const TERSE: usize = 60;

/// Words that assent, point back, pick an option, or ask for a commit. A go-ahead has at least one.
const ASSENTING: &str = r"
    (?-u:\b) (?: o?k+(?:ay)? | y(?:es|ep|eah?|up|a)? | sure | fine | good | great | cool | nice | perfect | right | alright
      | correct | exactly | absolutely | definitely | indeed | awesome | excellent | agreed? | approved? | confirm(?:ed)? | lgtm | sgtm | sense | why\ not | no\ problem
      | please | pls | thanks? | thx | go\ (?:ahead|on|for|with) | (?:^|s\ )go | proceed | continue | carry\ on | going | resume | next | again
      | commit | push | pr | it | that | this | them | these | those | so | all | both | everything | rest | first | second | third
      | option | plan | approach | idea | suggest(?:ions?|ed) | propos(?:al|ed) | recommend(?:ation|ed) | implement | apply | [a-e] | [0-9] ) (?-u:\b)
    | はい | うん | ええ | おけ | オッケー | オーケー | 了解 | りょうかい | 承知 | 承認 | (?:わ|分)か(?:りました|った) | どうぞ | ありがとう
    | よろしく | 宜しく | よろ | お願い | おねがい | 頼[むみ] | お?(?:任|まか)せ | いい | 良[いさ] | よ[いさ] | 大丈夫 | 問題(?:な[いし]|ありません) | ぜひ | もちろん
    | それ | これ | そちら | その | この | そう | 全部 | 全て | すべて | 両方 | 進め | すすめ | 続け | つづけ | 続き | 続行 | 再開 | やっ | やり | やろう
    | (?:い|行)(?:き|こう) | 直し | 実装 | 実行 | 修正 | 対応 | 適用 | 反映 | コミット | プッシュ | 提案 | [\x{1f000}-\x{1faff}\x{2705}] | ^\+1";

/// Words that add no subject of their own.
const FILLER: &str = r"
    (?-u:\b) (?: sounds | looks | seems | makes? | works? | go | ahead | keep | on | do | try | retry | start | ship | use | fix(?:es)? | address | add
      | update | changes | one | thing | s | is | as | let | lets | us | we | i | you | your | me | can | could | like | the | and | then | now | with
      | for | to | just | too | also | of | course | up | no\ worries ) (?-u:\b)
    | じゃあ | では | ございます | 方針 | 方向 | 内容 | 案 | 番 | まま | 通り | とおり | ください | 下さい | いたし | ましょう | ました | ます | です | [しておでをもねよのー]
    | [[:punct:][:space:]&&[^\#]] | [\u2000-\u303f\ufe0f]";

/// How a prompt that turns something down begins.
const DISSENTING: &str = r"
    (?-u:\b) (?: no+ | n | nope | nah | not | never\ ?mind | neither | none | don[’']?t | do\ not | stop | cancel | wait | wrong | skip ) (?-u:\b)
    | いいえ | いえ | いや | ううん | だめ | ダメ | 駄目 | (?:違|ちが)(?:います|う) | (?:や|止)め(?:ておいて|ましょう|ます|て|よう)? | 不要 | 却下 | (?:待|ま)って
    | (?:要|い)(?:らない|りません) | しないで | 結構です | (?:それ|そう)(?:は|じゃ|では)(?:ない|なく|ありません|やめ|違う|だめ|ダメ)";

/// How a prompt asks for another way without saying no. The way is what it turns down, and not what it assents to.
const REDIRECTING: &str = r"
    (?-u:\b) (?: change | update | revise | rethink | reconsider | drop | scrap | abandon ) \ (?: (?:the|that|this|your)\ )?
      (?: approach | plan | idea | option | proposal | suggestion | course | direction ) (?-u:\b)";

/// What a prompt does to the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// It asks for something in its own words.
    Request,
    /// It turns down what was said, and then asks for something else.
    Correction,
    /// It only assents, picks an option or asks for a commit.
    GoAhead,
    /// It only resumes the work, as "continue" does, and so approves no proposal.
    Nudge,
    /// It only says no.
    Refusal,
    /// It is for the client or the shell, and gives the assistant no work.
    Aside,
}

impl Stance {
    /// Whether it asks for something in words of its own.
    pub fn is_request(self) -> bool {
        matches!(self, Stance::Request | Stance::Correction)
    }
}

pub fn stance_of(prompt: &str) -> Stance {
    static ASSENTS: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?x){ASSENTING}")));
    static DISSENTS: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?x)^(?:{DISSENTING})")));
    static HAS_NO_SUBJECT: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!("(?x)^(?:{DISSENTING}|{ASSENTING}|{FILLER}|yet|really|way)*$")));
    static DISSENTS_ANYWHERE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?x){DISSENTING}")));
    static REDIRECTS: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?x){REDIRECTING}")));
    static SOUNDS_LIKE_NO: LazyLock<Regex> = LazyLock::new(|| pattern(r"no (?:problem|worries)|why not"));

    let opening: String = prompt.trim().chars().take(2 * TERSE).collect();
    let opening = spelling::usual(&opening).to_lowercase();
    let opening = SOUNDS_LIKE_NO.replace_all(&opening, "ok");
    let has_no_subject = prompt.width() <= 2 * TERSE && HAS_NO_SUBJECT.is_match(&opening);
    if prompt.width() <= TERSE && REDIRECTS.is_match(&opening) && !says_yes(&opening) {
        return Stance::Correction;
    }
    if has_no_subject && DISSENTS_ANYWHERE.is_match(&opening) && !says_yes(&opening) {
        return Stance::Refusal;
    }
    if DISSENTS.is_match(&opening) {
        return Stance::Correction;
    }
    let is_short_yes = says_yes(&opening) && prompt.width() <= TERSE / 2;
    let only_assents = has_no_subject && ASSENTS.is_match(&opening);
    if !is_short_yes && !only_assents {
        return Stance::Request;
    }
    let resumes = ["continue", "resume", "keep going", "again", "続", "再開"].iter().any(|word| opening.contains(word));
    if resumes { Stance::Nudge } else { Stance::GoAhead }
}

/// Whether a prompt is only the name of a slash command, and so says nothing of the task.
pub fn is_bare_command(prompt: &str) -> bool {
    prompt.trim().strip_prefix('/').is_some_and(|name| !name.contains(char::is_whitespace))
}

/// Whether a request is hard to understand without the one before it.
pub fn leans_back(request: &str) -> bool {
    request.width() < TERSE || says_yes(request)
}

fn says_yes(prompt: &str) -> bool {
    static YES: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:(?i-u:(?:yes|yeah|yep)\b)|はい|うん)"));
    YES.is_match(prompt)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_all_are(stance: Stance, prompts: &str) {
        for prompt in prompts.split('|') {
            assert_eq!(stance_of(prompt), stance, "{prompt}");
        }
    }

    #[test]
    fn a_go_ahead_is_known_by_its_words() {
        assert_all_are(Stance::GoAhead, "ok|Yes, do it!|sounds good, let's go with option 2|commit and push please");
        assert_all_are(Stance::GoAhead, "sure thing|that is fine|go|1 and 3|yes, as proposed|👍|why not|no problem");
        assert_all_are(Stance::GoAhead, "はい|ＯＫです|その方針でお願いします|わかりました|お任せします|それで行こう");
        assert_all_are(Stance::GoAhead, "提案通りでお願いします|2で|はい、それで直して");
        assert_all_are(Stance::Nudge, "continue|続けて");
    }

    #[test]
    fn a_short_request_is_a_request() {
        assert_all_are(
            Stance::Request,
            "fix the login|ok, add logging|端数を直して|use redis|add a cab|fix #4|use 8080",
        );
        assert_all_are(Stance::Request, "change that|change it to 30|add retry|use Go|もとに直して|notes are missing");
    }

    #[test]
    fn no_is_never_a_go_ahead() {
        assert_all_are(Stance::Refusal, "no|No.|nope|no, not that|no thanks|please don't|not yet|don't do it|ＮＯ");
        assert_all_are(Stance::Refusal, "いいえ|いや、違う|やめてください|ダメです|それはやめて");
        assert_all_are(
            Stance::Correction,
            "change the approach|please update that plan|no, use redis|いや、キャッシュを使って",
        );
    }
}

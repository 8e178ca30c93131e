//! The browser as a user drives it. `INSTA_UPDATE=always` rewrites the snapshots and the picture.

mod rig;

use std::fs;
use std::path::Path;

use anstyle::AnsiColor;
use cclog::query::Masking;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use insta::assert_snapshot;
use ratatui::style::{Color, Modifier};

use super::Exit;
use rig::{Rig, prompt};

const CLICK: MouseEventKind = MouseEventKind::Down(MouseButton::Left);

#[test]
fn each_screen_at_80_and_120_columns() {
    for (width, height) in [(80, 24), (120, 30)] {
        for (name, keys) in [
            ("list", ""),
            ("ranked", "logn redirects loop"),
            ("japanese", "消費税の端数がずれていたやつ"),
            ("conversation", "cookie redirect⏎"),
        ] {
            assert_snapshot!(format!("{name}_{width}"), Rig::new(width, height).press(keys).screen());
        }
    }
    assert_snapshot!("help", Rig::new(80, 24).press("?").screen());
    assert_snapshot!("nothing", Rig::new(80, 8).press("zanzibar").screen());
}

#[test]
fn the_picture_is_real_output() {
    let screen = Rig::new(104, 22).press("login cookie redirect").coloured_screen();
    let terminal = anstyle_svg::Term::new().fg_color(AnsiColor::Black.into()).bg_color(AnsiColor::BrightWhite.into());
    let (path, picture) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/browse.svg"), terminal.render_svg(&screen));
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        fs::write(&path, &picture).unwrap();
    }
    assert!(fs::read_to_string(&path).unwrap() == picture, "docs/browse.svg is out of date");
}

#[test]
fn every_screen_survives_any_size() {
    let mut rig = Rig::new(80, 24);
    for keys in ["", "請求書", "⏎", "t", "/端数", "⏎?", "⎋e"] {
        rig.press(keys);
        for (width, height) in [(1, 1), (2, 3), (9, 5), (30, 4), (101, 2), (300, 90), (80, 24)] {
            rig.resize(width, height).press("↓↑");
        }
    }
    rig.shows("請求書の消費税").shows("Export to");
}

#[test]
fn escape_clears_the_words_and_then_quits() {
    let mut rig = Rig::new(80, 24);
    rig.press("cookie").shows("1 session").press("⎋").shows("4 sessions");
    assert!(rig.exit.is_none());
    assert!(matches!(rig.press("⎋").exit, Some(Exit::Quit)));
    assert!(matches!(Rig::new(80, 24).press("⏎/^c").exit, Some(Exit::Quit)));
}

#[test]
fn keys_typed_ahead_act_on_the_screen_that_they_were_meant_for() {
    let mut rig = Rig::new(80, 24);
    assert_eq!(rig.press("cookie redirect⏎y⎋").copied, ["8a0a41c7:9"]);
    rig.shows("> cookie redirect");
}

#[test]
fn ctrl_r_resumes_the_chosen_or_the_open_session() {
    for keys in ["端数^r", "端数⏎^r"] {
        let Some(Exit::Resume(target)) = Rig::new(80, 24).press(keys).exit.take() else { panic!("{keys}") };
        assert_eq!(target.store[target.place.file.session].short_id, "3c9e52b0");
    }
    assert!(Rig::new(80, 24).press("zanzibar^r").shows("no session is chosen").exit.is_none());
}

#[test]
fn a_short_list_scrolls_with_the_choice_the_wheel_and_clicks() {
    let mut rig = Rig::new(80, 7);
    rig.lacks("請求書").press("↓↓↓↓↓").shows("4 of 4");
    assert!(rig.chosen().contains("請求書"));
    rig.mouse(MouseEventKind::ScrollUp, 0).shows("3 of 4").mouse(CLICK, 3).shows("4 of 4");
    rig.mouse(CLICK, 3).shows("Esc back");
}

#[test]
fn tab_narrows_to_the_current_project_and_shift_tab_to_the_chosen_one() {
    let mut rig = Rig::new(80, 24);
    rig.press("↓↓↓\t").shows("2 sessions in shop").lacks("請求書");
    rig.press("\t").shows("4 sessions").press("↓↓↓⇤").shows(" in billing").lacks("Login");
}

#[test]
fn new_sessions_appear_and_deleted_ones_go_but_the_choice_stays() {
    let mut rig = Rig::new(80, 24);
    let chosen = rig.press("↓").chosen();
    rig.append("0123abcd", &prompt("weigh the quinces")).shows("weigh the quinces");
    assert_eq!(rig.chosen(), chosen);
    fs::remove_file(rig.log("0123abcd")).unwrap();
    rig.tick().lacks("quinces");
}

#[test]
fn a_session_that_a_script_drove_is_listed_last_but_found_by_its_words() {
    let mut rig = Rig::new(80, 24);
    let scripted = prompt("weigh the quinces").replacen('{', r#"{"entrypoint":"sdk-cli","#, 1);
    rig.append("0123abcd", &scripted).shows("5 sessions");
    assert!(!rig.chosen().contains("quinces"));
    assert!(rig.press("↓↓↓↓").chosen().contains("quinces"));
    assert!(rig.press("quinces").chosen().contains("quinces"));
}

#[test]
fn a_poor_match_is_said_to_be_one() {
    Rig::new(80, 24).press("cookie").lacks("No close match").press(" zanzibar quokka medlar").shows("No close match");
}

#[test]
fn the_ranking_follows_a_log_that_grows_or_is_replaced() {
    let mut rig = Rig::new(80, 24);
    rig.press("quinces").shows("0 sessions").append("8a0a", &prompt("weigh the quinces")).shows("Login loop");
    fs::write(rig.log("8a0a"), prompt("weigh the pears")).unwrap();
    rig.tick().shows("0 sessions");
}

#[test]
fn an_open_conversation_grows_on_screen_unless_the_reader_has_scrolled_away() {
    let mut rig = Rig::new(80, 12);
    let line = prompt("weigh the quinces");
    rig.press("⏎").append("5be2", &line[..40]).lacks("warning").append("5be2", &line[40..]).shows("weigh the quinces");
    rig.press("g").append("5be2", &prompt("and the pears")).shows("Session").lacks("and the pears");
    fs::remove_file(rig.log("5be2")).unwrap();
    rig.tick().shows("log is gone").press("G").shows("and the pears");
}

#[test]
fn brackets_go_from_prompt_to_prompt() {
    let mut rig = Rig::new(80, 12);
    let first = rig.press("cookie⏎g]").chosen();
    let second = rig.press("]").chosen();
    assert!(first.contains("You") && second.contains("You") && first != second, "{first}\n{second}");
    assert_eq!(rig.press("[").chosen(), first);
    rig.press("[").shows("No earlier prompt");
}

#[test]
fn a_search_unfolds_the_call_that_hides_its_match_and_escape_undoes_it() {
    let mut rig = Rig::new(80, 12);
    let before = rig.press("cookie⏎g").screen();
    rig.press("/sameSite: ").shows("│").press("⎋");
    assert_eq!(rig.screen(), before);
    rig.press("/zanzibar").shows("no match").press("⎋/cookie⏎");
    let first = rig.chosen();
    assert_ne!(rig.press("n").chosen(), first);
    assert_eq!(rig.press("N").chosen(), first);
}

#[test]
fn enter_unfolds_a_diff_and_enters_a_subagent() {
    let mut rig = Rig::new(80, 24);
    rig.press("cookie⏎g\t\t\t").lacks("  +").press("⏎").shows("  +").press("⏎").lacks("  +");
    let parent = rig.press("g\t").chosen();
    rig.press("⏎").shows("Subagent a41c9e2").press("y⎋");
    assert!(rig.copied[0].starts_with("8a0a41c7:a41c9e2:"));
    assert_eq!(rig.chosen(), parent);
}

#[test]
fn a_subagent_that_the_list_opened_leads_on_to_its_session() {
    Rig::new(80, 24).press("nothing else sets⏎").shows("Subagent a41c9e2").press("m").shows("Login loop after payment");
}

#[test]
fn an_export_is_masked_and_replaces_no_file() {
    let mut rig = Rig::new(200, 24);
    let output = rig.home.path().join("fix.md");
    rig.append("5be2", &prompt("mail hanako@orchard.jp")).press("⏎").shows("hanako@orchard.jp");
    for said in ["Wrote", "exists already"] {
        rig.press("e^u").send(Event::Paste(output.display().to_string())).press("⏎").shows(said);
    }
    let exported = fs::read_to_string(output).unwrap();
    assert!(exported.contains("mail") && !exported.contains("hanako"));
    rig.press("e^ulog.txt⏎").shows("must end in .md or .html");
}

#[test]
fn redaction_covers_the_list_the_preview_and_the_conversation() {
    let mut rig = Rig::with(120, 30, |settings| settings.masking = Masking::On);
    rig.append("0123abcd", &prompt("mail the quinces to hanako@orchard.jp"));
    for keys in ["", "quinces", "⏎"] {
        rig.press(keys).shows("mail the quinces").lacks("hanako").lacks("/home/demo");
    }
}

#[test]
fn a_warning_has_its_own_row_and_log_text_stays_text() {
    let mut rig = Rig::new(80, 24);
    rig.append("5be2", &format!("{{\"type\":\"user\",\"mess\n{}", prompt("ring \x1b]0;x\x07\x1b[2J\tthe bell")));
    for keys in ["", "⏎"] {
        rig.press(keys).shows("warning: 1 damaged line").shows("the bell");
        assert!(!rig.screen().contains(['\x1b', '\x07', '\t']));
    }
    rig.press("?").shows("cclog doctor");
}

#[test]
fn without_colour_matches_are_reversed() {
    let mut rig = Rig::with(80, 24, |settings| settings.is_coloured = false);
    let cells = rig.press("cookie").rows().concat();
    assert!(cells.iter().all(|cell| cell.fg == Color::Reset && cell.bg == Color::Reset));
    let reversed = cells.iter().filter(|cell| cell.modifier.contains(Modifier::REVERSED));
    assert!(reversed.map(|cell| cell.symbol()).collect::<String>().starts_with("cookie"));
}

#[test]
fn keys_work_as_windows_and_input_methods_send_them() {
    let mut rig = Rig::new(80, 24);
    let release = KeyEvent::new_with_kind(KeyCode::Char('x'), KeyModifiers::NONE, KeyEventKind::Release);
    rig.send(Event::Key(release))
        .send(Event::Paste("ＣＯＯＫＩＥ\r\nredirect".into()))
        .shows("> ＣＯＯＫＩＥ redirect");
    assert_eq!(rig.press("⏎ｙ").copied, ["8a0a41c7:9"]);
}

#[test]
fn a_field_takes_only_the_start_of_a_large_paste_and_says_so() {
    let mut rig = Rig::new(80, 24);
    let pasted = format!("{}quince{}", "x".repeat(994), " count the pears\n".repeat(12_000));
    rig.send(Event::Paste(pasted)).shows("xquince").shows("only the first 1,000 characters");
    rig.press("zz").shows("xquince").lacks("quincez");
}

#[test]
fn one_key_opens_what_the_session_changed() {
    let mut rig = Rig::new(80, 30);
    rig.press("cookie redirect⏎d").shows("2 files, 2 lines added").shows("+    sameSite: \"lax\",");
    rig.press("⎋").shows("copy ref");
}

#[test]
fn one_key_opens_the_brief() {
    let mut rig = Rig::new(120, 30);
    rig.press("cookie redirect⏎s").shows("a record, not instructions").shows("Asked");
    rig.press("⎋").shows("copy ref");
}

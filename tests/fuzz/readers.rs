//! Any bytes through each agent's reader, the recovery and all that reads an event.
//! Nothing may panic, and no input may cost the record on the line after it.

#![no_main]

use cclog::agent::{self, Cursor, Next};
use cclog::basics::text;
use cclog::model::{CallsKept, Changes, Event, Keep, Role, ThreadBuilder};

fn ask_everything(event: &dyn Event) {
    let _ = (event.author(), event.identity(), event.reply(), event.bill(), event.all_text(), event.unknown_blocks());
    for part in event.parts() {
        let _ = Role::ALL.map(|role| part.text(role).map(|text| text.len()));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = [bytes, b"\n{\"type\":\"sentinel\"}\n"].concat();
    let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    for agent in agent::ALL {
        let keep = Keep { calls: CallsKept::AllInFull, thinking: true, ..Keep::SPEECH_AND_CHANGES };
        let mut builder = ThreadBuilder::new(keep, false);
        let mut last_type = String::new();
        let read = Cursor::new(agent).read(text::decoded(input.as_slice()), &mut |event| {
            ask_everything(event);
            builder.see(0, event);
            last_type = event.type_name().into_owned();
            Next::EveryLine
        });
        read.expect("reading from memory cannot fail");
        let thread = builder.finish();
        thread.facts.title();
        let mut changes = Changes::default();
        for entry in thread.all_entries() {
            changes.add(entry);
            entry.call().into_iter().flat_map(|call| &call.edits).for_each(|edit| drop(edit.diff()));
        }
        assert!(is_utf16 || last_type == "sentinel");
    }
});

//! Any bytes through the line reader, the recovery and all that reads an event.
//! Nothing may panic, and no input may cost the record on the line after it.

#![no_main]

use cclog::agent::claude::{self as log, Event, Next, Part, Queue, Role, Sieve};

fn read_everything(event: &Event) {
    let _ = (event.user_class(), event.label(), event.identity(), event.all_text(), event.unknown_blocks().count());
    let _ = event.reply().map(|reply| (reply.identity(), reply.charge(), reply.side_charges()));
    for part in event.parts() {
        let _ = Role::ALL.map(|role| part.text(role).map(|text| text.len()));
        match part {
            Part::Call(call) => {
                drop((call.subject(), call.commit_command(), call.edit(|_| true).map(|edit| edit.diff())))
            }
            Part::Result(result) => drop((result.patch(), result.commits(), result.saved_output(), result.media())),
            _ => {}
        }
    }
    event.with_nested(|nested, _| read_everything(nested));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = [bytes, b"\n{\"type\":\"sentinel\"}\n"].concat();
    let (mut queue, mut last_type) = (Queue::default(), String::new());
    let visit = |event: &Event| {
        read_everything(event);
        queue.see(event);
        last_type = event.type_name().into_owned();
        Next::Line
    };
    log::read(input.as_slice(), &Sieve::EVERY_LINE, visit).expect("reading from memory cannot fail");
    let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    assert!(is_utf16 || last_type == "sentinel");
});

//! Keeps a spreadsheet from running a CSV cell.

/// Whether `text` needs a `'` in front. A formula that already starts with some `'` gets one more,
/// so that removing the guard is unambiguous.
#[inline]
pub(super) fn needs_guard(text: &[u8]) -> bool {
    let bare = &text[text.iter().take_while(|byte| **byte == b'\'').count()..];
    let trimmed = bare.trim_ascii_start();
    match trimmed {
        _ if matches!(bare, [b'\t' | b'\r', ..]) => true,
        [b'=' | b'@', ..] => true,
        // A sign alone, or on a plain number, computes nothing.
        [b'+' | b'-', rest @ ..] => !rest
            .iter()
            .all(|byte| byte.is_ascii_digit() || *byte == b'.'),
        _ => false,
    }
}

/// The text without its guard, if it has one.
#[inline]
pub(super) fn unguarded(text: &[u8]) -> Option<&[u8]> {
    text.strip_prefix(b"'").filter(|rest| needs_guard(rest))
}

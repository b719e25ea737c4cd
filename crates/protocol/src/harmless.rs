//! Shows a user's text as the characters that the reader saw, in their order.

/// With a space for whatever could move the cursor, or reorder the text round it.
pub fn harmless(text: &str) -> String {
    let steers = |own: char| {
        own.is_control()
            || matches!(own, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().map(|own| if steers(own) { ' ' } else { own }).collect()
}

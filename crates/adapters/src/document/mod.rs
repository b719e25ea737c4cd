//! Protocol files in any format, as text.

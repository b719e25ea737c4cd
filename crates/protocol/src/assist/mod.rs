//! A language model may rewrite the lines that the reader cannot use.

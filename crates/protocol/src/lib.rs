//! Protocol text to a grounded procedure and its scene, with diagnostics.

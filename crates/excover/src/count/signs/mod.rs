//! Counting by inclusion and exclusion.

//! A search that learns a clause from each dead end.

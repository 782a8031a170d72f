//! Rosters, exam timetables and cutting stock.

pub mod cut;
pub mod roster;
pub mod timetable;

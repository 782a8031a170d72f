//! Timetables compared with brute force.

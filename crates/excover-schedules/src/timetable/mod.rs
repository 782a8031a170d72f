//! Exam timetables.

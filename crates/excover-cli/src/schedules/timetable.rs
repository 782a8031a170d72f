//! The arguments of `excover timetable`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use excover_schedules::timetable::{Enrolments, Layout, Room, Rules, Tie, Timetable};

use super::ScheduleArgs;
use crate::content::extension;
use crate::failure::Failure;
use crate::input::{EncodingFlag, TableFlags};

pub const FORMAT: &str = "\
The enrolments are a table in .csv, .xlsx or .ods, with a row for each exam of each student:

  Student,Exam
  Ida,Algebra
  Ida,Botany
  Ben,Botany

Without --slots, `optimize` finds the fewest slots. With it, `optimize` spreads out each student's exams.";

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Format {
    /// a table with a column of students and one of exams
    Pairs,
    /// a line of exams for each student, as in the Toronto benchmark
    Toronto,
}

#[derive(Debug, Args)]
pub struct TimetableArgs {
    /// The enrolments; `-` is standard input
    #[arg(value_name = "ENROLMENTS")]
    file: PathBuf,
    /// The number of slots [default: as few as possible]
    #[arg(long, value_name = "N", help_heading = "Rules")]
    slots: Option<usize>,
    /// A name for each slot, such as "Mon am,Mon pm,Tue am"; they also give the number of slots
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Rules")]
    slot_names: Vec<String>,
    /// The most students in one slot
    #[arg(long, value_name = "N", conflicts_with = "rooms", help_heading = "Rules")]
    seats: Option<u32>,
    /// A table with the columns Room and Seats; each exam gets one room, which it may share
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    rooms: Option<PathBuf>,
    /// Let no exams share a room
    #[arg(long, requires = "rooms", help_heading = "Rules")]
    one_exam_per_room: bool,
    /// Tie an exam to one of some slots, such as Algebra=1 or Algebra=1,4-6; repeat it for more
    #[arg(long, value_name = "EXAM=SLOTS", value_parser = exam_and_slots, help_heading = "Rules")]
    only: Vec<(String, String)>,
    /// Keep an exam from some slots
    #[arg(long, value_name = "EXAM=SLOTS", value_parser = exam_and_slots, help_heading = "Rules")]
    not: Vec<(String, String)>,
    /// The same for many exams, as a table with the columns Exam, Only and Not
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    ties: Option<PathBuf>,
    /// What a student pays for two exams that are 1, 2 and more slots apart [default: 16,8,4,2,1]
    #[arg(long, value_name = "PRICES", value_delimiter = ',', help_heading = "Rules")]
    close: Option<Vec<u32>>,
    /// The slots of a day; then only exams on the same day have a price
    #[arg(long, value_name = "N", help_heading = "Rules")]
    per_day: Option<usize>,
    /// The format of the enrolments [default: toronto for a .stu file, else pairs]
    #[arg(long, help_heading = "Reading")]
    format: Option<Format>,
    /// The heading of the students' column [default: one such as Student or Candidate number]
    #[arg(long, value_name = "COLUMN", help_heading = "Reading")]
    student: Option<String>,
    /// The heading of the exams' column [default: one such as Exam or Course code]
    #[arg(long, value_name = "COLUMN", help_heading = "Reading")]
    exam: Option<String>,
    /// The sheet that has the enrolments, if their workbook has several
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    sheet: Option<String>,
    /// The sheet that has the rooms, if their workbook has several
    #[arg(long, value_name = "NAME", requires = "rooms", help_heading = "Reading", hide_short_help = true)]
    rooms_sheet: Option<String>,
    /// The sheet that has the ties, if their workbook has several
    #[arg(long, value_name = "NAME", requires = "ties", help_heading = "Reading", hide_short_help = true)]
    ties_sheet: Option<String>,
    #[command(flatten)]
    table: TableFlags,
}

fn exam_and_slots(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.rsplit_once('=').filter(|(_, slots)| !slots.trim().is_empty());
    parts.map(|(exam, slots)| (exam.into(), slots.into())).ok_or("give an exam and its slots, such as Algebra=1,4-6")
}

impl TimetableArgs {
    fn enrolments(&self) -> Result<Enrolments, Failure> {
        let is_stu = extension(Some(&self.file)) == "stu";
        if self.format.map_or(is_stu, |format| format == Format::Toronto) {
            return self.read_text(&self.file, Enrolments::read_toronto);
        }
        let has_no_header = self.table.options().header == Some(false);
        let layout = Layout { student: self.student.clone(), exam: self.exam.clone(), has_no_header };
        self.read_sheet(&self.file, self.sheet.as_deref(), |sheet| Enrolments::read(sheet, &layout))
    }

    fn ties(&self, enrolments: &Enrolments) -> Result<Vec<Tie>, Failure> {
        let read = |path| self.read_sheet(path, self.ties_sheet.as_deref(), |sheet| Tie::read(sheet, enrolments));
        let mut ties = self.ties.as_deref().map_or(Ok(Vec::new()), read)?;
        ties.extend(self.only.iter().cloned().map(|(exam, only)| Tie { exam, only, ..Tie::default() }));
        ties.extend(self.not.iter().cloned().map(|(exam, not)| Tie { exam, not, ..Tie::default() }));
        Ok(ties)
    }
}

impl ScheduleArgs for TimetableArgs {
    type Schedule = Timetable;

    fn schedule(&self) -> Result<Timetable, Failure> {
        let enrolments = self.enrolments()?;
        let read_rooms = |path| self.read_sheet(path, self.rooms_sheet.as_deref(), Room::read);
        let rules = Rules {
            slots: self.slots,
            slot_names: self.slot_names.clone(),
            seats: self.seats,
            rooms: self.rooms.as_deref().map_or(Ok(Vec::new()), read_rooms)?,
            one_exam_per_room: self.one_exam_per_room,
            ties: self.ties(&enrolments)?,
            close: self.close.clone(),
            per_day: self.per_day,
        };
        Ok(Timetable::new(enrolments, &rules)?)
    }

    fn encoding(&self) -> EncodingFlag {
        self.table.encoding
    }
}

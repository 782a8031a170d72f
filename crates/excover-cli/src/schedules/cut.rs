//! The arguments of `excover cut`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use excover::Cost;
use excover::format::DecimalMark;
use excover_schedules::cut::{Columns, Cutting, Order, Stock, read_pieces};

use super::ScheduleArgs;
use crate::failure::Failure;
use crate::flags::choice;
use crate::input::EncodingFlag;

pub const FORMAT: &str = "\
The order is a table in .csv, .xlsx or .ods, with a row for each kind of piece. The labels may be left out:

  Label,Width,Quantity
  Shelf,1100,7
  Side,2400,4

`excover cut optimize order.csv --stock 6000 --kerf 3` cuts it from the fewest bars.";

fn kerf(text: &str) -> Result<Cost, &'static str> {
    text.parse().map_err(|_| "the kerf is a number with no unit, such as 3 or 3.2")
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Format {
    /// a table of widths and quantities
    Table,
    /// a file of the BPPLIB benchmark, which has its own stock
    Bpplib,
}

#[derive(Debug, Args)]
pub struct CutArgs {
    /// The pieces to cut; `-` is standard input
    #[arg(value_name = "ORDER")]
    file: PathBuf,
    /// A length to cut from, with its price (1 by default) and how many there are; repeat it for more lengths
    #[arg(long, value_name = "LENGTH[:PRICE[:LIMIT]]", help_heading = "Rules")]
    stock: Vec<Stock>,
    /// What the saw takes away between two pieces
    #[arg(long, value_name = "WIDTH", default_value = "0", value_parser = kerf, help_heading = "Rules")]
    kerf: Cost,
    /// The format of the order
    #[arg(long, default_value = "table", help_heading = "Reading")]
    format: Format,
    /// The heading of the widths [default: one such as Width or Length]
    #[arg(long, value_name = "COLUMN", help_heading = "Reading")]
    width: Option<String>,
    /// The heading of the quantities [default: one such as Quantity or Qty]
    #[arg(long, value_name = "COLUMN", help_heading = "Reading")]
    quantity: Option<String>,
    /// The heading of the labels [default: one such as Label or Part]
    #[arg(long, value_name = "COLUMN", help_heading = "Reading")]
    label: Option<String>,
    /// The sheet that has the order, if its workbook has several
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    sheet: Option<String>,
    /// The mark before a width's decimals [default: by the other widths]
    #[arg(long, value_name = "MARK", value_parser = choice::<DecimalMark>(), help_heading = "Reading", hide_short_help = true)]
    decimal: Option<DecimalMark>,
    #[command(flatten)]
    encoding: EncodingFlag,
}

impl ScheduleArgs for CutArgs {
    type Schedule = Cutting;

    fn schedule(&self) -> Result<Cutting, Failure> {
        let mut order = if self.format == Format::Bpplib {
            self.read_text(&self.file, Order::read_bpplib)?
        } else {
            let [width, quantity, label] = [&self.width, &self.quantity, &self.label].map(Clone::clone);
            let columns = Columns { width, quantity, label, decimal: self.decimal };
            let pieces = self.read_sheet(&self.file, self.sheet.as_deref(), |sheet| read_pieces(sheet, &columns))?;
            Order { pieces, ..Order::default() }
        };
        if !self.stock.is_empty() {
            order.stocks.clone_from(&self.stock);
        }
        if order.stocks.is_empty() {
            return Err(Failure::Usage("say what the pieces are cut from, as with `--stock 6000`".into()));
        }
        Ok(Cutting::new(Order { kerf: self.kerf, ..order })?)
    }

    fn encoding(&self) -> EncodingFlag {
        self.encoding
    }
}

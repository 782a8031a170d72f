//! Reading `.xlsx` and `.ods`, and writing `.xlsx`.

use std::io::{Cursor, Write};

use excover::OptionId;
use excover::format::table::{Cell, OutputSheet, Sheet, Workbook, write_xlsx};
use excover::format::{self, Format, InputFile, SolutionWorkbook, TableOptions, Target, read_solutions};
use rust_xlsxwriter::{ExcelDateTime, Format as Style, Formula, Worksheet, XlsxError};
use zip::write::SimpleFileOptions;

fn xlsx(fill: impl FnOnce(&mut Worksheet) -> Result<(), XlsxError>) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    fill(workbook.add_worksheet()).unwrap();
    workbook.save_to_buffer().unwrap()
}

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored)).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook with these rows, in which `<r` starts a row and `<c` a cell.
fn ods(rows: &str) -> Vec<u8> {
    let rows = [("r", "row"), ("c", "cell")].iter().fold(rows.to_string(), |text, (short, long)| {
        text.replace(&format!("<{short}"), &format!("<table:table-{long}"))
            .replace(&format!("</{short}>"), &format!("</table:table-{long}>"))
    });
    let content =
        format!(r#"<office:spreadsheet><table:table table:name="One">{rows}</table:table></office:spreadsheet>"#);
    let kind = "application/vnd.oasis.opendocument.spreadsheet";
    archive(&[("mimetype", kind), ("META-INF/manifest.xml", "<manifest/>"), ("content.xml", &content)])
}

fn cells(file: &[u8], name: Option<&str>) -> Result<Vec<Vec<String>>, String> {
    let sheet = Sheet::read(file, name).map_err(|error| error.to_string())?;
    Ok(sheet.table().unwrap().rows().map(|row| row.unwrap().cells().map(String::from).collect()).collect())
}

#[test]
fn cells_are_read_as_people_see_them() {
    let file = xlsx(|sheet| {
        let style = |code| Style::new().set_num_format(code);
        sheet.merge_range(0, 0, 0, 3, "Title", &Style::new())?;
        sheet.write_row(2, 0, [0.1 + 0.2, 1.234, 900.0, -0.0])?;
        sheet
            .write_with_format(3, 0, 0.07, &style("0%"))?
            .write_with_format(3, 1, 7, &style("000"))?
            .write(3, 2, true)?;
        sheet.write_with_format(4, 0, ExcelDateTime::from_ymd(2027, 1, 31)?, &style("d/m/yy"))?;
        sheet.write_with_format(4, 1, ExcelDateTime::from_hms(7, 30, 0)?, &style("h:mm"))?;
        sheet.write_with_format(4, 2, 1.5, &style("[h]:mm"))?;
        sheet.merge_range(5, 0, 6, 0, "Ida", &Style::new())?.write_row(5, 1, ["two\nlines", "\"a\";b\tc"])?;
        sheet.write(6, 1, Formula::new("1+1").set_result("2"))?.write(
            6,
            2,
            Formula::new("1/0").set_result("#DIV/0!"),
        )?;
        Ok(())
    });
    let expected: [&[&str]; 6] = [
        &["Title"],
        &["0.3", "1.2340", "900", "0"],
        &["7%", "007", "TRUE"],
        &["2027-01-31", "07:30", "36:00"],
        &["Ida", "two\nlines", "\"a\";b c"],
        &["Ida", "2", "#DIV/0!"],
    ];
    assert_eq!(cells(&file, None).unwrap(), expected);
    let sheet = Sheet::read(&file, None).unwrap();
    let (table, rows) = (sheet.table().unwrap(), sheet.table().unwrap().sample());
    assert_eq!(table.value(&rows[5], 2).unwrap_err().line, 7);
}

#[test]
fn numbers_dates_and_strings_are_those_that_calamine_reads() {
    use calamine::{Data, Reader};
    let file = xlsx(|sheet| {
        let (date, percent) = (Style::new().set_num_format("[$-409]d \"of\" mmm"), Style::new().set_num_format("0\\%"));
        for row in 0..3000u32 {
            let number = (f64::from(row) - 999.0) / 7.0 * 10f64.powi(row as i32 % 17 - 8);
            sheet.write_with_format(row, 0, number, &percent)?.write_with_format(row, 1, 61 + row * 986, &date)?;
            sheet.write_with_format(row, 2, 36_500 + row, &Style::new().set_num_format_index(14))?;
            let text =
                format!("<{}> & _x0041_ 'é {}", char::from_u32(0x22 + row * 7).unwrap_or('a').escape_debug(), row % 50);
            sheet.write(row, 3 + row as u16 % 30, text)?;
        }
        Ok(())
    });
    let range = calamine::Xlsx::new(Cursor::new(&file)).unwrap().worksheet_range("Sheet1").unwrap();
    let (own, mut compared) = (cells(&file, None).unwrap(), 0);
    for (row, column, data) in range.used_cells() {
        let cell = &own[row][column];
        match data {
            Data::Float(number) => assert!((cell.parse::<f64>().unwrap() - number).abs() <= 1e-14 * number.abs()),
            Data::DateTime(moment) => {
                let (year, month, day, ..) = moment.to_ymd_hms_milli();
                assert_eq!(*cell, format!("{year}-{month:02}-{day:02}"));
            }
            other => assert_eq!(*cell, other.to_string()),
        }
        compared += 1;
    }
    assert_eq!(compared, 4 * 3000);
}

#[test]
fn a_workbook_may_have_prefixes_rich_strings_and_the_calendar_of_1904() {
    let related = |kind, target| format!(r#"<Relationship Id="{kind}" Type="a/{kind}" Target="{target}"/>"#);
    let parts = [("worksheet", "/XL/one.xml"), ("sharedStrings", "strings.xml"), ("styles", "styles.xml")];
    let file = archive(&[
        ("_rels/.rels", &related("officeDocument", "/xl/book.xml")),
        (
            "xl/book.xml",
            r#"<x:workbookPr date1904="true"/><x:sheet name="A &amp; B" q:id="worksheet"/><x:sheet name="Chart"/>"#,
        ),
        ("xl\\_rels\\book.xml.rels", &parts.map(|(kind, target)| related(kind, target)).concat()),
        ("xl/strings.xml", "<si/><si><r><t>I</t></r> <r><t>d&#97;</t></r><rPh><t>no</t></rPh></si>"),
        (
            "xl/styles.xml",
            r#"<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="22"/></cellXfs>"#,
        ),
        (
            "xl/one.xml",
            r#"<x:row><x:c t="s"><x:v>1</x:v></x:c><x:c/><x:c s="1"><x:v>0.5</x:v></x:c></x:row>
            <x:row><x:c t="inlineStr"><x:is><x:t><![CDATA[<b>]]></x:t></x:is></x:c><x:c t="d"><x:v>2027-01-31T00:00:00Z</x:v></x:c></x:row>"#,
        ),
    ]);
    assert_eq!(cells(&file, Some("A & B")).unwrap(), [&["Ida", "", "1904-01-01 12:00"][..], &["<b>", "2027-01-31"]]);
}

#[test]
fn an_ods_sheet_is_read_with_its_repeats_and_merged_cells() {
    let file = ods(r#"<r table:number-rows-repeated="2"><c/></r>
        <r><c office:value-type="string" table:number-rows-spanned="2"><text:p>Ida</text:p></c>
           <c office:value-type="percentage" office:value="0.8" table:number-columns-repeated="2"/></r>
        <r><c/><c office:value-type="date" office:date-value="2027-01-31"/><c office:value-type="time" office:time-value="PT07H30M00S"/></r>
        <r><c table:formula="of:=1"/><c table:formula="of:=T(1)"><text:p/></c><c office:value-type="float" office:value="2"/></r>
        <r table:number-rows-repeated="1048000"><c table:number-columns-repeated="16384"/></r>"#);
    assert_eq!(
        cells(&file, None).unwrap(),
        [["Ida", "80%", "80%"], ["Ida", "2027-01-31", "07:30"], ["#NO-RESULT!", "", "2"]]
    );
}

#[test]
fn a_formula_without_a_result_is_not_an_empty_cell() {
    let file = archive(&[
        (
            "_rels/.rels",
            r#"<Relationships><Relationship Type="x/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#,
        ),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="One" r:id="a"/></sheets></workbook>"#),
        (
            "xl/_rels/workbook.xml.rels",
            r#"<Relationships><Relationship Id="a" Type="x/relationships/worksheet" Target="worksheets/1.xml"/></Relationships>"#,
        ),
        (
            "xl/worksheets/1.xml",
            "<worksheet><sheetData><row><c><v>1</v></c><c><f>A1</f><v/></c></row></sheetData></worksheet>",
        ),
    ]);
    let sheet = Sheet::read(&file, None).unwrap();
    let table = sheet.table().unwrap();
    assert!(table.value(&table.sample()[0], 1).unwrap_err().message.contains("without its result"));
}

#[test]
fn one_of_several_sheets_must_be_named() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().set_name("Week 1").unwrap().write(0, 0, "a").unwrap();
    workbook.add_worksheet().set_name("Empty").unwrap();
    workbook.add_worksheet().set_name("Hidden").unwrap().set_hidden(true).write(0, 0, "b").unwrap();
    assert_eq!(cells(&workbook.save_to_buffer().unwrap(), None).unwrap(), [["a"]]);
    workbook.add_worksheet().set_name("Week 2").unwrap().write(0, 0, "c").unwrap();
    let file = workbook.save_to_buffer().unwrap();
    assert!(
        cells(&file, None).unwrap_err().contains("`Week 1` and `Week 2` (choose one, as with `--sheet \"Week 1\"`)")
    );
    assert_eq!(cells(&file, Some("week 2")).unwrap(), [["c"]]);
    assert_eq!(cells(&file, Some("Hidden")).unwrap(), [["b"]]);
    assert!(cells(&file, Some("Week 3")).unwrap_err().contains("no sheet `Week 3`"));
    assert!(cells(b"a,b", Some("Week 1")).unwrap_err().contains("not a workbook"));
}

#[test]
fn a_small_file_that_stands_for_a_huge_sheet_is_refused() {
    let far = xlsx(|sheet| sheet.write(0, 0, "a")?.write(1_000_000, 16_000, "b").map(drop));
    let repeated = |rows: u32, text: &str| {
        let cell = format!(
            r#"<c table:number-columns-repeated="1000" office:value-type="string"><text:p>{text}</text:p></c>"#
        );
        ods(&format!(r#"<r table:number-rows-repeated="{rows}">{cell}</r>"#))
    };
    let mut swollen = xlsx(|sheet| sheet.write(0, 0, "a").map(drop));
    let entry = swollen.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    swollen[entry + 24..entry + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    for (file, expected) in [
        (far, "reaches to WQK1000001"),
        (repeated(u32::MAX, "a"), "the limit of 10000000 cells"),
        (repeated(1000, &"a".repeat(1000)), "the limit of 512 MB"),
        (swollen, "the limit of 512 MB"),
    ] {
        assert!(cells(&file, None).unwrap_err().contains(expected), "{:?}", cells(&file, None));
    }
}

#[test]
fn no_damage_to_a_workbook_makes_its_reader_panic() {
    let row = r#"<r table:number-rows-repeated="2"><c office:value-type="percentage" office:value="1" table:number-rows-spanned="2"/></r>"#;
    let mut refused = 0;
    for (at, letter) in (0..row.len()).flat_map(|at| "<>\"/09 ".chars().map(move |letter| (at, letter))) {
        refused += usize::from(cells(&ods(&format!("{}{letter}{}", &row[..at], &row[at + 1..])), None).is_err());
    }
    let file = xlsx(|sheet| sheet.write(0, 0, "a").map(drop));
    for at in 0..file.len() {
        let mut changed = file.clone();
        changed[at] ^= 0x41;
        let read = cells(&changed, None);
        assert!(read.is_err() || read == cells(&file, None));
    }
    refused += (100..file.len()).step_by(97).filter(|&length| cells(&file[..length], None).is_err()).count();
    assert!(refused > 200, "{refused}");
}

#[test]
fn text_stays_text_in_a_workbook() {
    let mut sheet = OutputSheet::new("One", ["text", "copied"]);
    let texts = ["=1+1", "007", "12", "1.200", "2027-01-31", "2027-02-31", "12345678901234567890"];
    texts.iter().for_each(|&text| sheet.push([Cell::from(text).with_fill(0xFFEE00), Cell::copied(text)]));
    let mut file = Vec::new();
    write_xlsx(&[sheet], &mut file).unwrap();
    assert_eq!(cells(&file, None).unwrap()[1..], texts.map(|text| [text; 2]));
    let range = calamine::Reader::worksheet_range(
        &mut <calamine::Xlsx<_> as calamine::Reader<_>>::new(Cursor::new(&file)).unwrap(),
        "One",
    );
    let is_text = |row: &[calamine::Data]| [0, 1].map(|column| matches!(row[column], calamine::Data::String(_)));
    let kinds: Vec<_> = range.unwrap().rows().skip(1).map(is_text).collect();
    assert_eq!(kinds, [true, true, false, true, false, true, true].map(|copied| [true, copied]));
}

#[test]
fn problems_and_solutions_read_back_from_workbooks() {
    let (seats, mut file) =
        (format::read(include_bytes!("../../../../examples/vans.csv"), Format::Csv).unwrap().problem, Vec::new());
    Target::Xlsx.write(&seats, &mut file).unwrap();
    let input = InputFile { bytes: &file, sheet: None };
    assert_eq!(format::read_file(input, Format::Dlx, &[], &TableOptions::default()).unwrap().problem, seats);

    let mut options = TableOptions::default();
    options.each = vec!["Day=2,under=5".parse().unwrap()];
    let shifts = format::read_table(&Sheet::of_text(include_bytes!("../../../../examples/shifts.csv")), &[], &options)
        .unwrap()
        .problem;
    for (problem, sheets) in [(seats, &["Solutions"][..]), (shifts, &["Solutions", "Missed"])] {
        let solutions = [
            vec![OptionId::new(0), OptionId::new(1)],
            vec![OptionId::new(1); problem.repeats(OptionId::new(1)) as usize],
            vec![],
        ];
        let (mut workbook, mut file, mut again) = (SolutionWorkbook::new(&problem), Vec::new(), Vec::new());
        solutions.iter().for_each(|solution| workbook.add(solution, None).unwrap());
        workbook.write(&mut file).unwrap();
        assert_eq!(Workbook::open(&file).unwrap().sheet_names().unwrap(), sheets);
        read_solutions(&problem, &file, |solution| again.push(solution.to_vec())).unwrap();
        assert_eq!(again, solutions);
    }
}

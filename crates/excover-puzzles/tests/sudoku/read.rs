//! The forms that puzzles come in.

use excover_puzzles::sudoku::{Alphabet, Entry, ReadError, Reader};
use rand::Rng;

use super::*;

fn entries(text: &str, size: Option<usize>) -> Result<Vec<Entry>, ReadError> {
    Reader::new(text.as_bytes()).with_size(size).collect()
}

#[track_caller]
fn assert_reads(text: &str, expected: &[&str]) {
    for text in [text.to_owned(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}\n\n")] {
        let lines: Vec<_> = entries(&text, None)
            .unwrap_or_else(|error| panic!("{error} in\n{text}"))
            .iter()
            .map(|entry| entry.grid.to_string())
            .collect();
        assert_eq!(lines, expected, "{text}");
    }
}

#[track_caller]
fn assert_refuses(text: &str, message: &str) {
    let error = entries(text, None).expect_err(text).to_string();
    assert!(error.starts_with(message), "{error} in\n{text}");
}

/// The rows of a line of cells, each cell written by `cell` and joined by `between`.
fn rows(line: &str, between: &str, cell: impl Fn(char) -> String) -> Vec<String> {
    let cells: Vec<_> = line.chars().map(cell).collect();
    cells.chunks(line.len().isqrt()).map(|row| row.join(between)).collect()
}

fn table(line: &str, between: &str) -> String {
    rows(line, between, |cell| cell.to_string().replace('.', "")).join("\n")
}

const A: &str = AI_ESCARGOT;
const B: &str = SEVENTEEN_CLUES;

#[test]
fn lines_may_have_any_blank_and_other_fields() {
    for blank in [".", "0", "*", "_", "-", "x", "?"] {
        let line = A.replace('.', blank);
        assert_reads(
            &format!("# comment\nTitle\n{line}\n\n{line} 10.5 remark\nPuzzle #3: {line}\n7;\"{line}\";{B}"),
            &[A; 4],
        );
    }
    assert_reads(&format!("{} {A}\n{}\t{B}", "0123456789abcdef".repeat(4), "002f813f487c"), &[A, B]);
    assert_reads(&format!("puzzle,solution\n{A},{B}\n,,,,,\n{B},{A}\n"), &[A, B]);
    assert_reads(
        &format!("{}\n{}", rows(A, "", String::from).join(" "), rows(B, ",", String::from).join(",")),
        &[A, B],
    );
}

#[test]
fn a_title_may_start_with_a_number() {
    for title in ["1000", "49151", "1465 hard puzzles", "16x16", "9x9 Sudoku", "12.", "31/1/2026", "2024 Championship"]
    {
        assert_reads(&format!("{title}\n{A}\n{title}\n{}", rows(B, "", String::from).join("\n")), &[A, B]);
    }
}

#[test]
fn grids_may_have_bars_titles_and_remarks() {
    let plain = rows(A, "", String::from);
    assert_reads(&format!("Grid 01\n{0}\nGRID 02\n2026-01-31\n{0}\n{0}", plain.join("\n")), &[A; 3]);
    assert_reads(&plain.join(" a remark\n// and a comment\n"), &[A]);
    assert_reads(&plain.join("\n\n").replace('.', "-"), &[A]);
    for border in [
        "------+-------+------",
        "*-----------*",
        ".-------.-------.",
        "",
        "====================",
        "___________________",
    ] {
        let barred: Vec<_> = rows(A, " ", String::from)
            .iter()
            .map(|row| format!("| {} | {} | {} |\n", &row[..5], &row[6..11], &row[12..]))
            .collect();
        assert_reads(
            &format!("{border}\n{}", barred.chunks(3).map(|band| band.concat() + border + "\n").collect::<String>()),
            &[A],
        );
    }
}

#[test]
fn what_is_drawn_or_written_reads_back() {
    for size in [4, 6, 8, 9, 10, 12, 16, 20, 25] {
        let full = classic(size).first_solution(&Grid::empty(size).unwrap()).unwrap().unwrap();
        let alphabets = [Alphabet::Digits, Alphabet::FromZero, Alphabet::Letters, Alphabet::Numbers];
        for puzzle in [sample(&full, size * size / 2, &mut random(6)), full] {
            for alphabet in alphabets.into_iter().take(if size > 9 { 4 } else { 1 }) {
                let drawn =
                    excover_puzzles::sudoku::print::draw(classic(size).rules(), &puzzle, alphabet, |_, symbol| symbol)
                        .unwrap();
                let line = puzzle.line(alphabet);
                for text in [drawn, line.to_lowercase(), format!("{line} 1.2 easy"), format!("{line} multiple")] {
                    let entry =
                        Reader::new(text.as_bytes()).only().unwrap_or_else(|error| panic!("{error} in\n{text}"));
                    assert_eq!((&entry.grid, entry.alphabet), (&puzzle, alphabet), "{text}");
                }
            }
        }
    }
}

#[test]
fn an_empty_field_of_a_table_is_a_blank_even_a_whole_row_of_them() {
    let hollow = format!("{0}{1}{0}", ".".repeat(9), &A[9..72]);
    for between in [",", ";", "\t"] {
        let (a, b, gap) = (table(A, between), table(B, between), between.repeat(8));
        assert_reads(&table(&hollow, between), &[&hollow]);
        assert_reads(&format!("{}\n{a}", table(&hollow, between)), &[&hollow, A]);
        assert_reads(&format!("Monday{gap}\n{gap}\n{a}\n{gap}\n{gap}\n{b}\n{gap}"), &[A, B]);
        assert_reads(
            &format!("{}\n{a}\n{gap}\n{b}", rows("ABCDEFGHI".repeat(9).as_str(), between, String::from)[0]),
            &[A, B],
        );
        assert_reads(&format!("{a}\n").replace('\n', &format!("{between}\n")), &[A]);
    }
    assert_refuses(&format!(",,,,,,,,\n{}", table(&hollow, ",")), "line 1: 10 rows of 9 cells, and no telling");
}

#[test]
fn lists_in_brackets_are_read_however_they_wrap() {
    let board = format!("[[{}]]", rows(A, ",", |cell| format!("\"{cell}\"")).join("],["));
    assert_reads(&board, &[A]);
    assert_reads(&format!("board = {}", board.replace(',', ",\n  ").replace('"', "'")), &[A]);
    assert_reads(&board.replace("\".\"", "null").replace('"', ""), &[A]);
    assert_reads(
        &format!(
            "[{{\"id\": 7, \"board\": {board}, \"solution\": {board}}},\n{{\"puzzle\": \"{B}\",\n\"solution\": \"{A}\"}}]"
        ),
        &[A, B],
    );
    assert_reads(&format!("[\"{A}\", \"{B}\"]"), &[A, B]);
    assert_reads(&format!("[Puzzle]\n{A}"), &[A]);
    assert_refuses(&board[..100], "line 1: the text ends before this list is closed");
}

#[test]
fn a_row_of_dashes_is_blanks_where_the_grid_needs_it_and_else_a_border() {
    for hollow in [0, 4, 8].map(|row| format!("{}{}{}", &A[..9 * row], ".".repeat(9), &A[9 * row + 9..])) {
        for between in ["", " "] {
            let grid = rows(&hollow, between, String::from).join("\n").replace('.', "-");
            assert_reads(&grid, &[&hollow]);
            assert_reads(
                &format!("{grid}\n{grid}\n\n{grid}\nNext\n{grid}\n{B}"),
                &[&hollow, &hollow, &hollow, &hollow, B],
            );
        }
    }
    let border = "---------\n";
    let bands: String = rows(A, "", String::from).chunks(3).map(|band| band.join("\n") + "\n" + border).collect();
    for grid in [bands.clone(), bands.replace('.', "-")] {
        assert_reads(&format!("{border}{grid}"), &[A]);
    }
    assert_reads(&format!("{border}{A}\n----\n{border}12.\n{B}\n{border}"), &[A, B]);
    let eight = rows(A, "", String::from)[..8].join("\n").replace('.', "-");
    assert_refuses(&format!("{border}{eight}\n{border}"), "line 1: there is no telling which lines of dashes");
}

#[test]
fn minus_one_is_a_blank_in_lists_and_tables() {
    let cell = |cell: char| cell.to_string().replace('.', "-1");
    for between in [",", ";", "\t", " ", "  "] {
        assert_reads(&rows(A, between, cell).join("\n"), &[A]);
        assert_reads(&rows(A, between, cell).join(between), &[A]);
    }
    assert_reads(&format!("[[{}]]", rows(B, ", ", cell).join("],\n [")), &[B]);
    assert_reads(&format!("[[{}]]", rows(B, " ", cell).join("]\n [")), &[B]);
    assert_reads(&format!("[[{}]]", rows(B, ", ", |digit| cell(digit) + ".0").join("], [")), &[B]);
    assert_reads("-1 2-\n-- --\n-- -1\n3- --", &[".12........13..."]);
    assert_refuses(
        "[[-1, 1, 2, 3], [-1, -1, -1, -1],\n[0, -1, 3, 2], [-1, -1, -1, -1]]",
        "line 2: there is a 0 as well",
    );
}

#[test]
fn a_row_whose_puzzle_is_missing_is_an_error_that_names_it() {
    let full = classic(9).unique_solution(&grid(A)).unwrap().to_string();
    for between in [",", ";", "\t"] {
        let refuses = |text: String, message| assert_refuses(&text.replace(',', between), message);
        for missing in ["n/a", "", "-", "#N/A", "to do"] {
            refuses(format!("id,puzzle\n1,{A}\n2,{missing}\n3,{B}"), "line 3: in column 2");
            refuses(format!("id,puzzle\n1,{missing}\n2,{B}"), "line 2: in column 2");
            refuses(format!("1,{missing}\n2,{B}"), "line 1: in column 2");
            refuses(format!("{A},easy\n{A},easy\n{missing},hard\n{B},hard"), "line 3: in column 1");
            refuses(format!("{A},{full}\n{missing},{full}"), "line 2: in column 1");
            refuses(format!("quiz,solution\n{missing},{full}\n{A},{full}"), "line 2: in column 1");
        }
    }
    assert_refuses(&format!("puzzle\n{A}\nn/a\n{B}"), "line 3: `n/a` is no puzzle");
    for missing in ["TBD", "\"\"", "-", "0"] {
        assert_refuses(&format!("puzzle\n{A}\n{missing}\n{B}"), "line 3: ");
    }
    assert_refuses(&format!("id,puzzle\n#1,{A}\n2,{B}"), "line 2: this line may be a comment");
    assert_reads(&format!("id,puzzle\n\"#1\",{A}\n# 2,{A}\n#{A}\n3,{B}"), &[A, B]);
    assert_refuses(&format!("a1 {A} 9.0\nb2 n/a 9.0"), "line 2: in column 2, `n/a` is no puzzle");
    assert_refuses(&format!("{A}\n4.3E+78"), "line 2: `4.3E+78` is a puzzle that a spreadsheet has rounded");
    assert_refuses(&format!("[\"{A}\",\n null,\n \"{B}\"]"), "line 2: `null` is no puzzle");
    assert_refuses(
        &format!("[{{\"puzzle\": \"{A}\"}},\n{{\"puzzle\": null, \"solution\": \"{full}\"}}]"),
        "line 2: `null`",
    );
    assert_refuses(&format!("{A}\n{}", B.replace('.', "□")), "line 2: `□` is neither");
}

#[test]
fn a_header_says_which_column_has_the_puzzles() {
    assert_reads(
        &format!("Week 1,\n\nSolution,Puzzle\n{B},{A}\n# 2,n/a\n{A},{B}\nPuzzle,Solution\n{A},{B}"),
        &[A, B, A],
    );
    assert_reads(&format!("{{\"answer\": \"{B}\", \"board\": \"{A}\"}}"), &[A]);
    assert_reads("id,puzzle\n1,1.....2..3.....4\n2,2.....1..3.....4", &["1.....2..3.....4", "2.....1..3.....4"]);
}

#[test]
fn a_quoted_cell_may_hold_separators_and_lines_but_must_close() {
    let lines = rows(A, "", String::from).join("\n");
    assert_reads(&format!("note,puzzle\n\"a, b\",{A}\n\"two\nlines\",{B}\n3,\"{lines}\""), &[A, B, A]);
    assert_reads(&format!("\"{lines}\""), &[A]);
    assert_reads(&format!("text = \"\"\"\n{lines}\n\"\"\""), &[A]);
    for text in
        [format!("{A},easy\n{A},\"hard\n{B},easy"), format!("id,puzzle\n1,\"{A}\n2,\"{B}\""), format!("{A}\n\"{B}")]
    {
        assert_refuses(&text, "line 2: a quote never closes");
    }
    assert_refuses(&table(A, ",").replacen('3', "\"3", 1), "line 2: a quote never closes");
}

#[test]
fn what_is_not_utf8_text_is_called_what_it_is() {
    let read = |parts: &[&[u8]]| Reader::new(&parts.concat()[..]).collect::<Result<Vec<_>, _>>();
    let refusal = |parts: &[&[u8]]| read(parts).unwrap_err().to_string();
    let (a, b) = (A.as_bytes(), B.as_bytes());
    assert!(refusal(&[a, b",Zoe\n", b, b",Zo\xeb\n"]).starts_with("line 2: this is not UTF-8 text"));
    assert!(refusal(&[a, b"\n5\x96\x96\x96\x967\x96\x96\x96"]).starts_with("line 2: this is not UTF-8 text"));
    assert!(refusal(&[b"\x1f\x8b\x08\0", a]).contains("gzip"));
    assert!(refusal(&[b"PK\x03\x04[Content_Types].xml\n", a]).contains("workbook"));
    assert_eq!(read(&[b"# by Zo\xeb, 2005\n", a]).unwrap().len(), 1);
}

#[test]
fn what_a_word_processor_did_to_the_blanks_is_undone_or_named() {
    assert_reads(&B.replace("...", "…"), &[B]);
    assert_reads(&B.replace('.', "–"), &[B]);
    assert_reads(&rows(B, " ", String::from).join("\n").replace('.', "—"), &[B]);
    assert_eq!(grid(&A.replace('.', " ")), grid(A));
    for text in [A.replace('.', " ").trim().into(), rows(A, "", String::from).join("\n").replace('.', " ")] {
        assert_refuses(&text, "line 1: spaces seem to stand for blanks");
    }
    let wrapped = format!("{}\n{}\n{}", &A[..27], &A[27..54], &A[54..]);
    assert_refuses(&wrapped, "line 1: 27 cells, but a 9x9 puzzle has 81: if its line was wrapped");
}

#[test]
fn a_line_of_the_wrong_length_is_an_error_that_names_it() {
    assert_refuses(&format!("{A}\n{}\n{A}", &A[1..]), "line 2: 80 cells, but a 9x9 puzzle has 81");
    assert_refuses(&format!("{A}\n\n{A}.\n{A}"), "line 3: 82 cells");
    assert_refuses(&format!("quiz,solution\n{},{B}", &A[1..]), "line 2: 80 cells");
    assert_refuses(&format!("{}\n{}", &A[..40], &A[40..]), "line 1: 40 cells");
    assert_refuses(&rows(A, " ", String::from).join(" ")[2..], "line 1: 80 cells");
    assert_refuses(&A.replacen('.', "o", 1), "line 1: `O` is no digit");
    assert_refuses(&A.replacen('.', "%", 1), "line 1: `%` is neither");
    assert_refuses("# nothing\nhere", "no puzzle found");
}

#[test]
fn a_damaged_grid_borrows_nothing_from_the_next() {
    let whole = rows(A, "", String::from);
    let with =
        |row: usize, text: &str| [&whole[..row], &[text.to_owned()], &whole[row + 1..], &whole[..]].concat().join("\n");
    assert_refuses(&with(4, "12345678"), "line 5: 8 cells");
    assert_refuses(&with(0, "12345678"), "line 1: 8 cells");
    assert_refuses(&with(4, "1234567"), "line 5: 7 cells");
    assert_refuses(&with(4, "1234%6789"), "line 5: `%`");
    assert_refuses(&with(0, "1234o6789"), "line 1: `o`");
    assert_refuses(&with(8, ""), "line 1: the grid that starts here has 8 rows");
    assert_refuses(&with(8, "Next"), "line 1: the grid that starts here has 8 rows");
}

#[test]
fn sixteen_lines_of_sixteen_are_read_in_the_only_valid_way_or_refused() {
    let small: Vec<_> =
        generate(classic(4), &Request::default(), 16).iter().map(|new| new.puzzle.to_string()).collect();
    assert_reads(&small.join("\n"), &small.iter().map(String::as_str).collect::<Vec<_>>());

    let with_first = |row: &str| format!("{row}\n{}", "................\n".repeat(15));
    assert_eq!(entries(&with_first("1......9........"), None).unwrap().len(), 1);
    let either = with_first("1234............");
    assert!(matches!(entries(&either, None), Err(ReadError::AmbiguousSize { line: 1 })));
    assert_eq!([4, 16].map(|size| entries(&either, Some(size)).unwrap().len()), [16, 1]);
}

#[test]
fn a_size_without_boxes_is_read_only_if_expected() {
    let text = "12345\n.....\n.....\n.....\n.....";
    assert!(entries(text, None).is_err());
    assert_eq!(entries(text, Some(5)).unwrap()[0].grid, entries(&text.replace('\n', ""), Some(5)).unwrap()[0].grid);
    assert_eq!(entries(A, Some(4)).unwrap_err().to_string(), "line 1: 81 cells, but a 4x4 puzzle has 16");
}

#[test]
fn mangled_text_never_panics_and_ignores_the_size_of_the_buffer() {
    let seeds = [
        format!("{A}\n{B} x\n"),
        format!("puzzle,note\n{A},\"a\"\n{B},b\n{A},c\n"),
        rows(B, "", String::from).join("\n").replace('.', "-"),
        format!("{A} 1\n{B} 2\n{A}\n"),
        table(A, ","),
        rows(B, " ", String::from).join("\n"),
        format!("[[{}]]", table(A, ",").replace('\n', "],[")),
    ];
    let (mut random, noise) = (random(7), b"\n\r\t ,;|.-*019AGXz[]{}\"#\xff\xc3");
    for round in 0..6000 {
        let mut bytes = seeds[round % seeds.len()].clone().into_bytes();
        for _ in 0..random.random_range(1..5) {
            let at = random.random_range(0..=bytes.len());
            let end = bytes.len().min(at + [0, 1, 1, 40][random.random_range(0..4)]);
            bytes.splice(
                at..end,
                vec![noise[random.random_range(0..noise.len())]; [0, 1, 1, 9][random.random_range(0..4)]],
            );
        }
        let size = [None, None, Some(9), Some(4), Some(25)][round % 5];
        let read = |capacity| -> Vec<_> {
            let reader = Reader::new(std::io::BufReader::with_capacity(capacity, &bytes[..])).with_size(size);
            reader.map(|entry| entry.map_err(|error| error.to_string())).collect()
        };
        assert_eq!(read(4096), read(16), "{}", String::from_utf8_lossy(&bytes));
    }
}

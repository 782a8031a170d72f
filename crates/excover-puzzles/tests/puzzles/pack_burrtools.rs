//! BurrTools files: reading them, refusing bad ones, and writing them.

use excover_puzzles::PuzzleSolver;
use excover_puzzles::pack::Packing;
use excover_puzzles::pack::burrtools::{self, BurrFile};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::counts;
use crate::pack::{packing, preset};

/// Two dominoes with a coloured end and up to two cubes, in a ring of six voxels of which two are variable.
const FILE: &str = r#"<?xml version="1.0"?>
<puzzle version="2">
 <gridType type="0"/>
 <colors><color red="1" green="2" blue="3"/><color red="4" green="5" blue="6"/></colors>
 <shapes>
  <voxel x="2" y="1" z="1" name="Bär &amp; Co" type="0">#1#</voxel>
  <voxel x="1" y="1" z="1" type="0">#</voxel>
  <voxel x="3" y="2" z="1" type="0">#2#1+#2#1+</voxel>
 </shapes>
 <problems>
  <problem name="first" state="0" maxHoles="1">
   <shapes><shape id="0" count="2" group="1"/><shape id="1" min="0" max="2"/></shapes>
   <result id="2"/>
   <bitmap><pair piece="0" result="1"/></bitmap>
  </problem>
  <problem state="2" assemblies="9"><shapes><shape id="1" count="4"/></shapes><result id="2"/>
   <solutions><solution><assembly>0 0 0 0</assembly></solution></solutions>
  </problem>
 </problems>
 <comment>Für alle</comment>
</puzzle>"#;

fn open(bytes: &[u8], number: usize) -> Result<Packing, String> {
    let spec = BurrFile::read(bytes)
        .and_then(|file| file.problem(number)?.spec())
        .map_err(|error| format!("{}: {}", error.line, error.message))?;
    Packing::new(spec).map_err(|error| error.message)
}

#[test]
fn a_problem_is_the_puzzle_that_it_states() {
    let toml = "board = '##?/##?'\ncolors = 'ba#/ba#'\nholes = [0, 1]\nmatches.a = 'b'\n[pieces]\n\
                D = { shape = '##', colors = 'a#', count = 2 }\nM = { shape = '#', count = [0, 2] }";
    let latin_1: Vec<u8> = FILE.chars().map(|sign| sign as u8).collect();
    for bytes in [FILE.as_bytes(), &latin_1, format!("\u{feff}{}", FILE.replace('\n', "\r\n")).as_bytes()] {
        let puzzle = open(bytes, 1).unwrap();
        assert_eq!(puzzle.parts().iter().map(|part| &part.name).collect::<Vec<_>>(), ["Bär & Co", "S2"]);
        assert_eq!(counts(puzzle), counts(packing(toml)));
        assert_eq!(counts(open(bytes, 2).unwrap()), (1, 1));
    }
    assert!(counts(packing(toml)).1 > 1);
}

#[test]
fn errors_name_their_line_and_cause() {
    let cases = [
        ("version=\"2\"", "version=\"3\"", "2: this is version 3"),
        ("type=\"0\"/>", "type=\"5\"/>", "3: only the grids 0 to 4"),
        ("type=\"0\"/>", "type=\"2\"/>", "8: the file's grid has no cell"),
        ("#1#<", "#1##<", "6: the shape has more than the 2 voxels"),
        ("#1#<", "#1<", "6: the shape has 1 voxels"),
        ("#1#<", "#3#<", "6: the file has 2 colours"),
        ("#1#<", "#1x<", "6: a voxel is"),
        ("#1#<", "#1+<", "6: the piece `Bär & Co` must have voxels, and no variable ones"),
        ("x=\"2\"", "x=\"two\"", "6: `voxel` needs a whole number as `x`"),
        ("<shape id=\"0\"", "<shape id=\"7\"", "12: the file has no shape"),
        ("min=\"0\"", "min=\"3\"", "12: `min` is more than `max`"),
        ("<result id=\"2\"/>", "<result id=\"4294967295\"/>", "13: the problem has no result"),
        ("</problems>", "", "21: the XML is damaged"),
    ];
    for (old, new, message) in cases {
        let error = open(FILE.replacen(old, new, 1).as_bytes(), 1).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(open(FILE.as_bytes(), 3).unwrap_err().contains("the file has 2"));
    assert!(open("<a>".repeat(1_000_000).as_bytes(), 1).unwrap_err().contains("damaged"));
}

#[test]
fn damaged_files_never_panic() {
    let (mut rng, mut accepted) = (ChaCha8Rng::seed_from_u64(1), 0);
    let gzipped = burrtools::export(&PuzzleSolver::new(preset("soma")), None, 1).unwrap().compressed();
    assert!(open(&gzipped[..gzipped.len() - 1], 1).unwrap_err().contains("cut short"));
    for _ in 0..2000 {
        let mut bytes = FILE.as_bytes().to_vec();
        for _ in 0..2 {
            let at = rng.random_range(0..bytes.len());
            bytes[at] = b"0123499#_+-<\"\xe4"[rng.random_range(0..14)];
        }
        accepted += usize::from(open(&bytes, 1).is_ok());
    }
    assert!(accepted > 50);
}

#[test]
fn an_export_keeps_the_rest_of_its_file() {
    let problem = BurrFile::read(FILE.as_bytes()).unwrap().problem(1).unwrap();
    let solver = PuzzleSolver::new(Packing::new(problem.spec().unwrap()).unwrap());
    let exported = burrtools::export(&solver, Some(&problem), 100).unwrap();
    assert_eq!((exported.assemblies as u64, exported.is_complete), (counts(solver.puzzle().clone()).1, true));
    for kept in ["group=\"1\"", "Für alle", "name=\"first\"", "maxHoles=\"1\"", "<assembly>0 0 0 0</assembly>"] {
        assert!(exported.xml.contains(kept), "{kept}");
    }
    assert_eq!(open(&exported.compressed(), 1).unwrap().spec(), solver.puzzle().spec());
    let one = burrtools::export(&solver, Some(&problem), 1).unwrap();
    assert_eq!((one.assemblies, one.is_complete, one.notes("it").len()), (1, false, 1));
}

#[test]
fn a_puzzle_of_any_grid_reads_back_from_its_export() {
    let puzzles = [
        "box = [2, 4]\nholes = [0, 2]\ncolors = 'rb/br'\npieces.'<\"&' = { shape = '##', colors = 'rb', count = 'any' }",
        "box = [2, 3]\nset = { name = 'trihexes', count = 'any' }",
        "board = ' v^v/v^v^'\nset = [{ name = 'triamonds', count = 'any' }, 'moniamonds']",
        "grid = 'prisms'\nbox = [2, 1, 2]\npieces.a = { shape = '^v|^.', count = 2 }\npieces.b = '^v'",
        "grid = 'spheres'\nboard = '###/###/###|##/##|#'\nset = [{ name = 'trihexes', count = 'any' }, 'dominoes']",
        "grid = 'rhombic'\nbox = [1, 1, 1]\npieces.a = { shape = './..#/.#', count = 'any' }",
        "grid = 'tetra-octa'\nbox = [1, 1, 2]\nholes = 'any'\npieces.a = { shape = '..#|./.#', count = 2 }",
    ];
    for toml in puzzles {
        let exported = burrtools::export(&PuzzleSolver::new(packing(toml)), None, 10_000).unwrap();
        let (total, classes) = counts(packing(toml));
        assert!(total > 0 && exported.assemblies as u64 == classes, "{toml}");
        assert_eq!(counts(open(exported.xml.as_bytes(), 1).unwrap()), (total, classes), "{toml}");
    }
}

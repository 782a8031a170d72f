//! The parts of the module, and the rule that gives each function and each constant to one of them.
//!
//! All parts share one memory and one table, so the planner is there once, whoever calls it.

/// A file that is loaded when one of its exports is first needed.
pub struct Part {
    pub name: &'static str,
    /// The parts that are loaded before it, directly or not. They are earlier in [`PARTS`].
    needs: &'static [&'static str],
    /// How the names of its exports begin. If several parts match an export, the last has it.
    exports: &'static [&'static str],
}

/// Every part needs the first, which is the *loader*. A part without exports holds what those that need it have in common.
pub const PARTS: &[Part] = &[
    Part { name: "loader", needs: &[], exports: &[""] },
    Part { name: "common", needs: &[], exports: &[] },
    Part { name: "svg", needs: &["common"], exports: &[] },
    Part { name: "sudoku", needs: &["common"], exports: &["sudoku_", "sudokupuzzle_"] },
    Part {
        name: "sudokuText",
        needs: &["common", "sudoku"],
        exports: &["sudokupuzzle_add_text", "sudokupuzzle_is_toml", "sudokupuzzle_add_pattern"],
    },
    Part {
        name: "sudokuRules",
        needs: &["common", "svg", "sudoku", "sudokuText"],
        exports: &["sudokupuzzle_add_fields", "sudokupuzzle_fields", "sudokupuzzle_describe"],
    },
    Part {
        name: "sudokuSetting",
        needs: &["common", "svg", "sudoku", "sudokuText", "sudokuRules"],
        exports: &["sudokupuzzle_link", "sudoku_candidates"],
    },
    Part { name: "xml", needs: &["common"], exports: &[] },
    Part { name: "workbook", needs: &["common", "xml"], exports: &["workbook_"] },
    Part { name: "model", needs: &["common"], exports: &[] },
    Part { name: "problem", needs: &["common", "model"], exports: &["reader_", "problem_", "trace_"] },
    Part { name: "packing", needs: &["common", "model"], exports: &["packing_", "presets"] },
    Part { name: "packingPicture", needs: &["common", "svg", "model", "packing"], exports: &["packing_svg"] },
    Part { name: "burrTools", needs: &["common", "xml", "model", "packing"], exports: &["burr_"] },
    Part { name: "solver", needs: &["common", "model"], exports: &["search_"] },
    Part { name: "problemSearch", needs: &["common", "model", "problem", "solver"], exports: &["questions_"] },
    Part {
        name: "packingSearch",
        needs: &["common", "model", "packing", "solver"],
        exports: &["packing_count", "packing_list", "packing_optimize", "packing_why_none"],
    },
    Part {
        name: "packingCards",
        needs: &["common", "svg", "model", "packing", "packingPicture", "solver", "packingSearch"],
        exports: &["cards_"],
    },
    Part { name: "sudokuSearch", needs: &["common", "sudoku", "model", "solver"], exports: &["sudoku_solutions"] },
    // The parser of TOML is in the part `packing`.
    Part {
        name: "sudokuToml",
        needs: &["common", "svg", "sudoku", "sudokuText", "sudokuRules", "model", "packing"],
        exports: &["sudokupuzzle_add_toml"],
    },
];

/// The function through which Sudoku calls the planner, which it never does for up to 9 digits. It is in the part
/// `sudokuSearch` although `sudoku` calls it, and the package loads that part for larger puzzles.
const SUDOKU_PLANNER: &str = "::search_cover";

/// An index into [`PARTS`].
pub type PartId = usize;

pub const LOADER: PartId = 0;

/// The loader is plain WebAssembly, and unpacks the others.
pub fn file_name(part: PartId) -> String {
    format!("{}.wasm{}", PARTS[part].name, if part == LOADER { "" } else { ".lzma" })
}

fn named(name: &str) -> PartId {
    PARTS.iter().position(|part| part.name == name).expect("the name is that of a part")
}

/// The part that has the export of this name.
pub fn of_export(name: &str) -> PartId {
    let name = name.strip_prefix("__wbg_").unwrap_or(name);
    PARTS.iter().rposition(|part| part.exports.iter().any(|start| name.starts_with(start))).unwrap_or(LOADER)
}

/// The part of a function that is not placed by who calls it.
pub fn of_function(name: &str) -> Option<PartId> {
    name.ends_with(SUDOKU_PLANNER).then(|| named("sudokuSearch"))
}

/// Gives each node of a graph to the last part that is sure to be loaded whenever the node is used, or to none if
/// nothing uses it. `roots` are the nodes that a part uses from outside, and `edges` those that each node uses.
pub fn assign(edges: &[Vec<usize>], roots: Vec<(usize, PartId)>) -> Vec<Option<PartId>> {
    let with_needs =
        |(id, part): (PartId, &Part)| part.needs.iter().fold(1 << id | 1 << LOADER, |set, need| set | 1 << named(need));
    let loaded_with: Vec<u32> = PARTS.iter().enumerate().map(with_needs).collect();
    // For each node, the parts that are loaded for all its users. Every such set has the loader.
    let mut loaded: Vec<Option<u32>> = vec![None; edges.len()];
    let mut uses = roots;
    while let Some((node, user)) = uses.pop() {
        let common = loaded[node].unwrap_or(u32::MAX) & loaded_with[user];
        if loaded[node].replace(common) != Some(common) {
            uses.extend(edges[node].iter().map(|&used| (used, common.ilog2() as PartId)));
        }
    }
    loaded.into_iter().map(|set| Some(set?.ilog2() as PartId)).collect()
}

/// A script that lists each part's file and needs, and its types. A bundler finds the files by these literal URLs.
pub fn manifest() -> (String, String) {
    let entry = |(id, Part { name, needs, .. }): (PartId, &Part)| {
        format!("  {name}: {{ url: new URL(\"./{}\", import.meta.url), needs: {needs:?} }},\n", file_name(id))
    };
    let names: Vec<_> = PARTS.iter().map(|part| format!("{:?}", part.name)).collect();
    let types = "export const PARTS: Record<Part, { url: URL; needs: Part[] }>;";
    (
        format!("export const PARTS = {{\n{}}};\n", PARTS.iter().enumerate().map(entry).collect::<String>()),
        format!("export type Part = {};\n{types}\n", names.join(" | ")),
    )
}

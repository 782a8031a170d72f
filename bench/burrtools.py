#!/usr/bin/env python3
"""Counts the assemblies of BurrTools files with excover and with `burrTxt`, and prints a Markdown table.

    bench/burrtools.py FILE...

`burrTxt` must be on PATH. Every problem of every file is run, and the script fails if two counts differ.
"""

import argparse
import gzip
import re
import shutil
import sys
from pathlib import Path

from timing import best_of, excover, print_header, print_row

TIMEOUT = 600


def problems(file: Path) -> int:
    data = file.read_bytes()
    return len(re.findall(rb"<problem[ >]", gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    files = parser.parse_args().files
    peer = shutil.which("burrTxt") or sys.exit("there is no burrTxt on PATH")
    print_header("File", "Problem", "Assemblies", "excover, ms", "burrTxt, ms", "Ratio", "With `-r`, ms", "Ratio")
    for file in files:
        for number in range(1, problems(file) + 1):
            count = [excover(), "pack", "count", str(file), "--problem", str(number), "--distinct", "--threads", "1"]
            ours = best_of(count, timeout=TIMEOUT, repeats=7)
            # burrTxt numbers problems from 0, and `-r` makes it reduce the placements first.
            commands = ([peer, "-q", *flags, "-o", str(number - 1), str(file)] for flags in ([], ["-r"]))
            cells = [f"{1000 * ours.cpu:.1f}"]
            for theirs in (best_of(command, timeout=TIMEOUT, repeats=7) for command in commands):
                # It gives a reason in place of a count if it sees at once that there is no assembly.
                found = re.search(r"(\d+) assemblies", theirs.stdout)
                if theirs.status != 0 or ours.stdout.strip() != (found[1] if found else "0"):
                    sys.exit(f"{file}, problem {number}: excover said {ours.stdout}and burrTxt {theirs.stdout}")
                cells += [f"{1000 * theirs.cpu:.1f}", f"{theirs.cpu / ours.cpu:.1f}x"]
            print_row(file.stem, number, ours.stdout.strip(), *cells)


if __name__ == "__main__":
    main()

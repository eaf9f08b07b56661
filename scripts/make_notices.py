#!/usr/bin/env python3
"""Writes LICENSE-THIRD-PARTY, with the notices of all crates that Cargo.lock links into the program.

It covers the command and the Python package, on every system. Run it after any change to Cargo.lock.
"""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NAME = "LICENSE-THIRD-PARTY"
NOTICE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice|unlicense", re.IGNORECASE)
OPENING = """\
chomp-sieve is built from the crates below, each under its own terms. Where a crate offers the MIT
licence among others, that is the one taken. A crate with no notice of its own has the standard terms,
which stand here with other crates. scripts/make_notices.py makes this file from Cargo.lock.
"""

Crate = dict[str, Any]


def linked_crates() -> list[Crate]:
    """Without those that only build or test it."""
    command = ["cargo", "metadata", "--format-version", "1", "--locked", "--all-features"]
    metadata = json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)
    crates = {crate["id"]: crate for crate in metadata["packages"]}
    needs = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    found: set[str] = set()
    waiting = list(metadata["workspace_members"])
    while waiting:
        for need in needs[waiting.pop()]:
            is_linked = any(kind["kind"] is None for kind in need["dep_kinds"])
            is_macro = any("proc-macro" in target["kind"] for target in crates[need["pkg"]]["targets"])
            if is_linked and not is_macro and need["pkg"] not in found:
                found.add(need["pkg"])
                waiting.append(need["pkg"])
    return [crates[crate] for crate in found - set(metadata["workspace_members"])]


def notices(crate: Crate) -> list[str]:
    folder = Path(crate["manifest_path"]).parent
    named = [path for path in sorted(folder.iterdir()) if NOTICE_FILE.match(path.name)]
    files = [file for path in named for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    mit = [file for file in files if "MIT" in file.name.upper()]
    if mit and "AND" not in crate["license"]:
        files = mit + [file for file in files if file.name.upper().startswith("NOTICE")]
    if not files:
        authors = ", ".join(crate["authors"]) or f"the authors of {crate['name']}"
        return [f"By {authors}, under {crate['license']}. The crate has no notice of its own."]
    lines = (file.read_text(encoding="utf-8").splitlines() for file in files)
    return ["\n".join(line.rstrip() for line in text).strip("\n") for text in lines]


def main() -> None:
    users = defaultdict(set)
    for crate in linked_crates():
        for notice in notices(crate):
            users[notice].add(f"{crate['name']} {crate['version']} ({crate['license']})")
    sections = sorted(("\n".join(sorted(crates)), notice) for notice, crates in users.items())
    text = OPENING + "".join(f"\n{'=' * 79}\n{crates}\n\n{notice}\n" for crates, notice in sections)
    for folder in ROOT, ROOT / "python":
        (folder / NAME).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()

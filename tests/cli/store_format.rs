//! The formats and the digest, which must stay as `docs/store.md` defines them.

use std::collections::{HashMap, HashSet};
use std::fs;

use itertools::Itertools;
use num_integer::binomial;
use sha2::{Digest, Sha256};

use crate::run::{Folder, files_under, numbers, out, project};
use crate::store::digest;
use crate::tables::{all_positions, position};

const DIGEST_6X13: &str = "f4e466686bc664183d6f5252959a56c7aac1e0ce2b42163864ec7546dc60390c";

/// A store of format 1, which is never to be regenerated: 6x9, widened to 6x13.
fn fixture() -> Folder {
    let folder = Folder::new();
    let source = project("tests/fixtures/store-format-1");
    for (path, bytes) in files_under(&source) {
        let copy = folder.path("s").join(path.strip_prefix(&source).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, bytes).unwrap();
    }
    folder
}

#[test]
fn a_store_of_format_one_opens_and_widens() {
    let folder = fixture();
    let before = folder.files("s");
    assert_eq!(folder.out("positions 6x13 --store s"), out("positions 6x13"));
    assert!(
        folder.out("verify --store s").ends_with(&format!("6,13,digest,computed,{DIGEST_6X13}\n"))
    );
    assert!(folder.files("s") == before);
    let widened = folder.run("positions 6x16 --store s --tune columns=2").ends(0, "widening");
    assert!(
        widened.out == out("positions 6x16") && widened.err.contains("columns=2 does not apply")
    );
    let after = folder.files("s");
    assert!(before.iter().all(|(path, bytes)| path.ends_with("FORMAT") || after[path] == *bytes));
    assert!(folder.read("s/FORMAT").ends_with("format 2\n"));
    folder.out("verify --full --store s");
}

#[test]
fn a_half_solved_store_of_format_one_is_finished_in_that_format() {
    let folder = fixture();
    for file in ["finished", "part-0003", "part-0005"] {
        fs::remove_file(folder.path("s/6x13").join(file)).unwrap();
    }
    assert_eq!(
        folder.run("positions 6x13 --store s").ends(0, "resuming").out,
        out("positions 6x13")
    );
    assert!(folder.out("verify --store s").contains(DIGEST_6X13));
    assert!(folder.read("s/FORMAT").ends_with("format 1\n"));
    assert_eq!(number(&fs::read(folder.path("s/6x13/part-0005")).unwrap(), 12, 4), 1);
}

#[test]
fn a_part_that_is_spliced_from_two_is_damaged_wherever_they_meet() {
    let folder = Folder::new();
    for (board, store) in [("4x5", "a"), ("4x4", "b"), ("4x5 --tune columns=1,block=999", "c")] {
        folder.out(&format!("solve {board} --store {store}"));
    }
    let path = folder.path("a/4x5/part-0000");
    let own = fs::read(&path).unwrap();
    for other in ["b/4x4/part-0000", "c/4x5/part-0000", "c/4x5/part-0001"] {
        let other = fs::read(folder.path(other)).unwrap();
        for at in (8..own.len().min(other.len())).step_by(4) {
            for spliced in
                [[&own[..at], &other[at..]].concat(), [&other[..at], &own[at..]].concat()]
            {
                if spliced != own && spliced != other {
                    fs::write(&path, spliced).unwrap();
                    folder.run("query 5,4 --store a").ends(3, "damaged");
                }
            }
        }
    }
}

/// The sweep ranks of format 2, by listing the positions in the order that the docs give.
#[test]
fn a_board_with_head_columns_is_stored_as_documented() {
    let folder = Folder::new();
    let mut all = all_positions(5, 7);
    folder.out("solve 5x7 --store s --tune columns=2,block=20");
    let height = |rows: &[u32], col| rows.iter().filter(|&&length| length > col).count();
    all.sort_by_key(|rows| (height(rows, 0), height(rows, 1)));
    let parts = folder.files("s/5x7").into_values().filter(|part| !part.is_empty());
    let stored =
        parts.flat_map(|part| chunks(&part).concat()).map(|rank| all[rank].iter().join(",") + ",P");
    assert!(stored.sorted().eq(out("positions 5x7").lines().skip(1).sorted()));
}

#[test]
fn the_digest_is_the_documented_sum_whatever_the_plan() {
    let folder = Folder::new();
    for arguments in ["6x13", "13x6 --tune orientation=tall", "6x13 --tune way=shadows --threads 3"]
    {
        assert_eq!(digest(&folder, arguments), DIGEST_6X13);
    }
    let mut sum = [0u8; 32];
    for text in ["1", "2 1", "3 2", "3 1 1", "3 2"] {
        let mut carry = 0;
        for (total, byte) in sum.iter_mut().zip(Sha256::digest(text)).rev() {
            [*total, carry] =
                (u16::from(*total) + u16::from(byte) + u16::from(carry)).to_le_bytes();
        }
    }
    assert_eq!(digest(&folder, "3x3"), sum.iter().map(|byte| format!("{byte:02x}")).join(""));
}

fn number(bytes: &[u8], at: usize, len: usize) -> usize {
    bytes[at..at + len].iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// The ranks in each chunk of a part, read as the docs say.
fn chunks(part: &[u8]) -> Vec<Vec<usize>> {
    let index = number(part, part.len() - 24, 8);
    let entries = number(part, part.len() - 16, 8);
    let chunk = |entry: &[u8]| {
        let chunk = &part[number(entry, 8, 8)..][..number(entry, 16, 4)];
        let count = number(chunk, 0, 2);
        let k = number(chunk, 2, 1);
        let bit = |at: usize| usize::from(chunk[3 + at / 8] >> (at % 8) & 1);
        let highs = (count * k).next_multiple_of(8);
        let ones = (highs..).filter(|&at| bit(at) == 1).take(count).enumerate();
        let low = |i: usize| (0..k).map(|j| bit(i * k + j) << j).sum::<usize>();
        ones.map(|(i, at)| number(entry, 0, 8) + ((at - highs - i) << k) + low(i)).collect()
    };
    part[index..].chunks(24).take(entries).map(chunk).collect()
}

/// The part with these ranks and good checksums. Where a chunk changes, each rank gets its own.
fn rewritten(part: &[u8], mut ranks: &[usize]) -> Vec<u8> {
    let header = &part[..12 + 4 * number(part, 8, 4)];
    let seal = if number(part, 12, 4) == 1 { &[] } else { header };
    let crc = |bytes: &[u8]| crc32fast::hash(&[seal, bytes].concat());
    let index = number(part, part.len() - 24, 8);
    let lone = [1, 0, 0, 1];
    let mut bytes = [&part[..index], &lone].concat();
    let mut pages = vec![];
    let mut entries = vec![];
    let old: HashMap<_, _> =
        chunks(part).into_iter().zip(part[index..].chunks(24)).map(|x| (x.0[0], x)).collect();
    while let Some(&rank) = ranks.first() {
        let (count, entry) = match old.get(&rank).filter(|(chunk, _)| ranks.starts_with(chunk)) {
            Some((chunk, entry)) => (chunk.len(), entry.to_vec()),
            None => {
                let entry = [rank as u64, index as u64, 4 | u64::from(crc(&lone)) << 32];
                (1, entry.map(u64::to_le_bytes).concat())
            }
        };
        entries.push(entry);
        ranks = &ranks[count..];
    }
    let mut trailer = [bytes.len() as u64, entries.len() as u64].map(u64::to_le_bytes).concat();
    for page in entries.chunks(64).map(<[_]>::concat) {
        pages.extend([&page[..8], &crc(&page).to_le_bytes()].concat());
        bytes.extend(page);
    }
    trailer.extend(crc(&pages).to_le_bytes());
    trailer.extend(crc(&trailer).to_le_bytes());
    [bytes, pages, trailer].concat()
}

#[test]
fn verify_names_a_position_that_was_removed_or_added() {
    let folder = fixture();
    let all = all_positions(6, 13);
    let path = folder.path("s/6x13/part-0003");
    let part = fs::read(&path).unwrap();
    let chunks = chunks(&part);
    let store = |ranks: &[usize]| fs::write(&path, rewritten(&part, ranks)).unwrap();
    let ranks = chunks.concat();
    store(&ranks);
    assert!(folder.out("verify --full --store s").contains(DIGEST_6X13));

    // Between two ranks of one chunk, the added position is in the same block.
    let pairs = chunks.iter().flat_map(|chunk| chunk.iter().tuple_windows());
    let (&removed, _) = pairs.clone().find(|&(a, b)| a + 1 < *b).unwrap();
    let cases = [
        (
            removed,
            ranks.iter().copied().filter(|&x| x != removed).collect_vec(),
            "is not stored as P",
        ),
        (
            removed + 1,
            ranks.iter().copied().chain([removed + 1]).sorted().collect(),
            "is stored as P",
        ),
    ];
    for (wrong, ranks, words) in cases {
        store(&ranks);
        let ran = folder
            .run("verify --full --store s")
            .ends(1, &format!("position {} {words}", position(&all[wrong])));
        assert!(ran.out.contains("6,13,integrity,ok") && !ran.out.contains(DIGEST_6X13));
    }
}

#[test]
fn the_theorems_fail_on_a_store_that_is_wrong() {
    let folder = Folder::new();
    let all = all_positions(5, 5);
    folder.out("solve 5x5 --store s");
    let path = folder.path("s/5x5/part-0000");
    let part = fs::read(&path).unwrap();
    let added = all
        .iter()
        .positions(|rows| [[4, 2, 0, 0, 0], [4, 1, 1, 0, 0]].iter().any(|x| x == &rows[..]));
    fs::write(&path, rewritten(&part, &added.chain(chunks(&part).concat()).sorted().collect_vec()))
        .unwrap();
    let ran = folder.run("check 5x5 --store s");
    for (name, first) in [
        ("two-rows", "4 2"),
        ("hook", "4 1 1"),
        ("transpose", "2 2 1 1"),
        ("last-row-unique", "4 1 1 1"),
    ] {
        assert!(
            ran.err.contains(&format!(
                "{name} is refuted; within 5x5, the smallest counterexample is {first}\n"
            )),
            "{}",
            ran.err
        );
    }
    ran.ends(1, "three-rows-one-opening is refuted");
    folder.run("verify 5x5 --store s").ends(1, "the position 4 1 1 is found as P");
}

/// The rank of the position with these rows, among those of as many rows.
fn rank(rows: &[usize]) -> usize {
    rows.iter()
        .rev()
        .zip(1..)
        .filter(|x| *x.0 > 0)
        .map(|(&length, k)| binomial(length + k - 1, k))
        .sum()
}

/// Leaves out of a stored board the P-positions that `is_lost` holds for, and keeps every checksum right.
fn lose(folder: &Folder, board: &str, is_lost: impl Fn(usize) -> bool) {
    for (path, part) in folder.files(&format!("s/{board}")).iter().filter(|x| !x.1.is_empty()) {
        let (lost, kept): (Vec<_>, Vec<_>) =
            chunks(part).concat().into_iter().partition(|&x| is_lost(x));
        if !lost.is_empty() {
            fs::write(path, rewritten(part, &kept)).unwrap();
        }
    }
}

#[test]
fn a_sample_catches_a_wrong_store_whose_checksums_are_right() {
    let folder = Folder::new();
    folder.out("solve 4x410 --store s");
    assert!(folder.out("verify --store s").contains("correctness,ok,a sample of"));
    let whole = folder.files("s");
    // One position, which the opening of a rectangle leaves. The rectangle then seems to have no opening.
    lose(&folder, "4x410", |x| x == rank(&[300, 299, 0, 0]));
    let ran = folder.run("verify --store s").ends(1, "4x410: the position");
    assert!(
        ran.out.contains("integrity,ok") && ran.err.contains("300 300 is not stored as P"),
        "{ran:?}"
    );

    // A stretch that no opening leaves, so that only the positions drawn at random can show it.
    whole.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    let left_by = |&[rows, cols, row, col]: &[u64; 4]| {
        rank(&[1, 2, 3, 4].map(|at| if at > rows { 0 } else if at < row { cols } else { col - 1 } as usize))
    };
    let spared: HashSet<_> = numbers(&out("openings 4x410")).iter().map(left_by).collect();
    let stretch = rank(&[395, 0, 0, 0])..rank(&[400, 0, 0, 0]);
    lose(&folder, "4x410", |x| stretch.contains(&x) && !spared.contains(&x));
    assert!(
        folder.run("verify --store s").ends(1, "4x410: the position").out.contains("integrity,ok")
    );
}

#[test]
fn a_later_one_of_several_passes_catches_a_wrong_store_whose_checksums_are_right() {
    let folder = Folder::new();
    folder.out("solve 15x15 --store s --tune columns=0");
    // A bit for each position takes 19 MB, more than is left, and the hook has a late rank.
    let verify = "verify --store s --full --memory 20MB --threads 2";
    assert!(folder.out(verify).contains("in full: all 155117520 positions"));
    let hook = [[15].as_slice(), &[1; 14]].concat();
    lose(&folder, "15x15", |x| x == rank(&hook));
    let words = format!("the position {} is not stored as P", hook.iter().join(" "));
    assert!(folder.run(verify).ends(1, &words).out.contains("integrity,ok"));
}

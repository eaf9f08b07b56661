//! A list of positions is written in batches, on all threads, and has the bytes of one written row by row.

use chomp_sieve::game::{Board, Region};
use chomp_sieve::report::{Destination, Format, TableWriter};
use chomp_sieve::tables::{Listing, Which, With};
use chomp_sieve::{Error, Solver};

fn written(
    listing: &Listing,
    format: Format,
    write: impl Fn(&mut TableWriter) -> Result<(), Error>,
) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let destination = Destination::probe(Some(&path)).unwrap();
    let mut table = TableWriter::new(listing.schema(), format, destination).unwrap();
    match write(&mut table).and_then(|()| table.finish()) {
        Ok(_) => std::fs::read_to_string(path).unwrap(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn batches_give_the_bytes_and_the_first_fault_of_single_rows() {
    let random = &mut fastrand::Rng::with_seed(1974);
    for _ in 0..150 {
        let board: Board =
            random.choice(["8x8", "9x5", "2x120", "1x1100", "40x2"]).unwrap().parse().unwrap();
        let region =
            Region::new(Some(board), None, random.choice([None, None, Some(25)]).unwrap()).unwrap();
        let which = random.choice([Which::P, Which::N, Which::All]).unwrap();
        let with = [
            "moves",
            "grundy",
            "corners",
            "rows/row_2",
            "sqrt(cells) as r",
            "rows - cols",
            "cols^45",
        ];
        let with = With::new(&random.choose_multiple(with, 2)).unwrap();
        let filter =
            random.choice([None, Some("cells mod 3 = 1"), Some("6/(row_1 - 4) < 5")]).unwrap();
        let solver = Solver::new().threads(random.usize(1..4).try_into().unwrap());
        let listing = Listing::new(&solver, region, which, filter, &with).unwrap();
        let format = random.choice([Format::Csv, Format::Json]).unwrap();
        let in_batches = written(&listing, format, |table| table.write_listing(&listing).map(drop));
        let by_rows = written(&listing, format, |table| listing.for_each(|row| table.write(&row)));
        assert!(in_batches == by_rows, "{listing:?}");
    }
}

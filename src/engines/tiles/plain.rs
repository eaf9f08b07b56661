//! The method of the tiles with one position at a time, for the reader and for the tests.

use std::collections::HashMap;

/// The P-positions with no row longer than its limit, in lexicographic order, each with all its rows.
pub fn p_positions(limits: &[u32]) -> Vec<Vec<u32>> {
    // For each position and row: whether the position is P, or a bite in that row wins.
    let mut shadows = HashMap::<Vec<u32>, Vec<bool>>::new();
    let mut position = vec![0; limits.len()];
    // The empty board is N, though it has no move.
    shadows.insert(position.clone(), vec![false; limits.len()]);
    let mut found = Vec::new();
    while advance(&mut position, limits) {
        let wins =
            |row: usize| position[row] > 0 && shadows[&without_last_cell(&position, row)][row];
        let wins: Vec<bool> = (0..limits.len()).map(wins).collect();
        let is_p = !wins.contains(&true);
        shadows.insert(position.clone(), wins.iter().map(|&wins| wins || is_p).collect());
        if is_p {
            found.push(position.clone());
        }
    }
    found
}

/// What is left by biting the last cell of a row. Any other bite in that row can be made from there.
fn without_last_cell(position: &[u32], row: usize) -> Vec<u32> {
    let mut left = position.to_vec();
    for length in &mut left[row..] {
        *length = (*length).min(position[row] - 1);
    }
    left
}

/// Goes on to the next position, if there is one.
fn advance(position: &mut [u32], limits: &[u32]) -> bool {
    let can_grow = |&row: &usize| {
        position[row] < limits[row] && (row == 0 || position[row] < position[row - 1])
    };
    let Some(row) = (0..limits.len()).rev().find(can_grow) else { return false };
    position[row] += 1;
    position[row + 1..].fill(0);
    true
}

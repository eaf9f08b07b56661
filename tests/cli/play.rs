//! `play`.

use crate::run::{Folder, Ran};

fn game(arguments: &str, typed: &str) -> String {
    Ran::of(&mut Folder::new().command(&format!("play {arguments}")), typed.as_bytes())
        .ends(0, "")
        .out
}

#[test]
fn hints_win_and_a_mistyped_move_is_asked_for_again() {
    let text = game("2x3", "hint\n9 9\n1 1\nc3r2\n-2 3\n\nr2c3\n(1, 3)\n1,2\n");
    assert!(text.contains("To win, play r2c3.") && text.ends_with("you win.\n"), "{text}");
    assert_eq!(text.matches("no move here").count(), 5);
}

#[test]
fn the_computer_wins_when_it_can() {
    assert!(game("5x9 --first computer", "quit\n").contains("The computer plays r3c6."));
    let text = game("--position 3,1,1", "hint\n1 3\n2 1\n");
    assert!(text.contains("No move wins") && text.ends_with("the computer wins.\n"), "{text}");
    assert!(game("--position 60 4 3 1^50", "").ends_with("unfinished.\n"));
}

#[test]
fn the_stick_game_is_played_by_its_rules() {
    let text = game("--sticks 0,0,0,1", "remove 4\nBreak 2+2\nremove_1\n");
    assert!(
        text.contains("no move here") && text.contains("The computer plays remove_2."),
        "{text}"
    );
    assert!(text.ends_with("the computer wins.\n"));
    assert!(game("--sticks 1,0,0,4 --first computer", "hint\n").contains("To win, play "));
}

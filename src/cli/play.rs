//! `chomp play`.

use std::io::{self, Write};

use itertools::Itertools;

use super::{Context, Done, Failure, query};
use crate::Solved;
use crate::game::{Bite, Board, Staircase};
use crate::puzzles::sticks::{SolvedSticks, StickMove, Sticks};
use crate::report::{Batches, StreamLine, draw};

/// Play Chomp or the stick game against perfect play
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  chomp play 5x9 --first computer")]
#[command(group = clap::ArgGroup::new("game").required(true))]
pub struct Args {
    /// The bar to start from
    #[arg(group = "game")]
    board: Option<Board>,
    /// A position to start from, such as 5,3,2
    #[arg(long, group = "game", num_args = 1..)]
    position: Vec<String>,
    /// The stick game, from these counts of lengths 1, 2, 3 and so on, such as 1,0,0,4
    #[arg(long, group = "game", value_name = "COUNTS", num_args = 1..)]
    sticks: Vec<String>,
    /// Who moves first
    #[arg(long, ignore_case = true, default_value = "you")]
    first: Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Player {
    You,
    Computer,
}

/// A game that the player with no move loses.
trait Game {
    type Move: Copy + std::fmt::Display;
    type Position: Clone;
    const RULES: &str;
    const HOW_TO_MOVE: &str;
    const ENDING: &str;

    fn position(&mut self) -> &mut Self::Position;
    fn show(&self) -> String;
    /// The move that changes least, to play for time.
    fn stalling_move(&self) -> Option<Self::Move>;
    fn winning_moves(&mut self) -> Result<Vec<Self::Move>, Failure>;
    fn read_move(text: &str, numbers: &[u32]) -> Option<Self::Move>;
    /// False if the move is not legal.
    fn play(&mut self, chosen: Self::Move) -> bool;
}

struct Chomp(Staircase, Solved);

impl Game for Chomp {
    type Move = Bite;
    type Position = Staircase;
    const RULES: &'static str = "A move eats a cell with all that lies below it and to its right. Whoever is left with the poison, X, loses.";
    const HOW_TO_MOVE: &'static str =
        "the row and column of a cell other than the poison, such as 2 3";
    const ENDING: &'static str = "Only the poison is left";

    fn position(&mut self) -> &mut Staircase {
        &mut self.0
    }

    fn show(&self) -> String {
        draw(&self.0.rows(), &[]).unwrap_or_else(|| format!("rows: {}", self.0))
    }

    fn stalling_move(&self) -> Option<Bite> {
        self.0.bites().skip(1).last()
    }

    fn winning_moves(&mut self) -> Result<Vec<Bite>, Failure> {
        Ok(self.1.answer(&self.0)?.map(|answer| answer.winning_moves).unwrap_or_default())
    }

    fn read_move(text: &str, numbers: &[u32]) -> Option<Bite> {
        let letters: String =
            text.chars().filter(|c| c.is_alphabetic() || "-.".contains(*c)).collect();
        let &[row, col] = numbers else { return None };
        ["", "rc", "rowcol"].contains(&&letters[..]).then_some(Bite { row, col })
    }

    fn play(&mut self, bite: Bite) -> bool {
        self.0.after(bite).filter(|left| left.cells() > 0).map(|left| self.0 = left).is_some()
    }
}

struct StickGame(Sticks, SolvedSticks);

impl Game for StickGame {
    type Move = StickMove;
    type Position = Sticks;
    const RULES: &'static str =
        "A move breaks one stick in two, or removes n sticks of length n. Whoever moves last wins.";
    const HOW_TO_MOVE: &'static str =
        "`remove 2` to take two sticks of length 2, or `break 1+3` to break a 4";
    const ENDING: &'static str = "No sticks are left";

    fn position(&mut self) -> &mut Sticks {
        &mut self.0
    }

    fn show(&self) -> String {
        let counts =
            (1..).zip(self.0.counts()).map(|(length, count)| format!("{count} of length {length}"));
        format!("sticks: {}", counts.format(", "))
    }

    fn stalling_move(&self) -> Option<StickMove> {
        self.0.moves().last().map(|(stick_move, _)| stick_move)
    }

    fn winning_moves(&mut self) -> Result<Vec<StickMove>, Failure> {
        Ok(self.1.winning_moves(&self.0).unwrap_or_default())
    }

    fn read_move(text: &str, numbers: &[u32]) -> Option<StickMove> {
        match *numbers {
            [length] if text.starts_with('r') => Some(StickMove::Remove(length as usize)),
            [a, b] if text.starts_with('b') || text.contains('+') => {
                Some(StickMove::Break(a.min(b) as usize, a.max(b) as usize))
            }
            _ => None,
        }
    }

    fn play(&mut self, stick_move: StickMove) -> bool {
        self.0.after(stick_move).map(|left| self.0 = left).is_some()
    }
}

const COMMANDS: &str = "  hint   shows the moves that win
  undo   takes back your last move, and the computer's reply
  help   shows this
  quit   leaves the game";

/// Plays the user's move, asking until there is one. False if the user leaves. `earlier` has the
/// positions in which the user has moved.
fn take_turn<G: Game>(
    game: &mut G,
    earlier: &mut Vec<G::Position>,
    input: &mut impl Iterator<Item = io::Result<StreamLine>>,
    out: &mut impl Write,
) -> Result<bool, Failure> {
    loop {
        write!(out, "Your move (or hint, undo, help, quit): ")?;
        out.flush()?;
        let Some(line) = input.next().transpose()? else { return Ok(false) };
        let text = line.text().unwrap_or_default().trim().to_lowercase();
        let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let numbers: Vec<_> = numbers.map(|digits| digits.parse().unwrap_or(u32::MAX)).collect();
        let before = game.position().clone();
        if ["quit", "q", "exit"].contains(&&text[..]) {
            return Ok(false);
        } else if ["hint", "h", "?"].contains(&&text[..]) {
            match game.winning_moves()?.iter().join(" or ") {
                moves if moves.is_empty() => writeln!(out, "No move wins from here.")?,
                moves => writeln!(out, "To win, play {moves}.")?,
            }
        } else if text == "help" {
            writeln!(out, "{}\nTo move, type {}.\n{COMMANDS}", G::RULES, G::HOW_TO_MOVE)?;
        } else if ["undo", "u"].contains(&&text[..]) {
            match earlier.pop().map(|position| *game.position() = position) {
                Some(()) => writeln!(out, "Your last move is taken back.\n\n{}", game.show())?,
                None => writeln!(out, "There is no move of yours to take back.")?,
            }
        } else if G::read_move(&text, &numbers).is_some_and(|chosen| game.play(chosen)) {
            earlier.push(before);
            return Ok(true);
        } else {
            writeln!(out, "That is no move here. Type {}.", G::HOW_TO_MOVE)?;
        }
    }
}

fn play<G: Game>(mut game: G, mut turn: Player) -> Done {
    let mut out = io::stdout();
    let mut earlier = Vec::new();
    let mut input = Batches::new(io::stdin().lock()).flatten_ok();
    writeln!(out, "To move, type {}.", G::HOW_TO_MOVE)?;
    loop {
        writeln!(out, "\n{}", game.show())?;
        turn = match (game.stalling_move(), turn) {
            (None, Player::You) => return Ok(writeln!(out, "{}: the computer wins.", G::ENDING)?),
            (None, Player::Computer) => return Ok(writeln!(out, "{}: you win.", G::ENDING)?),
            (Some(_), Player::You) if take_turn(&mut game, &mut earlier, &mut input, &mut out)? => {
                Player::Computer
            }
            (Some(_), Player::You) => return Ok(writeln!(out, "\nThe game is left unfinished.")?),
            (Some(stalling), Player::Computer) => {
                let chosen = game.winning_moves()?.first().copied().unwrap_or(stalling);
                game.play(chosen);
                writeln!(out, "The computer plays {chosen}.")?;
                Player::You
            }
        };
    }
}

pub fn run(args: Args, context: &Context) -> Done {
    context.has_no_output()?;
    if !args.sticks.is_empty() {
        let start: Sticks = args.sticks.join(" ").parse().map_err(Failure::usage)?;
        let too_many = |error| Failure::Machine(format!("{error}; start from fewer sticks"));
        let positions = SolvedSticks::size(&start).map_err(too_many)?;
        context.solver.settings().reserve("the game", positions as f64)?;
        return play(
            StickGame(start, SolvedSticks::reachable_from(&start).map_err(too_many)?),
            args.first,
        );
    }
    let start = query::single(&args.board.map_or(args.position, |board| vec![board.to_string()]))?;
    let solved = Solved::for_one_game(&context.solver, &start)?;
    play(Chomp(start, solved), args.first)
}

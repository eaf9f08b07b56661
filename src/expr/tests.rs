//! The language, on made-up variables.

use super::*;

const NAMES: [&str; 3] = ["rows", "cols", "order"];

const CASE: [Value; 3] = [Value::Whole(5), Value::Whole(9), Value::Whole(0)];

fn truths(text: &str, case: [Value; 3]) -> Result<Truths, MathError> {
    let claim = Claim::parse(text, &NAMES.to_vec()).unwrap_or_else(|error| panic!("{error}"));
    claim.test(&|at| case[at], String::new).map_err(|error| error.fault)
}

fn test(text: &str) -> Result<bool, MathError> {
    truths(text, CASE).map(|truths| truths == Truths::TRUE)
}

#[test]
fn a_decisive_part_settles_the_whole_wherever_it_stands() {
    let case = [Value::Whole(5), Value::Unknown, Value::Inapplicable];
    for other in ["cols > 1", "order > 1", "1/(rows - 5) > 1", "rows = 5", "rows = 4"] {
        for (decisive, operator, whole) in
            [("rows = 5", "or", Truths::TRUE), ("rows = 4", "and", Truths::FALSE)]
        {
            assert_eq!(truths(&format!("{decisive} {operator} {other}"), case), Ok(whole));
            assert_eq!(truths(&format!("{other} {operator} {decisive}"), case), Ok(whole));
        }
    }
}

#[test]
fn what_is_unknown_differs_from_what_does_not_apply() {
    let case = [Value::Whole(5), Value::Unknown, Value::Inapplicable];
    for (text, expected) in [
        ("cols > 1", Truths::UNKNOWN),
        ("not cols > 1", Truths::UNKNOWN),
        ("rows = 5 implies cols > 1", Truths::UNKNOWN),
        ("order > 1", Truths::INAPPLICABLE),
        ("not order > 1", Truths::INAPPLICABLE),
        ("cols > order", Truths::INAPPLICABLE),
        ("6 < rows < cols", Truths::FALSE),
    ] {
        assert_eq!(truths(text, case), Ok(expected), "{text}");
    }
    assert!(truths("order > 1 or cols > 1", case).unwrap().may_be_true());
    assert!(!truths("order > 1 and cols > 1", case).unwrap().may_be_true());
}

#[test]
fn only_the_branch_that_is_taken_can_fail() {
    assert_eq!(test("if(order = 0, rows, cols / order) = 5"), Ok(true));
    assert_eq!(test("if(order > 0, 1 / order, if(rows < cols, 1/2, 3)) = 0.5"), Ok(true));
    assert_eq!(test("if(order = 0, 1 / order, 1) = 1"), Err(MathError::DivisionByZero));
    assert_eq!(test("if(1 / order = 0, 1, 1) = 1"), Err(MathError::DivisionByZero));
    let case = [Value::Whole(5), Value::Unknown, Value::Inapplicable];
    assert_eq!(truths("if(cols > 1, 1, 2) = 1", case), Ok(Truths::UNKNOWN));
    assert_eq!(truths("if(order > 1, 1, 2) = 1", case), Ok(Truths::INAPPLICABLE));
    assert_eq!(truths("if(rows > 1, 1, cols + order) = 1", case), Ok(Truths::TRUE));
}

#[test]
fn an_if_that_is_malformed_or_would_take_for_ever_is_refused() {
    let doubling =
        (0..40).fold("1".into(), |inner: String, _| format!("if(0 < {inner} < 2, 1, 0)"));
    for (term, cause) in [
        ("if(rows > 1, 1)", "a condition and two numbers"),
        ("if(rows, 1, 2)", "compare it"),
        (&doubling, "nested"),
    ] {
        let error = Claim::parse(&format!("{term} = 1"), &NAMES.to_vec()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_span_of_values_decides_what_all_of_them_agree_on() {
    let case = [Value::Whole(5), Span::at_least(9u32).into(), Value::Unknown];
    for text in ["cols < 9", "cols = rows", "2 * cols <= rows + 12", "not cols >= 9"] {
        assert_eq!(truths(text, case), Ok(Truths::FALSE), "{text}");
    }
    assert_eq!(truths("cols <= 9", case), Err(MathError::TooClose));
}

#[test]
fn a_logarithm_is_compared_for_certain_and_xor_is_the_nim_sum() {
    let truths = "xor(rows, cols) = 12; xor(1, 2, 3) = 0; xor(2^100, 1) = 2^100 + 1; log(1) = 0; \
        2.1972245773362 < log(cols) < 2.1972245773363; log(1/2) < 0; floor(log(1000)/log(2)) = 9";
    truths.split(';').for_each(|text| assert_eq!(test(text), Ok(true), "{text}"));
    for (text, fault) in [
        ("log(8) = 3 * log(2)", MathError::TooClose),
        ("floor(log(1000)/log(10)) = 3", MathError::TooClose),
        ("log(order) < 1", MathError::NotPositive),
        ("xor(rows, -1) = 0", MathError::NotNatural),
        ("xor(rows, 1/2) = 0", MathError::NotNatural),
    ] {
        assert_eq!(test(text), Err(fault), "{text}");
    }
}

#[test]
fn means_what_a_mathematician_means() {
    let truths = "-2^2 = -4; 2^3^2 = 512; 2^-1 = 0.5; 7/2 = 3.5; 1/3*3 == 1; 0.1+0.2 = .3; \
        -7 mod 3 = 2; 7 % -3 = 1; 3.5 mod 1 = 1/2; 10-3-2 = 5; 1+2*3 = 7; 4 < rows <= 5 < cols; \
        rows ≤ 5 ≠ cols; not rows = 4; NOT (Rows = 4 OR cols = 4); order = 0; -(-3) = +3; \
        rows = 4 implies 1/0 = 1; 1 = 2 implies 1 = 1 implies 1 = 2; 1 = 1 or 1 = 1 and 1 = 2; \
        abs(-7/2) = 3.5; min(rows, cols, 7) = 5; max(1/2, sqrt(2)) > 1.41; floor(-7/2) = -4; \
        ceil(7/2) = 4; sqrt(cols) = 3; sqrt(1/4) = 1/2; 8^(2/3) = 4; gcd(-12, 18, 8) = 2; \
        floor(cols*sqrt(2)) = 12; floor(order*sqrt(2)) = 0; abs(6 - cols/sqrt(2)) < 3; \
        2^100 + 1 > 2^100; 2^sqrt(2) > 2.66; (1 - sqrt(2))^2 < 0.172; (-1)^(10^30) = 1; 1e3 = 1000";
    for text in truths.split(';') {
        assert_eq!(test(text), Ok(true), "{text}");
        assert_eq!(test(&format!("not ({text})")), Ok(false), "{text}");
    }
    assert_eq!(test("1 < cols < rows"), Ok(false));
}

#[test]
fn small_numbers_give_what_exact_arithmetic_gives() {
    let values = [i64::MIN, -7, -1, 1, 3, i64::MAX].map(i128::from);
    for term in [
        "rows + cols",
        "rows - cols",
        "rows * cols",
        "rows % cols",
        "min(rows, cols)",
        "max(rows, cols)",
    ] {
        // A power is always worked out exactly.
        let [quick, exact] = ["", " + 0^1"]
            .map(|end| Claim::parse(&format!("order < {term}{end}"), &NAMES.to_vec()).unwrap());
        for case in itertools::iproduct!(values, values, values).map(<[_; 3]>::from) {
            assert_eq!(
                quick.test(&|at| Value::Whole(case[at]), String::new),
                exact.test(&|at| Value::Whole(case[at]), String::new)
            );
        }
    }
}

/// `n` is both a number and one of the words of an outcome, as in the stick game.
struct WithText;

impl Scope for WithText {
    type Variable = usize;

    fn find(&self, name: &str) -> Option<usize> {
        self.names().find(name)
    }

    fn names(&self) -> Vec<String> {
        ["outcome", "guess", "moves", "n"].map(String::from).into()
    }

    fn words(&self, variable: usize) -> Option<&'static [&'static str]> {
        [&["P", "N"][..], &["P", "N"], &[]].get(variable).copied()
    }
}

#[test]
fn text_is_compared_with_text_and_with_its_own_words() {
    let parse = |text: &str| Claim::parse(text, &WithText);
    let case = [Value::Text("N"), Value::Text("P"), Value::Text("a+b c"), Value::Whole(4)];
    let holds = |text: &str| {
        parse(text).unwrap().test(&|at| case[at], String::new).map(|x| x == Truths::TRUE)
    };
    let truths =
        r#"outcome != guess; outcome = n and n = 4; P = guess; guess == 'p'; moves = "a+b c""#;
    for text in truths.split(';') {
        assert_eq!([holds(text), holds(&format!("not ({text})"))], [Ok(true), Ok(false)]);
    }
    for text in
        ["outcome = Q", "outcome = 'Q'", "outcome = 1", "outcome < guess", "moves = a", "n = 'N'"]
    {
        assert!(parse(text).is_err(), "{text}");
    }
}

#[test]
fn a_comparison_shows_the_quantity_that_it_bounds() {
    for (text, observed) in [
        ("cols/2 < 3", Some(4.5)),
        ("sqrt(2) >= rows", Some(5.0)),
        ("-1 < cols - rows <= 2^2", Some(4.0)),
        ("rows = cols + 1", Some(-5.0)),
        ("rows = 5 implies cols < 3", Some(9.0)),
        ("rows = 4 implies cols < 3", None),
        ("rows < 9 and cols < 3", None),
        ("rows < 1 or cols < 3", None),
        ("order < rows < cols", None),
    ] {
        let claim = Claim::parse(text, &NAMES.to_vec()).unwrap().observing();
        assert_eq!(claim.observe(&|at| CASE[at]), observed, "{text}");
    }
}

#[test]
fn never_guesses() {
    for (text, fault) in [
        ("1/order = 1", MathError::DivisionByZero),
        ("1 mod 0 = 1", MathError::DivisionByZero),
        ("0^-1 = 1", MathError::DivisionByZero),
        ("2^127 > 0", MathError::Overflow),
        ("cols^cols^cols > 0", MathError::Overflow),
        ("(2^126 - 1) * 2 + 2 > 0", MathError::Overflow),
        ("sqrt(-1) = 1", MathError::NotReal),
        ("gcd(1/2, 2) = 1", MathError::NotWhole),
        ("sqrt(2) * sqrt(2) = 2", MathError::TooClose),
        ("floor(sqrt(2)^2) = 2", MathError::TooClose),
    ] {
        assert_eq!(test(text), Err(fault), "{text}");
    }
}

#[test]
fn points_at_a_mistake() {
    let error = |text: &str| Claim::parse(text, &NAMES.to_vec()).unwrap_err().to_string();
    assert_eq!(error("1 ≤ colz"), "unknown name `colz`; did you mean `cols`?\n  1 ≤ colz\n      ^");
    assert!(error("cells = 1").contains("include rows, cols, order"));
    assert!(error("flor(rows) = 1").contains("`floor`"));
    assert!(error("rows = 1 adn cols = 2").contains("`and`"));
    assert!(error("rows + 1").contains("compare"));
    assert!(error("(rows = 1) + 1 = 2").contains("number"));
    assert!(error("abs(1, 2) = 1").contains("one argument"));
    assert!(error("rows = (1").ends_with("\n           ^"));
    assert!(error(&"(".repeat(101)).contains("nested"));
    for deep in ["-", "not ", "2^", "1+"] {
        let text = deep.repeat(3990 / deep.len()) + "1 = 1";
        assert!(error(&text).contains("nested"), "{deep}");
    }
    assert!(error(&"1".repeat(4001)).contains("long"));
}

//! Keeping text as text in a spreadsheet, in Markdown and in LaTeX.

use std::borrow::Cow;

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn spreadsheet(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let within_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        if "\\`*[]<>|&~$^".contains(c) || c == '_' && !within_word() {
            escaped.push('\\');
        }
        escaped.push(if c.is_whitespace() { ' ' } else { c });
    }
    escaped
}

/// Covers all that a claim can hold, for pdflatex with any font encoding.
pub fn latex(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // These would be read as part of a preceding `\\`, or join into a dash.
            '[' | '*' => escaped.extend(['{', c, '}']),
            '-' | '−' => escaped += "-{}",
            '<' | '>' | '|' => escaped.extend(['$', c, '$']),
            '\\' => escaped += r"\textbackslash{}",
            '^' => escaped += r"\textasciicircum{}",
            '~' => escaped += r"\textasciitilde{}",
            '≤' => escaped += r"$\le$",
            '≥' => escaped += r"$\ge$",
            '≠' => escaped += r"$\ne$",
            '×' => escaped += r"$\times$",
            '·' => escaped += r"$\cdot$",
            '⇒' => escaped += r"$\Rightarrow$",
            _ => escaped.push(if c.is_whitespace() { ' ' } else { c }),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(spreadsheet("-2^2 = -4"), "'-2^2 = -4");
        assert_eq!(spreadsheet("rows = -4"), "rows = -4");
        assert_eq!(markdown("row_1*2*3 <a|| _b_\n"), r"row_1\*2\*3 \<a\|\| \_b\_ ");
        assert_eq!(
            latex(r"a_1 % 2^3 ≤ \x && 1<2"),
            r"a\_1 \% 2\textasciicircum{}3 $\le$ \textbackslash{}x \&\& 1$<$2"
        );
    }
}

use super::*;

/// Each name with the number of lines that have it, or the message.
fn read(text: &str) -> Result<String, String> {
    let mut reader = Reader { delimiter: delimiter(text), ..Reader::default() };
    reader.all(text).map_err(|(line, fault)| format!("line {line}: {fault}"))?;
    Ok(reader.lines_with.iter().sorted().map(|(name, lines)| format!("{name}*{lines}")).join(" "))
}

#[test]
fn headers_titles_and_line_numbers_are_no_names() {
    for text in [
        "1,2\n2,3\n4\n",
        "1 2\n\n2  3\n4",
        "1;2\n2;3\n4;\n;\n",
        "1\t2\n2\t3\n\t4\n",
        "source,target\n1,2\n2,3\n4,\n",
        "Source;Target;Weight\n1;2;9\n2;3;9\n4;;\n",
        "My graph, again\n\nFrom To\n1 2\n2 3\n4\n",
        "# made by hand\n#source target\n1 2\n2 3\n4\n",
        "# source target\n1 2\n# a source and a target\n2 3\n4\n",
        ",source,target\n0,1,2.0\n1,2,3.0\n2,4,\n",
        ",0,1\n0,1,2\n1,2,3\n2,4,\n",
        "\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",2,3\n\"3\",4,\"\"\n",
        "\"from\" \"to\"\n\"1\" 1 2\n\"2\" 2 3\n\"3\" 4 \"\"\n",
        "```csv\n1E+00,2\n2.00,3\n4\n```\n",
        "1 2 {}\n2 3 {'weight': 4, 'colour': 5}\n4\n",
        "| lower | upper |\n|---|--:|\n| 1 | 2 |\n| 2 | 3 |\n| 4 | |\n",
        "source,target\n1,2\nsource,target\n2,3\n4,\n",
    ] {
        assert_eq!(read(text).as_deref(), Ok("1*1 2*2 3*1 4*1"), "{text}");
    }
}

#[test]
fn any_text_can_be_a_name() {
    for (text, names) in [
        ("-,--\n-,+\n", "+*1 -*2 --*1"),
        ("{} {1}\n{1} {1,2}\n", "{1,2}*1 {1}*2 {}*1"),
        ("\"(1, 2)\",\"(1, 3)\"\n", "(1, 2)*1 (1, 3)*1"),
        ("New York,Boston\nNew York\nSan Diego,\n", "Boston*1 New York*2 San Diego*1"),
        ("from,to\nsource,target\n", "source*1 target*1"),
        ("a,b\nc,d\n", "a*1 b*1 c*1 d*1"),
        ("a,A\n1e3,1.5\n", "1.5*1 1e3*1 A*1 a*1"),
        ("0,1\n2,3\n", "0*1 1*1 2*1 3*1"),
    ] {
        assert_eq!(read(text).as_deref(), Ok(names), "{text}");
    }
}

#[test]
fn what_can_be_read_in_two_ways_is_refused() {
    for (text, line, cause) in [
        ("left,right\nann,bob\nbob,cy\n", 1, MAY_BE_HEADER),
        ("Edges\na,b\n", 1, MAY_BE_HEADER),
        ("u v\na b\n", 1, MAY_BE_HEADER),
        ("a,b\n1,2\n", 1, MAY_BE_HEADER),
        ("0,1\na,b\n", 1, MAY_BE_HEADER),
        ("source,target\nsource,a\n", 1, MAY_BE_NAMES),
        ("a,b\nsource,target\nc,d\n", 1, MAY_BE_NAMES),
        ("a,b\nb,c\nc d\n", 3, MAY_BE_PAIR),
        ("a-b\nb-c\n", 1, MAY_BE_PAIR),
        ("(1,2)\n(2,3)\n", 1, MAY_BE_PAIR),
        ("ann,bob\nBob,cy\n", 2, "or rename one"),
        ("a,b\nc,NA\n", 2, MAY_BE_MISSING),
        ("0,a,b\n1,b,c\n", 1, TOO_MANY_CELLS),
        ("a -> b\n", 1, TOO_MANY_CELLS),
        ("(a, b)\n(b, c)\n", 1, TOO_MANY_CELLS),
        ("a b\nb c\nc,d\n", 3, TOO_MANY_CELLS),
        ("source,target\n", 1, NO_NAMES),
        ("", 1, NO_NAMES),
    ] {
        let message = read(text).unwrap_err();
        assert!(
            message.starts_with(&format!("line {line}: ")) && message.ends_with(cause),
            "{message}"
        );
    }
}

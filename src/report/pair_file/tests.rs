use super::names::{
    MAY_BE_COMMENT, MAY_BE_HEADER, MAY_BE_MISSING, MAY_BE_PAIR, MAY_BE_SAME, NO_NAMES,
};
use super::*;

/// The elements of the file as a graph, but for the poison, or the message.
fn read(text: &str) -> Result<String, String> {
    let mut reader = Reader::new(text);
    reader.all(text).map_err(|(line, fault)| format!("line {line}: {fault}"))?;
    let graph = crate::poset::Poset::graph("", &reader.pairs).unwrap().elements().unwrap();
    Ok((1..graph.above().len()).map(|cell| graph.name(cell)).sorted().join(" "))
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
        "#,source,target\n1,1,2\n2,2,3\n3,4,\n",
        "\"1\", \"2\"\n\"2\", \"3\"\n\"4\"\n",
        ",0,1\n0,1,2\n,0,1\n0,2,3\n1,4,\n",
        "from,to\n1,2\n\u{feff}From,To\n2,3\n4\n",
        "1,2\n\u{feff}2,3\n4\n",
        "\"# a path, and a vertex\",\n1,2\n# 1,3\n2,3\n4,\n",
        "source target\n------ ------\n1 2\n2 3\n4\n",
        "1 2 {}\n2 3 {'weight': 4, 'colour': 5}\n4\n",
        "| lower | upper |\n|-|-:|\n| 1 | 2 |\n| 2 | 3 |\n| 4 | |\n",
        "source,target\n1,2\nsource,target\n2,3\n4,\n",
    ] {
        assert_eq!(read(text).as_deref(), Ok("1 1:2 2 2:3 3 4"), "{text}");
    }
}

#[test]
fn any_text_can_be_a_name() {
    for (text, names) in [
        ("lower,upper\n-,--\n-,+\n", "+ - -- -:+ -:--"),
        ("{1} {1,2}\n", "{1,2} {1} {1}:{1,2}"),
        ("\"(1, 2)\",#1\n", "#1 (1, 2) (1, 2):#1"),
        ("New York,Ely\nNew York\nSan Diego,\n", "Ely New York New York:Ely San Diego"),
        ("from,to\nsource,target\ntarget,\n", "source source:target target"),
        ("a,b\nc,d\n", "a a:b b c c:d d"),
        ("a,A\n1e3,1.5\n", "1.5 1e3 1e3:1.5 A a a:A"),
        ("0,1\n2,3\n", "0 0:1 1 2 2:3 3"),
        ("a,\u{e9}\ne\u{301},b\n", "a a:é b é é:b"),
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
        ("ann,cy\nCy,bob\n", 2, MAY_BE_SAME),
        ("a: b\nb: c\n", 2, MAY_BE_SAME),
        ("1;2,0\n2;3,0\n", 2, MAY_BE_SAME),
        ("a b\n#b c\n", 2, MAY_BE_COMMENT),
        ("a,b\n\"# 1\",\"b\"\n", 2, MAY_BE_COMMENT),
        ("# 1,b\nb,# 1\n", 2, MAY_BE_COMMENT),
        ("K3\na,b\n", 1, MAY_BE_HEADER),
        ("Path 3\n1 2\n2 3\n", 1, MAY_BE_HEADER),
        ("V1,V2\n1,2\nV1,V2\n2,3\n", 1, MAY_BE_HEADER),
        ("source,target\na,b\nfrom,to\nb,c\n", 3, MAY_BE_HEADER),
        (",4\n1,2\n2,3\n", 1, MAY_BE_NAMES),
        ("source,target\n1,2,5\n", 2, records::UNEVEN),
        ("source,target\n1 2\n2 3\n", 2, records::UNEVEN),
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

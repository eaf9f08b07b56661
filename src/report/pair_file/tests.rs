use itertools::Itertools;

use super::doubts::{MAY_BE_PAIR, MAY_BE_REMARK, MAY_BE_SECOND_COUNT};
use super::header::MAY_BE_NUMBERED;
use super::names::{CUT_WRONGLY, MAY_BE_COMMENT, MAY_BE_MISSING, MAY_BE_SAME, NOT_TEXT};
use super::reader::MAY_BE_NAMES;
use super::*;
use crate::report::records::UNEVEN;

const MAY_BE_HEADER: &str = "may be a header or a title, or a part of the order";
const MAY_BE_COUNT: &str = "may be a count of what follows";
const TOO_MANY_CELLS: &str = "a pair has two cells";

fn read(text: &str) -> Result<String, String> {
    read_with(text, None, "")
}

/// The elements of the file as a graph, but for the poison, or the message.
fn read_with(text: &str, header: Option<bool>, fields: &str) -> Result<String, String> {
    let fields = fields.split_terminator(',').map(String::from).collect();
    let file = Reader::read(text, &PairOptions { header, fields, is_graph: true });
    let file = file.map_err(|x| x.into_error("file", &|name, _| name.into()).to_string())?;
    let graph = crate::poset::Poset::graph("", &file.pairs).unwrap().elements().unwrap();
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
        "% a path\n1 2\n// and a vertex\n2 3\n% here\n4\n",
        "3\n1 2\n2 3\n4\n",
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
        ("a,b\n", "a a:b b"),
        ("a,b\nb,c\nd,e\n", "a a:b b b:c c d d:e e"),
        ("a,A\nA,1e3\n1e3,1.5\n", "1.5 1e3 1e3:1.5 A A:1e3 a a:A"),
        ("(0, 0) (0, 1) {'weight': 2}\n", "(0, 0) (0, 0):(0, 1) (0, 1)"),
        ("1 2\n2 3\n", "1 1:2 2 2:3 3"),
        ("3 2\n1 2\n2 3\n", "1 1:2 2 3 3:2"),
        ("0 1\n1 0\n", "0 0:1 1"),
        ("from,to\n1,\n2,\n", "1 2"),
        ("0 1\n2 3\n", "0 0:1 1 2 2:3 3"),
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
        ("a,b\nc,d\n", 1, MAY_BE_HEADER),
        ("0,1\n1,2\n", 1, MAY_BE_HEADER),
        ("0\t1\n2\t3\n", 1, MAY_BE_HEADER),
        ("id,boss\n1,2\n2,3\n", 1, MAY_BE_HEADER),
        ("A graph of mine\n1 2\n", 1, MAY_BE_HEADER),
        ("3\n0 1\n1 2\n", 1, MAY_BE_COUNT),
        ("3\n3\n0 1\n1 2\n0 2\n", 1, MAY_BE_COUNT),
        ("# a path\n9\na b\nb c\n", 2, MAY_BE_COUNT),
        ("2\n7 8\n8 9\n", 1, MAY_BE_COUNT),
        ("3 2\n0 1\n0 2\n", 1, MAY_BE_COUNT),
        ("2 3\n0 1\n0 2\n", 1, MAY_BE_COUNT),
        ("5,2\n1,2\n2,1\n2,3\n3,2\n", 1, MAY_BE_COUNT),
        ("4\n5\n1 2\n1 3\n1 4\n2 3\n2 4\n", 2, MAY_BE_SECOND_COUNT),
        ("source,target\n(id),(id)\n1,2\n", 2, MAY_BE_REMARK),
        ("source,target\nname,name\nann,bob\n", 2, MAY_BE_REMARK),
        ("source,target\n[m],[s]\nann,bob\n", 2, MAY_BE_REMARK),
        ("1 2\n2 3\n3 4\nc one\nc two\n", 4, MAY_BE_REMARK),
        ("1,2\n2,3\nTotal,2\n", 3, MAY_BE_REMARK),
        ("1 2\n2 3\nend\n", 3, MAY_BE_REMARK),
        ("a b\n-- note\nb c\n", 2, MAY_BE_COMMENT),
        ("1 2\n%note\n2 3\n", 2, MAY_BE_COMMENT),
        ("source;target\n1 2;\n2 3;\n", 2, MAY_BE_PAIR),
        ("a\0,\0b\0\n", 1, NOT_TEXT),
        ("u v\na b\n", 1, MAY_BE_HEADER),
        ("a,b\n1,2\n", 1, MAY_BE_HEADER),
        ("0,1\na,b\n", 1, MAY_BE_HEADER),
        ("source,target\nsource,a\n", 1, MAY_BE_NAMES),
        ("0 1 3\n1 2\n2 3\n3\n", 1, TOO_MANY_CELLS),
        ("NaN,2\n2,3\n", 1, MAY_BE_MISSING),
        ("ab,c\nc,ａｂ\n", 2, MAY_BE_SAME),
        ("a,b\nsource,target\nc,d\n", 1, MAY_BE_NAMES),
        ("a,b\nb,c\nc d\n", 3, MAY_BE_PAIR),
        ("ann,cy\nCy,bob\n", 2, MAY_BE_SAME),
        ("a: b\nb: c\n", 2, MAY_BE_SAME),
        ("1;2,0\n2;3,0\n", 2, MAY_BE_SAME),
        ("a b\n#b c\n", 2, MAY_BE_COMMENT),
        ("a,b\n\"# 1\",\"b\"\n", 2, MAY_BE_COMMENT),
        ("# 1,b\nb,# 1\n", 2, MAY_BE_COMMENT),
        ("K3\na,b\n", 1, MAY_BE_HEADER),
        ("Path 3\n1 2\n2 3\n", 1, MAY_BE_HEADER),
        ("V1,V2\n1,2\nV1,V2\n2,3\n", 1, MAY_BE_HEADER),
        ("source,target\na,b\nfrom,to\nb,c\n", 3, MAY_BE_REMARK),
        (",4\n1,2\n2,3\n", 1, MAY_BE_NUMBERED),
        ("source,target\n1,2,5\n", 2, UNEVEN),
        ("source,target\n1 2\n2 3\n", 1, MAY_BE_HEADER),
        ("a,b\nc,NA\n", 2, MAY_BE_MISSING),
        ("0,a,b\n1,b,c\n", 1, TOO_MANY_CELLS),
        ("a -> b\n", 1, TOO_MANY_CELLS),
        ("a b\nb c\nc,d\n", 3, CUT_WRONGLY),
        ("source,target\n", 1, "no names"),
        ("", 1, "no names"),
    ] {
        let message = read(text).expect_err(text);
        let is_at_line = message.starts_with(&format!("file, line {line}: "));
        assert!(is_at_line && message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn another_format_is_refused_by_its_name() {
    for (text, format) in [
        ("1\n2\n3\n", "no pair"),
        ("a-b\nb-c\n", "no pair"),
        ("(a, b)\n(b, c)\n", "no pair"),
        ("1 2;\n2 3;\n", "no pair"),
        ("D~{\nDhc\n", "graph6"),
        (">>sparse6<<:Bd\n", "graph6"),
        ("011\n101\n110\n", "a matrix"),
        ("3\n0 1 1\n1 0 1\n1 1 0\n", "a matrix"),
        (",a,b,c\na,0.0,1.0,0.0\nb,1.0,0.0,1.0\nc,0.0,1.0,0.0\n", "a matrix"),
        ("[0 1]\n[0 0]\n", "a matrix"),
        ("// mine\nstrict graph G {\n  a -- b;\n}\n", "DOT"),
        ("digraph\n{\na -> b\n}\n", "DOT"),
        ("graph [\n  node [\n    id 0\n  ]\n]\n", "GML"),
        ("<?xml version='1.0'?>\n<graphml>\n</graphml>\n", "GraphML"),
        ("c a path\np edge 3 2\ne 1 2\ne 2 3\n", "DIMACS"),
        ("{\"nodes\": [{\"id\": 0}],\n\"edges\": []}", "JSON"),
        ("[[0, 1],\n[1, 2]]", "JSON"),
        ("*Vertices 2\n*Edges\n1 2\n", "Pajek"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n", "Matrix Market"),
        ("#a.py\n# GMT Mon May  3 10:00:00 2027\n# \n0 1\n1\n", "read_adjlist"),
        ("1 ann\n2 bob\n#\n1 2\n", "Trivial Graph Format"),
    ] {
        let message = read(text).expect_err(text);
        assert!(message.contains(format), "{text}: {message}");
    }
}

#[test]
fn the_user_can_say_what_the_file_does_not() {
    for (text, header, fields, names) in [
        ("0,1\n0,1\n1,2\n", Some(true), "", "0 0:1 1 1:2 2"),
        ("0,1\n1,2\n", Some(false), "", "0 0:1 1 1:2 2"),
        ("from,to\nto,x\n", Some(false), "", "from from:to to to:x x"),
        ("from,to\nfrom,to\nto,\n", Some(true), "", "from from:to to"),
        ("# counted\n3\n0 1\n0 2\n", Some(true), "", "0 0:1 0:2 1 2"),
        ("id,boss\n1,2\n", Some(true), "", "1 1:2 2"),
        ("name\na\nb\n", Some(true), "", "a b"),
        ("a -> b\nb -> c\n", None, "1,3", "a a:b b b:c c"),
        ("Roads\nkm;Here;There\n5;a;b\n", None, "here,there", "a a:b b"),
        ("0,1,2\n0,1,2\n", None, "0,1", "0 0:1 1"),
        ("source,target,via\na,b,c\n", None, "1,3", "a a:c c"),
        ("\"V1\" \"V2\"\n\"7\" 1 2\n", None, "V1,V2", "1 1:2 2"),
    ] {
        assert_eq!(read_with(text, header, fields).as_deref(), Ok(names), "{text}");
    }
    for (text, header, fields, cause) in [
        ("# u v\n1 2\n2 3\n", Some(true), "", "the comment above it"),
        ("3\n2\n0 1\n0 3\n", Some(true), "", MAY_BE_SECOND_COUNT),
        ("1\n2\n", Some(false), "", "no pair"),
        ("0,1,2\n4,5,6\n", None, "1,2", MAY_BE_HEADER),
        ("0,1,2\n4,5,6\n", Some(true), "1,2", "fit both"),
        ("a,b\n1,2\n", None, "a,c", "no header has both"),
        ("1,2\n", None, "1,1", "two different columns"),
        ("1,2\n", None, "1,3", "no pair"),
    ] {
        let message = read_with(text, header, fields).expect_err(text);
        assert!(message.contains(cause), "{text}: {message}");
    }
}

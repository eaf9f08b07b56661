//! Files as people and programs save them.

use super::*;

fn read_fields(text: &str, fields: &str) -> Result<String, (usize, Fault)> {
    let fields = fields.split_terminator(',').map(String::from).collect_vec();
    match PositionFile::read(text.as_bytes(), &fields, 1 << 20) {
        Ok(file) => Ok(file.positions.iter().join("/")),
        Err(PositionFileError::Line(line, fault)) => Err((line, fault)),
        Err(other) => panic!("{other}"),
    }
}

fn read(text: &str) -> Result<String, usize> {
    read_fields(text, "").map_err(|fault| fault.0)
}

#[test]
fn reads_files_as_they_are_saved() {
    for text in [
        "5 3 2\n4 1",
        "\n[5, 3, 2]\n\n(4,1,0)\n",
        "5;3;2;;\n;;;;\n4;1;;;\n",
        "5\t3\t2\n4\t1\t\n",
        "\"5\",\"3\",\"2\"\n\"4\",\"1\",\"\"\n",
        "\"5,3,2\",\n\"4,1\",\n",
        "My positions, 2026\n\na,b,c\n5,3,2\n4,1,\n",
        "Positions,,\nrow_1,row_2,row_3\n5,3,2\n4,1,\n",
        "2026 results\n5,3,2\n4,1",
        "Position\n5,3,2\n4,1\n",
        "2026 results\nid; Position ;note\n1;5,3,2;\"a\nb\"\n\n2;4 1\n",
        "position,outcome,winning_moves,moves\n5 3 2,P,0,\n4 1,N,1,r1c3\n",
        "Row 2,row_1,ROW_3,outcome\n3,5,2,P\n1,4,0,N\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",5,3,2\n\"2\",4,1,NA\n",
        ",0,1,2\n0,5,3,2.0\n1,4,1,\n",
        "0,1,2\n5,3,2\n4,1,0\n",
        "position\n5 3 2\nPosition\n4 1\n",
        "position,note\n5 3 2,a 5\" bar\n4 1,none\n",
        "\"V1\" \"V2\" \"V3\"\n\"7\" 5 3 2\n\"9\" 4 1 NA\n",
        "\"position\" \"note\"\n\"1\" \"5 3 2\" \"\"\n\"2\" \"4,1\" \"x\"\n",
        "\"position\"\n\"1\" \"5 3 2\"\n\"2\" \"4 1\"\n",
        "  V1 V2 V3\n1  5  3  2\n2  4  1  0\n",
        "row_1 row_2 row_3 grundy\n5 3 2 0\n4 1 0 1\n",
        "| position | outcome |\n|---|---|\n| 5 3 2 | P |\n| 4 1 | N |\n",
        "Start position\n5 3 2\n4 1\n",
        "id,a,b,c,note\n9,5,3,2,fine\n10,4,1,0,\n",
        "x,y,z,Grundy\n5,3,2,0\n4,1,0,1\n",
        "p q r grundy\n5 3 2 0\n4 1 0 1\n",
        "long,less,least\n5,3,2\n4,1\n",
        "row_1,row_2,row_3,grundy\n5,3,2,0\n4,1,0,1\n",
        "row_1,row_2,row_3,outcome\n5,3,2,P\nrow_1,row_2,outcome\n4,1,N\n",
        "a,b,c\n5,3,2\n\na,b,c\n4,1,0\n",
        "Exported 2026-01-05 10:30\nRow 1\tRow 2\tRow 3\n5\t3\t2\n4\t1\n",
        "5.000000000000000000e+00 3.0e+00 2E+00\n4 1 0\n",
        "[[5,3,2],[4,1]]",
        "[ [ 5, 3,\n  2 ],\n  [ 4, 1 ] ];\n",
        "From Mathematica\n{{5, 3, 2}, {4, 1}}",
        "(5,3,2); (4,1),",
        "[5,3,2]\n4 1",
        r#"["5 3 2", "4,1"]"#,
        r#"[{"position": "5 3 2", "winning_moves": 0}, {"position": [4, 1]}]"#,
        "{\"0\":5,\"1\":3,\"2\":2.0}\n{\"0\":4,\"1\":1,\"2\":null}\n",
    ] {
        assert_eq!(read(text).as_deref(), Ok("5 3 2/4 1"), "{text}");
    }
    for text in [
        "rows cols\n2 3",
        "rows,columns,positions\n2,3,1\n",
        "rows,cols\n2.0,3.0",
        r#"[{"rows":2,"cols":3}]"#,
        "2x3",
    ] {
        assert_eq!(read(text).as_deref(), Ok("3 3"), "{text}");
    }
    assert_eq!(read("position,move_row,move_col\n2,1,2\n").as_deref(), Ok("2"));
}

#[test]
fn gives_the_line_of_anything_doubtful() {
    for (text, line) in [
        ("2,3,5\n4,1", 1),
        ("5,3,x\n4,1", 1),
        ("NaN,3,2\n4,1", 1),
        ("#DIV/0! 3 2\n4,1", 1),
        ("l0,3,2\n4,1", 1),
        ("5,3,2\n\ntotal\n", 3),
        ("5\t\t2", 1),
        ("\"5,3\",2\n", 1),
        ("5,3 # the first one\n4,1", 1),
        ("position,comment\n5,3\n", 2),
        ("row_1,row_2,\n5,3,2\n", 2),
        ("position,outcome,winning_moves\n5,3,2\n", 2),
        ("row_1,row_2,rwo_3\n5,3,2\n", 2),
        ("position,note\n5 3,\"abc\n4 1,x\n", 2),
        ("just words\n", 1),
        ("position,note\n\n\n5 3,a\n\n5,3,2,b\n", 6),
        ("row_1,row_2,row_3\n5,,2\n", 2),
        ("row_1,row_3\n5,2\n", 1),
        ("position,position\n5,2\n", 1),
        ("1,2,3\n4,1", 1),
        ("1,0,P\nrow_1,row_2,outcome\n2,1,P", 1),
        ("[[5,3],\n[1,4]]", 2),
        ("[[5,3],\n7,[4,1]]", 2),
        ("[5,3],2", 1),
        ("[[5,3],[4,1]", 1),
        ("[\n{\"position\": \"5 3\"},\n{\"position\": \"3 5\"}]", 3),
        (r#"{"0":{"0":5,"1":4},"1":{"0":3,"1":1}}"#, 1),
    ] {
        assert_eq!(read(text), Err(line), "{text}");
    }
}

#[test]
fn what_is_ambiguous_is_read_only_with_fields() {
    for (text, by_name, by_number) in [
        ("a,b,c,weight\n5,3,2,1\n4,1,0,0\n", "a,B,c", "1,2,3"),
        ("Mine\nX;V1;V2;V3\n9;5;3;2\n10;4;1;0\n", "V1,V2,V3", "2,3,4"),
        ("long,least,less,grundy\n5,2,3,0\n4,0,1,1\n", "long,less,least", "1,3,2"),
        ("Unnamed: 0;long;less;least\n7;5;3;2\n8;4;1;0\n", "long,less,least", "2,3,4"),
        ("a b c weight\n5 3 2 1\n4 1 0 0\n", "a,b,c", "1,2,3"),
        ("P,5,3,2\nN,4,1,0\n", "2,3,4", "2,3,4"),
        ("my first,5,3,2\nmy second,4,1,0\n", "2,3,4", "2,3,4"),
        ("5,3,2,P\n4,1,0,N\n", "1,2,3", "1,2,3"),
        (r#"[{"shape":"5 3 2","g":0},{"shape":"4 1","g":1}]"#, "shape", "1"),
    ] {
        assert!(matches!(read_fields(text, ""), Err((_, Fault::Columns(_)))), "{text}");
        for fields in [by_name, by_number] {
            assert_eq!(
                read_fields(text, fields).ok().as_deref(),
                Some("5 3 2/4 1"),
                "{text} {fields}"
            );
        }
        assert!(read_fields(text, "none").is_err());
    }
    for fields in ["0,1,2", "2,3,4"] {
        assert_eq!(read_fields(",0,1,2\n0,5,3,2\n", fields).ok().as_deref(), Some("5 3 2"));
    }
}

#[test]
fn two_columns_that_may_be_the_sides_of_a_bar_are_refused() {
    for header in ["height,width", "m,n", "N,M", "x,y", "h,w", "length,breadth"] {
        for delimiter in [",", ";", "\t", " "] {
            let text = format!("{header}\n7,4\n6,6\n").replace(',', delimiter);
            assert!(matches!(read_fields(&text, ""), Err((1, Fault::Columns(_)))), "{text}");
            assert_eq!(read_fields(&text, header).ok().as_deref(), Some("7 4/6 6"), "{text}");
        }
    }
    assert!(read("id,height,width\n9,7,4\n").is_err() && read("m,n,grundy\n7,4,1\n").is_err());
    assert_eq!(read("p,q\n7,4\n").as_deref(), Ok("7 4"));
}

#[test]
fn fields_that_are_numbers_never_match_a_line_of_data() {
    for (text, fields, expected) in [
        ("N,3,2,1\nN,4,4,4\n", "2,3,4", "3 2 1/4 4 4"),
        ("2,1,7\n3,1,8\n", "1,2", "2 1/3 1"),
        ("[3] -> 1\n[4,2] -> 0\n", "1", "3/4 2"),
    ] {
        assert_eq!(read_fields(text, fields).ok().as_deref(), Some(expected), "{text}");
    }
    assert!(matches!(read_fields("0,1,2,3\n9,5,3,2\n", "1,2,3"), Err((1, Fault::Layout(_)))));
    assert!(matches!(read_fields("N,4,x,2\nN,4,4,4\n", "2,3,4"), Err((1, _))));
}

#[test]
fn a_short_file_cannot_fill_the_memory() {
    assert!(matches!(read_fields(&"1^3000000\n".repeat(9), ""), Err((..4, Fault::Memory))));
}

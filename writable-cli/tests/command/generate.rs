//! `writable generate`. The tests of `writable-java` compile and run what the generators give.

use crate::sandbox::Sandbox;

#[test]
fn a_class_is_printed_in_either_language() {
    let sandbox = Sandbox::new();
    let point = "--class 'com.example.Point=x:int,lastSeen:vlong desc' com.example.Point";
    let rust = sandbox.run(&format!("generate rust {point}")).text();
    let field = "    #[writable(vint, desc)]\n    pub last_seen: i64,\n";
    assert!(rust.contains(field), "{rust}");
    assert!(rust.contains("A layout gives no hash"), "{rust}");

    let java = sandbox.run(&format!("generate java {point}")).text();
    assert!(java.starts_with("package com.example;\n"), "{java}");
    assert!(java.contains("WritableComparator.define(Point.class"));
}

#[test]
fn what_cannot_be_generated_prints_no_source() {
    let sandbox = Sandbox::new();
    for (arguments, why) in [
        ("java a.Missing", "`a.Missing` is not known"),
        ("rust org.apache.hadoop.io.Text", "built in"),
        ("rust --class 'a.B=d:date<int>,x:int if d' a.B", "B.x"),
    ] {
        let run = sandbox.run(&format!("generate {arguments}"));
        assert_eq!(run.says(1, why), "");
    }
}

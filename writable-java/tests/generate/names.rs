//! Names stay names, and what cannot be generated is an error. The live tests compile these classes.

use writable_java::generate::Blueprint;
use writable_layout::Classes;

use crate::trial::judge;
use crate::{hadoop, scratch};

pub const CLASSES: &str = r#"
a.Text = class:text, type:utf, self:int, "*/ evil() /*":int, "\"); evil(\"":int, "\\u000a evil()":int,
    "é":int, "ü":int, aB:int, a_b:int, java:bytes, order:int, other:int, in:array<(String:utf,"1":int)>,
    list:(Self:enum<"\"); evil(\"","\\u0022","é",all,Self>), Option:(a:option<int>,b:a.Cursor),
    kind:union<0="*/",1=variant(variant:int),2=Text(text),3=Cursor(x:int,y:int)>
a.Cursor = Vec:(Box:array<long>), next:option<a.Cursor>
"a.Outer$Inner" = array<text>
"#;
pub const NAMES: [&str; 3] = ["a.Text", "a.Cursor", "a.Outer$Inner"];

fn blueprint(class: &str) -> Blueprint {
    Blueprint::of_class(class, &Classes::new().define(CLASSES).unwrap(), None).unwrap()
}

#[test]
fn names_cannot_alter_the_code() {
    let blueprint = blueprint("a.Text");
    let java = blueprint.java().unwrap();
    assert!(java.is_ascii() && !java.contains("\\u00"), "{java}");
    // With escaped quotes gone, every other piece of a line is outside the strings.
    for source in [java, blueprint.rust().unwrap().replace("\\\"", "")] {
        for line in source.lines() {
            assert!(
                line.split('"')
                    .step_by(2)
                    .all(|code| !code.contains("evil(")),
                "{line}"
            );
        }
    }
}

fn refusals(class: &str, layout: &str) -> [Option<String>; 2] {
    let classes = Classes::new()
        .define(&format!("{class:?} = {layout}"))
        .unwrap();
    let blueprint = Blueprint::of_class(class, &classes, None).unwrap();
    [blueprint.rust(), blueprint.java()].map(|x| x.err().map(|error| error.to_string()))
}

#[test]
fn what_cannot_be_generated_is_named() {
    let [_, java] = refusals("a.B", "n:int, part:sized<array<int;n>>");
    assert_eq!(
        java.unwrap(),
        "B.part: a sized part that depends on other fields cannot be a part of a key"
    );
    let [rust, _] = refusals("a.B", "day:date<int>, x:int if day > 0");
    assert_eq!(
        rust.unwrap(),
        "B.x: as an operand: Rust is not generated for `date<int>`"
    );
    let [rust, java] = refusals("a.class.B", "x:int");
    assert_eq!(
        (rust, &*java.unwrap()),
        (None, "Java source cannot name a class \"a.class.B\"")
    );
}

#[test]
#[ignore = "needs Java and Maven"]
fn a_class_compiles_beside_the_nested_class_that_it_holds() {
    let classes = r#"generated.Outer = first:"generated.Outer$Inner"
        "generated.Outer$Inner" = x:int, y:text"#;
    let (classes, folder) = (Classes::new().define(classes).unwrap(), scratch("nested"));
    let names = ["generated.Outer", "generated.Outer$Inner"];
    for class in names {
        let java = Blueprint::of_class(class, &classes, None)
            .unwrap()
            .java()
            .unwrap();
        let file = format!("{}.java", class.rsplit('.').next().unwrap());
        std::fs::write(folder.join(file), java).unwrap();
    }
    let values = [b"\0\0\0\x07\x01a"];
    let answers = judge(
        &folder,
        &hadoop(),
        &names.map(|class| (class, "value", &values[..])),
    );
    assert_eq!(answers, [["x000000070161"]; 2]);
}

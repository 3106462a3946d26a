//! CSV as records. An input is the layout of the values, a newline and a file.

#![no_main]

use std::io::Cursor;

use writable::RuntimeLayout;
use writable_arrow::{FileFormat, RecordOptions};
use writable_fuzz::{OPTIONS, heading, is_past_a_limit, seeds};
use writable_io::fs::DataFile;
use writable_io::records::RecordSource;

fn values(layout: &RuntimeLayout, file: Vec<u8>) -> writable_io::Result<Vec<Vec<u8>>> {
    let options = RecordOptions::new().value(layout.clone());
    let mut records = options.decoding(OPTIONS.clone()).open_with(
        FileFormat::Csv,
        vec![DataFile::named("in.csv")],
        move |_| Ok(Cursor::new(file.clone())),
    )?;
    let mut values = Vec::new();
    while let Some((_, value)) = records.next_record()? {
        values.push(value.to_vec());
    }
    Ok(values)
}

fn check(layout: &RuntimeLayout, file: &[u8]) {
    let values_read = match values(layout, file.to_vec()) {
        Ok(values) => values,
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error}"),
    };
    for value in &values_read {
        if let Err(error) = layout.validate_with(value, &OPTIONS) {
            assert!(is_past_a_limit(&error), "{error}");
        }
    }
    if file.is_ascii() {
        let marked = ["\u{feff}".as_bytes(), file].concat();
        assert_eq!(values(layout, marked).unwrap(), values_read);
    }
}

fn examples() -> Vec<Vec<u8>> {
    let examples = [
        "id:int,name:text,ok:boolean,score:option<double>\nid,name,ok,score\r\n1,\"Zoë \"\"Z\"\"\",true,0.5\r\n2,'=x,FALSE,\r\n",
        "time:timestamp<long,ms>,day:date<int>,price:decimal<long,2>,raw:bytes\nsep=;\nTime;Day;Price;raw\n2020-01-02 03:04:05.678;1969-12-31;-12.50;00ff\n",
        "a:array<int>,m:map<text,vlong>,e:enum<RED,GREEN>\na\tm\te\n[1,2]\t\"{\"\"a\"\":1}\"\tRED\n\n",
        "n:ubyte,u:union<0=Dot,1=Id(long)>,o:utf if n & 1\nn, u, o\n1, \"{\"\"Id\"\":3}\", x\n",
        "map\nvalue\n\"{\"\"a\"\":1.5}\"\n",
    ];
    examples.map(Vec::from).into()
}

libfuzzer_sys::fuzz_target!(init: seeds::plant(examples), |input: &[u8]| {
    if let Some((layout, file)) = heading(input)
        && let Ok(layout) = layout.parse()
    {
        check(&layout, file);
    }
});

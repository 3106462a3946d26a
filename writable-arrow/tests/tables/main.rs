//! Records to tables and back.

mod csv;
mod ddl;
mod dynamic;
mod engines;
mod files;
mod hive;
mod labels;
mod layouts;
mod records;
#[path = "../../../tests/spark-sql/session.rs"]
mod session;
mod spark;
mod support;

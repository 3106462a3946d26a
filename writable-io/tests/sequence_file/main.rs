//! SequenceFiles, judged by files that Hadoop wrote and, in `live`, by Hadoop itself.

mod ahead;
mod append;
mod checksums;
mod codecs;
mod damage;
mod dynamic;
mod faulty_io;
mod hadoop;
mod header;
mod listing;
mod live;
mod maps;
mod output;
mod positions;
mod salvage;
mod samples;
mod scan;
mod support;
mod typed;
mod zeros;

//! The integration tests, as one binary so that they link once.

mod bad_specs;
mod cli;
mod definitions;
mod docs;
mod engine;
mod front;
mod groups;
mod language;
mod large_spaces;
mod layers;
mod levels;
mod limits;
mod look_alike_blocks;
mod manual_specs;
mod maps;
mod overlays;
mod pictures;
mod proofs;
mod real_files;
mod rules;
#[cfg(unix)]
mod walkthroughs;

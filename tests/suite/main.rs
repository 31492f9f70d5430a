//! The integration tests, as one binary so that they link once.

mod cli;
mod engine;
mod manual_specs;
mod pictures;

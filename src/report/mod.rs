//! Answers as text, JSON and pictures.

pub mod dot;
mod drawing;
pub mod github;
pub mod html;
pub mod json;
pub mod picture;
pub mod proof;
pub mod svg;
pub mod terminal;
pub mod text;
pub mod words;

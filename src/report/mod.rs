//! Answers as text, JSON and pictures.

pub mod dot;
pub mod html;
pub mod picture;
pub mod svg;
pub mod terminal;
pub mod words;

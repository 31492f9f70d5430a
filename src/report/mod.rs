//! Answers as text, JSON and pictures.

#[cfg(feature = "cli")]
pub mod dot;
mod drawing;
#[cfg(feature = "cli")]
pub mod github;
#[cfg(feature = "cli")]
pub mod html;
#[cfg(feature = "cli")]
pub mod json;
#[cfg(feature = "cli")]
pub mod picture;
pub mod proof;
#[cfg(feature = "cli")]
pub mod svg;
pub mod terminal;
pub mod text;
pub mod words;

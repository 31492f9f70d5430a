//! Reads a sum of one weight for each place from a packed position.

use super::tokens::Place;
use crate::successors::Slices;
use crate::table::{Field, Layout};

/// Tables whose entries for a position add up to the weights of the places that it takes.
pub fn sum_over<T: Copy>(weights: Vec<(Place, T)>, layout: &Layout, zero: T, add: impl Fn(T, T) -> T) -> Slices<T> {
    let mut fields: Vec<(&Field, Vec<T>)> = layout.fields().iter().map(|field| (field, Vec::new())).collect();
    for ((cell, code), weight) in weights {
        let (field, by_code) = &mut fields[cell.index()];
        by_code.resize(field.values.len() as usize, zero);
        by_code[code as usize] = add(by_code[code as usize], weight);
    }
    fields.retain(|(_, by_code)| !by_code.is_empty());
    Slices::new(&fields, 8, zero, add)
}

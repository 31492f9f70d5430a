//! The catalogue is built into the binary, and Cargo cannot see that for a file that is added to it.

fn main() {
    println!("cargo::rerun-if-changed=puzzles");
}

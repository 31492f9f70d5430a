//! Classes of numbers that grow by joining.

/// A partition of `0..len`.
pub struct UnionFind(Vec<usize>);

impl UnionFind {
    pub fn new(len: usize) -> Self {
        Self((0..len).collect())
    }

    /// The least member of a number's class.
    pub fn first(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b)] = a.min(b);
    }
}

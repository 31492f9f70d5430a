//! The two containers that searches keep their data in. Both charge the budget before they allocate.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::{Budget, Charge, Limit, cpu};

/// A growing list.
pub struct List<'a, T> {
    items: Vec<T>,
    bytes_each: usize,
    charge: Charge<'a>,
}

impl<'a, T> List<'a, T> {
    pub fn new(budget: &'a Budget) -> Self {
        Self::owning(0, budget)
    }

    /// A list of items that each own so many bytes on the heap.
    pub fn owning(heap_bytes: usize, budget: &'a Budget) -> Self {
        Self { items: Vec::new(), bytes_each: size_of::<T>() + heap_bytes, charge: budget.no_charge() }
    }

    pub fn filled(item: T, len: usize, budget: &'a Budget) -> Result<Self, Limit>
    where
        T: Clone,
    {
        let mut list = Self::new(budget);
        list.reserve(len)?.resize(len, item);
        Ok(list)
    }

    /// Makes room for so many more items, and lends the vector to put them in.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<&mut Vec<T>, Limit> {
        if self.items.capacity() - self.items.len() < more {
            self.grow(more)?;
        }
        Ok(&mut self.items)
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Result<(), Limit> {
        let capacity = self.items.capacity();
        let mut charge =
            |extra: usize| self.charge.add((extra as u64).saturating_mul(self.bytes_each as u64)).map(|()| extra);
        // Near the limit, grow by less rather than stop with half of the memory unused.
        let extra = charge(more.max(capacity)).or_else(|_| charge(more.max(capacity / 8)))?;
        self.items.try_reserve_exact(capacity + extra - self.items.len()).or(Err(Limit::Memory))?;
        if self.items.capacity() * size_of::<T>() >= 4 * HUGE_PAGE {
            cpu::prefer_huge_pages(&mut self.items);
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Limit> {
        self.reserve(1)?.push(item);
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    pub fn drop_first(&mut self, count: usize) {
        self.items.drain(..count);
    }
}

impl<T> Deref for List<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for List<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// A fixed array that starts as zeros. A large one takes huge pages, which halve the cost of a random read.
pub struct Zeros<'a, T> {
    storage: Storage<T>,
    _charge: Charge<'a>,
}

/// An array that no budget holds.
pub enum Storage<T> {
    Heap(Box<[T]>),
    /// The map, and the array's bytes within it.
    Mapped(MmapMut, std::ops::Range<usize>),
}

pub const HUGE_PAGE: usize = 2 << 20;

impl<'a, T: Pod> Zeros<'a, T> {
    pub fn new(len: usize, budget: &'a Budget) -> Result<Self, Limit> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(Limit::Memory)?;
        if bytes < HUGE_PAGE / 4 {
            let _charge = budget.charge(bytes as u64)?;
            return Ok(Self { storage: Storage::Heap(bytemuck::zeroed_slice_box(len)), _charge });
        }
        let pages = bytes.checked_next_multiple_of(HUGE_PAGE).ok_or(Limit::Memory)?;
        let _charge = budget.charge(pages as u64)?;
        let map = MmapMut::map_anon(pages.saturating_add(HUGE_PAGE)).or(Err(Limit::Memory))?;
        // Only a hint: without it the search is slower, not wrong.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let start = map.as_ptr().align_offset(HUGE_PAGE);
        Ok(Self { storage: Storage::Mapped(map, start..start + bytes), _charge })
    }

    /// Makes it all zeros again, and `len` long. It keeps its pages unless it has far too many, since fresh ones are slow.
    pub fn clear(&mut self, len: usize, budget: &'a Budget) -> Result<(), Limit> {
        if let Storage::Mapped(map, bytes) = &mut self.storage
            && (map.len() / 32..=map.len() - HUGE_PAGE).contains(&(len * size_of::<T>()))
        {
            bytes.end = bytes.start + len * size_of::<T>();
        }
        if len == self.len() {
            bytemuck::fill_zeroes(self);
        } else {
            *self = Self::new(0, budget)?;
            *self = Self::new(len, budget)?;
        }
        Ok(())
    }

    /// Frees the array from its budget, to outlive the question. Whoever uses it next must charge for it again.
    pub fn released(self) -> Storage<T> {
        self.storage
    }
}

impl<T: Pod> Deref for Storage<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(items) => items,
            Self::Mapped(map, bytes) => bytemuck::cast_slice(&map[bytes.clone()]),
        }
    }
}

impl<T: Pod> Deref for Zeros<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.storage
    }
}

impl<T: Pod> DerefMut for Storage<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(items) => items,
            Self::Mapped(map, bytes) => bytemuck::cast_slice_mut(&mut map[bytes.clone()]),
        }
    }
}

impl<T: Pod> DerefMut for Zeros<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage
    }
}

//! What the processor can do beyond portable Rust. All of the crate's `unsafe` code stands here.
#![allow(unsafe_code)]

mod shuffle;

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;

use num_traits::{PrimInt, WrappingSub};

pub use shuffle::{Fetch, LongShuffle, Shuffles};

/// Lets threads share plain words for as long as they are borrowed.
pub fn atomics(words: &mut [u64]) -> &[AtomicU64] {
    assert!(words.as_ptr().cast::<AtomicU64>().is_aligned(), "the allocator aligns words to their size");
    // SAFETY: the two types have the same size and bits, the alignment was just checked, and the exclusive borrow
    // rules out any access that is not atomic.
    unsafe { &*(std::ptr::from_mut(words) as *const [AtomicU64]) }
}

/// Asks for huge pages for the spare room of a large vector. Filling it then takes a third of the time.
pub fn prefer_huge_pages<T>(items: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 4096;
        let (start, bytes) = (items.as_mut_ptr().cast::<libc::c_void>(), items.capacity() * size_of::<T>());
        // The allocator gives a large vector a map of its own, and can move that cheaply only if it is advised whole.
        let first_page = start.map_addr(|address| address / PAGE * PAGE);
        // SAFETY: this advice changes no memory and no access to it. If it is refused, the vector is only slower.
        unsafe { libc::madvise(first_page, bytes + start.addr() % PAGE, libc::MADV_HUGEPAGE) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = items;
}

/// The most bytes that the process may map: the lesser of `ulimit -v` and `ulimit -d`.
pub fn address_space_limit() -> u64 {
    #[cfg(target_os = "linux")]
    {
        let limits = [libc::RLIMIT_AS, libc::RLIMIT_DATA].map(|resource| {
            let mut limit = libc::rlimit64 { rlim_cur: u64::MAX, rlim_max: u64::MAX };
            // SAFETY: it writes only the structure that it is lent, and leaves that as it is on failure.
            unsafe { libc::getrlimit64(resource, &raw mut limit) };
            limit.rlim_cur
        });
        limits[0].min(limits[1])
    }
    #[cfg(not(target_os = "linux"))]
    u64::MAX
}

/// The places of the bits that are set, in rising order.
#[inline(always)]
pub fn ones<W: PrimInt + WrappingSub>(mut word: W) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (word != W::zero()).then(|| word.trailing_zeros() as usize);
        word = word & word.wrapping_sub(&W::one());
        lowest
    })
}

/// The same for the bits of several words.
#[inline(always)]
pub fn ones_in(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(index, word)| ones(word).map(move |bit| 64 * index + bit))
}

/// Keeps the items from `first` on that pass a test, in order. It takes no branch on the result, for tests that are as
/// good as random; so their reads of memory overlap too. The test is also given the item's place after `first`.
#[inline(always)]
pub fn retain_unpredictable<T>(items: &mut Vec<T>, first: usize, mut passes: impl FnMut(usize, &T) -> bool) {
    let (tested, mut kept) = (&mut items[first..], 0);
    for place in 0..tested.len() {
        let is_kept = passes(place, &tested[place]);
        tested.swap(kept, place);
        kept += usize::from(is_kept);
    }
    items.truncate(first + kept);
}

/// Starts loading a value that will soon be read. Searches wait on memory, not on arithmetic.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor changes memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// The set of the places at which `high` has a value, or both arrays are zero.
#[inline(always)]
pub fn equal_or_zero(high: &[u32; 8], low: &[u32; 8], value: u32) -> u8 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2, and these touch no memory.
    unsafe {
        use std::arch::x86_64::*;
        let (high, low): ([__m128i; 2], [__m128i; 2]) = (bytemuck::cast(*high), bytemuck::cast(*low));
        let (value, zero) = (_mm_set1_epi32(value.cast_signed()), _mm_setzero_si128());
        let [first, second] = [0, 1].map(|half| {
            _mm_or_si128(_mm_cmpeq_epi32(high[half], value), _mm_cmpeq_epi32(_mm_or_si128(high[half], low[half]), zero))
        });
        _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(first, second), zero)) as u8
    }
    #[cfg(not(target_arch = "x86_64"))]
    (0..8).fold(0, |set, place| set | u8::from((high[place] == value) | (high[place] | low[place] == 0)) << place)
}

/// Keeps the compiler from running several turns of a loop at once. Where each turn is already one whole vector,
/// it would otherwise gather single words from each, at a third of the speed.
#[inline(always)]
pub fn one_turn_at_a_time() {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: it has no instructions.
    unsafe {
        std::arch::asm!("", options(nomem, nostack, preserves_flags));
    }
}

/// The vector instructions that a kernel may use. Holding one proves that this processor has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(Width);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Level {
    /// Every level that this processor has, the widest last.
    pub fn available() -> Vec<Self> {
        #[allow(unused_mut, reason = "only x86-64 has more")]
        let mut levels = vec![Self(Width::Portable)];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                levels.push(Self(Width::Avx2));
                if has!("avx512f") && has!("avx512bw") && has!("avx512vl") && has!("avx512vpopcntdq") {
                    levels.push(Self(Width::Avx512));
                }
            }
        }
        levels
    }

    /// The widest level, or the one that `SOLVE_VECTORS` names, so that each can be timed on one machine.
    pub fn best() -> Self {
        static BEST: LazyLock<Level> = LazyLock::new(|| {
            let (named, levels) = (std::env::var("SOLVE_VECTORS").unwrap_or_default(), Level::available());
            *levels.iter().find(|level| level.name().eq_ignore_ascii_case(&named)).unwrap_or(&levels[levels.len() - 1])
        });
        *BEST
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Width::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => "AVX-512",
        }
    }

    /// Runs a kernel compiled for this level. Mark it, and all that it calls, `#[inline(always)]`.
    #[inline]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        match self.0 {
            Width::Portable => kernel(),
            // SAFETY: `available` makes this level only after detecting each feature that `with_avx2` enables.
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => unsafe { with_avx2(kernel) },
            // SAFETY: likewise for `with_avx512`.
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => unsafe { with_avx512(kernel) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vpopcntdq")]
fn with_avx512<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

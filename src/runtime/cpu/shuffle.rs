//! Rearranges the bytes of an array and the bits of a lane, which no compiler turns into vector code unaided.
//!
//! A bit shuffle gives each bit of the result a byte of its own: that byte fetches the source's byte, tests one
//! bit of it, and the answers are packed together again.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::{Level, Width};

/// Bits of a lane that the portable shuffle looks up at once.
const NIBBLE: usize = 4;

impl Level {
    /// `from[picks[i]]` for each `i`. `N` is a multiple of 16 up to 128, and each pick is below `N`.
    #[inline(always)]
    pub fn pick<const N: usize>(self, from: &[u8; N], picks: &[u8; N]) -> [u8; N] {
        match self.0 {
            Width::Portable => picks.map(|pick| from[usize::from(pick) % N]),
            // SAFETY: each of these levels has AVX2.
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 | Width::Avx512 => unsafe { pick_avx2(from, picks) },
        }
    }
}

/// One lane's part in a rearrangement of a block: the lane that it is filled from, and by which shuffle.
#[derive(Clone, Copy, Default)]
pub struct Fetch(u32);

impl Fetch {
    pub const LANES: usize = 1 << 10;
    pub const SHUFFLES: usize = 1 << 22;

    pub fn new(lane: usize, shuffle: usize) -> Self {
        Self((shuffle * Self::LANES + lane) as u32)
    }

    #[inline(always)]
    fn lane(self) -> usize {
        self.0 as usize % Self::LANES
    }

    #[inline(always)]
    fn shuffle(self) -> usize {
        self.0 as usize / Self::LANES
    }
}

/// For each of 64 bits of a result, the byte of the source that it comes from and its mask there.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Sources {
    bytes: [u8; 64],
    masks: [u8; 64],
}

/// Rearrangements of the bits of a lane of `W` words, in the form that suits one level. `W` is 1 or 2.
pub struct Shuffles<const W: usize> {
    level: Level,
    sources: Vec<[Sources; W]>,
    /// Without vectors: for each shuffle and each nibble of a lane, where each value of that nibble goes.
    nibbles: Vec<[[u64; W]; 1 << NIBBLE]>,
}

impl<const W: usize> Shuffles<W> {
    const NIBBLES: usize = 64 * W / NIBBLE;

    pub fn new(level: Level, capacity: usize) -> Self {
        let (sources, nibbles) = if level.0 == Width::Portable { (0, capacity * Self::NIBBLES) } else { (capacity, 0) };
        Self { level, sources: Vec::with_capacity(sources), nibbles: Vec::with_capacity(nibbles) }
    }

    pub fn bytes_each(level: Level) -> usize {
        if level.0 == Width::Portable { (Self::NIBBLES * W * 8) << NIBBLE } else { W * size_of::<Sources>() }
    }

    /// Adds the shuffle that takes bit `i` of its result from bit `picks[i]`, and clears the bits past those.
    pub fn push(&mut self, picks: &[usize]) {
        if self.level.0 == Width::Portable {
            let first = self.nibbles.len();
            self.nibbles.resize(first + Self::NIBBLES, [[0; W]; 1 << NIBBLE]);
            for (bit, pick) in picks.iter().enumerate() {
                for (value, result) in self.nibbles[first + pick / NIBBLE].iter_mut().enumerate() {
                    result[bit / 64] |= (value as u64 >> (pick % NIBBLE) & 1) << (bit % 64);
                }
            }
        } else {
            let mut sources = [Sources { bytes: [0; 64], masks: [0; 64] }; W];
            for (bit, pick) in picks.iter().enumerate() {
                sources[bit / 64].bytes[bit % 64] = (pick / 8) as u8;
                sources[bit / 64].masks[bit % 64] = 1 << (pick % 8);
            }
            self.sources.push(sources);
        }
    }

    /// Adds to each lane of `into` what its fetch takes from `from`.
    #[inline(always)]
    pub fn add(&self, into: &mut [u64], from: &[u64], fetches: &[Fetch]) {
        let (into, from) = (into.as_chunks_mut().0, from.as_chunks().0);
        match self.level.0 {
            Width::Portable => each_lane(into, from, fetches, |lane, shuffle| self.by_nibbles(lane, shuffle)),
            // SAFETY: a level proves that the processor has its instructions.
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => unsafe { add_avx2(into, from, fetches, &self.sources) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => unsafe { add_avx512(into, from, fetches, &self.sources) },
        }
    }

    #[inline(always)]
    fn by_nibbles(&self, lane: &[u64; W], shuffle: usize) -> [u64; W] {
        let tables = &self.nibbles[shuffle * Self::NIBBLES..][..Self::NIBBLES];
        (0..Self::NIBBLES).fold([0; W], |result, nibble| {
            let value = (lane[nibble * NIBBLE / 64] >> (nibble * NIBBLE % 64)) as usize % (1 << NIBBLE);
            std::array::from_fn(|word| result[word] | tables[nibble][value][word])
        })
    }
}

/// A rearrangement of a long row of bits, in steps that each fill part of 32 bits from a window of 16 bytes.
pub struct LongShuffle {
    /// For each step: which 32 bits it adds to, and its window's first byte.
    ends: Vec<(u16, u16)>,
    /// For each step: each bit's byte in the window, and then its mask there.
    sources: Vec<[[u8; 32]; 2]>,
}

impl LongShuffle {
    /// Takes bit `i` of its result from bit `picks[i]`, in rows of at least two words. `None` without vectors.
    pub fn new(level: Level, picks: &[u16], words: usize) -> Option<Self> {
        (level.0 != Width::Portable).then_some(())?;
        let mut steps = Vec::new();
        for (target, picks) in (0..).zip(picks.chunks(32)) {
            let (mut left, mut round) = (picks.iter().copied().enumerate().collect::<Vec<_>>(), 0);
            while let Some(least) = left.iter().map(|(_, pick)| pick / 8).min() {
                let (window, mut sources) = (least.min((8 * words - 16) as u16), [[0; 32]; 2]);
                for (bit, pick) in left.extract_if(.., |(_, pick)| *pick / 8 < window + 16) {
                    (sources[0][bit], sources[1][bit]) = ((pick / 8 - window) as u8, 1 << (pick % 8));
                }
                steps.push((round, (target, window), sources));
                round += 1;
            }
        }
        // A step that adds to the same bits as the last would wait for it.
        steps.sort_by_key(|step| step.0);
        let (ends, sources) = steps.into_iter().map(|(_, ends, sources)| (ends, sources)).unzip();
        Some(Self { ends, sources })
    }

    pub fn steps(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.ends[..]) + size_of_val(&self.sources[..])
    }

    /// Adds the rearranged bits of `from` to `into`.
    #[inline(always)]
    pub fn add(&self, into: &mut [u64], from: &[u64]) {
        // SAFETY: it is made only at a level that has AVX2.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            add_long_avx2(bytemuck::cast_slice_mut(into), bytemuck::cast_slice(from), self);
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = (into, from);
    }
}

#[inline(always)]
fn each_lane<const W: usize>(
    into: &mut [[u64; W]],
    from: &[[u64; W]],
    fetches: &[Fetch],
    shuffled: impl Fn(&[u64; W], usize) -> [u64; W],
) {
    for (lane, fetch) in into.iter_mut().zip(fetches) {
        let more = shuffled(&from[fetch.lane()], fetch.shuffle());
        (0..W).for_each(|word| lane[word] |= more[word]);
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn pick_avx2<const N: usize>(from: &[u8; N], picks: &[u8; N]) -> [u8; N] {
    let mut result = [0; N];
    for (part, picks) in result.as_chunks_mut::<16>().0.iter_mut().zip(picks.as_chunks::<16>().0) {
        let (picks, mut picked): (__m128i, _) = (bytemuck::cast(*picks), _mm_setzero_si128());
        for (index, source) in from.as_chunks::<16>().0.iter().enumerate() {
            // A pick from another part gets its top bit set, which the shuffle turns into zero.
            let own = _mm_adds_epu8(_mm_sub_epi8(picks, _mm_set1_epi8(16 * index as i8)), _mm_set1_epi8(0x70));
            picked = _mm_or_si128(picked, _mm_shuffle_epi8(bytemuck::cast(*source), own));
        }
        *part = bytemuck::cast(picked);
    }
    result
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn add_avx2<const W: usize>(into: &mut [[u64; W]], from: &[[u64; W]], fetches: &[Fetch], sources: &[[Sources; W]]) {
    each_lane(into, from, fetches, |lane, shuffle| {
        let lane = _mm256_broadcastsi128_si256(bytemuck::cast([lane[0], lane[W - 1]]));
        let half = |bytes, masks| u64::from(unset_avx2(lane, bytes, masks));
        std::array::from_fn(|word| {
            let Sources { bytes, masks } = sources[shuffle][word];
            let [bytes, masks]: [[__m256i; 2]; 2] = [bytemuck::cast(bytes), bytemuck::cast(masks)];
            !(half(bytes[0], masks[0]) | half(bytes[1], masks[1]) << 32)
        })
    });
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn add_long_avx2(into: &mut [u32], from: &[u8], shuffle: &LongShuffle) {
    for (&(target, window), &sources) in shuffle.ends.iter().zip(&shuffle.sources) {
        let window = _mm256_broadcastsi128_si256(bytemuck::pod_read_unaligned(&from[window.into()..][..16]));
        let [bytes, masks]: [__m256i; 2] = bytemuck::cast(sources);
        into[usize::from(target)] |= !unset_avx2(window, bytes, masks);
    }
}

/// Which of 32 bits of a lane are not set. Each half of `lane` holds all of it.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn unset_avx2(lane: __m256i, bytes: __m256i, masks: __m256i) -> u32 {
    let tested = _mm256_and_si256(_mm256_shuffle_epi8(lane, bytes), masks);
    _mm256_movemask_epi8(_mm256_cmpeq_epi8(tested, _mm256_setzero_si256())) as u32
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,avx512f,avx512bw")]
fn add_avx512<const W: usize>(into: &mut [[u64; W]], from: &[[u64; W]], fetches: &[Fetch], sources: &[[Sources; W]]) {
    each_lane(into, from, fetches, |lane, shuffle| {
        let lane = _mm512_broadcast_i32x4(bytemuck::cast([lane[0], lane[W - 1]]));
        std::array::from_fn(|word| {
            // SAFETY: both types are 128 bytes with no padding, and any bits are a vector.
            let [bytes, masks] = unsafe { std::mem::transmute::<Sources, [__m512i; 2]>(sources[shuffle][word]) };
            _mm512_test_epi8_mask(_mm512_shuffle_epi8(lane, bytes), masks)
        })
    });
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn picks_bytes<const N: usize>(level: Level, random: &mut fastrand::Rng) {
        let from: [u8; N] = std::array::from_fn(|_| random.u8(..));
        let picks: [u8; N] = std::array::from_fn(|_| random.u8(..N as u8));
        assert_eq!(level.pick(&from, &picks), picks.map(|pick| from[usize::from(pick)]), "{}", level.name());
    }

    fn shuffles_bits<const W: usize>(level: Level, random: &mut fastrand::Rng) {
        let mut picks = (0..random.usize(1..=64 * W)).collect_vec();
        random.shuffle(&mut picks);
        let mut shuffles = Shuffles::<W>::new(level, 2);
        shuffles.push(&[]);
        shuffles.push(&picks);
        let [from, before] = [(); 2].map(|()| (0..2 * W).map(|_| random.u64(..) & random.u64(..)).collect_vec());
        let (mut into, mut expected) = (before.clone(), before);
        shuffles.add(&mut into, &from, &[Fetch::new(1, 1), Fetch::new(0, 0)]);
        for (bit, pick) in picks.iter().enumerate() {
            expected[bit / 64] |= (from[W + pick / 64] >> (pick % 64) & 1) << (bit % 64);
        }
        assert_eq!(into, expected, "{}", level.name());
    }

    fn shuffles_a_long_row(level: Level, random: &mut fastrand::Rng) {
        let mut picks = (0..random.u16(1..=512)).collect_vec();
        random.shuffle(&mut picks);
        let Some(shuffle) = LongShuffle::new(level, &picks, 8) else { return };
        let [from, before] = [(); 2].map(|()| (0..8).map(|_| random.u64(..) & random.u64(..)).collect_vec());
        let (mut into, mut expected) = (before.clone(), before);
        shuffle.add(&mut into, &from);
        for (bit, &pick) in picks.iter().enumerate() {
            expected[bit / 64] |= (from[usize::from(pick / 64)] >> (pick % 64) & 1) << (bit % 64);
        }
        assert_eq!(into, expected, "{}", level.name());
    }

    #[test]
    fn every_level_rearranges_as_the_definition_says() {
        let mut random = fastrand::Rng::with_seed(1);
        for (level, _) in Level::available().into_iter().cartesian_product(0..200) {
            picks_bytes::<16>(level, &mut random);
            picks_bytes::<32>(level, &mut random);
            picks_bytes::<64>(level, &mut random);
            picks_bytes::<128>(level, &mut random);
            shuffles_bits::<1>(level, &mut random);
            shuffles_bits::<2>(level, &mut random);
            shuffles_a_long_row(level, &mut random);
        }
    }
}

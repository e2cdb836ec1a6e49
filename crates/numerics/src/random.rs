//! Randomness that is the same on every machine and for any number of threads.

use rand::SeedableRng;

pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// The generator for one of many independent tasks under one seed.
pub fn generator(seed: u64, task: u64) -> Generator {
    Generator::seed_from_u64(mix(mix(seed) ^ task))
}

/// Spreads every bit of `value` over the result: the finaliser of SplitMix64.
#[inline]
pub fn mix(value: u64) -> u64 {
    let z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

//! Random numbers that are the same on every machine and for any number of threads.

use rand::SeedableRng;

pub type RandomGenerator = rand_xoshiro::Xoshiro256PlusPlus;

/// Returns the random generator for one of many independent tasks that share a seed.
pub fn generator(seed: u64, task: u64) -> RandomGenerator {
    RandomGenerator::seed_from_u64(mix(mix(seed) ^ task))
}

/// Hashes an integer with the finaliser of SplitMix64, so that each bit affects the whole result.
#[inline]
pub fn mix(value: u64) -> u64 {
    let z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

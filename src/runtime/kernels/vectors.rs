//! Chooses at run time between AVX2 and the instructions that every processor has.

#[cfg(target_arch = "x86_64")]
pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
}

/// Does `work`, compiled for AVX2 if the processor has it. That reaches only what is inlined into it.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2,popcnt,bmi1")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has the features that the function needs.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Asks the processor to start fetching the memory, if it can be asked.
#[inline(always)]
pub fn prefetch<T>(memory: &T) {
    prefetch_address(crate::runtime::ptr::address_of(memory));
}

/// The same for any address, even one with no memory.
#[inline(always)]
pub fn prefetch_address(address: i64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it changes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(std::ptr::without_provenance(address as usize), _MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// A byte of each in turn.
#[inline(always)]
pub fn interleaved(first: [u8; 16], second: [u8; 16]) -> [[u8; 16]; 2] {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has these instructions, and any 16 bytes are a vector.
    unsafe {
        use std::arch::x86_64::{__m128i, _mm_unpackhi_epi8, _mm_unpacklo_epi8};
        let [first, second] = std::mem::transmute::<[[u8; 16]; 2], [__m128i; 2]>([first, second]);
        std::mem::transmute([_mm_unpacklo_epi8(first, second), _mm_unpackhi_epi8(first, second)])
    }
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    // SAFETY: any 16 bytes are a vector, and any vector is 16 bytes.
    unsafe {
        use std::arch::wasm32::{u8x16_shuffle, v128};
        let [a, b] = std::mem::transmute::<[[u8; 16]; 2], [v128; 2]>([first, second]);
        std::mem::transmute([
            u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b),
            u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b),
        ])
    }
    #[cfg(not(any(
        target_arch = "x86_64",
        all(target_arch = "wasm32", target_feature = "simd128")
    )))]
    [0, 8].map(|half| std::array::from_fn(|index| [first, second][index % 2][half + index / 2]))
}

/// A bit for each byte that is all ones. The others must be zero.
#[inline(always)]
pub fn bits_of_bytes(bytes: [u8; 16]) -> u16 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and any 16 bytes are a vector.
    unsafe {
        use std::arch::x86_64::{__m128i, _mm_movemask_epi8};
        _mm_movemask_epi8(std::mem::transmute::<[u8; 16], __m128i>(bytes)) as u16
    }
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    // SAFETY: any 16 bytes are a vector.
    unsafe {
        use std::arch::wasm32::{u8x16_bitmask, v128};
        u8x16_bitmask(std::mem::transmute::<[u8; 16], v128>(bytes))
    }
    #[cfg(not(any(
        target_arch = "x86_64",
        all(target_arch = "wasm32", target_feature = "simd128")
    )))]
    bytes.iter().rev().fold(0, |bits, byte| bits << 1 | u16::from(byte & 1))
}

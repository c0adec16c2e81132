//! Applies a tabulated stencil with AVX2, whose shuffle looks up 32 cells at once.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::stencil::Lines;
use crate::analysis::kernels::Verdicts;

/// Enough vectors at a time to hide the loops over sources, and few enough to stay in registers.
const VECTORS: usize = 4;
const CELLS: usize = 32 * VECTORS;

type Lanes = [__m256i; VECTORS];

fn bytes(lanes: Lanes) -> [u8; CELLS] {
    // SAFETY: the sizes are equal, and any vectors are bytes.
    unsafe { transmute(lanes) }
}

#[target_feature(enable = "avx2")]
fn table(entries: &[u8; 16]) -> __m256i {
    let entries = u128::from_le_bytes(*entries);
    _mm256_broadcastsi128_si256(_mm_set_epi64x((entries >> 64) as i64, entries as i64))
}

#[target_feature(enable = "avx2")]
pub fn apply(verdicts: &Verdicts, sources: &[&[u8]], lines: Lines, result: &mut Vec<u8>) {
    result.clear();
    let end = lines.count.saturating_sub(1) * lines.stride + lines.length.next_multiple_of(CELLS);
    assert!(sources.iter().all(|cells| cells.len() >= end), "the planes are long enough");
    for line in 0..lines.count {
        for start in (line * lines.stride..).step_by(CELLS).take(lines.length.div_ceil(CELLS)) {
            // SAFETY: no stretch passes `end`, and any bytes are vectors.
            let lanes = |source: usize| unsafe {
                sources[source].as_ptr().add(start).cast::<Lanes>().read_unaligned()
            };
            let mut situations = [_mm256_setzero_si256(); VECTORS];
            for (wanted, cells, adds) in &verdicts.counts {
                let wanted = _mm256_set1_epi8(*wanted as i8);
                let mut totals = [_mm256_setzero_si256(); VECTORS];
                for source in cells {
                    // Truth is -1 here.
                    for (total, cells) in totals.iter_mut().zip(lanes(*source)) {
                        *total = _mm256_sub_epi8(*total, _mm256_cmpeq_epi8(cells, wanted));
                    }
                }
                for (situation, total) in situations.iter_mut().zip(totals) {
                    *situation =
                        _mm256_add_epi8(*situation, _mm256_shuffle_epi8(table(adds), total));
                }
            }
            let old = lanes(verdicts.here);
            let mut new = old;
            if let Some(usual) = &verdicts.usual {
                for vector in 0..VECTORS {
                    new[vector] = _mm256_shuffle_epi8(table(usual), situations[vector]);
                }
            }
            for (cell, becomes) in &verdicts.changes {
                let cell = _mm256_set1_epi8(*cell as i8);
                for vector in 0..VECTORS {
                    let changed = _mm256_shuffle_epi8(table(becomes), situations[vector]);
                    new[vector] = _mm256_blendv_epi8(
                        new[vector],
                        changed,
                        _mm256_cmpeq_epi8(old[vector], cell),
                    );
                }
            }
            result.extend_from_slice(&bytes(new));
        }
        result.truncate((line + 1) * lines.length);
    }
}

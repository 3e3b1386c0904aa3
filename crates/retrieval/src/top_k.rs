//! Top-k selection.

use std::cmp::Reverse;

/// An id and its score.
pub type Scored = (u32, f32);

/// Returns the `k` items with the highest positive scores, in descending order. Ties keep their input order.
pub fn select_top_k(items: impl Iterator<Item = Scored>, k: usize) -> Vec<Scored> {
    select_with_tie_keys((0..).zip(items), k)
}

/// Like [`select_top_k`], but ties are in order of id.
pub fn select_top_k_by_id(items: impl Iterator<Item = Scored>, k: usize) -> Vec<Scored> {
    select_with_tie_keys(items.map(|item| (item.0, item)), k)
}

fn select_with_tie_keys(items: impl Iterator<Item = (u32, Scored)>, k: usize) -> Vec<Scored> {
    let (mut buffer, mut threshold) = (Vec::new(), 0.0f32.next_up());
    for (tie_key, (id, score)) in items {
        if score >= threshold {
            // Positive floats order like their bits, so one integer key sorts by score and then by `tie_key`.
            let key = Reverse(u64::from(score.to_bits()) << 32 | u64::from(!tie_key));
            buffer.push((key, id, score));
            if buffer.len() == 2 * k {
                (_, _, threshold) = *buffer.select_nth_unstable_by_key(k - 1, |&(key, ..)| key).1;
                buffer.truncate(k);
            }
        }
    }
    buffer.sort_unstable_by_key(|&(key, ..)| key);
    buffer.into_iter().take(k).map(|(_, id, score)| (id, score)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_a_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let items: Vec<_> = (0..random.u32(0..80)).map(|id| (id, f32::from(random.i8(-2..9)))).collect();
            let mut expected: Vec<_> = items.iter().copied().filter(|&(_, score)| score > 0.0).collect();
            expected.sort_by(|a, b| b.1.total_cmp(&a.1));
            let k = random.usize(1..12);
            expected.truncate(k);
            assert_eq!(select_top_k_by_id(items.iter().rev().copied(), k), expected);
            assert_eq!(select_top_k(items.into_iter(), k), expected);
        }
    }
}

//! The sort behind a script's comparer. Interpreted and lowered code share it, and so compare in the same order.

/// This sort is stable, and sound with any comparer. Rust's may panic on an inconsistent one.
pub fn merge_sort<T: Clone, E>(
    items: &[T],
    belongs_after: &mut dyn FnMut(&T, &T) -> Result<bool, E>,
) -> Result<Vec<T>, E> {
    if items.len() < 2 {
        return Ok(items.to_vec());
    }
    let (left, right) = items.split_at(items.len() / 2);
    let mut left = merge_sort(left, belongs_after)?.into_iter().peekable();
    let mut right = merge_sort(right, belongs_after)?.into_iter().peekable();
    let mut merged = Vec::with_capacity(items.len());
    while let (Some(a), Some(b)) = (left.peek(), right.peek()) {
        let side = if belongs_after(a, b)? {
            &mut right
        } else {
            &mut left
        };
        if let Some(item) = side.next() {
            merged.push(item);
        }
    }
    merged.extend(left.chain(right));
    Ok(merged)
}

//! The connected parts of a graph.

/// The items `0..count` in groups that `edges` join. Groups, and the items in each, are in rising order.
pub(crate) fn components(count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut leader: Vec<usize> = (0..count).collect();
    let find = |leader: &mut [usize], mut item: usize| {
        while leader[item] != item {
            leader[item] = leader[leader[item]];
            item = leader[item];
        }
        item
    };
    for (a, b) in edges {
        let (a, b) = (find(&mut leader, a), find(&mut leader, b));
        leader[a.max(b)] = a.min(b);
    }
    let mut groups = vec![Vec::new(); count];
    for item in 0..count {
        groups[find(&mut leader, item)].push(item);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

//! Parts as a tree: which are joined to which, and how to cut it or hang it from another root.
//!
//! Every list of parts here is sorted by number.

use crate::Part;

pub(crate) fn index_of(parts: &[Part], number: u32) -> Option<usize> {
    parts.binary_search_by_key(&number, |part| part.number).ok()
}

pub(crate) fn parent_of(parts: &[Part], part: &Part) -> Option<usize> {
    index_of(parts, part.parent?)
}

/// For each part, the index of the topmost part that it still reaches when those that `cut` picks
/// let go of their parents.
pub(crate) fn groups(parts: &[Part], cut: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut heads: Vec<Option<usize>> = vec![None; parts.len()];
    let mut path = Vec::new();
    for start in 0..parts.len() {
        let mut at = start;
        let head = loop {
            path.push(at);
            match (heads[at], parent_of(parts, &parts[at]).filter(|_| !cut(at))) {
                (Some(head), _) => break head,
                (None, None) => break at,
                (None, Some(parent)) => at = parent,
            }
        };
        path.drain(..).for_each(|index| heads[index] = Some(head));
    }
    heads.into_iter().flatten().collect()
}

/// Turns the tree round so that every part leads to `root`. Each decoupler then lets go on the root's side.
pub(crate) fn reroot(parts: &mut [Part], root: usize) {
    let (mut next, mut child) = (Some(root), None);
    while let Some(index) = next {
        next = parent_of(parts, &parts[index]);
        let part = &mut parts[index];
        let joint = (part.number, part.outward, part.is_mated());
        part.parent = child.map(|(number, _, _)| number);
        part.outward = child.map_or(part.outward, |(_, outward, _): (_, worldline_orbit::Vector<_>, _)| -outward);
        part.set_mated(child.is_some_and(|(_, _, mated)| mated));
        child = Some(joint);
    }
}

/// The part that a craft made of these should hang from: the first that commands or once headed a craft,
/// and rather one of the present root's own than of a craft docked to it.
pub(crate) fn natural_root(parts: &[Part]) -> Option<usize> {
    let modules = groups(parts, |index| parts[index].is_mated());
    let is_guest = |index: usize| parts[modules[index]].is_mated();
    let candidates = (0..parts.len()).filter(|&index| parts[index].command || parts[index].heads_craft);
    candidates.min_by_key(|&index| (is_guest(index), !parts[index].heads_craft))
}

/// Whether the parts are sorted, solid and joined in one tree.
pub(crate) fn is_sound(parts: &[Part]) -> bool {
    let roots = parts.iter().filter(|part| parent_of(parts, part).is_none()).count();
    let reaches_root = |part: &Part| {
        std::iter::successors(Some(part), |part| Some(&parts[parent_of(parts, part)?])).nth(parts.len()).is_none()
    };
    let solid = |part: &Part| part.dry_mass > 0.0 && part.shape.length() > 0.0 && part.shape.radius() > 0.0;
    parts.is_sorted_by(|a, b| a.number < b.number)
        && roots == 1
        && parts.iter().all(|part| solid(part) && reaches_root(part))
}

//! The decoded tiles that are kept, for all maps and threads together.
//!
//! Decoding is pure, so what is kept changes only how long a query takes.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// The most that the shared cache holds. Each thread may keep [`NEAR`] tiles more.
const MOST_BYTES: usize = 192 << 20;
const NEAR: usize = 32;
const MAPS_NEAR: u64 = 8;

/// Two numbers for each cell of a tile and its border, or one pair for all of them.
pub(super) type Tile = Arc<[[f32; 2]]>;

/// A map's own number from [`new_owner`], and a tile's place in its index.
type Key = (u64, usize);

struct Shared {
    /// With the time of each one's last use.
    tiles: BTreeMap<Key, (Tile, u64)>,
    bytes: usize,
    clock: u64,
}

static SHARED: Mutex<Shared> = Mutex::new(Shared::EMPTY);

thread_local! {
    /// Spares nearly every query the lock.
    static RECENT: RefCell<[Option<(Key, Tile)>; NEAR]> = const { RefCell::new([const { None }; NEAR]) };
}

pub(super) fn new_owner() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Reads a tile, decoding it first if it is not kept. `corner`, from 0 to 3, differs between neighbours.
#[inline]
pub(super) fn with<T>(key: Key, corner: usize, decode: impl FnOnce() -> Tile, read: impl FnOnce(&Tile) -> T) -> T {
    RECENT.with_borrow_mut(|recent| {
        let slot = &mut recent[(key.0 % MAPS_NEAR) as usize * 4 + corner];
        slot.take_if(|(held, _)| *held != key);
        read(&slot.get_or_insert_with(|| (key, shared(key, decode))).1)
    })
}

#[cold]
fn shared(key: Key, decode: impl FnOnce() -> Tile) -> Tile {
    let lock = || SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = lock().get(key);
    // Decoded outside the lock, so that drawing never holds up physics.
    kept.unwrap_or_else(|| {
        let tile = decode();
        lock().insert(key, tile.clone(), MOST_BYTES);
        tile
    })
}

impl Shared {
    const EMPTY: Self = Self { tiles: BTreeMap::new(), bytes: 0, clock: 0 };

    fn get(&mut self, key: Key) -> Option<Tile> {
        let (tile, used) = self.tiles.get_mut(&key)?;
        self.clock += 1;
        *used = self.clock;
        Some(tile.clone())
    }

    fn insert(&mut self, key: Key, tile: Tile, most_bytes: usize) {
        // Even a uniform tile counts for something, which bounds the search for the oldest.
        let cost = |tile: &Tile| size_of_val(&**tile).max(32 << 10);
        self.clock += 1;
        self.bytes += cost(&tile);
        let mut dropped = self.tiles.insert(key, (tile, self.clock));
        loop {
            self.bytes -= dropped.map_or(0, |(tile, _)| cost(&tile));
            if self.bytes <= most_bytes {
                return;
            }
            let oldest = self.tiles.iter().min_by_key(|(_, (_, used))| *used).map(|(key, _)| *key);
            dropped = oldest.and_then(|key| self.tiles.remove(&key));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_drops_the_tile_unused_for_longest() {
        let megabyte: Tile = vec![[0.0; 2]; 1 << 17].into();
        let mut cache = Shared::EMPTY;
        for tile in [0, 1, 1, 2] {
            cache.insert((0, tile), megabyte.clone(), 3 << 20);
        }
        cache.get((0, 0));
        cache.insert((0, 3), megabyte, 3 << 20);
        assert_eq!(cache.tiles.keys().map(|key| key.1).collect::<Vec<_>>(), [0, 2, 3]);
        assert_eq!(cache.bytes, 3 << 20);
    }
}

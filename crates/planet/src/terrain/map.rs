//! One tile file as a smooth function of latitude and longitude.

use super::cache::{self, Tile};
use super::curve::{b_spline, catmull_rom, lerp, smoothstep, split};
use super::tiles::{BORDER, Cells, Header, Kind, Level, NO_LAKE, SIDE, SPAN, TileFile};
use std::sync::{Arc, OnceLock};
use worldline_input::Problem;

/// Holds the first damage that a query met.
pub(super) type Fault = Arc<OnceLock<Problem>>;

/// Where a map is read, in degrees, and how far apart in metres the caller's samples are.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub latitude: f64,
    pub longitude: f64,
    pub spacing: f64,
}

pub(super) struct Map {
    /// The north-south size of a cell, in metres.
    pub cell: f64,
    /// False for a user's import, which a body's settings were not written for.
    pub built_in: bool,
    file: TileFile,
    label: String,
    levels: Vec<Level>,
    /// The reciprocals of its width and height in degrees.
    per_degree: [f64; 2],
    owner: u64,
    fault: Fault,
}

impl Map {
    pub fn new(file: TileFile, label: String, radius: f64, fault: Fault) -> Self {
        let Header { edges, height, .. } = file.header;
        Self {
            cell: (edges.north - edges.south).to_radians() * radius / height as f64,
            built_in: true,
            levels: file.header.levels(),
            per_degree: [1.0 / (edges.east - edges.west), 1.0 / (edges.north - edges.south)],
            owner: cache::new_owner(),
            file,
            label,
            fault,
        }
    }

    pub fn header(&self) -> &Header {
        &self.file.header
    }

    /// The map's share of the answer, which falls to nothing at a regional map's edges, and its two values:
    ///
    /// - heights: the height, and the ruggedness as the usual rise from one cell to the next;
    /// - coast: the share of land round about;
    /// - lakes: the share of lake round about, and that times the lake's level.
    #[inline]
    pub fn at(&self, spot: &Spot) -> Option<(f64, [f64; 2])> {
        /// The part of a regional map, on each side, over which it fades.
        const MARGIN: f64 = 0.05;
        let edges = &self.file.header.edges;
        if !(edges.south..=edges.north).contains(&spot.latitude) {
            return None;
        }
        let y = (edges.north - spot.latitude) * self.per_degree[1];
        let east = spot.longitude - edges.west;
        let x = if east < 0.0 { east + 360.0 } else { east } * self.per_degree[0];
        let mut weight = 1.0;
        if !edges.is_global() {
            let fade = |open: bool, inside: f64| if open { smoothstep(inside / MARGIN) } else { 1.0 };
            weight =
                fade(!edges.wraps(), x.min(1.0 - x)) * fade(edges.north < 90.0, y) * fade(edges.south > -90.0, 1.0 - y);
        }
        (weight > 0.0).then(|| (weight, self.sample(x, y, spot)))
    }

    fn sample(&self, x: f64, y: f64, spot: &Spot) -> [f64; 2] {
        let halvings = if spot.spacing < self.cell { 0 } else { ((spot.spacing / self.cell) as u64).ilog2() };
        let level = &self.levels[(halvings as usize).min(self.levels.len() - 1)];
        let values = self.interpolate(level, x, y);
        // Every meridian must arrive at one value at the pole.
        let rows_from_pole = (90.0 - spot.latitude.abs()) * self.per_degree[1] * level.height as f64;
        let (edges, pole) = (&self.file.header.edges, 90_f64.copysign(spot.latitude));
        if rows_from_pole >= 2.0 || !(edges.south..=edges.north).contains(&pole) {
            return values;
        }
        let pole = self.interpolate(level, 0.0, (edges.north - pole) * self.per_degree[1]);
        [0, 1].map(|i| lerp(pole[i], values[i], smoothstep(0.5 * rows_from_pole)))
    }

    /// At shares of the map's width and height.
    fn interpolate(&self, level: &Level, x: f64, y: f64) -> [f64; 2] {
        let locate = |share: f64, cells: usize| {
            let (before, past) = split(share * cells as f64 + 0.5);
            let next = (before as usize).min(cells);
            let tile = next.min(cells - 1) / SIDE;
            (tile, next - tile * SIDE + BORDER - 2, past)
        };
        let ((column, left, tx), (row, top, ty)) = (locate(x, level.width), locate(y, level.height));
        let index = level.first + row * level.columns() + column;
        let read = |tile: &Tile| {
            if let [only] = **tile {
                return only.map(f64::from);
            }
            let (across, down) = match self.file.header.kind {
                Kind::Heights => (catmull_rom(tx), catmull_rom(ty)),
                Kind::Coast | Kind::Lakes => (b_spline(tx), b_spline(ty)),
            };
            let window = &tile[top * SPAN + left..][..3 * SPAN + 4];
            let along = |j: usize| weigh(across, std::array::from_fn(|i| window[j * SPAN + i].map(f64::from)));
            weigh(down, [along(0), along(1), along(2), along(3)])
        };
        cache::with((self.owner, index), 2 * (row % 2) + column % 2, || self.decode(level, index), read)
    }

    /// The values of a tile and its border. A damaged one is level, and is reported.
    pub fn cells(&self, level: &Level, index: usize) -> Cells {
        self.file.cells(level, index).unwrap_or_else(|| {
            self.fault.get_or_init(|| Problem::in_file(&self.label, "a tile is damaged; import the map again"));
            Cells::Uniform(self.file.header.lowest as f32)
        })
    }

    fn decode(&self, level: &Level, index: usize) -> Tile {
        let kind = self.file.header.kind;
        let lake = |value: f32| if value > NO_LAKE { [1.0, value] } else { [0.0; 2] };
        let values = match self.cells(level, index) {
            Cells::Uniform(value) => return Arc::new([if kind == Kind::Lakes { lake(value) } else { [value, 0.0] }]),
            Cells::Varied(values) => values,
        };
        let (first, second) = match kind {
            Kind::Heights => {
                let rugged = self.ruggedness(level, (index - level.first) / level.columns(), &values);
                (values, rugged)
            }
            Kind::Coast => (blur(&values), vec![0.0; values.len()]),
            Kind::Lakes => {
                let (wet, levels): (Vec<f32>, Vec<f32>) = values.into_iter().map(|value| lake(value).into()).unzip();
                (blur(&wet), blur(&levels))
            }
        };
        first.into_iter().zip(second).map(Into::into).collect()
    }

    /// How much each cell's height differs from its neighbours', by slope and by curvature. It counts for
    /// more on crests, and for less in hollows, which fill with sediment.
    fn ruggedness(&self, level: &Level, row: usize, heights: &[f32]) -> Vec<f32> {
        let edges = self.file.header.edges;
        let tall = (edges.north - edges.south) / level.height as f64;
        let wide = (edges.east - edges.west) / level.width as f64;
        let (mut rises, mut hollows) = (vec![0.0; heights.len()], vec![0.0; heights.len()]);
        for y in 1..SPAN - 1 {
            let latitude = edges.north - ((row * SIDE + y) as f64 - BORDER as f64 + 0.5) * tall;
            // Cells narrow towards the poles, where rounding would pass for a steep slope.
            let stretch = (tall / wide / libm::cos(latitude.to_radians()).max(0.5)) as f32;
            for at in y * SPAN + 1..(y + 1) * SPAN - 1 {
                let [west, east, north, south] = [at - 1, at + 1, at - SPAN, at + SPAN].map(|cell| heights[cell]);
                let (across, down) = (0.5 * stretch * (east - west), 0.5 * (south - north));
                let bend = 0.5 * (west + east + north + south) - 2.0 * heights[at];
                rises[at] = (0.6 * (across * across + down * down) + 1.3 * bend * bend).sqrt();
                hollows[at] = bend;
            }
        }
        blur(&rises)
            .into_iter()
            .zip(hollows)
            .map(|(rise, hollow)| (rise - 0.6 * hollow).max(0.25 * rise).min(1.25 * rise))
            .collect()
    }
}

#[inline]
fn weigh(weights: [f64; 4], pairs: [[f64; 2]; 4]) -> [f64; 2] {
    let [a, b, c, d] = weights;
    [0, 1].map(|i| (a * pairs[0][i] + b * pairs[1][i]) + (c * pairs[2][i] + d * pairs[3][i]))
}

/// A 1-2-1 blur along both axes. It spoils the outermost ring of the border.
fn blur(cells: &[f32]) -> Vec<f32> {
    let pass = |cells: &[f32], stride: usize| {
        let mut blurred = cells.to_vec();
        for ((cell, before), after) in blurred[stride..].iter_mut().zip(cells).zip(&cells[2 * stride..]) {
            *cell = 0.5 * *cell + 0.25 * (before + after);
        }
        blurred
    };
    pass(&pass(cells, 1), SPAN)
}

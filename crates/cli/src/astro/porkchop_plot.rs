//! A porkchop grid as a picture: bands of departure C3, with the best cell marked.

use super::porkchop::{Best, Grid};
use crate::plot::{self, INK, scaled, text};
use plotters::prelude::*;
use std::path::Path;
use worldline_orbit::calendar::Scale;
use worldline_orbit::time::DAY;

/// Each band's upper edge as a multiple of the lowest C3, and its colour, from viridis.
const BANDS: [(f64, RGBColor); 9] = [
    (1.05, RGBColor(253, 231, 37)),
    (1.15, RGBColor(173, 220, 48)),
    (1.3, RGBColor(94, 201, 98)),
    (1.5, RGBColor(40, 174, 128)),
    (1.8, RGBColor(33, 145, 140)),
    (2.3, RGBColor(44, 114, 142)),
    (3.0, RGBColor(59, 82, 139)),
    (4.0, RGBColor(71, 45, 123)),
    (6.0, RGBColor(68, 1, 84)),
];

pub fn draw(path: &Path, title: &str, grid: &Grid, best: &Best) -> anyhow::Result<()> {
    let (first, last) = (grid.departures[0], grid.departures[grid.departures.len() - 1]);
    let (span, flights) =
        (last.seconds_since(first) / DAY, grid.flights[0] / DAY..grid.flights[grid.flights.len() - 1] / DAY);
    anyhow::ensure!(
        span > 0.0 && !flights.is_empty(),
        "a picture needs a range of both departures and times of flight"
    );
    let (when, days) = (best.departure.iso(Scale::Utc, 0), best.flight / DAY);
    let title = format!("{title}: C3 {:.2} km²/s², leaving {}, {days:.1} days", best.cost.c3 / 1e6, &when[..10]);
    plot::write_png(path, &title, 700, |canvas| {
        let (left, key) = canvas.split_horizontally(canvas.dim_in_pixel().0 - scaled(150));
        let shown = if span < 12.0 { 5..16 } else { 0..10 };
        let date = |day: &f64| first.plus_seconds(day * DAY).iso(Scale::Utc, 0)[shown.clone()].replace('T', " ");
        let mut chart = plot::axes(&left, [0.0..span, flights], ["Departure (UTC)", "Time of flight (days)"], &date)?;

        let area = chart.plotting_area().strip_coord_spec();
        let (width, height) = area.dim_in_pixel();
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let c3 = c3_at(grid, f64::from(x) / f64::from(width), 1.0 - f64::from(y + 1) / f64::from(height));
            if let Some((_, colour)) = BANDS.iter().find(|(edge, _)| c3 <= edge * best.cost.c3) {
                area.draw_pixel((x as i32, y as i32), colour)?;
            }
        }
        let place = (best.departure.seconds_since(first) / DAY, days);
        chart.draw_series(
            [(7, WHITE), (5, INK)].map(|(radius, colour)| Circle::new(place, scaled(radius), colour.filled())),
        )?;

        let at = |x: u32, y: u32| (scaled(x) as i32, scaled(y) as i32);
        key.draw_text("C3 (km²/s²)", &text(18), at(0, 12))?;
        for (row, (edge, colour)) in (0..).zip(BANDS) {
            let top = 44 + 28 * row;
            key.draw(&Rectangle::new([at(0, top), at(26, top + 26)], colour.filled()))?;
            let limit = edge * best.cost.c3 / 1e6;
            key.draw_text(&format!("up to {limit:.*}", if limit < 5.0 { 3 } else { 1 }), &text(16), at(34, top + 5))?;
        }
        Ok(())
    })
}

/// Between the four nearest cells, at these shares of the two axes. Infinite by a cell with no transfer.
fn c3_at(grid: &Grid, departure: f64, flight: f64) -> f64 {
    let last = grid.departures.len() - 1;
    let [(i, u), (j, v)] = [departure, flight].map(|share| {
        let cell = ((share * last as f64) as usize).min(last - 1);
        (cell, share * last as f64 - cell as f64)
    });
    let c3 = |i: usize, j: usize| grid.costs[i][j].map_or(f64::INFINITY, |cost| cost.c3);
    (1.0 - u) * ((1.0 - v) * c3(i, j) + v * c3(i, j + 1)) + u * ((1.0 - v) * c3(i + 1, j) + v * c3(i + 1, j + 1))
}

//! Line charts as PNG files, and the look that every plot shares.

use anyhow::Context;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use std::ops::Range;
use std::path::Path;

pub const FONT: &str = "sans-serif";
pub const INK: RGBColor = RGBColor(25, 30, 40);
const GRID: RGBColor = RGBColor(228, 231, 236);
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(70, 70, 70),
];
/// Plots are drawn this many times too large and then shrunk, which smooths their lines.
pub const OVERSAMPLING: u32 = 2;
const WIDTH: u32 = 1100;
const PANEL_HEIGHT: u32 = 300;
const TITLE_HEIGHT: u32 = 50;
const MOST_IN_LEGEND: usize = 8;

pub type Canvas<'a> = DrawingArea<BitMapBackend<'a>, Shift>;
pub type Chart<'a, 'b> = ChartContext<'a, BitMapBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// One line. A point that is not finite breaks it.
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

impl Series {
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect() }
    }
}

/// One pair of axes. It has a legend if any series has a name.
pub struct Panel {
    pub x_label: String,
    pub y_label: String,
    pub series: Vec<Series>,
}

impl Panel {
    pub fn new(
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        series: impl IntoIterator<Item = Series>,
    ) -> Self {
        Self { x_label: x_label.into(), y_label: y_label.into(), series: series.into_iter().collect() }
    }
}

/// Writes the panels, one above another.
pub fn line_chart(path: &Path, title: &str, panels: &[Panel]) -> anyhow::Result<()> {
    let count = panels.len().max(1);
    write_png(path, title, PANEL_HEIGHT * count as u32, |canvas| {
        canvas.split_evenly((count, 1)).iter().zip(panels).try_for_each(|(area, panel)| draw_panel(area, panel))
    })
}

/// Gives `draw` a white canvas of this height, under the title.
pub fn write_png(
    path: &Path,
    title: &str,
    height: u32,
    draw: impl FnOnce(&Canvas) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let registered = plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT);
    anyhow::ensure!(registered.is_ok(), "the built-in font is damaged");
    let height = height + TITLE_HEIGHT;
    let mut large = image::RgbImage::new(scaled(WIDTH), scaled(height));
    {
        let size = large.dimensions();
        let root = BitMapBackend::with_buffer(&mut large, size).into_drawing_area();
        root.fill(&WHITE)?;
        let (top, rest) = root.split_vertically(scaled(TITLE_HEIGHT));
        top.draw_text(&title.replace(char::is_control, " "), &text(26), (scaled(24) as i32, scaled(16) as i32))?;
        draw(&rest)?;
    }
    let saved = image::imageops::thumbnail(&large, WIDTH, height).save_with_format(path, image::ImageFormat::Png);
    saved.with_context(|| path.display().to_string())
}

/// From pixels of the picture to pixels of the canvas.
pub fn scaled(pixels: u32) -> u32 {
    pixels * OVERSAMPLING
}

pub fn text(size: u32) -> TextStyle<'static> {
    (FONT, scaled(size)).into_font().color(&INK)
}

/// Labelled axes with a light grid. `tick` writes the numbers along x.
pub fn axes<'a, 'b>(
    area: &'a Canvas<'b>,
    [x, y]: [Range<f64>; 2],
    [x_label, y_label]: [&str; 2],
    tick: &dyn Fn(&f64) -> String,
) -> anyhow::Result<Chart<'a, 'b>> {
    let y_span = y.end - y.start;
    let mut chart = ChartBuilder::on(area)
        .margin(scaled(10))
        .margin_right(scaled(36))
        .x_label_area_size(scaled(48))
        .y_label_area_size(scaled(92))
        .build_cartesian_2d(x, y)?;
    chart
        .configure_mesh()
        .x_desc(x_label)
        .y_desc(y_label)
        .x_labels(10)
        .y_labels(8)
        .x_label_formatter(tick)
        .y_label_formatter(&|value| number(*value, y_span))
        .max_light_lines(0)
        .bold_line_style(GRID.stroke_width(scaled(1)))
        .axis_style(INK.mix(0.5).stroke_width(scaled(1)))
        .set_all_tick_mark_size(scaled(4))
        .label_style(text(16))
        .axis_desc_style(text(18))
        .draw()?;
    Ok(chart)
}

/// A tick's value, without the rounding noise that lies far below the axis's span.
fn number(value: f64, span: f64) -> String {
    let decimals = (0..15).zip(std::iter::successors(Some(span), |span| Some(span * 10.0))).find(|(_, s)| *s >= 1e3);
    let rounded: f64 = format!("{value:.*}", decimals.map_or(20, |(decimals, _)| decimals)).parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        1e-4..1e7 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

fn draw_panel(area: &Canvas, panel: &Panel) -> anyhow::Result<()> {
    let is_finite = |point: &(f64, f64)| point.0.is_finite() && point.1.is_finite();
    let points = || panel.series.iter().flat_map(|series| &series.points).filter(|point| is_finite(point));
    let (x, y) = (range(points().map(|point| point.0), 0.0), range(points().map(|point| point.1), 0.06));
    let x_span = x.end - x.start;
    let mut chart = axes(area, [x, y], [&panel.x_label, &panel.y_label], &|value| number(*value, x_span))?;
    for (index, (series, colour)) in panel.series.iter().zip(PALETTE.iter().cycle()).enumerate() {
        let style = colour.stroke_width(3 * OVERSAMPLING / 2);
        let runs: Vec<_> = series.points.split(|point| !is_finite(point)).map(thinned).collect();
        let sparse = runs.iter().filter(|run| run.len() == 1 || series.points.len() <= 40).flatten();
        chart.draw_series(sparse.map(|&point| Circle::new(point, scaled(3), colour.filled())))?;
        // Piece by piece, because a thick path's sharp corners would grow spikes.
        let pieces = runs.iter().flat_map(|run| run.windows(2));
        let line = chart.draw_series(pieces.map(|piece| PathElement::new(piece, style)))?;
        if !series.name.is_empty() && index < MOST_IN_LEGEND {
            let swatch =
                move |(x, y)| PathElement::new([(x, y), (x + scaled(16) as i32, y)], colour.stroke_width(scaled(3)));
            line.label(series.name.replace(char::is_control, " ")).legend(swatch);
        }
    }
    if panel.series.iter().any(|series| !series.name.is_empty()) {
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .margin(scaled(8))
            .legend_area_size(scaled(24))
            .background_style(WHITE.mix(0.85))
            .border_style(GRID.stroke_width(scaled(1)))
            .label_font(text(16))
            .draw()?;
    }
    Ok(())
}

/// What the values span, with a share of that to spare, and never nothing.
fn range(values: impl Iterator<Item = f64>, spare: f64) -> Range<f64> {
    let (low, high) =
        values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let size = low.abs().max(high.abs());
    let margin = if high - low > 1e-6 * size + 1e-15 {
        spare * (high - low)
    } else if size > 1e-15 {
        1e-5 * size
    } else {
        1.0
    };
    low - margin..high + margin
}

/// No more points than can be seen, keeping every peak.
fn thinned(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let extremes = |chunk: &[(f64, f64)]| {
        let by_height = |a: &usize, b: &usize| chunk[*a].1.total_cmp(&chunk[*b].1);
        let [low, high] =
            [(0..chunk.len()).min_by(by_height), (0..chunk.len()).max_by(by_height)].map(Option::unwrap_or_default);
        [chunk[low.min(high)], chunk[low.max(high)]]
    };
    let mut kept: Vec<_> = points.chunks(points.len() / scaled(WIDTH) as usize + 1).flat_map(extremes).collect();
    kept.dedup();
    kept
}

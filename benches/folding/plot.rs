//! Draws the growth of product chains.

use plotters::prelude::*;
use std::error::Error;

/// One chain's length, the microseconds to fold it, and the nodes in the result.
pub type Sample = (usize, f64, u64);

pub fn draw(path: &str, ours: &[Sample], naive: &[Sample]) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(path, (860, 340)).into_drawing_area();
    page.fill(&WHITE)?;
    let figures: [fn(&Sample) -> f64; 2] = [|sample| sample.1, |sample| sample.2 as f64];
    for ((area, title), figure) in
        page.split_evenly((1, 2)).iter().zip(["time, µs", "nodes in the result"]).zip(figures)
    {
        let all = || ours.iter().chain(naive);
        let longest = all().map(|sample| sample.0 as f64).fold(1.0, f64::max);
        let most = all().map(figure).fold(1.0, f64::max);
        let mut chart = ChartBuilder::on(area)
            .caption(title, ("sans-serif", 18))
            .margin(14)
            .x_label_area_size(40)
            .y_label_area_size(64)
            .build_cartesian_2d((1.0..longest).log_scale(), (1.0..2.0 * most).log_scale())?;
        let whole = |value: &f64| format!("{value:.0}");
        chart
            .configure_mesh()
            .x_desc("multiplications")
            .max_light_lines(0)
            .label_style(("sans-serif", 14))
            .x_label_formatter(&whole)
            .y_label_formatter(&whole)
            .draw()?;
        for (name, samples, colour) in
            [("scev", ours, RGBColor(0, 114, 178)), ("naive", naive, RGBColor(213, 94, 0))]
        {
            let (points, style) =
                (samples.iter().map(|sample| (sample.0 as f64, figure(sample))), colour.stroke_width(2));
            let series = chart.draw_series(LineSeries::new(points, style))?;
            series.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        chart
            .configure_series_labels()
            .label_font(("sans-serif", 14))
            .position(SeriesLabelPosition::LowerRight)
            .draw()?;
    }
    Ok(page.present()?)
}

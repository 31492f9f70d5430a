//! A bar chart of how many positions lie at each depth.

use maud::{Markup, html};

use super::shapes::{hex, path, px, text, text_width};
use crate::diagnostic::grouped;
use crate::report::drawing::geometry::{Point, point};
use crate::report::drawing::palette;

pub const SIZE: Point = point(680.0, 320.0);
/// For a phone, where the writing on a wide chart would shrink past reading.
pub const NARROW: Point = point(320.0, 260.0);
/// With more depths than this, a bar stands for several and is as tall as the largest.
const MOST_BARS: usize = 300;

pub fn by_depth(counts: &[u64], size: Point) -> Markup {
    let peak = counts.iter().copied().fold(1, u64::max);
    let rise = round_step(peak, 5);
    let ceiling = peak.div_ceil(rise) * rise;
    let (left, right) = (text_width(&grouped(ceiling), 11.0) + 10.0, size.x - 24.0);
    let (top, bottom) = (18.0, size.y - 44.0);
    let x = |depth: f64| left + (right - left) * depth / counts.len() as f64;
    let y = |count: u64| bottom - (bottom - top) * count as f64 / ceiling as f64;

    let span = counts.len().div_ceil(MOST_BARS).max(1);
    let width = x(span as f64) - left;
    let gap = if width > 5.0 { width * 0.18 } else { -0.4 };
    let all_labelled = text_width(&grouped(peak), 9.5) < width;
    let first_peak = counts.iter().position(|&count| count == peak).unwrap_or(0) / span;
    let levels = (0..=ceiling / rise).map(|level| level * rise);
    let room = (right - left) / (text_width(&grouped(counts.len()), 11.0) + 12.0);
    let stride = round_step(counts.len() as u64, (room as u64).max(1));
    html! {
        @for count in levels {
            (path("grid", &format!("M{}H{right}", point(left, y(count)))))
            (text(point(left - 8.0, y(count)), 11.0, "end muted", &grouped(count)))
        }
        @for (bar, depths) in counts.chunks(span).enumerate() {
            @let (first, count) = (bar * span, depths.iter().copied().fold(0, u64::max));
            // Even one position among millions gets a bar that can be seen.
            @let height = (bottom - y(count)).max(1.0);
            rect x=(px(x(first as f64) + gap / 2.0)) y=(px(bottom - height)) width=(px(width - gap)) height=(px(height))
                fill=(hex(palette::nth(0))) {
                title {
                    @if span == 1 { "depth " (first) ": " } @else { "depths " (first) " to " (first + depths.len() - 1) ": up to " }
                    (grouped(count))
                }
            }
            @if all_labelled || bar == first_peak {
                @let class = if bar == first_peak { "middle bold" } else { "middle muted" };
                (text(point(x(first as f64) + width / 2.0, bottom - height - 8.0), 9.5, class, &grouped(count)))
            }
        }
        @for depth in (0..counts.len() as u64).step_by(stride as usize) {
            (text(point(x(depth as f64 + 0.5), bottom + 12.0), 11.0, "middle muted", &grouped(depth)))
        }
        (text(point((left + right) / 2.0, bottom + 33.0), 12.0, "middle muted", "moves from the start"))
    }
}

/// The least of 1, 2, 5, 10, 20, ... that reaches `most` in so many steps.
fn round_step(most: u64, steps: u64) -> u64 {
    let mut round = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    round.find(|&step| step >= most.div_ceil(steps)).unwrap_or(most)
}

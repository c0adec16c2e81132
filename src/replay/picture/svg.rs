//! Writes a drawing as SVG.

use super::{Anchor, Drawing, Shape, Spot};
use crate::replay::looks::Colour;
use crate::replay::text::marked_up;

const FONTS: &str = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";

fn tenths(number: f32) -> f32 {
    (number * 10.0).round() / 10.0
}

fn listed(spots: &[Spot]) -> String {
    let spots: Vec<String> =
        spots.iter().map(|(x, y)| format!("{},{}", tenths(*x), tenths(*y))).collect();
    spots.join(" ")
}

pub fn document(
    (width, height): Spot,
    title: &str,
    description: &str,
    drawing: &Drawing,
) -> String {
    let title = marked_up(title);
    let description = marked_up(description);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"{FONTS}\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <title>{title}</title>\n<desc>{description}</desc>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#ffffff\"/>\n"
    );
    let share_a_path = |one: &(Colour, Shape), next: &(Colour, Shape)| {
        one.0 == next.0 && matches!((&one.1, &next.1), (Shape::Box { .. }, Shape::Box { .. }))
    };
    svg.extend(drawing.chunk_by(share_a_path).map(|shapes| element(shapes) + "\n"));
    svg + "</svg>\n"
}

/// `shapes` is one shape, or several boxes of one colour.
fn element(shapes: &[(Colour, Shape)]) -> String {
    let colour = format!("#{:06x}", shapes[0].0);
    match &shapes[0].1 {
        Shape::Box { .. } => {
            let outline = |(_, shape): &(Colour, Shape)| match shape {
                Shape::Box { corner: (x, y), size: (width, height) } => {
                    format!("M{x} {y}h{width}v{height}h-{width}z")
                }
                _ => String::new(),
            };
            let path: String = shapes.iter().map(outline).collect();
            format!(r#"<path fill="{colour}" shape-rendering="crispEdges" d="{path}"/>"#)
        }
        Shape::Disc { centre: (x, y), radius } => {
            let [x, y, radius] = [*x, *y, *radius].map(tenths);
            format!(r#"<circle fill="{colour}" cx="{x}" cy="{y}" r="{radius}"/>"#)
        }
        Shape::Polygon(spots) => {
            format!(r#"<polygon fill="{colour}" points="{}"/>"#, listed(spots))
        }
        Shape::Line { spots, width } => {
            let width = tenths(*width);
            let spots = listed(spots);
            format!(
                r#"<polyline stroke="{colour}" stroke-width="{width}" fill="none" points="{spots}"/>"#
            )
        }
        Shape::Text { at: (x, y), size, anchor, is_bold, text } => {
            let [x, y, size] = [*x, y + 0.36 * size, *size].map(tenths);
            let anchor = match anchor {
                Anchor::Start => "",
                Anchor::Middle => r#" text-anchor="middle""#,
                Anchor::End => r#" text-anchor="end""#,
            };
            let weight = if *is_bold { r#" font-weight="600""# } else { "" };
            let text = marked_up(text);
            format!(
                r#"<text fill="{colour}" x="{x}" y="{y}" font-size="{size}"{anchor}{weight}>{text}</text>"#
            )
        }
    }
}

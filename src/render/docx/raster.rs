//! Rasterises a figure to PNG, which all word processors display identically.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, GlyphId, Group, Node, Options, Resolvers, Tree};

/// Raster pixels per SVG pixel, which gives at least 288 dpi.
const MAX_SCALE: f32 = 3.0;
/// In raster pixels. A larger figure is scaled down to fit the page.
const MAX_SIDE_LENGTH: f32 = 3000.0;

const FONT_FILES: [&[u8]; 3] = [
    include_bytes!("fonts/Arimo-Regular.ttf"),
    include_bytes!("fonts/Arimo-Bold.ttf"),
    include_bytes!("fonts/Arimo-Italic.ttf"),
];

/// The bundled fonts give the same image on every computer, even one without fonts.
static BUNDLED_FONTS: LazyLock<FontdbResolver> =
    LazyLock::new(|| FontdbResolver::new(load_bundled_fonts));
/// The fallback for labels in scripts that the bundled fonts lack.
static SYSTEM_FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = load_bundled_fonts();
        fonts.load_system_fonts();
        fonts
    })
});

fn load_bundled_fonts() -> Database {
    let mut fonts = Database::new();
    for font in FONT_FILES {
        fonts.load_font_data(font.to_vec());
    }
    fonts
}

pub struct Raster {
    pub png: Vec<u8>,
    /// The figure's width and height, in SVG pixels.
    pub size: [f64; 2],
    /// Whether a label has a character that no font covers.
    pub has_missing_glyphs: bool,
}

impl Raster {
    pub fn from_svg(svg: &str) -> Self {
        let parse_svg = |svg: &str, font: &FontdbResolver| {
            let style_sheet = Some("text { font-family: Arimo }".to_owned());
            let options = Options {
                style_sheet,
                ..Options::default()
            };
            Tree::from_str(
                svg,
                &options,
                &Resolvers {
                    font,
                    ..Resolvers::default()
                },
            )
            .expect("figures are valid SVG")
        };
        // usvg drops a text node that has no glyph at all, so the probe starts with an ASCII
        // letter.
        let non_ascii = String::from_iter(BTreeSet::from_iter(
            svg.chars().filter(|character| !character.is_ascii()),
        ));
        let probe =
            format!("<svg xmlns=\"http://www.w3.org/2000/svg\"><text>a{non_ascii}</text></svg>");
        let covers_probe =
            |fonts: &&FontdbResolver| !has_missing_glyphs(parse_svg(&probe, fonts).root());
        let covering_fonts = [&BUNDLED_FONTS, &SYSTEM_FONTS]
            .into_iter()
            .map(LazyLock::force)
            .find(covers_probe);
        let tree = parse_svg(svg, covering_fonts.unwrap_or_else(|| &SYSTEM_FONTS));
        let size = [tree.size().width(), tree.size().height()];
        let scale = MAX_SCALE.min(MAX_SIDE_LENGTH / size[0].max(size[1]));
        let [width, height] = size.map(|side| (side * scale).ceil() as u32);
        let mut pixmap = Pixmap::new(width, height).expect("a figure has a size");
        resvg::render(
            &tree,
            Transform::from_scale(scale, scale),
            &mut pixmap.as_mut(),
        );
        Self {
            png: pixmap.encode_png().expect("writing to memory cannot fail"),
            size: size.map(f64::from),
            has_missing_glyphs: covering_fonts.is_none(),
        }
    }
}

fn has_missing_glyphs(group: &Group) -> bool {
    group.children().iter().any(|node| match node {
        Node::Group(group) => has_missing_glyphs(group),
        Node::Text(text) => text
            .layouted()
            .iter()
            .flat_map(|span| &span.positioned_glyphs)
            .any(|glyph| glyph.id == GlyphId(0)),
        _ => false,
    })
}

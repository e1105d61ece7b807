//! Writes the Word file, a zip of XML parts (ECMA-376). It uses named styles, which another
//! document's can override.

mod body;
mod raster;
mod table;
mod user_markdown;
mod xml;

use std::io::{Cursor, Write};

use body::Body;
use raster::Raster;
use rayon::prelude::*;
use xml::escape_xml;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipWriter};

use crate::document::Document;

/// The width between the margins of an A4 page, in twips (twentieths of a point).
const TEXT_WIDTH: f64 = 9070.0;

const XML_DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

pub fn render_docx(document: &Document) -> Vec<u8> {
    let figures: Vec<&str> = document
        .iter_figures()
        .map(|(_, figure)| figure.svg.as_str())
        .collect();
    let rasters: Vec<Raster> = figures.into_par_iter().map(Raster::from_svg).collect();
    let body = Body::new(document, &rasters);

    let build_relationship = |id: String, kind: &str, target: String| {
        format!(
            "<Relationship Id=\"{id}\" \
             Type=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}\" Target={target}/>\n"
        )
    };
    let build_image_relationship = |number| {
        build_relationship(
            format!("figure{number}"),
            "image",
            format!("\"media/figure{number}.png\""),
        )
    };
    let build_link_relationship = |(number, url): (usize, &String)| {
        build_relationship(
            format!("link{number}"),
            "hyperlink",
            format!("\"{}\" TargetMode=\"External\"", escape_xml(url)),
        )
    };
    let relationships: String = (1..=rasters.len())
        .map(build_image_relationship)
        .chain((1..).zip(&body.links).map(build_link_relationship))
        .collect();

    // Each template has at most one `{}` placeholder.
    let parts = [
        (
            "[Content_Types].xml",
            include_str!("parts/content-types.xml"),
            "",
        ),
        (
            "_rels/.rels",
            include_str!("parts/package-relationships.xml"),
            "",
        ),
        (
            "docProps/core.xml",
            include_str!("parts/properties.xml"),
            &escape_xml(&document.title),
        ),
        (
            "word/document.xml",
            include_str!("parts/document.xml"),
            &body.xml,
        ),
        (
            "word/_rels/document.xml.rels",
            include_str!("parts/relationships.xml"),
            &relationships,
        ),
        (
            "word/styles.xml",
            include_str!("parts/styles.xml"),
            document.language.tag(),
        ),
        (
            "word/numbering.xml",
            include_str!("parts/numbering.xml"),
            &body.numberings.concat(),
        ),
        ("word/settings.xml", include_str!("parts/settings.xml"), ""),
        ("word/footer.xml", include_str!("parts/footer.xml"), ""),
    ];
    let write_archive = || -> zip::result::ZipResult<Vec<u8>> {
        // A fixed timestamp and host system keep the bytes reproducible.
        let options = SimpleFileOptions::DEFAULT.system(System::Dos);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, template, content) in parts {
            zip.start_file(
                name,
                options.compression_method(CompressionMethod::Deflated),
            )?;
            zip.write_all(
                [XML_DECLARATION, &template.replacen("{}", content, 1)]
                    .concat()
                    .as_bytes(),
            )?;
        }
        for (number, raster) in (1..).zip(&rasters) {
            let name = format!("word/media/figure{number}.png");
            zip.start_file(name, options.compression_method(CompressionMethod::Stored))?;
            zip.write_all(&raster.png)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write_archive().expect("writing to memory cannot fail")
}

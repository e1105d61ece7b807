//! Sanitises the Markdown of a plan's `text` keys. Formatting and links are allowed; HTML, scripts
//! and images are not.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

fn parse_markdown(markdown: &str) -> Parser<'_> {
    Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    )
}

pub fn is_web_url(url: &str) -> bool {
    url.split_once(':')
        .is_some_and(|(scheme, _)| ["http", "https", "mailto"].contains(&&*scheme.to_lowercase()))
}

/// Parses `markdown`, converts HTML to text and images to links, and shifts the headings to start
/// at level 3.
pub fn sanitize_events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    let get_heading_level = |event| {
        if let Event::End(TagEnd::Heading(level)) = event {
            Some(level as usize)
        } else {
            None
        }
    };
    let min_level = parse_markdown(markdown)
        .filter_map(get_heading_level)
        .min()
        .unwrap_or(3);
    let shift_level = move |level| {
        HeadingLevel::try_from(level as usize + 3 - min_level).unwrap_or(HeadingLevel::H6)
    };
    parse_markdown(markdown).map(move |event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            },
        ) => {
            let is_safe = is_web_url(&dest_url) || !dest_url.contains(':');
            Event::Start(Tag::Link {
                link_type,
                dest_url: if is_safe { dest_url } else { "#".into() },
                title,
                id,
            })
        }
        Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
        Event::Start(Tag::Heading {
            level,
            id,
            classes,
            attrs,
        }) => Event::Start(Tag::Heading {
            level: shift_level(level),
            id,
            classes,
            attrs,
        }),
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(shift_level(level))),
        other => other,
    })
}

pub fn to_html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, sanitize_events(markdown));
    html
}

/// Returns `markdown` unchanged if it is safe to embed, and otherwise as one block of sanitised
/// HTML.
///
/// An unclosed code fence would extend over the rest of the report, and a link definition would
/// apply to other chapters. Markdown parsers disagree on what starts a tag or an image, so the test
/// is conservative.
pub fn to_markdown(markdown: &str) -> String {
    let is_fence = |event: Event| {
        matches!(
            event,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
        )
    };
    let opens_tag = markdown
        .split('<')
        .skip(1)
        .any(|after| !after.starts_with(|next: char| next == ' ' || next.is_ascii_digit()));
    let is_unsafe = opens_tag
        || markdown.contains("![")
        || markdown.contains("]:")
        || parse_markdown(markdown).any(is_fence);
    if !is_unsafe && parse_markdown(markdown).eq(sanitize_events(markdown)) {
        markdown.trim_end().to_owned()
    } else {
        format!("<div>{}</div>", to_html(markdown).replace('\n', "&#10;"))
    }
}

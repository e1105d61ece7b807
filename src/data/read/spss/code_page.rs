//! Maps the encoding names and Windows code page numbers of SPSS files to encodings.

use encoding_rs::Encoding;

/// Returns `None` for the codes that mean only "ASCII", which SPSS wrote whatever the encoding was.
pub fn format_code_page(character_code: i32) -> Option<String> {
    (character_code > 4 && character_code != 20127).then(|| format!("cp{character_code}"))
}

pub fn find_encoding(name: &str) -> Option<&'static Encoding> {
    let name = name.to_ascii_lowercase();
    let code_page = ["cp", "windows-"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix)?.parse::<u32>().ok());
    let label = match code_page {
        Some(874 | 9066) => "windows-874",
        Some(932) => "shift_jis",
        Some(936) => "gbk",
        Some(949 | 51949) => "euc-kr",
        Some(950) => "big5",
        Some(10000) => "macintosh",
        Some(10007) => "x-mac-cyrillic",
        Some(20866) => "koi8-r",
        Some(20932 | 51932) => "euc-jp",
        Some(21866) => "koi8-u",
        Some(number @ 28591..=28606) => &format!("iso-8859-{}", number - 28590),
        Some(54936) => "gb18030",
        Some(65001) => "utf-8",
        _ => &name,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
}

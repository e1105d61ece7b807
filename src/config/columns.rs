//! Matches column names against patterns.

/// Whether `text` matches `pattern`, in which only `*` is special.
pub fn matches_pattern(pattern: &str, text: &str) -> bool {
    let Some((prefix, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, suffix) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = text
        .strip_prefix(prefix)
        .and_then(|text| text.strip_suffix(suffix));
    inside
        .and_then(|inside| {
            middle.split('*').try_fold(inside, |remaining, part| {
                Some(remaining.split_once(part)?.1)
            })
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::matches_pattern;

    #[test]
    fn treats_only_the_asterisk_as_a_wildcard() {
        assert!(
            matches_pattern("q*", "q")
                && matches_pattern("*[1]?*z", "a[1]?bz")
                && matches_pattern("a*b*c", "abbc")
        );
        assert!(
            !matches_pattern("q*", "Q1")
                && !matches_pattern("a*a", "a")
                && !matches_pattern("q?", "q1")
        );
    }
}

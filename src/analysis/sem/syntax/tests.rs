//! Fuzzes the parser.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{parse_model, parse_statements};

const FRAGMENTS: &str = "f x a t1 NA Inf pi é 中 1 0 .5 1e 1e- 1e999 =~ ~ ~~ ~*~ | := == < > <~ <- = + + * * - / ^ ** ? ( ) , : ; \
    # ! ' \" ` “ ’ ˜ @ [ c( start( lower( efa( equal( label( sqrt( group level BY \n \r \t \u{a0} \u{200b} \u{301}";
const NAMES: &[&str] = &[
    "f", "x1", "y.2", "ação", "1a", "`a b`", "`a``b`", "`1`", "`NA`", "'q-1'",
];
const MODIFIERS: &[&str] = &[
    "",
    "",
    "a*",
    "b*",
    "NA*",
    "-0.5*",
    "(1/3)*",
    "1e-7*",
    "'p q'*",
    "label(\"1\")*",
    "c(a, b)*",
    "c(1, NA)*",
    "c(a, NA)*",
    "c(0, b)*",
    "start(2)*",
    "-1?",
    "lower(c(0, -Inf))*",
    "upper(9)*a*",
    "equal('f~x1')*",
];

fn generate_expression() -> impl Strategy<Value = String> {
    let leaf = select(&["a", "b", "d", "2", "0.25", "pi", "`p q`"][..]).prop_map(str::to_owned);
    leaf.prop_recursive(5, 24, 2, |operand| {
        let templates = &[
            "A + B", "A - B", "A * B", "A / B", "A ^ B", "A ** B", "-A", "(A)", "(A - B)", "exp(A)",
        ][..];
        (select(templates), operand.clone(), operand)
            .prop_map(|(template, a, b)| template.replace('A', &a).replace('B', &b))
    })
}

fn generate_model() -> impl Strategy<Value = String> {
    let term =
        (select(MODIFIERS), select(NAMES)).prop_map(|(modifier, name)| format!("{modifier}{name}"));
    let formula = (
        select(&["", "g + ", "efa('e')*g + "][..]),
        select(NAMES),
        select(&["=~", "~", "~~", "|", "~*~"][..]),
        prop::collection::vec(term, 1..4),
        select(&["+", " +\n", " # comment\n + "][..]),
    )
        .prop_map(|(prefix, name, operator, terms, separator)| {
            let operator = if prefix.starts_with("efa") {
                "=~"
            } else {
                operator
            };
            format!("{prefix}{name} {operator} {}", terms.join(separator))
        });
    let statement = prop_oneof![
        3 => formula,
        1 => select(&["y ~ 1", "y ~ 0 + x", "y ~ a*1 + b*x", "p =~ 0"][..]).prop_map(str::to_owned),
        1 => generate_expression().prop_map(|expression| format!("d := {expression}")),
        1 => (generate_expression(), select(&["==", "<", ">="][..]), generate_expression())
            .prop_map(|(left, comparison, right)| format!("{left} {comparison} {right}")),
    ];
    (
        prop::collection::vec(statement, 1..6),
        select(&["\n", ";", "\r\n\n"][..]),
    )
        .prop_map(|(statements, separator)| format!("z ~ w\n{}", statements.join(separator)))
}

/// If `text` parses, its printed form must parse to the same tree. Compiling must not panic.
fn assert_round_trip(text: &str) {
    _ = parse_model(&text.into());
    let Ok(expected) = parse_statements(&text.into()) else {
        return;
    };
    let printed = Vec::from_iter(expected.iter().map(ToString::to_string)).join("\n");
    let actual = parse_statements(&printed.as_str().into())
        .unwrap_or_else(|faults| panic!("{faults} in {printed:?}"));
    assert_eq!(format!("{actual:?}"), format!("{expected:?}"), "{printed}");
}

proptest! {
    #![proptest_config(Config {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn generated_models_parse_and_round_trip(text in generate_model()) {
        let result = parse_statements(&text.as_str().into());
        prop_assert!(result.is_ok(), "{result:?}");
        assert_round_trip(&text);
    }

    #[test]
    fn mutated_models_round_trip_or_are_rejected(
        text in generate_model(),
        index in any::<prop::sample::Index>(),
        removed_count in 0..3usize,
        fragment in select(Vec::from_iter(FRAGMENTS.split(' '))),
    ) {
        let mut characters = Vec::from_iter(text.chars());
        let start = index.index(characters.len());
        characters.splice(start..characters.len().min(start + removed_count), fragment.chars());
        assert_round_trip(&String::from_iter(characters));
    }

    #[test]
    fn random_text_round_trips_or_is_rejected(
        fragments in prop::collection::vec(select(Vec::from_iter(FRAGMENTS.split(' '))), 0..12),
        characters in prop::collection::vec(any::<char>(), 0..12),
    ) {
        assert_round_trip(&fragments.concat());
        assert_round_trip(&String::from_iter(characters));
    }
}

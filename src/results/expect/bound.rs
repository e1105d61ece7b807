//! A bound on a statistic, such as `">= 0.8"`.

use std::fmt;

/// The longer operators come first, so that `>=` is not read as `>`.
const OPERATORS: [(&str, Relation); 8] = [
    (">=", Relation::AtLeast),
    ("<=", Relation::AtMost),
    ("==", Relation::Equal),
    (">", Relation::Above),
    ("<", Relation::Below),
    ("=", Relation::Equal),
    ("≥", Relation::AtLeast),
    ("≤", Relation::AtMost),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub relation: Relation,
    pub limit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    AtLeast,
    AtMost,
    Above,
    Below,
}

impl Bound {
    /// `Err` holds the help text.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let prefixed = OPERATORS
            .into_iter()
            .find_map(|(operator, relation)| Some((relation, text.strip_prefix(operator)?.trim())));
        let (relation, number) = prefixed.unwrap_or((Relation::Equal, text));
        let limit = number
            .parse::<bool>()
            .map(f64::from)
            .or_else(|_| number.replace('−', "-").parse::<f64>());
        match limit.ok().filter(|limit| limit.is_finite()) {
            Some(limit) if relation == Relation::Equal && limit.fract() != 0.0 => Err(format!(
                "an estimate never equals a number exactly: write \">= {limit}\" or \"<= {limit}\""
            )),
            Some(limit) => Ok(Self { relation, limit }),
            None if number.replace(',', "").parse::<u64>().is_ok() => {
                Err("write the number with a decimal point, and no thousands separator".to_owned())
            }
            None => Err(
                "write a whole number, a bound such as \">= 0.8\", or two: [\">= 3\", \"< 6\"]"
                    .to_owned(),
            ),
        }
    }

    /// A non-finite `value` meets no bound.
    pub fn accepts_value(self, value: f64) -> bool {
        value.is_finite()
            && match self.relation {
                Relation::Equal => value == self.limit,
                Relation::AtLeast => value >= self.limit,
                Relation::AtMost => value <= self.limit,
                Relation::Above => value > self.limit,
                Relation::Below => value < self.limit,
            }
    }

    /// Whether some number is within all of these.
    pub fn are_compatible(bounds: &[Self]) -> bool {
        let mut candidates = bounds
            .iter()
            .flat_map(|bound| [bound.limit.next_down(), bound.limit, bound.limit.next_up()]);
        candidates.any(|value| bounds.iter().all(|bound| bound.accepts_value(value)))
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Equal => "",
            Self::AtLeast => "≥ ",
            Self::AtMost => "≤ ",
            Self::Above => "> ",
            Self::Below => "< ",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Bound;

    #[test]
    fn each_operator_accepts_its_side_and_rejects_non_finite_values() {
        let cases = [
            (">= 1", [false, true, true]),
            ("≥1", [false, true, true]),
            ("> 1", [false, false, true]),
            ("<= 1", [true, true, false]),
            ("≤ 1.0", [true, true, false]),
            ("<1", [true, false, false]),
            ("1", [false, true, false]),
            ("== 1", [false, true, false]),
            ("true", [false, true, false]),
        ];
        for (text, expected) in cases {
            let bound = Bound::parse(text).unwrap();
            assert_eq!(
                [0.5, 1.0, 1.5].map(|value| bound.accepts_value(value)),
                expected,
                "{text}"
            );
            assert!(
                !bound.accepts_value(f64::NAN) && !bound.accepts_value(f64::INFINITY),
                "{text}"
            );
        }
        assert!(
            ["0.8", "=> 1", ">= 0,8", "< inf", "> nan", ""]
                .into_iter()
                .all(|text| Bound::parse(text).is_err())
        );
    }
}

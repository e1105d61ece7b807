//! Arithmetic on parameters, with analytic derivatives.

use std::f64::consts::LN_10;

use crate::numeric::distribution::{normal_cdf, normal_density, normal_quantile};

/// `Leaf` identifies a parameter: by its label in a table, and by its index in a model.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression<Leaf> {
    Number(f64),
    Parameter(Leaf),
    Unary(Function, Box<Self>),
    Binary(Operator, Box<Self>, Box<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Negate,
    Abs,
    Sqrt,
    Exp,
    Log,
    Log10,
    Tanh,
    Atanh,
    Logistic,
    NormalCdf,
    NormalDensity,
    NormalQuantile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

impl Function {
    fn apply(self, x: f64) -> f64 {
        match self {
            Self::Negate => -x,
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
            Self::Exp => libm::exp(x),
            Self::Log => libm::log(x),
            Self::Log10 => libm::log10(x),
            Self::Tanh => libm::tanh(x),
            Self::Atanh => libm::atanh(x),
            Self::Logistic => 1.0 / (1.0 + libm::exp(-x)),
            Self::NormalCdf => normal_cdf(x),
            Self::NormalDensity => normal_density(x),
            Self::NormalQuantile if (0.0..=1.0).contains(&x) => normal_quantile(x),
            Self::NormalQuantile => f64::NAN,
        }
    }

    fn differentiate(self, x: f64) -> f64 {
        let y = self.apply(x);
        match self {
            Self::Negate => -1.0,
            Self::Abs => x.signum(),
            Self::Sqrt => 0.5 / y,
            Self::Exp => y,
            Self::Log => 1.0 / x,
            Self::Log10 => 1.0 / (x * LN_10),
            Self::Tanh => 1.0 - y * y,
            Self::Atanh => 1.0 / (1.0 - x * x),
            Self::Logistic => y * (1.0 - y),
            Self::NormalCdf => normal_density(x),
            Self::NormalDensity => -x * y,
            Self::NormalQuantile => 1.0 / normal_density(y),
        }
    }
}

impl Operator {
    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => libm::pow(a, b),
        }
    }

    /// The partial derivatives with respect to `a` and `b`.
    fn differentiate(self, a: f64, b: f64) -> [f64; 2] {
        match self {
            Self::Add => [1.0, 1.0],
            Self::Subtract => [1.0, -1.0],
            Self::Multiply => [b, a],
            Self::Divide => [1.0 / b, -a / (b * b)],
            Self::Power => [b * libm::pow(a, b - 1.0), libm::pow(a, b) * libm::log(a)],
        }
    }
}

impl<Leaf> Expression<Leaf> {
    pub fn combine(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn evaluate(&self, get_value: &impl Fn(&Leaf) -> f64) -> f64 {
        match self {
            Self::Number(value) => *value,
            Self::Parameter(leaf) => get_value(leaf),
            Self::Unary(function, argument) => function.apply(argument.evaluate(get_value)),
            Self::Binary(operator, left, right) => {
                operator.apply(left.evaluate(get_value), right.evaluate(get_value))
            }
        }
    }

    /// The value, and a partial derivative for each occurrence of a parameter.
    pub fn differentiate(&self, get_value: &impl Fn(&Leaf) -> f64) -> (f64, Vec<(&Leaf, f64)>) {
        match self {
            Self::Number(value) => (*value, Vec::new()),
            Self::Parameter(leaf) => (get_value(leaf), vec![(leaf, 1.0)]),
            Self::Unary(function, argument) => {
                let (x, gradient) = argument.differentiate(get_value);
                let gradient = apply_chain_rule(gradient, function.differentiate(x));
                (function.apply(x), gradient)
            }
            Self::Binary(operator, left, right) => {
                let (a, left) = left.differentiate(get_value);
                let (b, right) = right.differentiate(get_value);
                let [left_factor, right_factor] = operator.differentiate(a, b);
                let mut gradient = apply_chain_rule(left, left_factor);
                gradient.extend(apply_chain_rule(right, right_factor));
                (operator.apply(a, b), gradient)
            }
        }
    }

    /// Each occurrence of a parameter.
    pub fn list_parameters(&self) -> Vec<&Leaf> {
        let (_, gradient) = self.differentiate(&|_| 0.0);
        gradient.into_iter().map(|(leaf, _)| leaf).collect()
    }

    /// Replaces each parameter by an expression.
    pub fn substitute<New>(
        &self,
        replace: &mut impl FnMut(&Leaf) -> Expression<New>,
    ) -> Expression<New> {
        match self {
            Self::Number(value) => Expression::Number(*value),
            Self::Parameter(leaf) => replace(leaf),
            Self::Unary(function, argument) => {
                Expression::Unary(*function, Box::new(argument.substitute(replace)))
            }
            Self::Binary(operator, left, right) => Expression::combine(
                *operator,
                left.substitute(replace),
                right.substitute(replace),
            ),
        }
    }
}

fn apply_chain_rule<Leaf>(mut gradient: Vec<(Leaf, f64)>, factor: f64) -> Vec<(Leaf, f64)> {
    for (_, derivative) in &mut gradient {
        *derivative *= factor;
    }
    gradient
}

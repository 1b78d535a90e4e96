//! The JSON forms that commands share. Fields may be added, but never changed or removed.

use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Typed {
    r#type: String,
    scev: String,
}

impl From<&scev::Expr> for Typed {
    fn from(expr: &scev::Expr) -> Typed {
        Typed { r#type: expr.width().to_string(), scev: expr.to_string() }
    }
}

#[derive(Serialize)]
pub struct Assumption {
    text: String,
    check: String,
}

impl From<&scev::Condition> for Assumption {
    fn from(condition: &scev::Condition) -> Assumption {
        Assumption { text: condition.to_string(), check: condition.check().to_string() }
    }
}

pub fn assumptions(all: &[scev::Assumption]) -> Vec<Assumption> {
    all.iter().map(|assumption| assumption.condition().into()).collect()
}

/// Numbers are unsigned decimal strings, because they may pass 2^53.
#[derive(Serialize)]
pub struct Counterexample {
    values: BTreeMap<String, String>,
    iterations: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    counts: BTreeMap<String, String>,
}

impl From<&scev::Point> for Counterexample {
    fn from(point: &scev::Point) -> Counterexample {
        fn entry((name, value): (impl ToString, &scev::Int)) -> (String, String) {
            (name.to_string(), value.to_string())
        }
        Counterexample {
            values: point.values().map(entry).collect(),
            iterations: point.iterations().map(entry).collect(),
            counts: point.counts().map(entry).collect(),
        }
    }
}

/// One line of JSON, with its newline.
pub fn line(object: &impl Serialize) -> String {
    serde_json::to_string(object).expect("every key is a string") + "\n"
}

/// One line with `file`, `function` and the fields of `object`.
pub fn of_function(file: &str, function: &str, object: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Line<'a, T> {
        file: &'a str,
        function: &'a str,
        #[serde(flatten)]
        object: T,
    }
    line(&Line { file, function, object })
}

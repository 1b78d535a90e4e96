//! Every released flag is still taken, and every released JSON field is still printed, with its type.
//!
//! Each line of tests/cases/released.jsonl has a command, and what a release gave for it. Add lines; change none.

use crate::cli::scev;
use serde_json::Value;
use std::collections::BTreeSet;

/// Each field's path and type. A key that is a user's name is `*`.
fn fields(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => return,
        Value::Array(all) => return all.iter().for_each(|each| fields(each, &format!("{path}[]"), found)),
        Value::Object(all) => {
            let key = |key: &str| if key.starts_with(['%', '@']) { "*".to_owned() } else { key.into() };
            return all.iter().for_each(|(name, each)| fields(each, &format!("{path}.{}", key(name)), found));
        }
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    found.insert(format!("{path}:{kind}"));
}

#[test]
fn released_flags_and_fields_remain() {
    for line in include_str!("../cases/released.jsonl").lines() {
        let released: Value = serde_json::from_str(line).unwrap();
        let texts = |key: &str| released[key].as_array().unwrap().iter().map(|text| text.as_str().unwrap());
        let arguments: Vec<&str> = texts("arguments").collect();
        let (ran, mut found) = (scev(&arguments), BTreeSet::new());
        assert_eq!(ran.status, released["status"], "{arguments:?}: {}", ran.err);
        assert!(!ran.err.contains("unexpected argument"), "{arguments:?}: {}", ran.err);
        if arguments.contains(&"--json") {
            ran.lines().iter().for_each(|line| fields(line, "", &mut found));
        }
        let lost: Vec<&str> = texts("fields").filter(|field| !found.contains(*field)).collect();
        assert!(lost.is_empty(), "{arguments:?} no longer gives {lost:?}");
    }
}

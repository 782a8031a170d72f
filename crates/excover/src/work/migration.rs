//! Stored work of version 1, rewritten as version 2. Nothing else knows version 1.
//!
//! | Version 1 | Version 2 |
//! |---|---|
//! | A *bookmark*, with the `place` of the leader and perhaps a `former` one | A race with those candidates |
//! | A tree's `method` in the words of the statistics | The method's id |
//! | Inside a product, decisions by the whole problem's numbers | By the part's own numbers |
//! | A puzzle's *mark*: `cover`, `sum`, `jobs` or `rows` | A race, a sum, or the state of that kernel |
//! | The mark of a puzzle's count, and the bookmark of a job | A ledger with one task |
//!
//! This module works on JSON and not on types, so that it need not change when the types do.

use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Bookmark, FileError, Fingerprint};

const METHOD_IDS: [(&str, &str); 9] = [
    ("links, fewest options first", "links"),
    ("links, first item", "links/first"),
    ("bits, with a memo", "memo"),
    ("bits, fewest options first", "bits/fewest"),
    ("bits, marked items first", "bits/marked-first"),
    ("bits, marked items last", "bits/marked-last"),
    ("bits, items that need few options first", "bits/least-need"),
    ("bits, items weighted by failures", "bits/failures"),
    (", with look-ahead", "/look-ahead"),
];

pub(super) fn from_version_1(kind: &str, body: Value) -> Result<Box<RawValue>, FileError> {
    let upgraded = upgrade_body(kind, body).and_then(|body| serde_json::value::to_raw_value(&body).ok());
    upgraded.ok_or_else(|| FileError::Damaged("it does not follow version 1 of the format".into()))
}

/// Programs store bookmarks in files of their own, with no version, so a bookmark is upgraded whenever it is read.
impl TryFrom<Value> for Bookmark {
    type Error = serde_json::Error;

    fn try_from(stored: Value) -> Result<Self, Self::Error> {
        let is_mark = ["cover", "jobs", "rows"].iter().any(|name| stored.get(name).is_some());
        let upgraded = match stored {
            _ if stored.get("place").is_some() => bookmark(stored, None),
            _ if is_mark || stored["sum"].get("plan").is_some() => mark(stored),
            current => Some(current),
        };
        serde_json::from_value(upgraded.unwrap_or_default()).map(Self)
    }
}

fn take(value: &mut Value, key: &str) -> Option<Value> {
    value.as_object_mut()?.remove(key)
}

/// The name and the contents of an enum's variant.
fn variant(value: Value) -> Option<(String, Value)> {
    match value {
        Value::String(name) => Some((name, Value::Null)),
        Value::Object(fields) => fields.into_iter().next(),
        _ => None,
    }
}

fn upgrade_body(kind: &str, mut body: Value) -> Option<Value> {
    body.as_object()?;
    if kind == "job" {
        body["work"] = ledger_with(bookmark(take(&mut body, "bookmark")?, None)?);
        body["secondary"] = json!([]);
    }
    if kind != "checkpoint" {
        body["divisor"] = json!(1);
    } else if body["identity"]["question"].as_str()?.starts_with("count a puzzle's") {
        body["work"] = ledger_with(mark(body["work"].take())?);
    } else {
        upgrade_within(&mut body["work"])?;
    }
    Some(body)
}

/// Upgrades the ledgers anywhere in a checkpoint, which programs may fill with types of their own.
fn upgrade_within(work: &mut Value) -> Option<()> {
    if ["count", "solutions", "ticks", "open"].iter().all(|key| work.get(key).is_some()) {
        work["divisor"] = json!(1);
        for lot in work["open"].as_array_mut()? {
            let age = lot["search"]["leading"].as_u64().unwrap_or(0);
            let plan = match take(lot, "search") {
                Some(search) => bookmark(search, None)?,
                None => json!({"pieces": take(lot, "pieces")?}),
            };
            *lot = json!({"size": lot["size"], "age": age, "plan": plan});
        }
    } else if let Value::Object(fields) = work {
        fields.values_mut().try_for_each(upgrade_within)?;
    } else if let Value::Array(elements) = work {
        elements.iter_mut().try_for_each(upgrade_within)?;
    }
    Some(())
}

fn ledger_with(plan: Value) -> Value {
    let (count, open) = match plan.get("finished") {
        Some(count) => (count.clone(), json!([])),
        None => (json!("0"), json!([{"size": 1.0, "age": 0, "plan": plan}])),
    };
    json!({"count": count, "divisor": 1, "solutions": [], "ticks": 0.0, "open": open})
}

/// A bookmark, which is of an independent part if that part's `origins` are given.
fn bookmark(mut old: Value, origins: Option<&[u64]>) -> Option<Value> {
    let places = [take(&mut old, "place")?].into_iter().chain(take(&mut old, "former"));
    let mut candidates = Vec::new();
    for place in places.filter(|place| place != "start") {
        if place.get("finished").is_some() {
            return Some(place);
        }
        // Only a tree says what it took. Any other place is the leader's, unless it lost the lead to one that did less.
        let ticks = place["tree"].get("ticks").unwrap_or(&old["leading"]).clone();
        candidates.push(json!({"ticks": ticks, "state": state(place, origins)?}));
    }
    if candidates.is_empty() && old["listed"].is_null() && old["partial"] == false {
        return Some(json!("start"));
    }
    old["candidates"] = candidates.into();
    old["prepared"] = take(&mut old, "planned")?;
    Some(json!({"race": old}))
}

fn state(place: Value, origins: Option<&[u64]>) -> Option<Value> {
    let (name, mut old) = variant(place)?;
    Some(match &*name {
        "tree" => {
            for branches in old.get_mut("open")?.as_array_mut()? {
                renumber(branches.get_mut("trail")?, origins)?;
            }
            let method =
                METHOD_IDS.iter().fold(old["method"].as_str()?.to_owned(), |text, (words, id)| text.replace(words, id));
            let weights = take(&mut old, "lessons").unwrap_or_else(|| json!([]));
            json!({"tree": {"method": method, "count": old["count"], "open": old["open"], "failure_weights": weights}})
        }
        "sweep" | "diagram" => {
            let problem = reduced_problem(take(&mut old, "problem")?, origins)?;
            json!({"method": {"id": name, "problem": problem, "state": take(&mut old, "sweep").unwrap_or(old)}})
        }
        "product" => {
            let mut parts = Vec::new();
            for part in old.get_mut("parts")?.as_array_mut()? {
                let (problem, own) = (part.get_mut(0)?.take(), part.get_mut(1)?.take());
                let own_origins: Vec<u64> = serde_json::from_value(problem["origins"].clone()).ok()?;
                parts.push(
                    json!({"problem": reduced_problem(problem, origins)?, "state": bookmark(own, Some(&own_origins))?}),
                );
            }
            json!({"product": {"factor": old["factor"], "parts": parts}})
        }
        _ => return None,
    })
}

fn reduced_problem(mut problem: Value, origins: Option<&[u64]>) -> Option<Value> {
    renumber(problem.get_mut("origins")?, origins)?;
    renumber(problem.get_mut("taken")?, origins)?;
    Some(problem)
}

/// Gives options or decisions the numbers that they have in the part with these `origins`.
fn renumber(numbers: &mut Value, origins: Option<&[u64]>) -> Option<()> {
    let Some(origins) = origins else { return Some(()) };
    for number in numbers.as_array_mut()? {
        let old = number.as_i64()?;
        *number = json!(old.signum() * (origins.binary_search(&old.unsigned_abs()).ok()? as i64 + 1));
    }
    Some(())
}

fn mark(old: Value) -> Option<Value> {
    let (name, mut old) = variant(old)?;
    Some(match &*name {
        "start" => json!("start"),
        "finished" => json!({"finished": old}),
        "cover" => bookmark(take(&mut old, "bookmark")?, None)?,
        "jobs" | "rows" => json!({"method": {"id": name, "state": old}}),
        "sum" => {
            let current = mark(take(&mut old, "current")?)?;
            // One case, with a weight and a divisor of 1, is no longer a sum.
            if old["plan"] == Fingerprint::of_bytes(b"1 1").to_string() {
                return Some(current);
            }
            let (weights, count, from) = (&old["plan"], &old["count"], &old["finished"]);
            json!({"sum": {"weights": weights, "keys": null, "count": count, "from": from, "to": null, "current": current}})
        }
        _ => return None,
    })
}

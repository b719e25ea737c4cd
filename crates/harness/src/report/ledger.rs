//! What each vessel held at the start, gained or lost in each step, and held at the end.

use labwright_protocol::{Content, Object};
use labwright_world::Truth;
use serde::Serialize;

use crate::Showcase;

/// Less than this would be printed as nothing.
const LEAST_GRAMS: f64 = 0.005;

#[derive(Serialize)]
pub(super) struct Account {
    vessel: String,
    start: Vec<String>,
    changes: Vec<Change>,
    end: Vec<String>,
}

#[derive(Serialize)]
struct Change {
    /// Counted from 1.
    step: usize,
    amounts: Vec<String>,
}

/// One account for each of the task's vessels that ever holds something.
pub(super) fn accounts(Showcase { layout, truths, moments, .. }: &Showcase) -> Vec<Account> {
    let (first, last) = (&truths[0], &truths[truths.len() - 1]);
    let used = layout.objects.iter().enumerate().filter(|(_, placed)| !placed.distractor);
    let accounts = used.map(|(index, placed)| {
        let held = |truth| contents(truth, index);
        let changes = (1..).zip(moments).map(|(step, moments)| Change {
            step,
            amounts: differences(&held(&truths[moments.start]), &held(&truths[moments.end])),
        });
        Account {
            vessel: placed.name.clone(),
            start: amounts(&held(first)),
            changes: changes.filter(|change| !change.amounts.is_empty()).collect(),
            end: amounts(&held(last)),
        }
    });
    accounts
        .filter(|account| {
            !(account.start.is_empty() && account.changes.is_empty() && account.end.is_empty())
        })
        .collect()
}

fn contents(truth: &Truth, index: usize) -> Vec<Content> {
    let object = Object::new("", "", None, Some(&truth.objects[index].contents));
    object.held.map(|held| held.contents).unwrap_or_default()
}

fn amounts(contents: &[Content]) -> Vec<String> {
    contents.iter().filter(|content| content.grams >= LEAST_GRAMS).map(amount).collect()
}

/// Like `100.2 mL water`: a liquid by its volume and a solid by its mass.
pub fn amount(Content { substance, grams, ml }: &Content) -> String {
    match ml {
        Some(ml) => format!("{ml:.2} mL {substance}"),
        None => format!("{grams:.2} g {substance}"),
    }
}

fn differences(before: &[Content], after: &[Content]) -> Vec<String> {
    let gains = |from: &[Content], to: &[Content], sign: char| -> Vec<String> {
        let gained = to.iter().map(|now| {
            let was = from.iter().find(|was| was.substance == now.substance);
            let (grams, ml) = was.map_or((0.0, 0.0), |was| (was.grams, was.ml.unwrap_or(0.0)));
            Content { grams: now.grams - grams, ml: now.ml.map(|now| now - ml), ..now.clone() }
        });
        amounts(&gained.collect::<Vec<_>>())
            .iter()
            .map(|amount| format!("{sign}{amount}"))
            .collect()
    };
    [gains(before, after, '+'), gains(after, before, '−')].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences_name_what_came_what_went_and_nothing_else() {
        let content = |name: &str, grams, ml| Content { substance: name.into(), grams, ml };
        let before = [
            content("oil", 9.0, Some(10.0)),
            content("sand", 2.0, None),
            content("salt", 1.0, None),
        ];
        let after = [content("oil", 13.5, Some(15.0)), content("salt", 1.001, None)];
        assert_eq!(differences(&before, &after), ["+5.00 mL oil", "−2.00 g sand"]);
    }
}

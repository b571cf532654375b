//! Prints the steps of `train --trace`.

use counterfold::train::TracedIteration;
use counterfold::words::rounded;
use serde_json::json;

use super::output::columns;
use super::session::Report;

const LEGEND: &str = "Values are counterfactual, in payoff units. Regrets and averages are those \
    after the update.";

/// Puts `steps` before the result.
pub(crate) fn add(steps: &[TracedIteration], report: &mut Report) {
    report.document["trace"] = json!(steps);
    let tables: String = steps.iter().map(table).collect();
    report.text = format!("{LEGEND}\n\n{tables}{}", report.text);
}

fn table(step: &TracedIteration) -> String {
    let heading = ["Player", "Infoset", "Action", "Strategy", "Value", "Regret", "Average"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    for set in &step.infosets {
        let mut place = [(set.player + 1).to_string(), set.infoset.clone()];
        for (action, name) in set.actions.iter().enumerate() {
            let numbers = [&set.strategy, &set.values, &set.regrets, &set.average];
            // Only a set's first row names it.
            let mut row = std::mem::take(&mut place).to_vec();
            row.push(name.clone());
            row.extend(numbers.map(|column| rounded(column[action])));
            rows.push(row);
        }
    }
    format!("Iteration {}\n{}\n", step.iteration, columns(&rows))
}

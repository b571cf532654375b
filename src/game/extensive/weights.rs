//! How likely chance is to lead to each node.

use rustc_hash::FxHashMap;

use super::Extensive;
use crate::{Error, Rational, Result};

/// The most memory for the digits of the long fractions in one table.
const MAX_DIGIT_BYTES: usize = 200 << 20;

/// For each node, the product of the chance probabilities on the path to it.
pub(crate) struct Weights {
    distinct: Vec<Rational>,
    of_node: Vec<u32>,
}

/// Keeps a table of fractions that grow as they are worked out within memory.
#[derive(Default)]
pub(crate) struct NumberBudget {
    bytes: usize,
}

impl NumberBudget {
    pub(crate) fn spend(&mut self, number: &Rational) -> Result<()> {
        number.check_size()?;
        self.bytes += number.bits() / 8;
        if self.bytes <= MAX_DIGIT_BYTES {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "the exact fractions need more than {} MiB, the limit; use simpler numbers",
            MAX_DIGIT_BYTES >> 20
        )))
    }
}

impl Weights {
    pub(crate) fn at(&self, node: usize) -> &Rational {
        &self.distinct[self.of_node[node] as usize]
    }
}

impl Extensive {
    pub(crate) fn chance_weights(&self) -> Result<Weights> {
        let mut weights =
            Weights { distinct: vec![Rational::ONE], of_node: vec![0; self.nodes.len()] };
        let mut products = FxHashMap::default();
        let mut budget = NumberBudget::default();
        for node in 0..self.nodes.len() {
            let above = weights.of_node[node];
            for (action, &child) in self.children(node).iter().enumerate() {
                weights.of_node[child as usize] = match self.probabilities_at(node).get(action) {
                    None => above,
                    Some(probability) => {
                        let fresh = weights.distinct.len() as u32;
                        let index = *products.entry((above, probability)).or_insert(fresh);
                        if index == fresh {
                            let product = weights.at(node) * probability;
                            budget.spend(&product)?;
                            weights.distinct.push(product);
                        }
                        index
                    }
                };
            }
        }
        Ok(weights)
    }
}

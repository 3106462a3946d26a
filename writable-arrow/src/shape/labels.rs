//! The labels that a shape's values were seen to have.

use super::{Members, Shape};
use crate::labels::{Inside, Labels};

impl Shape {
    pub fn labels(&self) -> Labels {
        let mut labels = Labels::new(self.labels.clone(), self.is_json);
        add_members(
            &mut labels,
            Inside::Field,
            self.fields.as_ref(),
            self.tuples,
        );
        add_members(&mut labels, Inside::Variant, self.variants.as_ref(), 0);
        if let Some(item) = &self.list {
            labels.insert(Inside::Item, "", item.labels());
        }
        if let Some(map) = &self.map {
            labels.insert(Inside::Key, "", map.key.labels());
            let plain = map.without_names();
            match map.as_records(&plain.value) {
                None => labels.insert(Inside::Value, "", plain.value.labels()),
                named => add_members(&mut labels, Inside::Entry, named, map.maps),
            }
        }
        labels
    }
}

/// `owners` is the number of maps or tuples that the members are from.
fn add_members(labels: &mut Labels, how: Inside, members: Option<&Members>, owners: u64) {
    for (name, shape) in members.into_iter().flatten() {
        let mut member = shape.labels();
        if shape.seen < owners {
            member.own.add_missing();
        }
        labels.insert(how, name, member);
    }
}

//! Describes the rules of a dropped loop, so that a writer knows where to look.

use super::Catalog;
use crate::Name;
use crate::database::{Effects, Listed};
use crate::layer::{Layer, excerpt};

const RULES_NAMED: usize = 4;
const CELLS_QUOTED: usize = 2;

impl Catalog {
    /// Names each rule with its row, and quotes the cells that trigger further work.
    pub(crate) fn describe_loop(&self, rules: &[Name], layers: &[&dyn Layer]) -> String {
        let named = rules.iter().take(RULES_NAMED);
        let mut parts = Vec::from_iter(named.map(|rule| self.describe(rule, layers)));
        let more = rules.len() - parts.len();
        parts.extend((more > 0).then(|| format!("{more} more")));
        format!("the rule{} {}", if rules.len() > 1 { "s" } else { "" }, Listed(&parts, " and "))
    }

    fn describe(&self, name: &Name, layers: &[&dyn Layer]) -> String {
        let Some(rule) = self.place_of(name).map(|place| &self.rules[place]) else {
            return format!("`{name}`");
        };
        let quote = |column: &str, cell: String| format!(", `{column}` cell `{}`", excerpt(cell));
        let effects = |effects: &Effects| {
            (!effects.is_empty()).then(|| quote("effects", Listed(effects, "; ").to_string()))
        };
        let mut cells = Vec::from_iter(effects(&rule.definition.effects));
        let leading = layers.iter().find_map(|layer| layer.leading_cell(name));
        cells.extend(leading.map(|(column, cell)| quote(column, cell)));
        let mut groups = rule.groups.to_vec();
        let mut next = 0;
        while let Some(group) = groups.get(next).map(|&place| &self.groups[place]) {
            for (index, line) in group.definition.lines.iter().enumerate() {
                cells.extend(line.then.as_ref().map(|then| quote("then", then.to_string())));
                cells.extend(effects(&line.effects));
                groups.extend(group.inner_group(index).filter(|inner| !groups.contains(inner)));
            }
            next += 1;
        }
        cells.dedup();
        cells.truncate(CELLS_QUOTED);
        let source = &rule.definition.source;
        format!("`{name}` ({} row {}{})", source.sheet, source.row, cells.concat())
    }
}

//! The `applyactor` and `applyworld` columns.

use std::sync::Arc;

use grs_core::database::{Change, Operand, Write};
use grs_core::{Name, Span, Sum, Value};

use super::words::{split_where, unquoted};
use super::{Decimals, Parser, Spaces, name, split_list};
use crate::diagnostic::{Code, Fault, Shown};

/// Splits `fact:rest` or `fact=rest`.
pub(super) fn fact_and_rest(item: &str, code: Code) -> Result<(Name, &str), Fault> {
    let (fact, rest) = item.split_once([':', '=']).ok_or_else(|| {
        Fault::new(code, format!("{} gives no value", Shown(item)))
            .help("write `fact:value` without spaces, as in `met:1`")
    })?;
    Ok((name(fact, Spaces::Refused)?, rest))
}

/// Returns the fact in `{fact}` or `$fact`, if the text has either form.
pub(super) fn fact_taken(text: &str) -> Option<Result<Name, Fault>> {
    let braced = || text.strip_prefix('{')?.strip_suffix('}');
    text.strip_prefix('$').or_else(braced).map(|fact| name(fact, Spaces::Refused))
}

impl Parser {
    /// Warns of `"{who}"`, which is a text and not that fact's value.
    pub(super) fn warn_of_quoted_fact(&mut self, text: &str) {
        let inside = text.contains('{').then(|| unquoted(text)).flatten();
        if let Some(inside) =
            inside.filter(|it| it.starts_with('{') && matches!(fact_taken(it), Some(Ok(_))))
        {
            let cause = format!(
                "{} is in quotes, so it stays text and is not that fact's value",
                Shown(text)
            );
            self.note(Fault::new(Code::SuspectCell, cause).did_you_mean(Some(&inside)));
        }
    }

    pub fn writes(&mut self, text: &str) -> Result<Vec<Write>, Fault> {
        Ok(self.each(split_list(text), Self::write))
    }

    fn write(&mut self, item: &str) -> Result<Write, Fault> {
        let miscounted = |meant: String| {
            let cause = format!("{} is not how a fact is counted up or down", Shown(item));
            Err(Fault::new(Code::BadApply, cause).did_you_mean(Some(&meant)))
        };
        for signs in ["++", "--"].into_iter().filter(|_| !item.contains([':', '='])) {
            if let Some(counter) = item.strip_suffix(signs).filter(|it| !it.is_empty()) {
                return miscounted(format!("{counter}:{signs}1"));
            }
        }
        let (fact, rest) = fact_and_rest(item, Code::BadApply)?;
        if let Some(counter) = fact
            .as_str()
            .strip_suffix(['+', '-'])
            .filter(|_| item[..item.len() - rest.len()].ends_with('='))
        {
            let signs = fact.as_str()[counter.len()..].repeat(2);
            return miscounted(format!("{counter}:{signs}{rest}"));
        }
        if rest.starts_with('+') && !rest.starts_with("++") {
            let cause = format!("{} sets the fact, and adds nothing to it", Shown(item));
            let meant = format!("{fact}:+{rest}");
            self.note(Fault::new(Code::SuspectCell, cause).did_you_mean(Some(&meant)));
        }
        let parts: Vec<&str> = split_where(rest, |_, character| character == ':').collect();
        let (change, lifetime) = match parts[..] {
            [value] => (self.change(value)?, Span::ZERO),
            [value, lifetime] => (self.change(value)?, self.span(lifetime)?),
            _ => {
                let fault =
                    Fault::new(Code::BadApply, format!("{} has too many parts", Shown(item)));
                return Err(fault.help("write `fact:value:seconds`, with spaces between items"));
            }
        };
        if change == Change::Erase && !lifetime.is_zero() {
            let cause = format!("{} erases a fact, which cannot last for a time", Shown(item));
            return Err(Fault::new(Code::BadApply, cause));
        }
        Ok(Write { fact, change, lifetime })
    }

    /// Returns the sum that `++` or `--` adds, where a fact or a sum gives the step.
    fn counted_by(&self, step: &Operand, is_down: bool) -> Result<Arc<Sum>, Fault> {
        let written = step.to_string();
        let body = written.trim_start_matches(['{', '=']).trim_end_matches('}');
        let body = if is_down { &format!("-({body})") } else { body };
        Self::new(Decimals::Stored).sum_body(&written, body).map(Arc::new)
    }

    fn change(&mut self, text: &str) -> Result<Change, Fault> {
        if text.eq_ignore_ascii_case("missing") {
            return Ok(Change::Erase);
        }
        if let Some(sum) = self.sum(text) {
            return sum.map(Change::Compute);
        }
        if let Some(fact) = fact_taken(text) {
            return fact.map(Change::Copy);
        }
        self.warn_of_quoted_fact(text);
        if !text.starts_with("++") && !text.starts_with("--") {
            return self.literal(text, Code::BadApply).map(Change::Set);
        }
        if let Some(step) = self.computed(&text[2..]) {
            return self.counted_by(&step?, text.starts_with('-')).map(Change::AddSum);
        }
        // The second sign is the step's own.
        let step: Option<Value> = self.try_number(&text[1..])?;
        step.map(Change::Add).ok_or_else(|| {
            Fault::new(Code::BadApply, format!("{} does not say by how much", Shown(text)))
                .help("write `++1` or `--5`")
        })
    }
}

//! The words that spreadsheets in other languages write for `true` and `false`.

use crate::diagnostic::{Code, Fault, Shown};

const TRUE_TRANSLATIONS: &str =
    "WAHR VRAI VERDADERO VERO VERDADEIRO WAAR SANT SAND SANN TOSI PRAWDA PRAVDA IGAZ DOĞRU ИСТИНА";
const FALSE_TRANSLATIONS: &str =
    "FALSCH FAUX FALSO ONWAAR FALSKT FALSK USANN EPÄTOSI FAŁSZ NEPRAVDA HAMIS YANLIŞ ЛОЖЬ";

/// Returns the value of such a word, with the warning that it gets.
pub(super) fn translated_bool(text: &str) -> Option<(bool, Fault)> {
    // Spreadsheets write these words in capitals, and this test is far quicker than the search.
    if !text.chars().all(char::is_uppercase) {
        return None;
    }
    let lists = [(true, TRUE_TRANSLATIONS), (false, FALSE_TRANSLATIONS)];
    let (flag, _) = lists.into_iter().find(|(_, words)| words.split(' ').any(|it| it == text))?;
    let cause = format!("{} is how a spreadsheet translates `{flag}`, and is read so", Shown(text));
    let help = format!("write `{}`, which no spreadsheet changes", u8::from(flag));
    Some((flag, Fault::new(Code::SuspectCell, cause).help(help)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_listed_word_is_read() {
        for (flag, words) in [(true, TRUE_TRANSLATIONS), (false, FALSE_TRANSLATIONS)] {
            for word in words.split(' ') {
                assert_eq!(translated_bool(word).map(|it| it.0), Some(flag), "{word}");
            }
        }
    }
}

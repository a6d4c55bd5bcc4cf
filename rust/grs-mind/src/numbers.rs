//! Typed numbers, which must never fold into each other.

/// Whether the character is a digit of any script, or a Han numeral.
pub(crate) fn is_digit(character: char) -> bool {
    match character {
        '0'..='9' => true,
        '\0'..='\x7f' => false,
        '一' | '二' | '三' | '四' | '五' | '六' | '七' | '八' | '九' | '十' | '百' | '千'
        | '万' => true,
        '\u{3041}'..='\u{9fff}' => false,
        other => other.is_numeric(),
    }
}

/// Whether the character is a superscript or subscript digit, or a fraction such as ½.
pub(crate) fn is_power_or_fraction(character: char) -> bool {
    matches!(character, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' | '₀'..='₉' | '¼'..='¾' | '⅐'..='⅞')
}

/// Whether the character can be part of a folded number. No other folded text has these signs.
pub(crate) fn is_in_number(character: char) -> bool {
    is_digit(character) || matches!(character, '.' | ',' | ':' | '/' | '-')
}

/// Whether a comma only groups thousands, as in 1,000. `before` and `after` yield the characters on
/// either side of the comma, nearest first.
pub(crate) fn groups_thousands(
    before: impl Iterator<Item = char>,
    after: impl Iterator<Item = char>,
) -> bool {
    let first = before.take_while(|&it| is_in_number(it) && it != '-').last();
    let mut after = after.take(4).map(|it| it.is_ascii_digit()).chain([false]);
    first.is_some_and(|it| matches!(it, '1'..='9'))
        && after.by_ref().take(4).eq([true, true, true, false])
}

/// Whether a folded word is a Roman numeral that has a letter three times, as `viii` does.
pub(crate) fn is_long_roman(word: impl Iterator<Item = char> + Clone) -> bool {
    const TENS: [&str; 9] = ["lxxx", "lxx", "xxx", "lx", "xl", "xx", "l", "x", ""];
    const ONES: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    word.clone().all(|letter| matches!(letter, 'i' | 'v' | 'x' | 'l')) && {
        let word = String::from_iter(word);
        (word.contains("iii") || word.contains("xxx"))
            && TENS.iter().any(|tens| word.strip_prefix(tens).is_some_and(|it| ONES.contains(&it)))
    }
}

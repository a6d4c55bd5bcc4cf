/// Each starter sheet's title and its text.
pub const SHEETS: [(&str, &str); 6] = [
    ("rules", include_str!("rules.csv")),
    ("responses", include_str!("responses.csv")),
    ("criteria", include_str!("criteria.csv")),
    ("concepts", include_str!("concepts.csv")),
    ("facts", include_str!("facts.csv")),
    ("tests", include_str!("tests.csv")),
];

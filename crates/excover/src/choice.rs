//! The words by which users name formats, settings and rules.

/// A type whose values users name by words. The command, Python and the browser all read its one table.
pub trait Choice: Copy + Send + Sync + 'static {
    /// Each word, its value and a line of help.
    const CHOICES: &[(&str, Self, &str)];

    /// The value of a word, in any letter case. The error names the words that `setting` takes.
    fn from_word(setting: &str, word: &str) -> Result<Self, String> {
        let found = Self::CHOICES.iter().find(|(known, ..)| known.eq_ignore_ascii_case(word));
        found.map(|&(_, value, _)| value).ok_or_else(|| {
            let words: Vec<_> = Self::CHOICES.iter().map(|&(known, ..)| known).collect();
            format!("{setting} is one of {}, not {word:?}", words.join(", "))
        })
    }
}

//! The texts that a regex cannot match without, so that few regexes are ever compiled.
//!
//! This scans the pattern itself: building syntax trees for all causes would take a third of a
//! start. Whatever it does not understand simply requires nothing.

/// What every match of a pattern holds.
pub enum Needs {
    /// In lower case.
    Text(String),
    All(Vec<Needs>),
    Any(Vec<Needs>),
}

impl Needs {
    /// `pattern` is a valid regex.
    pub fn of(pattern: &str) -> Self {
        let mut scanner = Scanner { rest: pattern.as_bytes(), is_lost: false };
        let needs = scanner.alternatives();
        if scanner.is_lost || !scanner.rest.is_empty() { Self::All(Vec::new()) } else { needs }
    }

    pub fn are_met_by(&self, lower_case: &str) -> bool {
        match self {
            Self::Text(text) => lower_case.contains(text),
            Self::All(each) => each.iter().all(|needs| needs.are_met_by(lower_case)),
            Self::Any(each) => each.iter().any(|needs| needs.are_met_by(lower_case)),
        }
    }

    /// Texts of which every match holds one, the shortest as long as can be; there may be none.
    pub fn literals(&self) -> Vec<&str> {
        let shortest = |texts: &Vec<&str>| texts.iter().map(|text| text.len()).min();
        match self {
            Self::Text(text) => vec![text],
            Self::All(each) => {
                each.iter().rev().map(Self::literals).max_by_key(shortest).unwrap_or_default()
            }
            Self::Any(each) => {
                let each = Vec::from_iter(each.iter().map(Self::literals));
                if each.iter().any(Vec::is_empty) { Vec::new() } else { each.concat() }
            }
        }
    }
}

struct Scanner<'a> {
    rest: &'a [u8],
    /// It met a flag that changes what the pattern's characters mean.
    is_lost: bool,
}

enum Atom {
    Letter(u8),
    Group(Needs),
    Other,
}

impl Scanner<'_> {
    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        self.rest.first() == Some(&byte) && self.next().is_some()
    }

    fn skip_past(&mut self, end: u8) {
        while self.next().is_some_and(|byte| byte != end) {}
    }

    fn alternatives(&mut self) -> Needs {
        let mut each = vec![self.sequence()];
        while self.take(b'|') {
            each.push(self.sequence());
        }
        Needs::Any(each)
    }

    /// The runs of letters and the groups that must be there.
    fn sequence(&mut self) -> Needs {
        let (mut each, mut run) = (Vec::new(), String::new());
        loop {
            let atom = self.atom();
            let is_repeated = matches!(self.rest.first(), Some(b'+' | b'?' | b'*' | b'{'));
            let is_optional = self.skip_repetitions();
            if let (Some(Atom::Letter(letter)), false) = (&atom, is_optional) {
                run.push(letter.to_ascii_lowercase().into());
                if !is_repeated {
                    continue;
                }
            }
            each.extend((!run.is_empty()).then(|| Needs::Text(std::mem::take(&mut run))));
            match atom {
                Some(Atom::Group(needs)) if !is_optional => each.push(needs),
                Some(_) => {}
                None => return Needs::All(each),
            }
        }
    }

    /// Whether the atom before them may be absent.
    fn skip_repetitions(&mut self) -> bool {
        let mut is_optional = false;
        while let Some(&sign @ (b'+' | b'?' | b'*' | b'{')) = self.rest.first() {
            self.skip_past(if sign == b'{' { b'}' } else { sign });
            is_optional |= sign != b'+';
            self.take(b'?');
        }
        is_optional
    }

    /// `None` at the end of a sequence.
    fn atom(&mut self) -> Option<Atom> {
        if matches!(self.rest.first(), Some(b'|' | b')')) {
            return None;
        }
        Some(match self.next()? {
            b'(' => self.group(),
            b'[' => {
                self.skip_class();
                Atom::Other
            }
            b'\\' => match self.next()? {
                sign if sign.is_ascii_punctuation() && !matches!(sign, b'<' | b'>') => {
                    Atom::Letter(sign)
                }
                // These go on with characters that are no letters of the match.
                b'x' | b'u' | b'U' | b'p' | b'P' => {
                    self.is_lost = true;
                    Atom::Other
                }
                _ => Atom::Other,
            },
            b'.' | b'^' | b'$' | 128.. => Atom::Other,
            letter => Atom::Letter(letter),
        })
    }

    fn group(&mut self) -> Atom {
        if self.take(b'?') {
            if self.take(b'P') | self.take(b'<') {
                self.skip_past(b'>');
            } else {
                while let Some(flag) = self.rest.first().filter(|byte| !matches!(byte, b':' | b')'))
                {
                    self.is_lost |= *flag == b'x';
                    self.next();
                }
                self.take(b':');
            }
        }
        let needs = self.alternatives();
        self.take(b')');
        Atom::Group(needs)
    }

    fn skip_class(&mut self) {
        self.take(b'^');
        self.take(b']');
        while let Some(byte) = self.next().filter(|byte| *byte != b']') {
            match byte {
                b'\\' => _ = self.next(),
                b'[' => self.skip_class(),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    #[test]
    fn picks_the_most_selective_literals() {
        assert_eq!(Needs::of(r"a\d+ (?:Denied|Refused) x?").literals(), ["denied", "refused"]);
        assert_eq!(
            Needs::of(r"(?i)No Such\.Host|gone(?: forever)?").literals(),
            ["no such.host", "gone"]
        );
        assert_eq!(Needs::of(r"(?<name>[^]()|]+) is lates?").literals(), [" is late"]);
        for pattern in [r"abc|\d+", r"(?x) a b", r"\x41bc", "(abc){0,2}"] {
            assert!(Needs::of(pattern).literals().is_empty(), "{pattern}");
        }
    }

    #[test]
    fn one_alternative_must_be_there_in_full() {
        let needs = Needs::of(r"denied.*(?:PassRole|GetRole)|expired");
        assert!(needs.are_met_by("denied: iam:getrole") && needs.are_met_by("expired"));
        assert!(!needs.are_met_by("denied: iam:createrole"));
    }

    const PIECES: [&str; 20] = [
        "a", "a", "b", "b", "ab", "B", "(", "(?:", "(?i)", ")", "|", "?", "*", "+", "{2}", "{0,1}",
        "[ab]", ".", r"\.", r"\b",
    ];

    proptest! {
        #![proptest_config(crate::seeded(3_000))]

        #[test]
        fn every_match_holds_a_required_text(
            pieces in prop::collection::vec(select(&PIECES[..]), 1..9),
            text in "[abB.]{0,12}",
        ) {
            let pattern = pieces.concat();
            if let Ok(regex) = regex::Regex::new(&pattern) {
                let needs = Needs::of(&pattern);
                let literals = needs.literals();
                for found in regex.find_iter(&text).map(|found| found.as_str().to_lowercase()) {
                    let has_one = literals.iter().any(|text| found.contains(text));
                    prop_assert!(has_one || literals.is_empty(), "{pattern} {found}");
                    prop_assert!(needs.are_met_by(&found), "{pattern} {found}");
                }
            }
        }
    }
}

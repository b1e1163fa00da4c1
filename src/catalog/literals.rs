//! The texts that a regex cannot match without, so that few regexes are ever compiled.
//!
//! This scans the pattern itself: building syntax trees for all causes would take a third of a
//! start. Whatever it does not understand simply requires nothing.

/// Lower-case texts of which every match of the valid `pattern` holds one; `None` if there are
/// none.
pub fn required_by(pattern: &str) -> Option<Vec<String>> {
    Scanner { rest: pattern.as_bytes(), is_lost: false }.whole()
}

struct Scanner<'a> {
    rest: &'a [u8],
    /// It met a flag that changes what the pattern's characters mean.
    is_lost: bool,
}

enum Atom {
    Letter(u8),
    Group(Option<Vec<String>>),
    Other,
}

impl Scanner<'_> {
    fn whole(mut self) -> Option<Vec<String>> {
        self.alternatives().filter(|_| !self.is_lost && self.rest.is_empty())
    }

    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        self.rest.first() == Some(&byte) && self.next().is_some()
    }

    fn skip_past(&mut self, end: u8) {
        while self.next().is_some_and(|byte| byte != end) {}
    }

    fn alternatives(&mut self) -> Option<Vec<String>> {
        let mut all = self.sequence();
        while self.take(b'|') {
            all = all.zip(self.sequence()).map(|(mut all, more)| {
                all.extend(more);
                all
            });
        }
        all
    }

    /// Of the runs of letters and the groups that must be there, the one whose shortest text is
    /// longest.
    fn sequence(&mut self) -> Option<Vec<String>> {
        let shortest = |texts: &[String]| texts.iter().map(String::len).min().unwrap_or(0);
        let (mut best, mut run) = (Vec::new(), String::new());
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
            if run.len() > shortest(&best) {
                best = vec![run.clone()];
            }
            run.clear();
            match atom {
                Some(Atom::Group(Some(texts)))
                    if !is_optional && shortest(&texts) > shortest(&best) =>
                {
                    best = texts
                }
                Some(_) => {}
                None => return Some(best).filter(|best| !best.is_empty()),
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
        let texts = self.alternatives();
        self.take(b')');
        Atom::Group(texts)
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
        assert_eq!(required_by(r"a\d+ (?:Denied|Refused) x?").unwrap(), ["denied", "refused"]);
        assert_eq!(
            required_by(r"(?i)No Such\.Host|gone(?: forever)?").unwrap(),
            ["no such.host", "gone"]
        );
        assert_eq!(required_by(r"(?<name>[^]()|]+) is lates?").unwrap(), [" is late"]);
        for pattern in [r"abc|\d+", r"(?x) a b", r"\x41bc", "(abc){0,2}"] {
            assert_eq!(required_by(pattern), None, "{pattern}");
        }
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
            if let (Ok(regex), Some(required)) = (regex::Regex::new(&pattern), required_by(&pattern)) {
                for found in regex.find_iter(&text).map(|found| found.as_str().to_lowercase()) {
                    prop_assert!(required.iter().any(|text| found.contains(text)), "{pattern} {found}");
                }
            }
        }
    }
}

//! The search syntax: words in any order, `#tag`, `'exact`, `!not`, `KEY:VALUE` and `FILE.go:LINE`.

/// A paste in the search box is cut short.
const MAX_ITEMS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Tag,
    /// Text that must occur as typed.
    Exact,
    Topic,
    Program,
    Cloud,
    Release,
    /// A part of a source path.
    File,
}

pub const NAMED_KEYS: [(&str, Key); 4] = [
    ("topic:", Key::Topic),
    ("program:", Key::Program),
    ("cloud:", Key::Cloud),
    ("release:", Key::Release),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    pub key: Key,
    /// In lower case.
    pub value: String,
    pub is_negated: bool,
}

#[derive(Debug, Default)]
pub struct Query<'a> {
    /// As typed, since case shows where an identifier's words begin.
    pub words: Vec<&'a str>,
    pub filters: Vec<Filter>,
    /// The end of a path in lower case, and a line in that file.
    pub place: Option<(String, u32)>,
}

impl<'a> Query<'a> {
    /// A sign with nothing after it yet counts for nothing.
    pub fn parse(text: &'a str) -> Self {
        let mut query = Self::default();
        for item in text.split_whitespace().take(MAX_ITEMS) {
            let (is_negated, item) = item.strip_prefix('!').map_or((false, item), |it| (true, it));
            let (key, value) = match (keyed(item), place(item)) {
                (Some(keyed), _) => keyed,
                (None, Some((file, line))) if !is_negated => {
                    query.place = Some((file.to_lowercase(), line));
                    continue;
                }
                _ if is_negated => (Key::Exact, item),
                _ if item.trim_end_matches(':').ends_with(".go") => {
                    (Key::File, item.trim_end_matches(':'))
                }
                _ => {
                    query.words.push(item);
                    continue;
                }
            };
            if !value.is_empty() {
                query.filters.push(Filter { key, value: value.to_lowercase(), is_negated });
            }
        }
        query
    }

    /// The values of the filters that must hold.
    pub fn wanted(&self, key: Key) -> impl Iterator<Item = &str> {
        let filters = self.filters.iter().filter(move |it| it.key == key && !it.is_negated);
        filters.map(|filter| filter.value.as_str())
    }
}

pub fn keyed(item: &str) -> Option<(Key, &str)> {
    if let Some(exact) = item.strip_prefix('\'') {
        return Some((Key::Exact, exact.strip_suffix('\'').unwrap_or(exact)));
    }
    let mut signs = NAMED_KEYS.into_iter().chain([("#", Key::Tag)]);
    signs.find_map(|(sign, key)| Some((key, item.strip_prefix(sign)?)))
}

/// As a klog header, a stack frame or a compiler writes it.
fn place(item: &str) -> Option<(&str, u32)> {
    let end = item.rfind(".go:")? + ".go".len();
    let line = item[end + 1..].split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    Some((item[..end].trim_start_matches(['(', '[', '"', '.', '/']), line))
}

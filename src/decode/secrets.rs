//! Finds keys, tokens and passwords, so that a report can be shared.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

const MASK: &str = "[masked]";

/// Each rule: words of which one must be in the text, and a pattern whose group is the secret.
const RULES: [(&[&str], &str); 9] = [
    (&["-----begin"], r"(?s)-----BEGIN [A-Z ]*(?:KEY|KEY BLOCK)-----(.+?)(?:-----END|$)"),
    // PEM as base64, and as Go prints a byte slice.
    (&["ls0tls1crudj", "45 45 45 45"], r"(LS0tLS1CRUdJ[\w+/=]*|45 45 45 45 45 66 69 71[\d ]*)"),
    (&["akia", "asia"], r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b"),
    (&["eyj"], r"(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    (
        &["_v1_", "ya29.", "ghp_", "gho_", "github_pat_", "aiza", "xox"],
        r"\b(do[opr]_v1_\w{20,}|ya29\.[\w.-]{16,}|gh[po]_\w{20,}|github_pat_\w{20,}|AIza[\w-]{30,}|xox[abp]-[\w-]{10,})",
    ),
    (&["bearer", "basic"], r"(?:(?i:bearer)|Basic) ([\w+/=.~-]*[\d+/=_A-Z][\w+/=.~-]{7,})"),
    (&["@"], r"://[^/\s:@]*:([^/\s]+)@"),
    (
        &["--"],
        r#"(?i)--[\w-]*(?:password|token|secret-key|client-secret)[ =]"?([^\s"-][^\s"]{5,})"#,
    ),
    (
        &["secret", "token", "pass", "key", "sig", "credential", "material", "\"auth", "\"data"],
        concat!(
            r#"(?i)(?:secret|token|passw(?:or)?d|passphrase|(?:access|private|secret|api|account|encryption|client)[_-]?key(?:[_-]?(?:id|data))?"#,
            r#"|signature|\bsig|x-amz-credential|privatematerial|"auth|"data)"#,
            r#"(?:\\*"\s*[:=]\s*\[?\\*"([^"\\]+)|\s?[:=]\s?\\*"([^"\\]+)|=([^\s&"',;\\]+)|: ?([\w+/=.!@#$%^&*~-]{6,}))"#,
        ),
    ),
];

/// The secrets of one text. They are masked wherever they recur, such as in a hop's values.
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn find(text: &str) -> Self {
        static COMPILED: [OnceLock<Option<Regex>>; RULES.len()] =
            [const { OnceLock::new() }; RULES.len()];
        let lower = text.to_ascii_lowercase();
        let mut secrets: Vec<String> = Vec::new();
        for ((words, pattern), compiled) in RULES.iter().zip(&COMPILED) {
            if !words.iter().any(|word| lower.contains(word)) {
                continue;
            }
            let regex =
                compiled.get_or_init(|| RegexBuilder::new(pattern).unicode(false).build().ok());
            for captures in regex.iter().flat_map(|regex| regex.captures_iter(text.as_bytes())) {
                let Some((group, found)) = captures
                    .iter()
                    .enumerate()
                    .skip(1)
                    .find_map(|(group, found)| Some((group, found?)))
                else {
                    continue;
                };
                let secret = String::from_utf8_lossy(found.as_bytes());
                // After `token: ` there is more often the next clause of the error than a token.
                let is_password = lower.get(..found.start()).is_some_and(|before| {
                    before.trim_end_matches([':', ' ']).ends_with("password")
                });
                let is_clause = text.as_bytes().get(found.end()) == Some(&b':');
                let is_prose = group == 4
                    && (is_clause
                        || !(is_password
                            || secret.len() >= 12
                                && secret.contains(|c: char| c.is_ascii_digit())));
                if !is_prose {
                    // Piece by piece too, since wrapping and unescaping change what lies between.
                    let pieces = secret
                        .split([' ', '\n', '\\'])
                        .filter(|piece| piece.len() >= 16)
                        .map(|piece| piece.strip_prefix('n').unwrap_or(piece));
                    secrets.extend([secret.trim()].into_iter().chain(pieces).map(String::from));
                }
            }
        }
        secrets.retain(|secret| secret.len() >= 3 && secret != MASK);
        secrets.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        secrets.dedup();
        Self(secrets)
    }

    pub fn mask(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(text: &str) -> String {
        Secrets::find(text).mask(text)
    }

    #[test]
    fn masks_each_kind_of_secret() {
        for (before, secret, after) in [
            (
                "-----BEGIN RSA PRIVATE KEY-----",
                "\\nMIIEow\\nAbCdEf\\n",
                "-----END RSA PRIVATE KEY-----",
            ),
            ("cut: -----BEGIN PRIVATE KEY-----", "MIIEowIBAAKCAQEA", ""),
            ("id ", "AKIAIOSFODNN7EXAMPLE", " is unknown"),
            ("AWS_SECRET_ACCESS_KEY=", "wJalr/K7MDENG+bPx", " kops"),
            (r#"{\"HCLOUD_TOKEN\":\""#, "abcdefgh", r#"\"}"#),
            ("Authorization: Bearer ", "abc123def456ghi", ""),
            ("https://op:", "p4ss", "@proxy:3128"),
            ("x?X-Amz-Signature=", "deadbeef", "&a=b"),
            ("password: ", "correcthorse", ""),
            ("privateMaterial: ", "LS0tLS1CRUdJTiBSU0E=", ""),
            ("SessionToken:\"", "FQoGZXIvYXdz", "\""),
            ("--password ", "hunter22", " --yes"),
        ] {
            assert_eq!(
                masked(&format!("{before}{secret}{after}")),
                format!("{before}{MASK}{after}")
            );
        }
    }

    #[test]
    fn leaves_errors_about_secrets_readable() {
        for text in [
            "oauth2: cannot fetch token: 400 Bad Request",
            "api error ExpiredToken: The provided token has expired",
            "error reading secret: permission denied",
            "cannot read token: InvalidGrantException2: gone",
            "arn:aws:iam::111122223333:user/op lacks s3:GetObject on s3://a/secrets/admin",
        ] {
            assert_eq!(masked(text), text);
        }
    }
}

//! Terraform's and OpenTofu's diagnostics: a title, a place and a detail, in or out of a box.

use crate::decode::lines::{Line, Shape};
use crate::knowledge::marks::MARKS;

const MAX_LINES: usize = 40;

pub struct Diagnostic {
    pub length: usize,
    /// It names a place in Terraform's files, as no other tool would.
    pub is_sure: bool,
}

/// The diagnostic that the first line may begin. `None` also for one that only passes on a
/// program's output, which is then read as any other text.
pub fn diagnostic(lines: &[Line]) -> Option<Diagnostic> {
    let begins = |line: &Line| {
        line.header.is_none()
            && (line.shape == Shape::Failure || line.text.starts_with("Warning: "))
    };
    let (first, later) = lines.split_first().filter(|(first, _)| begins(first))?;
    let belongs = |line: &&Line| {
        line.shape == Shape::Plain && !begins(line) && (line.is_boxed || !first.is_boxed)
    };
    let lines = &lines[..1 + later.iter().take(MAX_LINES).take_while(belongs).count()];
    let runs_program = lines.iter().any(|line| MARKS.terraform_runs_program.is_in(&line.text));
    let is_sure = lines.iter().any(|line| names_place(&line.text));
    (!runs_program).then_some(Diagnostic { length: lines.len(), is_sure })
}

/// `on kubernetes.tf line 12`, or a resource as `with aws_vpc.main,` and `* aws_vpc.main:`.
fn names_place(text: &str) -> bool {
    text.contains(".tf line ") || text.contains(".tf.json line ") || names_resource(text)
}

pub fn names_resource(text: &str) -> bool {
    let resource = text.strip_prefix("with ").or(text.strip_prefix("* ")).unwrap_or_default();
    let name = resource.split(' ').next().unwrap_or_default();
    name.contains('_') && name.contains('.') && name.ends_with([',', ':'])
}

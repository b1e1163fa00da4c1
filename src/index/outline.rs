//! Where a kops file's messages, log calls and functions stand. One outline serves every release
//! that has the file unchanged.

use anyhow::Result;

use super::expression::Constants;
use super::go_file::GoFile;
use super::modules::Modules;
use super::trees::SourceFile;

pub struct Outline {
    /// Of every level, progress included.
    pub log_calls: Vec<LogCall>,
    /// The messages that need no constant, each after its line.
    messages: Vec<(u32, String)>,
    /// Keeps only the drafts of the other messages.
    file: GoFile,
}

pub struct LogCall {
    pub line: u32,
    pub last_line: u32,
    pub template: String,
}

impl Outline {
    pub fn parse(source: SourceFile) -> Result<Self> {
        let mut file = GoFile::parse(source, &Modules::of_kops())?;
        let none = Constants::new();
        let (mut log_calls, mut messages) = (Vec::new(), Vec::new());
        file.drafts.retain(|draft| {
            let folded = draft.fold(&none);
            if draft.is_log_call() {
                let (line, last_line) = (draft.line, draft.last_line);
                log_calls.push(LogCall { line, last_line, template: folded.message });
            }
            if !folded.names_constant {
                messages.extend(draft.finish(&none).map(|site| (draft.line, site.folded.message)));
            }
            folded.names_constant
        });
        (file.edges, file.compressed_source) = Default::default();
        Ok(Self { log_calls, messages, file })
    }

    /// Each function's name (`Name` or `Type.Method`), first line and last line.
    pub fn functions(&self) -> &[(String, u32, u32)] {
        &self.file.functions
    }

    /// The messages that are the same in every release.
    pub fn own_messages(&self) -> &[(u32, String)] {
        &self.messages
    }

    /// For each file of one release, its other messages, as that release's constants word them.
    pub fn borrowed_messages(release: &[&Self]) -> Vec<Vec<(u32, String)>> {
        let constants: Constants =
            release.iter().flat_map(|outline| outline.file.constants()).collect();
        let of_file = |outline: &&Self| {
            let sites = outline.file.drafts.iter().filter_map(|draft| draft.finish(&constants));
            sites.map(|site| (site.draft.line, site.folded.message)).collect()
        };
        release.iter().map(of_file).collect()
    }
}

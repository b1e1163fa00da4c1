//! The command line's grammar and help texts.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  kopsdex                                      browse, search, or paste an error
  kops update cluster --yes 2>&1 | kopsdex     follow a run as it happens
  kopsdex run -- kops update cluster --yes     run it untouched, and explain if it fails
  kopsdex explain 'error creating VPC: ...'    decode one error
  kopsdex explain --file run.log --markdown    a report for a bug tracker, secrets masked
  kopsdex dump.tar.gz                          find the root cause in a cluster's logs
  kopsdex search 'nodes not joining'           list matching records
  kopsdex index v1.36.2                        add every error site of that kops version

Environment:
  KOPSDEX_HOME         the data folder
  KOPSDEX_KOPS_URL     where `index` downloads from, in place of https://github.com/kubernetes/kops
  ERRLOOKUP_BASE_URL   where `sync` downloads from
  NO_COLOR             no colours

Exit status: 0 found, 1 nothing found, 2 error. Pasted text never leaves this machine.";

/// Paste a kops failure; get the stack trace, the root cause and the fix, offline.
#[derive(Parser)]
#[command(name = "kopsdex", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Arguments {
    /// Open the browser on this search; off a terminal, existing paths are explained
    #[arg(conflicts_with = "Recall")]
    pub query: Vec<OsString>,
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub recall: Recall,
    /// Your kops: a release, a minor such as 1.28, or an indexed version [default: told from the
    /// text]
    #[arg(long, global = true, value_name = "VERSION", help_heading = "Everywhere")]
    pub kops: Option<String>,
    /// Add your own records and causes from a file or folder; may be repeated
    #[arg(long, global = true, value_name = "PATH", help_heading = "Everywhere")]
    pub data: Vec<PathBuf>,
    /// When to use colours
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Everywhere"
    )]
    pub color: ColorChoice,
}

impl Arguments {
    /// `run`, `history` and `mcp` begin a search, unless the call has the shape of that command.
    pub fn or_search(mut self) -> Self {
        let (name, words) = match &mut self.command {
            Some(Command::Run { words, command, .. })
                if command.is_empty() || !words.is_empty() =>
            {
                words.append(command);
                ("run", words)
            }
            Some(Command::History { from: None, words, .. }) => ("history", words),
            Some(Command::Mcp { words }) if !words.is_empty() => ("mcp", words),
            _ => return self,
        };
        self.query.push(name.into());
        self.query.append(words);
        Self { command: None, ..self }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Decode an error or a whole log
    #[command(after_help = "Examples:
  kopsdex explain 'error creating VPC: VpcLimitExceeded: ...'
  kopsdex explain --file dump.tar.gz
  journalctl -u kops-configuration | kopsdex explain --json")]
    Explain {
        /// The text to decode, or existing paths [default: standard input]
        #[arg(conflicts_with = "Recall")]
        text: Vec<OsString>,
        /// Decode these files, folders and archives; `-` is standard input
        #[arg(long, short, value_name = "PATH", num_args = 1..)]
        #[arg(conflicts_with_all = ["text", "Recall"])]
        file: Vec<PathBuf>,
        /// What wrote the text, such as kubelet, where that cannot be told
        #[arg(long, value_name = "NAME")]
        program: Option<String>,
        #[command(flatten)]
        recall: Recall,
        #[command(flatten)]
        format: Format,
        /// Print GitHub Actions annotations, and add the report to the step's summary
        #[arg(long, conflicts_with_all = ["json", "markdown"])]
        github: bool,
    },
    /// Run a command untouched, and explain if it fails
    #[command(
        override_usage = "kopsdex run [OPTIONS] -- COMMAND...",
        after_help = "Example:
  alias kops='kopsdex run -- kops'

The exit status is the command's."
    )]
    Run {
        /// Explain in GitHub Actions annotations and in the step's summary
        #[arg(long, requires = "command", conflicts_with = "words")]
        github: bool,
        /// Without `--`, `run` begins a search
        #[arg(hide = true)]
        words: Vec<OsString>,
        /// The program and its arguments
        #[arg(last = true)]
        command: Vec<OsString>,
    },
    /// List matching records and causes, one a line
    #[command(after_help = "Example:\n  kopsdex search \"subnet #aws 'cidr \"'!ipv6' --limit 10")]
    Search {
        /// Plain words, #tag, 'exact, !not, file.go:LINE, and program:, cloud: or release: filters
        query: Vec<String>,
        /// Print an array of records
        #[arg(long)]
        json: bool,
        /// Print at most N [default: all]
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
    },
    /// Print one record or cause
    Show {
        #[arg(value_name = "SLUG|ID[:LINE]")]
        name: String,
        #[command(flatten)]
        format: Format,
    },
    /// Extract every error site of a kops version, or of another Go program; always rebuilds
    #[command(after_help = "Examples:
  kopsdex index                       download the latest release
  kopsdex index 1.30.4 --from ~/kops  a tag of your clone, offline
  kopsdex index --program etcd-manager --from ~/etcd-manager")]
    Index(IndexSource),
    /// Fetch ErrLookup's records for kops
    Sync,
    /// List the layers of the catalog, or select or remove one
    Sources {
        #[command(subcommand)]
        change: Option<SourceChange>,
    },
    /// Validate record files, also against kops's releases and the selected index
    Check {
        /// A file or folder [default: the built-in set and your own]
        path: Option<PathBuf>,
        /// Also verify each known bug's releases against this git clone of kops
        #[arg(long, value_name = "CLONE", conflicts_with = "path")]
        from: Option<PathBuf>,
    },
    /// Print the merged records as JSON Lines, one line a site
    Export(Exported),
    /// For maintainers: rebuild the table of facts about every kops release
    #[command(hide = true)]
    History {
        /// A git clone of kops with all its tags
        #[arg(long, value_name = "CLONE")]
        from: Option<PathBuf>,
        /// Where to write the table
        #[arg(long, value_name = "FILE", default_value = "assets/history.bin", requires = "from")]
        out: PathBuf,
        /// Without --from, `history` begins a search
        #[arg(hide = true, conflicts_with = "from")]
        words: Vec<OsString>,
    },
    /// Serve the Model Context Protocol on standard input and output
    Mcp {
        /// With more words, `mcp` begins a search
        #[arg(hide = true)]
        words: Vec<OsString>,
    },
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Args)]
pub struct IndexSource {
    /// A release, branch or commit [default: the latest release, or the clone's work tree]
    pub version: Option<String>,
    /// A git clone, a folder, a .tar.gz or its URL [default: download from GitHub]
    #[arg(long, value_name = "PLACE")]
    pub from: Option<PathBuf>,
    /// The source is not kops's but this program's, such as etcd-manager
    #[arg(long, value_name = "NAME", requires = "from")]
    pub program: Option<String>,
}

#[derive(Subcommand)]
pub enum SourceChange {
    /// Select an indexed version
    Use { version: String },
    /// Remove an indexed version or program, or `errlookup`
    Remove { name: String },
}

#[derive(Args, Clone, Copy)]
#[group(multiple = false)]
pub struct Recall {
    /// Read the last failure of `kopsdex run`
    #[arg(long)]
    pub last: bool,
    /// Read this tmux pane's scrollback
    #[arg(long)]
    pub tmux: bool,
}

#[derive(Args, Clone, Copy, Default)]
#[group(multiple = false)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print Markdown
    #[arg(long)]
    pub markdown: bool,
    /// Only `explain` has this flag.
    #[arg(skip)]
    pub github: bool,
}

#[derive(Args, Clone, Copy)]
#[group(multiple = false)]
pub struct Exported {
    /// Print the causes instead
    #[arg(long)]
    pub causes: bool,
    /// Print kops's known bugs instead
    #[arg(long)]
    pub bugs: bool,
}

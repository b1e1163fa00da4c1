//! The columns of the tables that `build.rs` writes and `table.rs` reads.

macro_rules! columns {
    ($($name:ident),*) => {
        #[derive(Clone, Copy)]
        pub enum Column {
            $($name),*
        }

        impl Column {
            pub const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];
        }
    };
}

// `Json` is the whole object, which is parsed only when its advice is asked for.
columns! {
    Id, Slug, Message, Title, FilePath, Line, Function, Kind, FieldKind, Severity, Tags,
    Literals, Specificity, Programs, NeedsProgram, Consequence, Frames, Pattern, File, Json
}

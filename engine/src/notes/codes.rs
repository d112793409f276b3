//! Every kind of note, by what it does to a load.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    LeftOut,
    Warning,
    /// A warning that a person is asked to confirm.
    Check,
    /// One that holds a load until someone does.
    Hold,
    /// It stops a load.
    Problem,
}

macro_rules! codes {
    ($($weight:ident { $($code:ident,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
        pub enum NoteCode {
            $($($code,)*)*
        }

        impl NoteCode {
            fn weight(self) -> Weight {
                match self {
                    $($(Self::$code)|* => Weight::$weight,)*
                }
            }
        }
    };
}

codes! {
    LeftOut {
        NoDate,
        NoSuchTime,
        NotANumber,
        EmptyMarker,
        CellError,
        NoCalculatedValue,
        RecordNotSaved,
        UnusedNumbers,
        RowsAround,
        CellNotLoaded,
        OutsideTables,
    }
    Warning {
        NotARecord,
        RecordWithoutValues,
        LabelsMerged,
        LabelsAlike,
        PropertiesDiffer,
        ColumnNotRead,
        RepeatedHour,
        DecimalChanged,
        OtherLoader,
        LayoutMoved,
        TypeNotFilled,
        TableChanges,
        NoHeadings,
        TotalLoaded,
        TextAmongNumbers,
        UnknownSetting,
        NothingToDelete,
    }
    Check {
        LikelyRename,
        LargeRestatement,
        Jump,
        SeriesStops,
        OlderFile,
        NodesGo,
        PrefixChanges,
        HiddenSheet,
    }
    Hold {
        UnitChanged,
        SeriesRescaled,
        OlderFileRevises,
        RuleBroken,
        RowsGo,
        NoRows,
        ColumnsChanged,
        HeadingsUnsure,
        LoadedBefore,
        MayBeCutOff,
        FileAwaited,
    }
    Problem {
        UnreadableFile,
        NoLayout,
        MissingSheet,
        MissingColumn,
        MissingHeadings,
        RecordNotRecognised,
        AmbiguousDates,
        AmbiguousNumbers,
        MixedFrequencies,
        RecordIdTwice,
        EventIdTwice,
        WrongSetting,
        WrongType,
        NothingToLoad,
        BadCell,
        RaggedRow,
        KeyTwice,
        NoInput,
        WrongHeader,
        NoNodeColumn,
        UnknownHeading,
        ValueWithoutHeading,
        NoNode,
        BrokenPath,
        RowsDisagree,
        ValueDiffers,
        MissingTarget,
        LoadFailed,
        Held,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    LeftOut,
    Warning,
    Problem,
}

impl NoteCode {
    pub fn is_check(self) -> bool {
        matches!(self.weight(), Weight::Check | Weight::Hold)
    }

    pub fn always_holds(self) -> bool {
        self.weight() == Weight::Hold
    }

    pub fn level(self) -> Level {
        match self.weight() {
            Weight::LeftOut => Level::LeftOut,
            Weight::Warning | Weight::Check | Weight::Hold => Level::Warning,
            Weight::Problem => Level::Problem,
        }
    }
}
